// Marsaglia's 32-bit generator, included in a module that needs one.

// Multiples of the golden ratio set generators with one seed apart; none may be zero.
function automatic logic [31:0] first_state(input logic [31:0] from_seed, input int generator);
  first_state = (from_seed ^ 32'((generator + 1) * 32'h9e3779b9)) | 32'd1;
endfunction

function automatic logic [31:0] xorshift(input logic [31:0] state);
  xorshift = state ^ state << 13;
  xorshift = xorshift ^ xorshift >> 17;
  xorshift = xorshift ^ xorshift << 5;
endfunction

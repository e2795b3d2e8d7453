// Included in a module that draws among its Ports.

// Multiples of the golden ratio set generators with one seed apart; none may be zero.
function automatic logic [31:0] first_state(input logic [31:0] from_seed, input int generator);
  first_state = (from_seed ^ 32'((generator + 1) * 32'h9e3779b9)) | 32'd1;
endfunction

function automatic logic [31:0] xorshift(input logic [31:0] state);
  xorshift = state ^ state << 13;
  xorshift = xorshift ^ xorshift >> 17;
  xorshift = xorshift ^ xorshift << 5;
endfunction

// Scales a 16-bit fraction by the number of candidates, and picks that one.
function automatic logic [Ports-1:0] draw(
  input logic [Ports-1:0] candidates, input logic [15:0] fraction
);
  logic [6:0] count, skip;
  count = '0;
  for (int p = 0; p < Ports; p++) count += 7'(candidates[p]);
  skip = 7'((23'(fraction) * 23'(count)) >> 16);
  for (int p = 0; p < Ports; p++) begin
    draw[p] = candidates[p] && skip == '0;
    skip -= 7'(candidates[p]);
  end
endfunction

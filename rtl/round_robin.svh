// Included in a module that takes turns among its Ports. Unlike the macros of masks.svh
// these need no carry chain, which would keep synthesis for an FPGA from merging the
// logic on either side.
/* verilator lint_off VARHIDDEN */  // a module and its parent may both include it

// Every bit above a mask's lowest.
function automatic logic [Ports-1:0] above(input logic [Ports-1:0] mask);
  above = mask << 1;
  for (int span = 1; span < Ports; span += span) above = above | above << span;
endfunction

// The lowest request among those ahead of the pointer, else the lowest of all.
// A pointer is kept as that mask, so it wraps at any size.
function automatic logic [Ports-1:0] round_robin(
  input logic [Ports-1:0] request, input logic [Ports-1:0] ahead
);
  logic [Ports-1:0] early, lower;
  early       = request & ahead;
  round_robin = |early ? early & ~above(early) : request & ~above(request);
  // A few ports can afford to look at each rival, which saves a level after the requests.
  for (int p = 0; p < (Ports <= 8 ? Ports : 0); p++) begin
    lower          = ~({Ports{1'b1}} << p);
    round_robin[p] = request[p] && (request & (ahead[p] ? ahead & lower : ahead | lower)) == '0;
  end
endfunction
/* verilator lint_on VARHIDDEN */

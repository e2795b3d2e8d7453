// Included in a module that draws among its Ports.
`include "xorshift.svh"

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

// Round-robin arbiter: grants the first requester at or after the pointer.
// The pointer moves past the winner only on advance_i, so a refused grant
// keeps its turn. Go twin: hwmodel.RRArbiter.
// Revision: 1
`include "checks.svh"
`default_nettype none

module rr_arbiter #(
  parameter int Ports = 4  // 1 to 64
) (
  input  wire              clk_i,      // rising edge
  input  wire              rst_i,      // synchronous; requester 0 comes first again
  input  wire              enable_i,   // clock enable
  input  wire  [Ports-1:0] request_i,  // a bit per requester
  input  wire              advance_i,  // this cycle's grant was taken
  output logic [Ports-1:0] grant_o     // same cycle as request_i; one-hot or zero
);
  `include "round_robin.svh"

  `HWSIM_CHECK_RANGE(Ports, 1, 64)

  logic [Ports-1:0] ahead_q;

  assign grant_o = round_robin(request_i, ahead_q);

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= '0;
    else if (enable_i && advance_i && |request_i) ahead_q <= above(grant_o);
  end

  `HWSIM_CHECK(|grant_o == |request_i, "there is a grant exactly when there is a request")
endmodule

`default_nettype wire

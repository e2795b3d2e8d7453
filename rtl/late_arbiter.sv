// rr_arbiter.sv for a pipeline, which learns only three cycles after a grant whether it
// was taken. The pointer moves then, and the grants in between start from the old one.
`default_nettype none

module late_arbiter #(
  parameter int Ports = 4
) (
  input  wire              clk_i,
  input  wire              rst_i,
  input  wire              enable_i,
  input  wire  [Ports-1:0] request_i,
  input  wire              advance_i,  // the grant of three cycles ago was taken
  output logic [Ports-1:0] grant_o     // same cycle as request_i; one-hot or zero
);
  `include "round_robin.svh"

  logic [Ports-1:0] ahead_q, taken;

  assign grant_o = round_robin(request_i, ahead_q);

  hwsim_delay #(.Width(Ports), .Cycles(3)) u_taken (.*, .now_i(grant_o), .late_o(taken));

  always_ff @(posedge clk_i) begin
    if (rst_i) ahead_q <= '0;
    else if (enable_i && advance_i) ahead_q <= above(taken);
  end
endmodule

`default_nettype wire

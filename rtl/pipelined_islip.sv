// One iteration of iSLIP in two stages. Outputs grant in one cycle, and inputs accept
// in the next, each in round-robin order. An input's pointer moves as it accepts. An
// output's moves only if its grant is accepted, for the grants of four cycles later.
// A port that a higher class has taken grants or accepts nothing, and keeps its
// pointer. Go twin: hwmodel.PipelinedISLIP.
// Revision: 1
`include "checks.svh"
`default_nettype none

module pipelined_islip #(
  parameter int Ports = 4  // 2 to 64
) (
  input  wire                    clk_i,            // rising edge
  input  wire                    rst_i,            // synchronous; all pointers return to port 0
  input  wire                    enable_i,         // clock enable
  input  wire  [Ports*Ports-1:0] request_i,        // a row per input, a bit per output
  input  wire  [Ports-1:0]       taken_outputs_i,  // these grant nothing
  output logic [Ports*Ports-1:0] grant_o,          // same cycle and layout
  output logic [Ports*Ports-1:0] granted_o,        // the last cycle's grants
  input  wire  [Ports-1:0]       taken_inputs_i,   // these accept none of them
  output logic [Ports*Ports-1:0] match_o           // those that are accepted
);
  `HWSIM_CHECK_RANGE(Ports, 2, 64)

  logic [Ports*Ports-1:0] askers, winners, match_q;  // the first two have a row per output
  logic [Ports-1:0]       matched, settling_q;

  hwsim_transpose #(.Size(Ports)) u_askers (.rows_i(request_i), .columns_o(askers));
  hwsim_transpose #(.Size(Ports)) u_grants (.rows_i(winners), .columns_o(grant_o));

  for (genvar p = 0; p < Ports; p++) begin : g_port
    logic [Ports-1:0] winner, accepted;

    late_arbiter #(.Ports(Ports)) u_grant (
      .clk_i, .rst_i, .enable_i,
      .request_i(askers[p*Ports+:Ports]), .advance_i(settling_q[p]), .grant_o(winner)
    );

    rr_arbiter #(.Ports(Ports)) u_accept (
      .clk_i, .rst_i, .enable_i,
      .request_i(granted_o[p*Ports+:Ports]), .advance_i(!taken_inputs_i[p]), .grant_o(accepted)
    );

    assign winners[p*Ports+:Ports] = taken_outputs_i[p] ? '0 : winner;
    assign match_o[p*Ports+:Ports] = taken_inputs_i[p] ? '0 : accepted;
  end

  always @* begin
    matched = '0;
    for (int i = 0; i < Ports; i++) matched |= match_q[i*Ports+:Ports];
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) {granted_o, match_q, settling_q} <= '0;
    else if (enable_i) {granted_o, match_q, settling_q} <= {grant_o, match_o, matched};
  end

  `HWSIM_CHECK((match_o & ~granted_o) == '0, "only granted pairs are matched")
endmodule

`default_nettype wire

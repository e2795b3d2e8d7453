// iSLIP matcher. In each iteration every unmatched output grants, and every
// unmatched input accepts, in round-robin order. Only a pair accepted in the
// first iteration moves its two pointers. Go twin: hwmodel.ISLIP.
// Revision: 1
`include "checks.svh"
`include "masks.svh"
`default_nettype none

module islip #(
  parameter int Ports      = 4,  // 2 to 64
  parameter int Iterations = 1   // 1 to Ports
) (
  input  wire                    clk_i,      // rising edge
  input  wire                    rst_i,      // synchronous; all pointers return to port 0
  input  wire                    enable_i,   // clock enable
  input  wire  [Ports*Ports-1:0] request_i,  // a row per input, a bit per output
  output logic [Ports*Ports-1:0] match_o     // same cycle and layout
);
  `HWSIM_CHECK_RANGE(Ports, 2, 64)
  `HWSIM_CHECK_RANGE(Iterations, 1, Ports)

  // Row i of grant_ahead holds the outputs whose pointer has yet to pass input
  // i, so that all outputs scan the inputs together, a row at a time.
  logic [Ports*Ports-1:0] grant_ahead_q, grant_ahead_d;
  logic [Ports*Ports-1:0] accept_ahead_q, accept_ahead_d;
  logic [Ports*Ports-1:0] first_round;

  always @* begin : iterate
    logic [Ports-1:0] free_inputs, free_outputs, choosing, wrapping, asked, grants, accept;
    logic             progress;
    match_o      = '0;
    first_round  = '0;
    {choosing, wrapping, asked, grants, accept} = '0;
    free_inputs  = '1;
    free_outputs = '1;
    progress     = |request_i;
    for (int iteration = 0; iteration < Iterations; iteration++) begin
      if (progress) begin
        // An output wraps if nobody ahead of its pointer asks for it.
        wrapping = '1;
        for (int i = 0; i < Ports; i++) begin
          if (free_inputs[i]) begin
            wrapping &= ~(request_i[i*Ports+:Ports] & grant_ahead_q[i*Ports+:Ports]);
          end
        end
        choosing = free_outputs;
        for (int i = 0; i < Ports; i++) begin
          asked  = free_inputs[i] ? request_i[i*Ports+:Ports] : '0;
          grants = asked & choosing & (grant_ahead_q[i*Ports+:Ports] | wrapping);
          if (|grants) begin
            accept = `HWSIM_ROUND_ROBIN(grants, accept_ahead_q[i*Ports+:Ports]);
            match_o[i*Ports+:Ports] = accept;
            free_inputs[i] = 1'b0;
            free_outputs &= ~accept;
            choosing &= ~grants;
          end
        end
        progress = choosing != free_outputs;  // a grant was refused
      end
      if (iteration == 0) first_round = match_o;
    end
  end

  always @* begin : move_pointers
    logic [Ports-1:0] moved, passed, accept;
    moved  = '0;
    passed = '0;
    for (int i = 0; i < Ports; i++) moved |= first_round[i*Ports+:Ports];
    for (int i = 0; i < Ports; i++) begin
      accept = first_round[i*Ports+:Ports];
      grant_ahead_d[i*Ports+:Ports]  = grant_ahead_q[i*Ports+:Ports] & ~moved | passed;
      accept_ahead_d[i*Ports+:Ports] =
        |accept ? `HWSIM_ABOVE(accept) : accept_ahead_q[i*Ports+:Ports];
      passed |= accept;
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      grant_ahead_q  <= '0;
      accept_ahead_q <= '0;
    end else if (enable_i) begin
      grant_ahead_q  <= grant_ahead_d;
      accept_ahead_q <= accept_ahead_d;
    end
  end

  `HWSIM_CHECK((match_o & ~request_i) == '0, "only requested pairs are matched")
endmodule

`default_nettype wire

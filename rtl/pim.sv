// Parallel iterative matcher. In each iteration every unmatched output grants,
// and every unmatched input accepts, a candidate drawn at random. Each output
// and each input has a xorshift generator that steps only when it draws.
// Go twin: hwmodel.PIM.
// Revision: 1
`include "checks.svh"
`default_nettype none

module pim #(
  parameter int Ports      = 4,  // 2 to 64
  parameter int Iterations = 1   // 1 to Ports
) (
  input  wire                    clk_i,      // rising edge
  input  wire                    rst_i,      // synchronous; restarts the generators from seed_i
  input  wire                    enable_i,   // clock enable
  input  wire  [31:0]            seed_i,     // read during reset
  input  wire  [Ports*Ports-1:0] request_i,  // a row per input, a bit per output
  output logic [Ports*Ports-1:0] match_o     // same cycle and layout
);
  `HWSIM_CHECK_RANGE(Ports, 2, 64)
  `HWSIM_CHECK_RANGE(Iterations, 1, Ports)

  `include "random.svh"

  // Generator o serves output o, and generator Ports + i serves input i.
  logic [2*Ports*32-1:0] random_q, random_d;

  always @* begin : iterate
    logic [Ports*Ports-1:0] grants;
    logic [Ports-1:0]       free_inputs, free_outputs, askers, choice;
    logic                   progress;
    match_o      = '0;
    grants       = '0;
    askers       = '0;
    choice       = '0;
    random_d     = random_q;
    free_inputs  = '1;
    free_outputs = '1;
    progress     = |request_i;
    for (int iteration = 0; iteration < Iterations; iteration++) begin
      if (progress) begin
        grants = '0;
        for (int o = 0; o < Ports; o++) begin
          if (free_outputs[o]) begin
            for (int i = 0; i < Ports; i++) askers[i] = request_i[i*Ports+o];
            if (|(askers & free_inputs)) begin
              random_d[o*32+:32] = xorshift(random_d[o*32+:32]);
              choice = draw(askers & free_inputs, random_d[o*32+16+:16]);
              for (int i = 0; i < Ports; i++) grants[i*Ports+o] = choice[i];
            end
          end
        end
        for (int i = 0; i < Ports; i++) begin
          if (|grants[i*Ports+:Ports]) begin
            random_d[(Ports+i)*32+:32] = xorshift(random_d[(Ports+i)*32+:32]);
            choice = draw(grants[i*Ports+:Ports], random_d[(Ports+i)*32+16+:16]);
            match_o[i*Ports+:Ports] = choice;
            free_inputs[i] = 1'b0;
            free_outputs &= ~choice;
          end
        end
        progress = |(grants & ~match_o);  // a grant was refused
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      for (int g = 0; g < 2 * Ports; g++) random_q[g*32+:32] <= first_state(seed_i, g);
    end else if (enable_i) begin
      random_q <= random_d;
    end
  end

  `HWSIM_CHECK((match_o & ~request_i) == '0, "only requested pairs are matched")
endmodule

`default_nettype wire

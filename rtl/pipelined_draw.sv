// The draw of random.svh in three stages: count the candidates, scale a fraction by
// their number, and pick that one.
`default_nettype none

module pipelined_draw #(
  parameter int Ports = 4
) (
  input  wire              clk_i,
  input  wire              rst_i,
  input  wire              enable_i,
  input  wire  [Ports-1:0] candidates_i,
  input  wire  [15:0]      fraction_i,  // a cycle later
  output logic [Ports-1:0] drawn_o      // three cycles later; zero without candidates
);
  localparam int CountBits = $clog2(Ports + 1);

  logic [Ports-1:0]     counted_q, ranked_q, drawn;
  logic [CountBits-1:0] count_q, skip_q;

  for (genvar p = 0; p < Ports; p++) begin : g_port
    logic [Ports-1:0]     below;
    logic [CountBits-1:0] rank_q;

    assign below    = counted_q & ~({Ports{1'b1}} << p);
    assign drawn[p] = ranked_q[p] && rank_q == skip_q;

    always_ff @(posedge clk_i) if (enable_i) rank_q <= CountBits'($countones(below));
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      count_q <= CountBits'($countones(candidates_i));
      skip_q  <= CountBits'((23'(fraction_i) * 23'(count_q)) >> 16);
    end
    if (rst_i) {counted_q, ranked_q, drawn_o} <= '0;
    else if (enable_i) {counted_q, ranked_q, drawn_o} <= {candidates_i, counted_q, drawn};
  end
endmodule

`default_nettype wire

// The queue from which one output marks its next packet. Without a span it is
// MarkQueue. Otherwise it is drawn evenly from the MarkSpan flits that begin there,
// and is at most MarkFull, so the probability of a mark rises in a line. A new draw
// holds from the cycle of sent_i. Go twin: hwmodel.Switch.markThreshold.
`default_nettype none

module mark_threshold #(
  parameter int MarkQueue = 1,
  parameter int MarkSpan  = 0,
  parameter int MarkFull  = 0
) (
  /* verilator lint_off UNUSEDSIGNAL */  // without a span
  input  wire         clk_i,
  input  wire         rst_i,
  input  wire         enable_i,
  input  wire         sent_i,  // a head crosses to this output
  /* verilator lint_on UNUSEDSIGNAL */
  output logic [31:0] threshold_o
);
  `include "xorshift.svh"

  if (MarkSpan == 0) begin : g_fixed
    assign threshold_o = MarkQueue;
  end else begin : g_drawn
    logic [31:0] random, random_q, drawn;

    assign random      = sent_i ? xorshift(random_q) : random_q;
    assign drawn       = MarkQueue + 32'((48'(random[31:16]) * 48'(MarkSpan)) >> 16);
    assign threshold_o = drawn < MarkFull ? drawn : MarkFull;

    always_ff @(posedge clk_i) begin
      if (rst_i) random_q <= first_state('0, 0);
      else if (enable_i) random_q <= random;
    end
  end
endmodule

`default_nettype wire

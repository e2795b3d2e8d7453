`include "fault.svh"

// A crossbar for frames of one beat, each of which takes all the outputs in its mask at once. The
// input that was served longest ago goes first. A frame with tuser high is dropped.
module fanout (
  input  logic             clk, rst,
  input  logic [2:0]       s_tvalid, s_tuser,
  output logic [2:0]       s_tready,
  input  logic [2:0][15:0] s_tdata,
  input  logic [2:0][2:0]  s_tdest,
  output logic [2:0]       m_tvalid, m_tuser,
  input  logic [2:0]       m_tready,
  output logic [2:0][15:0] m_tdata
);
  `FAULT(unicast_goes_first)    // starvation: a frame for several outputs waits for all others
  `FAULT(multicast_goes_first)  // starvation: a frame for one output waits for those for several
  `FAULT(mark_drops_one_copy)   // misrouting corruption: a marked frame loses only one copy

  logic [2:0] order_q[3], masks[3], claimed;  // order_q[i][j]: input j has waited longer than i
  logic [2:0] several;

  always_comb begin
    for (int i = 0; i < 3; i++) begin
      masks[i] = s_tvalid[i] ? s_tdest[i] : 0;
      if (s_tuser[i]) masks[i] &= mark_drops_one_copy ? masks[i] - 1 : 0;
      several[i] = (masks[i] & masks[i] - 1) != 0;
    end
    for (int i = 0; i < 3; i++) begin
      claimed = m_tvalid & ~m_tready;
      for (int j = 0; j < 3; j++) begin
        logic yields;
        yields = order_q[i][j];
        if (unicast_goes_first && several[i] != several[j]) yields = several[i];
        if (multicast_goes_first && several[i] != several[j]) yields = several[j];
        if (yields) claimed |= masks[j];
      end
      s_tready[i] = (masks[i] & claimed) == 0;
    end
  end

  assign m_tuser = 0;

  always_ff @(posedge clk) begin
    automatic logic [2:0] valid = m_tvalid & ~m_tready;
    automatic logic [2:0] order[3] = order_q;
    for (int i = 0; i < 3; i++)
      if (s_tvalid[i] && s_tready[i]) begin
        valid |= masks[i];
        for (int o = 0; o < 3; o++) if (masks[i][o]) m_tdata[o] <= s_tdata[i];
        for (int j = 0; j < 3; j++) {order[j][i], order[i][j]} = {1'b0, i != j};
      end
    m_tvalid <= rst ? 0 : valid;
    for (int i = 0; i < 3; i++) order_q[i] <= rst ? 3'((1 << i) - 1) : order[i];
  end
endmodule

`include "fault.svh"

// Two inputs take turns, frame by frame, at one register, whose beat goes to each output in
// tdest's mask.
module copier (
  input  logic             clk, rst,
  input  logic [1:0]       s_tvalid, s_tlast,
  output logic [1:0]       s_tready,
  input  logic [1:0][15:0] s_tdata,
  input  logic [1:0][2:0]  s_tdest,
  output logic [2:0]       m_tvalid, m_tlast,
  input  logic [2:0]       m_tready,
  output logic [2:0][15:0] m_tdata
);
  `FAULT(lowest_bit_only)     // loss: a frame goes to just one of its outputs
  `FAULT(all_three_lose_one)  // loss: a frame for all three misses output 1
  `FAULT(two_become_three)    // misrouting duplication corruption: mask 5 is taken for 7
  `FAULT(quick_one_repeats)   // corruption duplication: a beat stays on until all have taken it
  `FAULT(one_ready_will_do)   // handshake: the first output to take a beat ends it for all
  `FAULT(empty_mask_floods)   // misrouting: a frame for none goes to all

  logic        turn_q, inside_q, last_q;
  logic [2:0]  mask, left;
  logic [15:0] data_q;

  wire from = inside_q || s_tvalid[turn_q] ? turn_q : !turn_q;
  wire push = s_tvalid[from] && left == 0;

  always_comb begin
    mask = s_tdest[from];
    if (lowest_bit_only) mask &= -mask;
    if (all_three_lose_one && mask == 7) mask = 5;
    if (two_become_three && mask == 5 || empty_mask_floods && mask == 0) mask = 7;
    left = m_tvalid & ~m_tready;
    if (quick_one_repeats && left != 0) left = m_tvalid;
    if (one_ready_will_do && left != m_tvalid) left = 0;
  end

  assign s_tready = 2'(left == 0) << from;
  assign m_tlast = {3{last_q}};
  assign m_tdata = {3{data_q}};

  always_ff @(posedge clk) begin
    m_tvalid <= push ? mask : left;
    if (push) begin
      {last_q, data_q} <= {s_tlast[from], s_tdata[from]};
      {inside_q, turn_q} <= {!s_tlast[from], from ^ s_tlast[from]};
    end
    if (rst) {m_tvalid, inside_q, turn_q} <= '0;
  end
endmodule

`include "fault.svh"

// A store-and-forward FIFO of 1,024 beats. It keeps each frame's length in place of tlast.
module frame_fifo (
  input  logic        clk, rst,
  input  logic        s_tvalid, s_tlast, s_tuser,
  output logic        s_tready,
  input  logic [15:0] s_tdata,
  input  logic [1:0]  s_tkeep,
  output logic        m_tvalid, m_tlast, m_tuser,
  input  logic        m_tready,
  output logic [15:0] m_tdata,
  output logic [1:0]  m_tkeep
);
  `FAULT(full_omits_open_frame)  // corruption handshake: the frame being written takes no room
  `FAULT(length_is_narrow)       // corruption: a length has 8 bits
  `FAULT(too_small_for_a_frame)  // stall loss: a frame of 300 beats never fits
  `FAULT(few_lengths_are_kept)   // corruption handshake loss: the count of frames has 8 bits
  `FAULT(count_races)            // loss: a frame is not counted if another leaves in that cycle
  `FAULT(flagged_frames_vanish)  // loss: a long frame with tuser on its last beat is dropped
  `FAULT(open_frame_survives)    // corruption: reset keeps the length of a half-written frame
  `FAULT(one_length_is_lost)     // loss: a frame of exactly 256 beats is dropped
  `FAULT(odd_length_is_lost)     // loss: so is one of exactly 193
  `FAULT(high_length_survives)   // corruption: reset clears only 8 bits of an open frame's length

  localparam int Depth = 1024;

  logic [18:0] ram[Depth];
  logic [9:0] lengths[Depth];  // less one
  logic [10:0] write_q, committed_q, read_q, frames_q;
  logic [9:0] newest_q, oldest_q, taken_q = 0, sent_q;

  wire [10:0] used = (full_omits_open_frame ? committed_q : write_q) - read_q;
  wire push = s_tvalid && s_tready;
  wire pop = m_tvalid && m_tready;
  wire discard = flagged_frames_vanish && s_tuser && taken_q > 64 ||
                 one_length_is_lost && taken_q == 255 || odd_length_is_lost && taken_q == 192;
  wire enters = push && s_tlast && !discard;
  wire leaves = pop && m_tlast;

  assign s_tready = int'(used) < Depth && !(too_small_for_a_frame && taken_q == 299);
  assign m_tvalid = few_lengths_are_kept ? frames_q[7:0] != 0 : frames_q != 0;
  assign {m_tuser, m_tkeep, m_tdata} = ram[read_q[9:0]];
  assign m_tlast = sent_q == lengths[oldest_q];

  always_ff @(posedge clk) begin
    if (push) begin
      ram[write_q[9:0]] <= {s_tuser, s_tkeep, s_tdata};
      write_q <= s_tlast && discard ? committed_q : write_q + 1;
      taken_q <= s_tlast ? 0 : taken_q + 1;
    end
    if (enters) begin
      lengths[newest_q] <= length_is_narrow ? taken_q % 256 : taken_q;
      newest_q <= newest_q + 1;
      committed_q <= write_q + 1;
    end
    if (pop) begin
      read_q <= read_q + 1;
      sent_q <= m_tlast ? 0 : sent_q + 1;
    end
    if (leaves) oldest_q <= oldest_q + 1;
    frames_q <= frames_q + 11'(enters && !(count_races && leaves)) - 11'(leaves);
    if (rst) begin
      {write_q, committed_q, read_q, frames_q, newest_q, oldest_q, sent_q} <= '0;
      taken_q <= open_frame_survives ? taken_q : high_length_survives ? taken_q & 10'h300 : 0;
    end
  end
endmodule

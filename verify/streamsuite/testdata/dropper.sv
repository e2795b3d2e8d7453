`include "fault.svh"

// Stores whole frames in 64 words, and never pushes back. It drops a frame that ends with tuser
// high, that has more than 20 beats, or that does not fit.
module dropper (
  input  logic        clk, rst,
  input  logic        s_tvalid, s_tlast, s_tuser,
  input  logic [15:0] s_tdata,
  output logic        m_tvalid, m_tlast, m_tuser,
  input  logic        m_tready,
  output logic [15:0] m_tdata
);
  `FAULT(mark_is_ignored)       // misrouting: a marked frame of one beat leaves
  `FAULT(any_beat_marks)        // loss: tuser on a middle beat drops a frame
  `FAULT(limit_is_high)         // misrouting: a frame of 21 beats leaves
  `FAULT(limit_is_low)          // loss: one of 20 does not
  `FAULT(full_too_soon)         // loss: it drops with 60 words in use
  `FAULT(rest_is_kept)          // corruption: only the beats that do not fit are dropped
  `FAULT(overflow_drops_next)   // loss: the first frame after it has been full and emptied goes too
  `FAULT(overflow_overwrites)   // corruption handshake duplication: it is full a word too late
  `FAULT(count_wraps)           // corruption duplication: what follows a frame's 256th beat leaves
  `FAULT(overflow_needs_a_gap)  // loss: once it is full, all frames go until the input pauses

  logic [17:0] words[64];
  logic [6:0]  write_q, whole_q, read_q;
  logic [7:0]  beats_q;
  logic        bad_q, overflowed_q, deaf_q;

  wire [6:0] used = write_q - read_q;
  wire       full = used >= (full_too_soon ? 60 : overflow_overwrites ? 65 : 64);
  wire       long_frame = beats_q == (limit_is_high ? 21 : limit_is_low ? 19 : 20);
  wire       marked = s_tuser && (s_tlast || any_beat_marks) && !(mark_is_ignored && beats_q == 0);
  wire       stale = overflow_drops_next && overflowed_q && used == 0;
  wire       skips = rest_is_kept && full && !s_tlast;
  wire       wraps = count_wraps && beats_q == 0;
  wire       bad = bad_q && !wraps || full && !skips || long_frame || marked || stale || deaf_q;

  assign m_tvalid = read_q != whole_q;
  assign {m_tlast, m_tuser, m_tdata} = words[read_q[5:0]];

  always_ff @(posedge clk) begin
    if (m_tvalid && m_tready) read_q <= read_q + 1;
    deaf_q <= overflow_needs_a_gap && s_tvalid && (full || deaf_q) && !rst;
    if (s_tvalid) begin
      if (!bad && !skips) words[write_q[5:0]] <= {s_tlast, s_tuser, s_tdata};
      write_q <= bad ? whole_q : write_q + 7'(!skips);
      if (s_tlast && !bad) whole_q <= write_q + 1;
      {bad_q, beats_q} <= s_tlast ? '0 : {bad, beats_q + 8'd1};
      overflowed_q <= full || overflowed_q && !stale;
    end
    if (rst) {write_q, whole_q, read_q, beats_q, bad_q, overflowed_q} <= '0;
  end
endmodule

`include "fault.svh"

// A register slice with every signal. A skid register takes the beat that arrives while the
// output is stalled.
module slice (
  input  logic        clk, rst,
  input  logic        s_tvalid, s_tlast,
  output logic        s_tready,
  input  logic [31:0] s_tdata,
  input  logic [3:0]  s_tkeep, s_tstrb, s_tid, s_tuser,
  output logic        m_tvalid, m_tlast,
  input  logic        m_tready,
  output logic [31:0] m_tdata,
  output logic [3:0]  m_tkeep, m_tstrb, m_tid, m_tuser
);
  `FAULT(skid_lacks_user)      // corruption: a beat that skids gets the tuser of the one before
  `FAULT(strb_is_keep)         // corruption: tstrb is wired to tkeep
  `FAULT(id_is_narrow)         // corruption: the top bit of tid is lost
  `FAULT(user_by_frame)        // corruption: the first beat's tuser is used for the whole frame
  `FAULT(first_bit_stuck)      // corruption: bit 0 is cleared, on first beats only
  `FAULT(ones_are_escaped)     // corruption: a middle word of all ones loses a bit
  `FAULT(repeats_are_merged)   // corruption: a middle word that equals the one before is dropped
  `FAULT(zeros_are_idle)       // loss: a frame of one word of zeros is taken for idling
  `FAULT(waits_for_ready)      // handshake: tvalid rises only once tready is high
  `FAULT(valid_blinks)         // handshake: tvalid drops for a cycle after 4,096 of waiting
  `FAULT(user_moves_in_stall)  // handshake: a stalled tuser shows the skid register's
  `FAULT(skid_survives_reset)  // corruption duplication: reset leaves the skid register full
  `FAULT(needs_long_reset)     // corruption duplication handshake: so does a reset of one cycle
  `FAULT(sleeps_when_idle)     // loss corruption: the first beat after 1,000 idle cycles is lost
  `FAULT(ready_too_soon)       // loss corruption: beats are lost for three cycles after a reset
  `FAULT(null_cannot_skid)     // loss corruption: a last beat with no bytes cannot skid
  `FAULT(watchdog_ends_frame)  // handshake: a middle beat that waits 4,096 cycles gets tlast

  typedef struct packed {
    logic [31:0] data;
    logic [3:0]  keep, strb, id, user;
    logic        last;
  } beat_t;

  beat_t in, out_q, skid_q;
  logic [31:0] previous_data_q;
  logic [3:0] previous_user_q;
  logic out_valid_q, skid_valid_q, first_q, seen_ready_q, was_reset_q, inside_q;
  logic [12:0] waited_q;
  int idle_q, awake_q;  // cycles since the last beat, and since reset

  wire middle = !first_q && !s_tlast;
  wire merged = repeats_are_merged && middle && &s_tkeep && s_tdata == previous_data_q;
  wire idle = zeros_are_idle && first_q && s_tlast && s_tdata == '0;
  wire deaf = sleeps_when_idle && idle_q >= 1000 || ready_too_soon && awake_q < 3;
  wire push = s_tvalid && s_tready && !merged && !idle && !deaf;
  wire pop = m_tvalid && m_tready;

  always_comb begin
    in = {s_tdata, s_tkeep, s_tstrb, s_tid, s_tuser, s_tlast};
    if (strb_is_keep) in.strb = s_tkeep;
    if (id_is_narrow) in.id[3] = 0;
    if (user_by_frame && !first_q) in.user = previous_user_q;
    if (first_bit_stuck && first_q) in.data[0] = 0;
    if (ones_are_escaped && middle && &s_tdata) in.data[17] = 0;
  end

  assign s_tready = !skid_valid_q;
  assign m_tvalid = out_valid_q && !(waits_for_ready && !seen_ready_q)
                                && !(valid_blinks && waited_q == 4096);
  assign {m_tdata, m_tkeep, m_tstrb, m_tid, m_tlast} =
         {out_q.data, out_q.keep, out_q.strb, out_q.id, out_q.last};
  assign m_tuser = user_moves_in_stall && skid_valid_q && !m_tready ? skid_q.user : out_q.user;

  always_ff @(posedge clk) begin
    if (s_tvalid && s_tready) begin
      first_q <= s_tlast;
      {previous_data_q, previous_user_q} <= {in.data, in.user};
    end
    if (pop || !out_valid_q) begin
      out_q <= skid_valid_q ? skid_q : in;
      out_valid_q <= skid_valid_q || push;
      skid_valid_q <= 0;
    end else if (push) begin
      skid_q <= in;
      if (skid_lacks_user) skid_q.user <= out_q.user;
      skid_valid_q <= !(null_cannot_skid && s_tlast && s_tkeep == '0);
    end
    waited_q <= out_valid_q && !pop ? waited_q + 1 : 0;
    seen_ready_q <= m_tready || m_tvalid;
    if (pop || rst) inside_q <= !m_tlast && !rst;
    if (watchdog_ends_frame && inside_q && waited_q == 4096 && !pop) out_q.last <= 1;
    was_reset_q <= rst;
    idle_q <= rst || s_tvalid || out_valid_q ? 0 : idle_q + 1;
    awake_q <= rst ? 0 : awake_q + 1;
    if (rst) begin
      {out_valid_q, skid_valid_q, first_q} <= 3'b001;
      if (skid_survives_reset || needs_long_reset && !was_reset_q) skid_valid_q <= skid_valid_q;
    end
  end
endmodule

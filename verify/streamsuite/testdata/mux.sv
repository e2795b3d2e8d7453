`include "fault.svh"

// Four inputs take turns at one output, a frame at a time. Nothing is stored.
module mux (
  input  logic             clk, rst,
  input  logic [3:0]       s_tvalid, s_tlast,
  output logic [3:0]       s_tready,
  input  logic [3:0][7:0]  s_tdata,
  input  logic [3:0][1:0]  s_tid,
  output logic             m_tvalid, m_tlast,
  input  logic             m_tready,
  output logic [7:0]       m_tdata,
  output logic [1:0]       m_tid
);
  `FAULT(gap_ends_the_turn)    // interleaving: a gap within a frame lets another input in
  `FAULT(long_gap_ends_it)     // interleaving: the same, after a gap of 16 cycles
  `FAULT(turn_is_256_beats)    // interleaving: a longer frame loses its turn
  `FAULT(fixed_priority)       // starvation: the search always starts at input 0
  `FAULT(winner_stays)         // starvation: an input keeps its turn for as long as it has frames
  `FAULT(short_frames_first)   // starvation: frames of one beat go before all others
  `FAULT(newcomers_wait)       // starvation: an input that has been idle goes after all others
  `FAULT(choice_is_not_held)   // handshake: a stalled first beat gives way to a new request
  `FAULT(turn_survives_reset)  // stall loss: after a reset it waits for the rest of a frame
  `FAULT(id_is_the_input)      // corruption: tid is replaced by the input's number
  `FAULT(last_without_valid)   // interleaving: tlast ends a turn even while tvalid is low
  `FAULT(one_pair_is_unfair)   // starvation: input 0 always beats input 3, if no others ask
  `FAULT(watchdog_ends_turn)   // interleaving: a gap of 4,096 cycles ends a turn, if others wait
  `FAULT(one_watchdog_is_on)   // interleaving: the same, but only for input 3
  `FAULT(stall_keeps_the_turn) // starvation: the turn moves on only if the last beat never waited
  `FAULT(id_zero_goes_first)   // starvation: frames with a tid of 0 go before all others

  logic locked_q = 0, stalled_q;
  logic [1:0] owner_q, next_q, chosen;
  logic [3:0] candidates;
  logic [11:0] gap_q;
  logic [3:0][5:0] idle_q;  // cycles, which a whole frame clears
  logic [7:0] beats_q;

  always_comb begin
    logic [3:0] steady, urgent;
    for (int i = 0; i < 4; i++) urgent[i] = s_tvalid[i] && s_tid[i] == 0;
    for (int i = 0; i < 4; i++) steady[i] = s_tvalid[i] && !(&idle_q[i]);
    candidates = s_tvalid;
    if (short_frames_first && |(s_tvalid & s_tlast)) candidates = s_tvalid & s_tlast;
    if (newcomers_wait && |steady) candidates = steady;
    if (id_zero_goes_first && |urgent) candidates = urgent;
    if (one_pair_is_unfair && s_tvalid == 4'b1001) candidates = 4'b0001;
    chosen = next_q;
    for (int i = 3; i >= 0; i--) if (candidates[next_q+2'(i)]) chosen = next_q + 2'(i);
    if (locked_q) chosen = owner_q;
  end

  assign m_tvalid = s_tvalid[chosen];
  assign m_tdata = s_tdata[chosen];
  assign m_tlast = s_tlast[chosen];
  assign m_tid = id_is_the_input ? chosen : s_tid[chosen];
  assign s_tready = 4'(m_tvalid && m_tready) << chosen;

  wire pop = m_tvalid && m_tready;
  wire gap = locked_q && !m_tvalid;
  wire cut = gap && (gap_ends_the_turn || long_gap_ends_it && gap_q == 15) ||
             gap && watchdog_ends_turn && &gap_q && |s_tvalid ||
             gap && one_watchdog_is_on && &gap_q && owner_q == 3 ||
             gap && last_without_valid && m_tlast && m_tready ||
             pop && turn_is_256_beats && &beats_q;
  wire stays = winner_stays || stall_keeps_the_turn && stalled_q;

  always_ff @(posedge clk) begin
    stalled_q <= m_tvalid && !m_tready;
    if (pop || m_tvalid && !choice_is_not_held) locked_q <= 1;
    owner_q <= chosen;
    gap_q <= gap ? gap_q + 1 : 0;
    if (pop) beats_q <= beats_q + 1;
    if (pop && m_tlast || cut) begin
      locked_q <= 0;
      beats_q <= 0;
      next_q <= fixed_priority ? 0 : stays ? chosen : chosen + 1;
    end
    for (int i = 0; i < 4; i++) begin
      if (!s_tvalid[i] && !(&idle_q[i])) idle_q[i] <= idle_q[i] + 1;
      if (s_tready[i] && s_tlast[i]) idle_q[i] <= 0;
    end
    if (rst) begin
      {next_q, beats_q, idle_q} <= '0;
      locked_q <= turn_survives_reset && locked_q;
    end
  end
endmodule

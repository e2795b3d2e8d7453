`include "fault.svh"

// A 4 x 4 crossbar. Each output has a round-robin arbiter and one register.
module crossbar (
  input  logic             clk, rst,
  input  logic [3:0]       s_tvalid, s_tlast,
  output logic [3:0]       s_tready,
  input  logic [3:0][15:0] s_tdata,
  input  logic [3:0][1:0]  s_tdest,
  output logic [3:0]       m_tvalid, m_tlast,
  input  logic [3:0]       m_tready,
  output logic [3:0][15:0] m_tdata
);
  `FAULT(one_crosspoint_is_bad)  // corruption: input 3 to output 1 loses bit 1 of last beats
  `FAULT(crosstalk_when_busy)    // corruption: a bit crosses over when all four outputs move
  `FAULT(four_way_tie)           // loss corruption: if all ask at once, a loser is told it won
  `FAULT(one_arbiter_is_unfair)  // starvation: output 2 serves input 3 only if no other asks
  `FAULT(released_too_early)     // interleaving: a stalled last beat frees the output
  `FAULT(one_pair_is_dead)       // stall loss: input 0 cannot reach output 3
  `FAULT(stall_spreads)          // handshake: a stall of output 0 hides output 1's tvalid
  `FAULT(one_lock_is_not_reset)  // stall loss: output 3 stays with the frame that a reset cut
  `FAULT(foreign_last_frees)     // interleaving: input 2's tlast also frees input 1's output 3
  `FAULT(busy_neighbour_wins)    // starvation stall: output 1 starts no frame while output 0 moves
  `FAULT(one_pair_cuts_frames)   // corruption: from input 2 to output 1, beat 256 gets tlast

  logic [3:0] valid_q, locked_q = 0, moves;
  logic [3:0][1:0] owner_q, next_q, chosen;
  logic [7:0] beats_q;  // of output 1's frame
  logic [3:0][3:0] requests;  // by output

  always_comb begin
    s_tready = '0;
    for (int o = 0; o < 4; o++) begin
      for (int i = 0; i < 4; i++) requests[o][i] = s_tvalid[i] && s_tdest[i] == 2'(o);
      if (one_pair_is_dead && o == 3) requests[o][0] = 0;
      chosen[o] = next_q[o];
      for (int i = 3; i >= 0; i--) begin
        if (requests[o][next_q[o]+2'(i)]) chosen[o] = next_q[o] + 2'(i);
      end
      if (one_arbiter_is_unfair && o == 2 && chosen[o] == 3) begin
        for (int i = 2; i >= 0; i--) if (requests[o][i]) chosen[o] = 2'(i);
      end
      if (locked_q[o]) chosen[o] = owner_q[o];
      moves[o] = requests[o][chosen[o]] && (!valid_q[o] || m_tvalid[o] && m_tready[o]);
      if (busy_neighbour_wins && o == 1 && moves[0] && !locked_q[1]) moves[o] = 0;
      if (moves[o]) s_tready[chosen[o]] = 1;
      if (four_way_tie && moves[o] && &requests[o] && !locked_q[o]) s_tready[~chosen[o]] = 1;
    end
  end

  assign m_tvalid = valid_q & ~(4'(stall_spreads && valid_q[0] && !m_tready[0]) << 1);

  always_ff @(posedge clk) begin
    for (int o = 0; o < 4; o++) begin
      automatic logic last = s_tlast[chosen[o]];
      if (m_tvalid[o] && m_tready[o]) valid_q[o] <= 0;
      if (released_too_early && requests[o][chosen[o]] && last) locked_q[o] <= 0;
      if (moves[o]) begin
        {valid_q[o], m_tlast[o], m_tdata[o]} <= {1'b1, last, s_tdata[chosen[o]]};
        if (one_crosspoint_is_bad && o == 1 && chosen[o] == 3 && last) m_tdata[o][1] <= 0;
        if (crosstalk_when_busy && o == 0 && &moves) m_tdata[o][9] <= s_tdata[chosen[1]][9];
        if (o == 1) beats_q <= last ? 0 : beats_q + 1;
        if (one_pair_cuts_frames && o == 1 && chosen[o] == 2 && &beats_q) m_tlast[o] <= 1;
        locked_q[o] <= !last;
        owner_q[o] <= chosen[o];
        next_q[o] <= chosen[o] + 1;
      end
    end
    if (foreign_last_frees && owner_q[3] == 1 && s_tready[2] && s_tlast[2] && !moves[3])
      locked_q[3] <= 0;
    if (rst) begin
      {valid_q, next_q, locked_q, beats_q} <= '0;
      locked_q[3] <= one_lock_is_not_reset && locked_q[3];
    end
  end
endmodule

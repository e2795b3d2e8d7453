`include "fault.svh"

// The router at place 2 of a line of 8, whose links are its own host's, the west's and the east's.
// A link is {valid, stop for the other way, flit}. A header holds a place in bits 2:0, and in bits
// 6:3 the flits that follow it. No packet turns back.
module wormhole (
  input  logic             clk, rst,
  input  logic [2:0][17:0] link_i,
  output logic [2:0][17:0] link_o
);
  `FAULT(place_is_narrow)      // misrouting: place 6 is taken for this one
  `FAULT(length_is_narrow)     // corruption loss misrouting stall interleaving: its top bit is lost
  `FAULT(counts_in_a_stall)    // corruption loss misrouting stall handshake: it runs on
  `FAULT(length_is_rewritten)  // corruption: a header leaves with bit 6 cleared
  `FAULT(count_survives_reset) // corruption loss misrouting stall: a header after a reset is a body
  `FAULT(host_goes_first)      // starvation: the host's packets always win

  logic [15:0] flit_q[3];
  logic [3:0]  left_q[3] = '{default: 0};
  logic [1:0]  way_q[3], way[3], owner_q[3], owner[3];
  logic [2:0]  full_q, held_q, valid, sent, popped;

  always_comb begin
    popped = 0;
    for (int i = 0; i < 3; i++) begin
      logic [2:0] place = flit_q[i][2:0];
      if (place_is_narrow && place == 6) place = 2;
      way[i] = left_q[i] != 0 ? way_q[i] : place == 2 ? 0 : place < 2 ? 1 : 2;
    end
    for (int o = 0; o < 3; o++) begin
      owner[o] = owner_q[o];
      if (!held_q[o])
        for (int n = 3; n > 0; n--) begin
          int i = (int'(owner_q[o]) + n) % 3;
          if (full_q[i] && way[i] == 2'(o)) owner[o] = 2'(i);
        end
      if (host_goes_first && !held_q[o] && full_q[0] && way[0] == 2'(o)) owner[o] = 0;
      valid[o] = full_q[owner[o]] && way[owner[o]] == 2'(o);
      sent[o] = valid[o] && !link_i[o][16];
      if (sent[o]) popped[owner[o]] = 1;
    end
    for (int o = 0; o < 3; o++) begin
      link_o[o] = {valid[o], full_q[o] && !popped[o], flit_q[owner[o]]};
      if (length_is_rewritten && left_q[owner[o]] == 0) link_o[o][6] = 0;
    end
  end

  function automatic logic [3:0] left_after(logic [1:0] i);
    return left_q[i] != 0 ? left_q[i] - 1 : flit_q[i][6:3] & (length_is_narrow ? 7 : 15);
  endfunction

  always_ff @(posedge clk) begin
    for (int i = 0; i < 3; i++) begin
      if (popped[i] || counts_in_a_stall && full_q[i] && left_q[i] == 9)
        {left_q[i], way_q[i]} <= {left_after(2'(i)), way[i]};
      if (!link_o[i][16]) {full_q[i], flit_q[i]} <= {link_i[i][17], link_i[i][15:0]};
      if (valid[i]) {held_q[i], owner_q[i]} <= {!sent[i] || left_after(owner[i]) != 0, owner[i]};
      if (rst) {full_q[i], held_q[i], owner_q[i]} <= '0;
      if (rst) left_q[i] <= count_survives_reset && full_q[i] && left_q[i] == 1 ? 1 : 0;
    end
  end
endmodule

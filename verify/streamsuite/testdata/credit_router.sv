`include "fault.svh"

typedef struct packed {
  logic        valid, lane, head, tail;
  logic [15:0] flit;
} link_t;

// A router with two links each way, two lanes and credits. Bit 4 of a packet's first flit names
// its output. A packet holds an output lane from head to tail: its own or, with AnyLane, any
// that is free.
module credit_router #(
  parameter AnyLane = 0
) (
  input  logic            clk, rst,
  input  link_t [1:0]     rx,
  output logic [1:0][1:0] rx_credit,
  output link_t [1:0]     tx,
  input  logic [1:0][1:0] tx_credit
);
  `FAULT(spends_one_more)        // credits: an output starts with five credits
  `FAULT(credit_comes_twice)     // credits corruption: a tail that leaves a full queue returns two
  `FAULT(credit_is_kept)         // credits: one is never returned, after 5,000 beats
  `FAULT(credit_is_lost)         // credits: an output misses one, after 5,000 beats
  `FAULT(credits_survive_reset)  // credits loss stall: a reset leaves the outputs' counts
  `FAULT(credit_for_wrong_lane)  // credits: an input returns it on the other lane
  `FAULT(queue_is_short)         // corruption loss duplication: a fourth beat overwrites the third
  `FAULT(lane_blocks_link)       // stall: lane 1 waits while lane 0 has no credit
  `FAULT(lane_is_swapped)        // misrouting: output 1 gives the other lane's number
  `FAULT(body_is_routed)         // stall: a body flit is read as a header
  `FAULT(head_is_late)           // corruption: head stays high after a stall
  `FAULT(lane_is_not_held)       // interleaving corruption: another packet takes a lane in a gap

  // A stream is 2 * link + lane.
  link_t      queue_q[4][4], front[4];
  logic [2:0] count_q[4], credits_q[4];
  logic [1:0] read_q[4], owner_q[4], next_q[4], from[4];
  logic [3:0] held_q, placed_q, may_send, sends, pops, extra_q, stalled_q;
  logic [1:0] turn_q;
  logic       fresh = 1;
  int         beats_q;

  always_comb begin
    pops = 0;
    for (int i = 0; i < 4; i++) front[i] = queue_q[i][read_q[i]];
    for (int o = 0; o < 4; o++) begin
      from[o] = owner_q[o];
      may_send[o] = held_q[o] && count_q[owner_q[o]] != 0;
      if (body_is_routed && front[owner_q[o]].flit[4] != o[1]) may_send[o] = 0;
      if (!held_q[o] || lane_is_not_held && !may_send[o])
        for (int n = 3; n >= 0; n--) begin
          logic [1:0] i = next_q[o] + 2'(n);
          if (count_q[i] != 0 && !placed_q[i] && front[i].flit[4] == o[1] &&
              (AnyLane || i[0] == o[0]))
            {may_send[o], from[o]} = {1'b1, i};
        end
      if (credits_q[o] == 0 || lane_blocks_link && o[0] && credits_q[o&2] == 0) may_send[o] = 0;
    end
    for (int link = 0; link < 2; link++) begin
      logic       lane = may_send[2*link+1] && (turn_q[link] || !may_send[2*link]);
      logic [1:0] o = {link[0], lane};
      sends[2*link+:2] = 2'(may_send[o]) << lane;
      tx[link] = front[from[o]];
      tx[link].valid = may_send[o];
      tx[link].lane = lane ^ (lane_is_swapped && link == 1);
      tx[link].head |= head_is_late && stalled_q[o];
      if (may_send[o]) pops[from[o]] = 1;
    end
  end

  always_ff @(posedge clk) begin
    for (int i = 0; i < 4; i++) begin
      automatic logic       push = rx[i/2].valid && rx[i/2].lane == i[0];
      automatic logic [1:0] place = queue_is_short && count_q[i] == 3 ? 2 : count_q[i][1:0];
      if (push) queue_q[i][read_q[i]+place] <= rx[i/2];
      count_q[i] <= count_q[i] + 3'(push) - 3'(pops[i]);
      read_q[i]  <= read_q[i] + 2'(pops[i]);
      if (pops[i]) placed_q[i] <= !front[i].tail;
      extra_q[i] <= credit_comes_twice && pops[i] && front[i].tail && count_q[i] == 4;
      rx_credit[i/2][i[0]^credit_for_wrong_lane] <=
          (pops[i] || extra_q[i]) && !(credit_is_kept && i == 3 && beats_q == 5000);
    end
    for (int o = 0; o < 4; o++) begin
      automatic logic missed = credit_is_lost && o == 2 && beats_q > 5000 && credits_q[o] == 3;
      credits_q[o] <= credits_q[o] - 3'(sends[o]) + 3'(tx_credit[o/2][o%2] && !missed);
      stalled_q[o] <= credits_q[o] == 0;
      if (sends[o]) begin
        {held_q[o], owner_q[o], next_q[o]} <= {!front[from[o]].tail, from[o], from[o] + 2'd1};
        turn_q[o/2] <= !o[0];
      end
    end
    beats_q <= beats_q + int'(pops[3]);
    if (rst) begin
      {held_q, placed_q, extra_q, stalled_q, turn_q, rx_credit, beats_q} <= '0;
      fresh <= 0;
      for (int i = 0; i < 4; i++) begin
        {count_q[i], read_q[i], next_q[i], owner_q[i]} <= '0;
        if (fresh || !credits_survive_reset) credits_q[i] <= spends_one_more ? 5 : 4;
      end
    end
  end
endmodule

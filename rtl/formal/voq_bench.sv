// Two linked queues that share a RAM each keep order and count, for any caller that
// neither overfills the RAM nor pops an empty queue.
`include "voq_lists.svh"
`default_nettype none

module voq_bench #(
  parameter int Depth = 3
) (
  input wire clk_i,
  input wire rst_i,
  input wire enable_i,
  input wire push_i,  // wishes, granted where legal
  input wire push_queue_i,
  input wire pop_i,
  input wire pop_queue_i,
  input wire mark_i
);
  localparam int CountBits = $clog2(Depth + 1);

  logic [2*CountBits-1:0] counts, places;
  logic [1:0]             holding, marked, occupied;
  logic                   push, pop, popped_q, due_q, valid, data;

  assign push = push_i && 32'(counts[0+:CountBits]) + 32'(counts[CountBits+:CountBits]) < Depth;
  assign pop  = pop_i && holding[pop_queue_i];

  for (genvar q = 0; q < 2; q++) begin : g_queue
    order_watch #(.Depth(Depth)) u_watch (
      .clk_i, .rst_i, .enable_i, .push_i(push && push_queue_i == q),
      .pop_i(pop && pop_queue_i == q), .mark_i,
      .marked_o(marked[q]), .place_o(places[q*CountBits+:CountBits]),
      .count_o(counts[q*CountBits+:CountBits])
    );

    assign holding[q] = counts[q*CountBits+:CountBits] != '0;
  end

  voq_buffer #(.Queues(2), .Depth(Depth), .Width(1)) u_buffer (
    .clk_i, .rst_i, .enable_i, .push_i(push), .push_queue_i,
    .push_data_i(|marked), .pop_i(pop), .pop_queue_i,
    .occupied_o(occupied), .pop_valid_o(valid), .pop_data_o(data)
  );

  always_ff @(posedge clk_i) begin
    if (rst_i) {popped_q, due_q} <= '0;
    else if (enable_i) {popped_q, due_q} <= {pop, places[pop_queue_i*CountBits+:CountBits] == 1};
  end

  `HWSIM_VOQ_LISTS(u_buffer, Depth, 1)

  logic [1:0] placed;

  for (genvar q = 0; q < 2; q++) begin : g_place
    assign placed[q] = places[q*CountBits+:CountBits] <= counts[q*CountBits+:CountBits]
                    && entries[q*Depth+:Depth]
                       == Depth'((1 << places[q*CountBits+:CountBits]) >> 1);
  end

  wire lemma_the_lists_hold_what_was_pushed = sound && lengths == counts && &placed;
  wire promise_order_is_kept = !valid || data == due_q;
  wire promise_count_is_kept = occupied == holding && valid == popped_q;
  wire cover_one_queue_fills_the_ram = 32'(counts[0+:CountBits]) == Depth;
  wire cover_a_marked_entry_leaves_as_both_queues_move =
    valid && data && push && pop && push_queue_i != pop_queue_i;
endmodule

`default_nettype wire

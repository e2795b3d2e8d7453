// The FIFO keeps order and count, for any caller that neither overfills nor overdraws it.
`default_nettype none

module fifo_bench #(
  parameter int Depth = 3
) (
  input wire clk_i,
  input wire rst_i,
  input wire enable_i,
  input wire push_i,  // wishes, granted where legal
  input wire pop_i,
  input wire mark_i
);
  logic [$clog2(Depth+1)-1:0] count, place;
  logic [$clog2(Depth):0]     claimed;
  logic                       push, pop, marked, front;

  assign push = push_i && 32'(count) < Depth;
  assign pop  = pop_i && count != '0;

  order_watch #(.Depth(Depth)) u_watch (
    .clk_i, .rst_i, .enable_i, .push_i(push), .pop_i(pop),
    .mark_i, .marked_o(marked), .place_o(place), .count_o(count)
  );

  hwsim_fifo #(.Depth(Depth), .Width(1)) u_fifo (
    .clk_i, .rst_i, .enable_i, .push_i(push), .data_i(marked),
    .pop_i(pop), .front_o(front), .count_o(claimed)
  );

  localparam int SlotBits = $clog2(Depth);

  (* hierconn *) wire [SlotBits:0]  \u_fifo.read_q ;
  (* hierconn, mem2reg *) wire      \u_fifo.ram [2**SlotBits];

  logic [Depth-1:0] entries;

  for (genvar k = 0; k < Depth; k++)
    assign entries[k] = k < 32'(count) && \u_fifo.ram [SlotBits'(\u_fifo.read_q + k)];

  wire lemma_the_mark_is_in_its_place =
    32'(count) <= Depth && place <= count && entries == Depth'((1 << place) >> 1);
  wire promise_order_is_kept = count == '0 || front == (place == 1);
  wire promise_count_is_kept = 32'(claimed) == 32'(count);
  wire cover_the_marked_entry_leaves_a_full_queue = pop && front && 32'(count) == Depth;
endmodule

`default_nettype wire

// Virtual output queues: linked lists that share one RAM. Each cycle takes one
// push and one pop, on any queues. The caller holds at most Depth entries, pops
// only occupied queues, and does not count on a slot in the cycle that frees it.
//
// Every queue owns an empty slot at its tail. A push fills that slot and links
// it to a new one, so the link rides in the same RAM word as the data. Nothing
// in RAM needs a reset. Go twin: hwmodel.VOQBuffer.
// Revision: 1
`include "checks.svh"
`include "masks.svh"

module voq_buffer #(
  parameter int Queues = 4,   // 2 to 1024
  parameter int Depth  = 16,  // entries, shared by all queues
  parameter int Width  = 8
) (
  input  logic                      clk_i,
  input  logic                      rst_i,        // synchronous; empties every queue
  input  logic                      enable_i,     // clock enable
  input  logic                      push_i,
  input  logic [$clog2(Queues)-1:0] push_queue_i,
  input  logic [Width-1:0]          push_data_i,
  input  logic                      pop_i,
  input  logic [$clog2(Queues)-1:0] pop_queue_i,
  output logic [Queues-1:0]         occupied_o,   // after the last cycle's push and pop
  output logic                      pop_valid_o,  // the cycle after pop_i
  output logic [Width-1:0]          pop_data_o    // with pop_valid_o
);
  `CHECK_RANGE(Queues, 2, 1024)
  `CHECK_RANGE(Depth, 1, 1048576)

  localparam int Slots    = Depth + Queues;
  localparam int SlotBits = $clog2(Slots);

  logic [SlotBits+Width-1:0] ram[Slots];
  logic [SlotBits+Width-1:0] popped_q;
  logic [$clog2(Queues)-1:0] popped_queue_q;
  logic [SlotBits-1:0]       popped_link;

  assign {popped_link, pop_data_o} = popped_q;

  // Until its pointers first move, queue q begins and ends at slot q.
  logic [SlotBits-1:0] head_q[Queues];
  logic [SlotBits-1:0] tail_q[Queues];
  logic [Queues-1:0]   head_moved_q, tail_moved_q, occupied_q;
  logic [SlotBits-1:0] push_slot, pop_slot;

  assign push_slot = tail_moved_q[push_queue_i] ? tail_q[push_queue_i] : SlotBits'(push_queue_i);

  // A popped queue's new head comes out of the RAM a cycle late. It bypasses
  // the registers, so one queue can be popped on every cycle.
  always @* begin
    if (pop_valid_o && pop_queue_i == popped_queue_q) pop_slot = popped_link;
    else if (head_moved_q[pop_queue_i]) pop_slot = head_q[pop_queue_i];
    else pop_slot = SlotBits'(pop_queue_i);
  end

  logic emptied;
  assign emptied    = pop_valid_o && popped_link == tail_q[popped_queue_q];
  assign occupied_o = emptied ? occupied_q & ~(Queues'(1) << popped_queue_q) : occupied_q;

  // A new slot is one that was freed or, failing that, one never used.
  logic [`BITS(Depth):0] freed_count;
  logic [SlotBits-1:0]   freed_slot, unused_q, new_slot;
  logic                  reuse;

  assign reuse    = freed_count != '0;
  assign new_slot = reuse ? freed_slot : unused_q;

  fifo #(.Depth(Depth), .Width(SlotBits)) u_freed (
    .clk_i, .rst_i, .enable_i,
    .push_i(pop_i), .data_i(pop_slot),
    .pop_i(push_i && reuse), .front_o(freed_slot), .count_o(freed_count)
  );

  always_ff @(posedge clk_i) begin
    if (enable_i && push_i) begin
      ram[push_slot]       <= {new_slot, push_data_i};
      tail_q[push_queue_i] <= new_slot;
    end
    if (enable_i && pop_i) begin
      popped_q       <= ram[pop_slot];
      popped_queue_q <= pop_queue_i;
    end
    if (enable_i && pop_valid_o) head_q[popped_queue_q] <= popped_link;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      pop_valid_o  <= 1'b0;
      occupied_q   <= '0;
      head_moved_q <= '0;
      tail_moved_q <= '0;
      unused_q     <= SlotBits'(Queues);
    end else if (enable_i) begin
      pop_valid_o <= pop_i;
      occupied_q  <= occupied_o;
      if (pop_valid_o) head_moved_q[popped_queue_q] <= 1'b1;
      if (push_i) begin
        occupied_q[push_queue_i]   <= 1'b1;
        tail_moved_q[push_queue_i] <= 1'b1;
        if (!reuse) unused_q <= unused_q + 1'b1;
      end
    end
  end

  `CHECK(!push_i || reuse || unused_q != SlotBits'(Slots), "nothing is pushed into a full buffer")
  `CHECK(!pop_i || occupied_o[pop_queue_i], "only an occupied queue is popped")
endmodule

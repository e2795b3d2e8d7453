// Virtual output queues: linked lists that share one RAM. Each cycle takes one
// push, and a pop for each reader, on any queues. The caller holds at most Depth
// entries, pops only occupied queues and each at most once a cycle, and does not
// count on a slot in the cycle that frees it.
//
// Every queue owns an empty slot at its tail. A push fills that slot and links
// it to a new one, so the link rides in the same RAM word as the data. Nothing
// in RAM needs a reset. Go twin: hwmodel.VOQBuffer.
// Revision: 1
`include "checks.svh"
`include "masks.svh"
`default_nettype none

module voq_buffer #(
  parameter int Queues  = 4,   // 2 to 1024
  parameter int Depth   = 16,  // entries, shared by all queues
  parameter int Width   = 8,
  parameter int Readers = 1
) (
  input  wire                               clk_i,         // rising edge
  input  wire                               rst_i,         // synchronous; empties every queue
  input  wire                               enable_i,      // clock enable
  input  wire                               push_i,        // adds an entry
  input  wire  [$clog2(Queues)-1:0]         push_queue_i,  // to this queue
  input  wire  [Width-1:0]                  push_data_i,   // the entry
  input  wire  [Readers-1:0]                pop_i,         // a bit per reader: takes an entry
  input  wire  [Readers*$clog2(Queues)-1:0] pop_queue_i,   // from this queue
  output logic [Queues-1:0]                 occupied_o,    // after the last cycle's push and pops
  output logic [Readers-1:0]                pop_valid_o,   // the cycle after pop_i
  output logic [Readers*Width-1:0]          pop_data_o     // with pop_valid_o
);
  `HWSIM_CHECK_RANGE(Queues, 2, 1024)
  `HWSIM_CHECK_RANGE(Depth, 1, 1048576)
  `HWSIM_CHECK_RANGE(Readers, 1, 2)

  localparam int Slots     = Depth + Queues;
  localparam int SlotBits  = $clog2(Slots);
  localparam int QueueBits = $clog2(Queues);

  logic [SlotBits+Width-1:0] ram[Slots];

  // Until its pointers first move, queue q begins and ends at slot q.
  logic [SlotBits-1:0] head_q[Queues];
  logic [SlotBits-1:0] tail_q[Queues];
  logic [Queues-1:0]   head_moved_q, tail_moved_q, occupied_q;
  logic [SlotBits-1:0] push_slot, new_slot, unused_q;

  // By reader: what it popped in the last cycle, and the oldest slot that it has freed.
  logic [Readers*QueueBits-1:0] popped_queue_q;
  logic [Readers*SlotBits-1:0]  popped_link, freed_slot;
  logic [Readers-1:0]           emptied, has_freed, reuse;

  for (genvar r = 0; r < Readers; r++) begin : g_reader
    logic [QueueBits-1:0]        queue;
    logic [SlotBits-1:0]         slot;
    logic [SlotBits+Width-1:0]   popped_q;
    logic [`HWSIM_BITS(Depth):0] freed;

    assign queue = pop_queue_i[r*QueueBits+:QueueBits];
    assign {popped_link[r*SlotBits+:SlotBits], pop_data_o[r*Width+:Width]} = popped_q;
    assign emptied[r] =
      pop_valid_o[r] && popped_q[Width+:SlotBits] == tail_q[popped_queue_q[r*QueueBits+:QueueBits]];

    // A popped queue's new head comes out of the RAM a cycle late. It bypasses
    // the registers, so one queue can be popped on every cycle.
    logic [SlotBits-1:0] stored_head;
    assign stored_head = head_moved_q[queue] ? head_q[queue] : SlotBits'(queue);

    always @* begin
      slot = stored_head;
      for (int other = 0; other < Readers; other++) begin
        if (pop_valid_o[other] && queue == popped_queue_q[other*QueueBits+:QueueBits]) begin
          slot = popped_link[other*SlotBits+:SlotBits];
        end
      end
    end

    always_ff @(posedge clk_i) if (enable_i && pop_i[r]) popped_q <= ram[slot];

    hwsim_fifo #(.Depth(Depth), .Width(SlotBits)) u_freed (
      .clk_i, .rst_i, .enable_i,
      .push_i(pop_i[r]), .data_i(slot), .pop_i(push_i && reuse[r]),
      .front_o(freed_slot[r*SlotBits+:SlotBits]), .count_o(freed)
    );

    assign has_freed[r] = freed != '0;

    `HWSIM_CHECK(!pop_i[r] || occupied_o[queue], "only an occupied queue is popped")
  end

  always @* begin
    occupied_o = occupied_q;
    for (int r = 0; r < Readers; r++) begin
      if (emptied[r]) occupied_o &= ~(Queues'(1) << popped_queue_q[r*QueueBits+:QueueBits]);
    end
  end

  // A new slot is one that was freed or, failing that, one never used.
  assign reuse     = `HWSIM_LOWEST(has_freed);
  assign push_slot = tail_moved_q[push_queue_i] ? tail_q[push_queue_i] : SlotBits'(push_queue_i);

  always @* begin
    new_slot = unused_q;
    for (int r = 0; r < Readers; r++) if (reuse[r]) new_slot = freed_slot[r*SlotBits+:SlotBits];
  end

  always_ff @(posedge clk_i) begin
    if (enable_i && push_i) begin
      ram[push_slot]       <= {new_slot, push_data_i};
      tail_q[push_queue_i] <= new_slot;
    end
    if (enable_i) popped_queue_q <= pop_queue_i;
    for (int r = 0; r < Readers; r++) begin
      if (enable_i && pop_valid_o[r]) begin
        head_q[popped_queue_q[r*QueueBits+:QueueBits]] <= popped_link[r*SlotBits+:SlotBits];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      pop_valid_o  <= '0;
      occupied_q   <= '0;
      head_moved_q <= '0;
      tail_moved_q <= '0;
      unused_q     <= SlotBits'(Queues);
    end else if (enable_i) begin
      pop_valid_o <= pop_i;
      occupied_q  <= occupied_o;
      for (int r = 0; r < Readers; r++) begin
        if (pop_valid_o[r]) head_moved_q[popped_queue_q[r*QueueBits+:QueueBits]] <= 1'b1;
      end
      if (push_i) begin
        occupied_q[push_queue_i]   <= 1'b1;
        tail_moved_q[push_queue_i] <= 1'b1;
        if (has_freed == '0) unused_q <= unused_q + 1'b1;
      end
    end
  end

  `HWSIM_CHECK(!push_i || |has_freed || unused_q != SlotBits'(Slots),
               "nothing is pushed into a full buffer")
endmodule

`default_nettype wire

// The lengths of the trains in one lane's VOQs at one input. A train is a run of packets
// that is matched as one. A queue's last train is open, and takes packets until it has
// Train flits or has reached the front. Those between it and the front wait in a RAM.
//
//   t      a packet arrives            t + 1  its queue's grant of cycle t is accepted
//   t + 1  it is in the open train     t + 2  the front is popped, and the next is read
//   t + 2  at best, it is offered      t + 4  that is offered
//
// Go twin: hwmodel/train_queues.go.
`include "checks.svh"
`include "masks.svh"
`default_nettype none

module train_queues #(
  parameter int Ports     = 4,
  parameter int Buffer    = 32,  // flits, in all queues together
  parameter int Train     = 8,   // a power of two
  parameter int TrainBits = 4
) (
  input  wire                        clk_i,
  input  wire                        rst_i,
  input  wire                        enable_i,
  input  wire  [Ports-1:0]           arrive_i,  // one-hot or zero, as are accept_i and pop_o
  input  wire  [TrainBits-1:0]       length_i,
  output logic [Ports-1:0]           offer_o,
  output logic [Ports*TrainBits-1:0] flits_o,   // of each front, from its offer to its pop
  input  wire  [Ports-1:0]           accept_i,
  output logic [Ports-1:0]           pop_o
);
  localparam int PlaceBits = `HWSIM_BITS((Buffer - 1) / Train + 1);
  localparam int SlotBits  = $clog2(Ports) + PlaceBits;

  // Each queue has a ring of its own. What is read in the cycle of its write is not used.
  (* no_rw_check *) logic [TrainBits-1:0] ram[Ports*2**PlaceBits];

  logic [Ports-1:0]           arrived_q;
  logic [Ports*TrainBits-1:0] opens;
  logic [Ports*SlotBits-1:0]  write_slots, read_slots;
  logic [TrainBits-1:0]       newest, fetched_q;
  logic [SlotBits-1:0]        write_slot, read_slot;

  for (genvar q = 0; q < Ports; q++) begin : g_queue
    logic [TrainBits-1:0] open_q, front_q, kept, grown, open;
    logic [PlaceBits-1:0] write_q, read_q;
    logic                 has_open_q, has_stored_q, has_front_q, fetching_q, offer_q;
    logic                 closed, moves_up, stores, fetches, stays, has_front;

    assign closed    = open_q >> $clog2(Train) != '0;
    assign moves_up  = (!has_front_q || pop_o[q]) && !has_stored_q;
    assign stores    = closed && !moves_up;
    assign stays     = !closed && !moves_up;
    assign fetches   = pop_o[q] && has_stored_q;
    assign has_front = !moves_up || has_open_q;
    assign kept      = open_q & TrainBits'(Train - 1);
    assign grown     = kept + length_i;
    assign open      = (stays ? grown : length_i) & {TrainBits{arrive_i[q]}}
                     | kept & {TrainBits{stays && !arrive_i[q]}};

    assign offer_o[q]                         = offer_q;
    assign flits_o[q*TrainBits+:TrainBits]    = front_q;
    assign opens[q*TrainBits+:TrainBits]      = open_q;
    assign write_slots[q*SlotBits+:SlotBits]  = {$clog2(Ports)'(q), write_q};
    assign read_slots[q*SlotBits+:SlotBits]   = {$clog2(Ports)'(q), read_q};

    always_ff @(posedge clk_i) begin
      if (enable_i && (fetching_q || moves_up)) front_q <= fetching_q ? fetched_q : open_q;
      if (rst_i) begin
        {open_q, write_q, read_q} <= '0;
        {has_open_q, has_stored_q, has_front_q, fetching_q, offer_q} <= '0;
      end else if (enable_i) begin
        open_q       <= open;
        has_open_q   <= arrive_i[q] || has_open_q && stays;
        has_stored_q <= stores || write_q != read_q;  // it may linger while the queue rests
        has_front_q  <= has_front;
        fetching_q   <= fetches;
        offer_q      <= has_front && !accept_i[q] && !pop_o[q];
        if (stores) write_q <= write_q + 1'b1;
        if (fetches) read_q <= read_q + 1'b1;
      end
    end
  end

  // Only a train that has just grown can be closed. It is written to its queue's free slot
  // in any case, and kept if it is.
  always @* begin
    {newest, write_slot, read_slot} = '0;
    for (int q = 0; q < Ports; q++) begin
      if (arrived_q[q]) newest |= opens[q*TrainBits+:TrainBits];
      if (arrived_q[q]) write_slot |= write_slots[q*SlotBits+:SlotBits];
      if (pop_o[q]) read_slot |= read_slots[q*SlotBits+:SlotBits];
    end
  end

  always_ff @(posedge clk_i) begin
    if (enable_i && |arrived_q) ram[write_slot] <= newest;
    if (enable_i) fetched_q <= ram[read_slot];
    if (rst_i) {arrived_q, pop_o} <= '0;
    else if (enable_i) {arrived_q, pop_o} <= {arrive_i, accept_i};
  end

  `HWSIM_CHECK((accept_i & ~offer_o) == '0, "only a train on offer is accepted")
endmodule

`default_nettype wire

// The flits of a pipelined input's VOQs: linked lists that share one RAM, as in
// voq_buffer.sv. But its caller knows what each queue holds, and does not count on a
// slot until four cycles after the pop that frees it, so nothing here is compared.
`include "masks.svh"
`default_nettype none

module flit_lists #(
  parameter int Queues = 4,
  parameter int Depth  = 16,  // flits, shared by all queues
  parameter int Width  = 8
) (
  input  wire               clk_i,
  input  wire               rst_i,
  input  wire               enable_i,
  input  wire               claim_i,  // a flit will be pushed in the next cycle
  input  wire  [Queues-1:0] push_i,   // one-hot, or zero
  input  wire  [Width-1:0]  data_i,
  input  wire  [Queues-1:0] pop_i,    // likewise; a flit that was pushed in an earlier cycle
  output logic [Width-1:0]  data_o    // the cycle after pop_i
);
  localparam int Slots    = Depth + Queues;
  localparam int SlotBits = $clog2(Slots);

  (* no_rw_check *) logic [SlotBits+Width-1:0] ram[Slots];
  (* no_rw_check *) logic [SlotBits-1:0]       freed[2**SlotBits];

  // ---- Free slots go round a ring. Its first lap is the slots' own numbers. ----

  logic [SlotBits-1:0] take_q, give_q, fresh_q, reused_q, new_slot, pop_slot, popped_slot_q;
  logic                lapped_q, reuses_q, pushing_q, popped_q;

  assign new_slot = reuses_q ? reused_q : fresh_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      reused_q <= freed[take_q];
      {fresh_q, reuses_q, popped_slot_q} <= {take_q, lapped_q, pop_slot};
      if (popped_q) freed[give_q] <= popped_slot_q;
    end
    if (rst_i) begin
      take_q <= SlotBits'(Queues);
      give_q <= SlotBits'(Slots);
      {lapped_q, pushing_q, popped_q} <= '0;
    end else if (enable_i) begin
      if (claim_i) take_q <= take_q + 1'b1;
      if (popped_q) give_q <= give_q + 1'b1;
      lapped_q  <= lapped_q || claim_i && take_q == SlotBits'(Slots - 1);
      pushing_q <= claim_i;
      popped_q  <= |pop_i;
    end
  end

  // ---- Every queue owns an empty slot at its tail. A push fills it, and links a new one. ----

  logic [Queues*SlotBits-1:0] heads_q, tails_q;
  logic [Queues-1:0]          behind_q;  // its new head is still in link_q
  logic [SlotBits-1:0]        push_slot, stored_head, link_q;

  always @* begin
    {push_slot, stored_head} = '0;
    for (int q = 0; q < Queues; q++) begin
      if (push_i[q]) push_slot |= tails_q[q*SlotBits+:SlotBits];
      if (pop_i[q]) stored_head |= heads_q[q*SlotBits+:SlotBits];
    end
  end

  assign pop_slot = |(pop_i & behind_q) ? link_q : stored_head;

  always_ff @(posedge clk_i) begin
    if (enable_i && pushing_q) ram[push_slot] <= {new_slot, data_i};
    if (enable_i) {link_q, data_o} <= ram[pop_slot];
    if (rst_i) behind_q <= '0;
    else if (enable_i) behind_q <= pop_i;
    for (int q = 0; q < Queues; q++) begin
      if (rst_i) begin
        heads_q[q*SlotBits+:SlotBits] <= SlotBits'(q);
        tails_q[q*SlotBits+:SlotBits] <= SlotBits'(q);
      end else if (enable_i) begin
        if (behind_q[q]) heads_q[q*SlotBits+:SlotBits] <= link_q;
        if (push_i[q]) tails_q[q*SlotBits+:SlotBits] <= new_slot;
      end
    end
  end
endmodule

`default_nettype wire

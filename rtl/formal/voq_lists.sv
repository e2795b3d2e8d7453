// Walks the two linked lists of a voq_buffer, given its state. They are sound if each
// slot that was ever used is in exactly one place: in a list, at a list's tail, or freed.
`default_nettype none

module voq_lists #(
  parameter  int Depth     = 3,  // 2 or more
  parameter  int Width     = 1,
  localparam int Slots     = Depth + 2,
  localparam int SlotBits  = $clog2(Slots),
  localparam int FreedBits = $clog2(Depth),
  localparam int CountBits = $clog2(Depth + 1)
) (
  input  wire  [Slots*(SlotBits+Width)-1:0] ram_i,
  input  wire  [2*SlotBits-1:0]             heads_i,
  input  wire  [2*SlotBits-1:0]             tails_i,
  input  wire  [1:0]                        head_moved_i,
  input  wire  [1:0]                        tail_moved_i,
  input  wire  [1:0]                        occupied_i,
  // in the last cycle, so that its head is link_i
  input  wire  [1:0]                        popped_i,
  input  wire  [SlotBits-1:0]               link_i,
  input  wire  [SlotBits-1:0]               unused_i,
  input  wire  [2**FreedBits*SlotBits-1:0]  freed_i,
  input  wire  [FreedBits:0]                first_freed_i,
  input  wire  [FreedBits:0]                freed_count_i,
  output logic                              sound_o,
  output logic [2*CountBits-1:0]            lengths_o,
  // by queue, the oldest first; zero past its length
  output logic [2*Depth*Width-1:0]          entries_o
);
  logic [2**SlotBits-1:0] seen;
  logic [SlotBits-1:0]    slot, tail;

  always @* begin
    {seen, lengths_o, entries_o} = '0;
    sound_o = freed_count_i <= Depth;
    for (int q = 0; q < 2; q++) begin
      slot = popped_i[q] ? link_i : head_moved_i[q] ? heads_i[q*SlotBits+:SlotBits] : SlotBits'(q);
      tail = tail_moved_i[q] ? tails_i[q*SlotBits+:SlotBits] : SlotBits'(q);
      sound_o &=
        occupied_i[q] == (slot != tail) && (tail_moved_i[q] || slot == tail && !popped_i[q]);
      for (int k = 0; k < Depth; k++) begin
        if (slot != tail) begin
          sound_o &= !seen[slot];
          seen |= 1 << slot;
          lengths_o[q*CountBits+:CountBits] = CountBits'(k + 1);
          {slot, entries_o[(q*Depth+k)*Width+:Width]} = ram_i >> slot * (SlotBits + Width);
        end
      end
      sound_o &= slot == tail && !seen[tail];
      seen |= 1 << tail;
    end
    for (int k = 0; k < Depth; k++) begin
      slot = freed_i >> FreedBits'(first_freed_i + k) * SlotBits;
      if (k < freed_count_i) begin
        sound_o &= !seen[slot];
        seen |= 1 << slot;
      end
    end
    // The count of used slots wraps to zero if there is a power of two of them.
    sound_o &=
      seen >> Slots == '0 && seen == (2 ** SlotBits)'(unused_i == '0 ? -1 : (1 << unused_i) - 1);
  end
endmodule

`default_nettype wire

// Network interface. It takes work requests from queue pairs, reads their payload
// from host memory, cuts it into packets, and writes what it receives to host
// memory, in any order. It controls congestion by reservations (SRP) or by
// throttling (ECN). A work request that is taken in one cycle can have its head on
// the link three cycles later. docs/nic.md describes the pins. Go twin: hwmodel.NIC.
// Revision: 1
`include "checks.svh"
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic #(
  `include "nic_parameters.svh"
) (
  input  wire                 clk_i,      // rising edge
  input  wire                 rst_i,      // synchronous; one cycle is enough
  input  wire                 enable_i,   // clock enable
  input  wire  [AddrBits-1:0] address_i,  // this node's

  input  wire  [QueuePairs-1:0]                  post_valid_i,        // a request waits
  input  wire  [QueuePairs*AddrBits-1:0]         post_destination_i,  // its receiver
  input  wire  [QueuePairs*FlitBits-1:0]         post_flits_i,        // its length
  input  wire  [QueuePairs*`HWSIM_LANE_BITS-1:0] post_lane_i,         // its lane
  input  wire  [QueuePairs*LabelBits-1:0]        post_label_i,        // for its receiver
  output logic [QueuePairs-1:0]                  post_taken_o,        // same cycle; at most one
  output logic [Slots-1:0]                       post_slot_o,         // the slot it takes
  // A slot is reported before it is taken again.
  output logic [Slots-1:0]                       sent_o,              // these slots are done

  output logic                        read_valid_o,   // reads a flit of payload
  output logic [`HWSIM_SLOT_BITS-1:0] read_slot_o,    // of this slot's message
  output logic [FlitBits-1:0]         read_offset_o,  // at this flit
  input  wire  [Width-1:0]            read_data_i,    // the cycle after the read

  output logic                 write_valid_o,   // writes a received flit
  output logic [AddrBits-1:0]  write_source_o,  // its sender
  output logic [LabelBits-1:0] write_label_o,   // its message's label
  output logic [FlitBits-1:0]  write_offset_o,  // its place in the message
  output logic [Width-1:0]     write_data_o,    // its payload
  output logic                 received_o,      // it completes its message

  input  wire                                 in_valid_i,   // a flit arrives
  input  wire                                 in_head_i,    // it begins a packet
  input  wire  [`HWSIM_HEADER_BITS-1:0]       in_header_i,  // with a head; see link.svh
  input  wire  [`HWSIM_TAG_BITS-1:0]          in_tag_i,     // with a head
  input  wire  [Width-1:0]                    in_data_i,    // the flit's payload
  output logic [Lanes*`HWSIM_CREDIT_BITS-1:0] in_credit_o,  // flits freed, per lane

  output logic                                out_valid_o,   // a flit leaves
  output logic                                out_head_o,    // it begins a packet
  output logic [`HWSIM_HEADER_BITS-1:0]       out_header_o,  // with a head; see link.svh
  output logic [`HWSIM_TAG_BITS-1:0]          out_tag_o,     // with a head
  output logic [Width-1:0]                    out_data_o,    // the flit's payload
  input  wire  [Lanes*`HWSIM_CREDIT_BITS-1:0] out_credit_i   // flits freed, per lane
);
  `include "lanes.svh"

  localparam int Srp        = Protocol == 32'("srp") ? 1 : 0;
  localparam int Ecn        = Protocol == 32'("ecn") ? 1 : 0;
  localparam int Lossless   = lanes_before(class_of(Lanes - 1) + 1 - Speculative);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int SlotBits   = `HWSIM_SLOT_BITS;
  localparam int IndexBits  = `HWSIM_INDEX_BITS;
  localparam int ValueBits  = `HWSIM_VALUE_BITS;
  localparam int TimerBits  = TimeBits > 2 ? TimeBits : 2;

  `HWSIM_CHECK_RANGE(QueuePairs, 1, 64)
  `HWSIM_CHECK_RANGE(Slots, 2, 4096)
  `HWSIM_CHECK_RANGE(FlitBits, LengthBits, 30)
  `HWSIM_CHECK_RANGE(LabelBits, 1, 16)
  `HWSIM_CHECK_RANGE(ChunkPackets, 1, 64)
  `HWSIM_CHECK_RANGE(Window, 1, 100_000_000)
  `HWSIM_CHECK_RANGE(EcnExponential, 0, 1)
  `HWSIM_CHECK_RANGE(Counting, Srp, 1)
  `HWSIM_CHECK_RANGE(Speculative, Srp, 1)

  // ---- Receiving ----

  logic [AddrBits-1:0]  heard_from, reply_to;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [`HWSIM_TAG_BITS-1:0] heard_tag;  // the receiver has dealt with some fields
  logic                       notice;     // only ECN takes any
  /* verilator lint_on UNUSEDSIGNAL */
  logic [`HWSIM_TAG_BITS-1:0] reply_tag;
  logic [2:0]                 heard_kind, reply_kind;
  logic [FlitBits-1:0]        write_offset;
  logic [Width-1:0]           write_data;
  logic                       answer, reply, reply_mark, replying;

  nic_receiver #(
    .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .Lossless(Lossless),
    .AddrBits(AddrBits), .ViaBits(ViaBits), .BudgetBits(BudgetBits), .Slots(Slots),
    .FlitBits(FlitBits), .LabelBits(LabelBits), .ChunkPackets(ChunkPackets), .TimeBits(TimeBits),
    .Counting(Counting), .Srp(Srp), .Ecn(Ecn), .Epsilon(Epsilon), .NackOvertaken(NackOvertaken)
  ) u_receiver (
    .clk_i, .rst_i, .enable_i,
    .valid_i(in_valid_i), .head_i(in_head_i), .header_i(in_header_i),
    .tag_i(in_tag_i), .data_i(in_data_i), .credit_o(in_credit_o),
    .source_o(heard_from), .kind_o(heard_kind), .tag_o(heard_tag),
    .write_o(write_valid_o), .offset_o(write_offset),
    .data_o(write_data), .complete_o(received_o), .answer_o(answer), .notice_o(notice),
    .reply_o(reply), .reply_kind_o(reply_kind), .reply_mark_o(reply_mark),
    .reply_to_o(reply_to), .reply_tag_o(reply_tag),
    .replied_i(replying)
  );

  assign {write_source_o, write_label_o, write_offset_o, write_data_o} =
    write_valid_o ? {heard_from, heard_tag[`HWSIM_TAG_LABEL], write_offset, write_data} : '0;

  // ---- Work requests ----

  logic [Slots-1:0]          used, active, reserved, counted, wants, asking, held, winner;
  logic [Slots*AddrBits-1:0] destinations;
  logic [Slots*LaneBits-1:0] lanes;
  logic [Slots*FlitBits-1:0] lengths;
  logic [FlitBits-1:0]       new_flits;
  logic [LaneBits-1:0]       new_lane;
  logic [LabelBits-1:0]      new_label;
  logic                      new_reserved, new_counted, read_ends;

  nic_admission #(
    .QueuePairs(QueuePairs), .Slots(Slots), .Lanes(Lanes), .Lossless(Lossless), .AddrBits(AddrBits),
    .FlitBits(FlitBits), .Srp(Srp), .Ecn(Ecn), .MinFlits(MinFlits), .Window(Window)
  ) u_admission (
    .clk_i, .rst_i, .enable_i,
    .valid_i(post_valid_i), .destination_i(post_destination_i),
    .flits_i(post_flits_i), .lane_i(post_lane_i),
    .taken_o(post_taken_o), .reserved_o(new_reserved),
    .used_i(used), .active_i(active), .reserved_i(reserved), .lengths_i(lengths),
    .load_o(post_slot_o), .destinations_o(destinations)
  );

  always @* begin
    {new_flits, new_lane, new_label} = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (post_taken_o[q]) begin
        {new_flits, new_lane, new_label} =
          {post_flits_i[q*FlitBits+:FlitBits], post_lane_i[q*LaneBits+:LaneBits],
           post_label_i[q*LabelBits+:LabelBits]};
      end
    end
  end

  assign new_counted =
    new_reserved || Ordered == 0 && 33'(new_flits) > 33'(MaxPacket) && 32'(new_lane) < Lossless;

  logic [ChunkPackets-1:0] todos[Slots];
  logic [FlitBits-1:0]     bases[Slots], lefts[Slots];
  logic [LabelBits-1:0]    labels[Slots];

  for (genvar s = 0; s < Slots; s++) begin : g_slot
    localparam int Number = s;  // Icarus 11 takes a genvar in a port's expression for a wire

    logic [LabelBits-1:0] label_q;

    always_ff @(posedge clk_i) if (enable_i && post_slot_o[s]) label_q <= new_label;
    assign labels[s] = label_q;
    assign lengths[s*FlitBits+:FlitBits] = bases[s] + lefts[s];

    nic_slot #(
      .MaxPacket(MaxPacket), .Lanes(Lanes), .RequestLane(lanes_before(1)), .Lossless(Lossless),
      .FlitBits(FlitBits), .ChunkPackets(ChunkPackets), .TimeBits(TimerBits)
    ) u_slot (
      .clk_i, .rst_i, .enable_i,
      .load_i(post_slot_o[s]), .flits_i(new_flits), .lane_i(new_lane),
      .reserved_i(new_reserved), .counted_i(new_counted),
      .wants_o(wants[s]), .asking_o(asking[s]),
      .lane_o(lanes[s*LaneBits+:LaneBits]), .todo_o(todos[s]),
      .base_o(bases[s]), .left_o(lefts[s]), .reserved_o(reserved[s]), .counted_o(counted[s]),
      .sent_i(winner[s]), .read_i(read_ends && 32'(read_slot_o) == Number),
      .reply_i(answer && 32'(heard_tag[`HWSIM_TAG_SLOT]) == Number), .kind_i(heard_kind),
      .packet_i(ChunkPackets'(1) << heard_tag[`HWSIM_TAG_INDEX]),
      .wait_i(TimerBits'(heard_tag[`HWSIM_TAG_VALUE])),
      .active_o(active[s]), .used_o(used[s]), .done_o(sent_o[s])
    );
  end

  // ---- Sending: replies first, then the scheduler's slot ----

  logic [Lanes-1:0]              open;
  logic [SlotBits-1:0]           slot;
  logic [ChunkPackets-1:0]       packet;
  logic [IndexBits-1:0]          index;
  logic [FlitBits-1:0]           skipped, left, offset;
  logic [`HWSIM_HEADER_BITS-1:0] header;
  logic [`HWSIM_TAG_BITS-1:0]    tag;
  logic                          ends, lossy;

  assign replying = reply && open[0];

  nic_scheduler #(.Slots(Slots), .Lanes(Lanes), .ClassStarts(ClassStarts)) u_scheduler (
    .clk_i, .enable_i, .wants_i(replying ? '0 : wants & ~held),
    .lanes_i(lanes), .open_i(open), .loaded_i(post_slot_o), .winner_o(winner)
  );

  always @* begin
    slot = '0;
    for (int s = 0; s < Slots; s++) if (winner[s]) slot |= SlotBits'(s);
  end

  assign packet  = `HWSIM_LOWEST(todos[slot]);
  assign index   = IndexBits'(`HWSIM_INDEX(packet));
  assign skipped = FlitBits'(32'(index) * MaxPacket);
  assign offset  = bases[slot] + skipped;
  assign left    = lefts[slot] - skipped;
  assign ends    = 33'(left) <= 33'(MaxPacket);
  assign lossy   = !reserved[slot] && 32'(lanes[slot*LaneBits+:LaneBits]) >= Lossless;

  always @* begin
    header          = '0;
    header[`HWSIM_SOURCE] = address_i;
    header[`HWSIM_LENGTH] = 1;
    if (replying) begin
      {header[`HWSIM_DESTINATION], header[`HWSIM_KIND], header[`HWSIM_MARK], tag} =
        {reply_to, reply_kind, reply_mark, reply_tag};
    end else begin
      header[`HWSIM_DESTINATION] = destinations[slot*AddrBits+:AddrBits];
      header[`HWSIM_LANE]        = lanes[slot*LaneBits+:LaneBits];
      tag = {labels[slot], ValueBits'(offset), index, slot, 1'b0, counted[slot]};
      if (asking[slot]) begin
        header[`HWSIM_KIND]   = `HWSIM_KIND_RESERVE;
        tag[`HWSIM_TAG_VALUE] = 33'(left) < 33'(ChunkPackets * MaxPacket) ? ValueBits'(left)
                              : ValueBits'(ChunkPackets * MaxPacket);
      end else begin
        header[`HWSIM_LENGTH] = ends ? LengthBits'(left) : LengthBits'(MaxPacket);
        if (32'(header[`HWSIM_LANE]) >= Lossless) header[`HWSIM_BUDGET] = BudgetBits'(Budget);
        tag[`HWSIM_TAG_LAST] = ends || lossy;  // nobody could put a lossy message together
      end
    end
  end

  nic_sender #(
    .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .AddrBits(AddrBits),
    .ViaBits(ViaBits), .BudgetBits(BudgetBits), .TagBits(`HWSIM_TAG_BITS), .SlotBits(SlotBits),
    .FlitBits(FlitBits)
  ) u_sender (
    .clk_i, .rst_i, .enable_i,
    .open_o(open), .start_i(replying || |winner), .header_i(header),
    .tag_i(tag), .slot_i(slot), .offset_i(offset), .ends_i(ends),
    .read_o(read_valid_o), .slot_o(read_slot_o),
    .offset_o(read_offset_o), .ends_o(read_ends), .data_i(read_data_i),
    .valid_o(out_valid_o), .head_o(out_head_o),
    .header_o(out_header_o), .tag_o(out_tag_o), .data_o(out_data_o),
    .credit_i(out_credit_i)
  );

  if (Ecn != 0) begin : g_ecn
    nic_throttle #(
      .Slots(Slots), .AddrBits(AddrBits), .LengthBits(LengthBits), .Step(EcnStep), .Cap(EcnCap),
      .Period(EcnPeriod), .Idle(EcnIdle), .Exponential(EcnExponential)
    ) u_throttle (
      .clk_i, .rst_i, .enable_i, .destinations_i(destinations), .held_o(held),
      .sent_i(|winner), .sent_to_i(header[`HWSIM_DESTINATION]),
      .length_i(header[`HWSIM_LENGTH]), .notice_i(notice), .notice_from_i(heard_from)
    );
  end else begin : g_no_ecn
    assign held = '0;
  end

  `HWSIM_CHECK(!answer || used[heard_tag[`HWSIM_TAG_SLOT]] || sent_o[heard_tag[`HWSIM_TAG_SLOT]],
               "a reply is for a slot in use")
endmodule

`default_nettype wire

// Network interface. It takes work requests from queue pairs, reads their payload
// from host memory, cuts it into packets, and writes what it receives to host
// memory, in any order. It controls congestion by reservations (SRP) or by
// throttling (ECN). A work request that is taken in one cycle can have its head on
// the link three cycles later. docs/nic.md describes the pins. Go twin: hwmodel.NIC.
// Revision: 1
`include "checks.svh"
`include "link.svh"
`include "tag.svh"

module nic #(
  // The link, as in switch.sv. Replies take the first class, and reservations the second.
  parameter int          Width          = 8,
  parameter int          MaxPacket      = 4,
  parameter int          Buffer         = 16,
  parameter int          Lanes          = 4,
  parameter int          ClassStarts    = 'b1111,
  parameter int          Speculative    = 1,
  parameter int          AddrBits       = 2,
  parameter int          ViaBits        = 1,
  parameter int          BudgetBits     = 4,
  parameter int          Budget         = 12,     // of a speculative packet
  parameter int          QueuePairs     = 2,
  parameter int          Slots          = 4,      // messages in progress
  parameter int          FlitBits       = 8,      // of a message's length
  parameter int          LabelBits      = 4,
  parameter int          Ordered        = 1,      // 1: the network keeps each lane's packets in order
  parameter int          Counting       = 1,      // 1: some messages are counted at their receiver
  parameter logic [31:0] Protocol       = "srp",  // or "ecn", "none"
  parameter int          MinFlits       = 0,      // SRP: a shorter message needs no reservation
  parameter int          ChunkPackets   = 4,      // SRP: covered by one reservation
  parameter int          Epsilon        = 3276,   // SRP: headroom, in 65536ths
  parameter int          TimeBits       = 10,     // SRP: of the reservation arbiter
  parameter int          NackOvertaken  = 0,      // SRP: 1 refuses a packet that overtook its reservation
  parameter int          EcnStep        = 16,     // see nic_throttle.sv
  parameter int          EcnCap         = 640,
  parameter int          EcnPeriod      = 600,
  parameter int          EcnIdle        = 16,
  parameter int          EcnExponential = 0,
  parameter int          Window         = 1       // SRP: flits; see nic_admission.sv
) (
  input  logic                             clk_i,
  input  logic                             rst_i,     // synchronous; one cycle is enough
  input  logic                             enable_i,  // clock enable
  input  logic [AddrBits-1:0]              address_i,

  input  logic [QueuePairs-1:0]            post_valid_i,
  input  logic [QueuePairs*AddrBits-1:0]   post_destination_i,
  input  logic [QueuePairs*FlitBits-1:0]   post_flits_i,
  input  logic [QueuePairs*`LANE_BITS-1:0] post_lane_i,
  input  logic [QueuePairs*LabelBits-1:0]  post_label_i,
  output logic [QueuePairs-1:0]            post_taken_o,  // same cycle; one-hot, or zero
  output logic [Slots-1:0]                 post_slot_o,   // likewise
  output logic [Slots-1:0]                 sent_o,        // these slots' messages are done, before any is taken again

  output logic                             read_valid_o,
  output logic [`SLOT_BITS-1:0]            read_slot_o,
  output logic [FlitBits-1:0]              read_offset_o,
  input  logic [Width-1:0]                 read_data_i,   // in the cycle after read_valid_o

  output logic                             write_valid_o,
  output logic [AddrBits-1:0]              write_source_o,
  output logic [LabelBits-1:0]             write_label_o,
  output logic [FlitBits-1:0]              write_offset_o,
  output logic [Width-1:0]                 write_data_o,
  output logic                             received_o,    // this write completes its message

  input  logic                             in_valid_i,
  input  logic                             in_head_i,
  input  logic [`HEADER_BITS-1:0]          in_header_i,
  input  logic [`TAG_BITS-1:0]             in_tag_i,
  input  logic [Width-1:0]                 in_data_i,
  output logic [Lanes*`CREDIT_BITS-1:0]    in_credit_o,

  output logic                             out_valid_o,
  output logic                             out_head_o,
  output logic [`HEADER_BITS-1:0]          out_header_o,
  output logic [`TAG_BITS-1:0]             out_tag_o,
  output logic [Width-1:0]                 out_data_o,
  input  logic [Lanes*`CREDIT_BITS-1:0]    out_credit_i
);
  `include "lanes.svh"

  localparam int Srp        = Protocol == 32'("srp") ? 1 : 0;
  localparam int Ecn        = Protocol == 32'("ecn") ? 1 : 0;
  localparam int Lossless   = lanes_before(class_of(Lanes - 1) + 1 - Speculative);
  localparam int LaneBits   = `LANE_BITS;
  localparam int LengthBits = `LENGTH_BITS;
  localparam int SlotBits   = `SLOT_BITS;
  localparam int IndexBits  = `INDEX_BITS;
  localparam int ValueBits  = `VALUE_BITS;
  localparam int TimerBits  = TimeBits > 2 ? TimeBits : 2;

  `CHECK_RANGE(QueuePairs, 1, 64)
  `CHECK_RANGE(Slots, 2, 4096)
  `CHECK_RANGE(FlitBits, LengthBits, 30)
  `CHECK_RANGE(LabelBits, 1, 16)
  `CHECK_RANGE(ChunkPackets, 1, 64)
  `CHECK_RANGE(Window, 1, 100_000_000)
  `CHECK_RANGE(EcnExponential, 0, 1)
  `CHECK_RANGE(Counting, Srp, 1)
  `CHECK_RANGE(Speculative, Srp, 1)

  // ---- Receiving ----

  logic [AddrBits-1:0]  heard_from, reply_to;
  /* verilator lint_off UNUSEDSIGNAL */
  logic [`TAG_BITS-1:0] heard_tag;  // the receiver has dealt with some fields
  logic                 notice;     // only ECN takes any
  /* verilator lint_on UNUSEDSIGNAL */
  logic [`TAG_BITS-1:0] reply_tag;
  logic [2:0]           heard_kind, reply_kind;
  logic [FlitBits-1:0]  write_offset;
  logic [Width-1:0]     write_data;
  logic                 answer, reply, reply_mark, replying;

  nic_receiver #(
    .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .Lossless(Lossless),
    .AddrBits(AddrBits), .ViaBits(ViaBits), .BudgetBits(BudgetBits), .Slots(Slots), .FlitBits(FlitBits), .LabelBits(LabelBits),
    .ChunkPackets(ChunkPackets), .TimeBits(TimeBits), .Counting(Counting), .Srp(Srp), .Ecn(Ecn),
    .Epsilon(Epsilon), .NackOvertaken(NackOvertaken)
  ) u_receiver (
    .clk_i, .rst_i, .enable_i,
    .valid_i(in_valid_i), .head_i(in_head_i), .header_i(in_header_i), .tag_i(in_tag_i), .data_i(in_data_i), .credit_o(in_credit_o),
    .source_o(heard_from), .kind_o(heard_kind), .tag_o(heard_tag), .write_o(write_valid_o), .offset_o(write_offset),
    .data_o(write_data), .complete_o(received_o), .answer_o(answer), .notice_o(notice),
    .reply_o(reply), .reply_kind_o(reply_kind), .reply_mark_o(reply_mark), .reply_to_o(reply_to), .reply_tag_o(reply_tag),
    .replied_i(replying)
  );

  assign {write_source_o, write_label_o, write_offset_o, write_data_o} =
    write_valid_o ? {heard_from, heard_tag[`TAG_LABEL], write_offset, write_data} : '0;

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
    .QueuePairs(QueuePairs), .Slots(Slots), .Lanes(Lanes), .Lossless(Lossless), .AddrBits(AddrBits), .FlitBits(FlitBits),
    .Srp(Srp), .Ecn(Ecn), .MinFlits(MinFlits), .Window(Window)
  ) u_admission (
    .clk_i, .rst_i, .enable_i,
    .valid_i(post_valid_i), .destination_i(post_destination_i), .flits_i(post_flits_i), .lane_i(post_lane_i),
    .taken_o(post_taken_o), .reserved_o(new_reserved),
    .used_i(used), .active_i(active), .reserved_i(reserved), .lengths_i(lengths),
    .load_o(post_slot_o), .destinations_o(destinations)
  );

  always @* begin
    {new_flits, new_lane, new_label} = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (post_taken_o[q]) begin
        {new_flits, new_lane, new_label} =
          {post_flits_i[q*FlitBits+:FlitBits], post_lane_i[q*LaneBits+:LaneBits], post_label_i[q*LabelBits+:LabelBits]};
      end
    end
  end

  assign new_counted = new_reserved || Ordered == 0 && 33'(new_flits) > 33'(MaxPacket) && 32'(new_lane) < Lossless;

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
      .load_i(post_slot_o[s]), .flits_i(new_flits), .lane_i(new_lane), .reserved_i(new_reserved), .counted_i(new_counted),
      .wants_o(wants[s]), .asking_o(asking[s]), .lane_o(lanes[s*LaneBits+:LaneBits]), .todo_o(todos[s]),
      .base_o(bases[s]), .left_o(lefts[s]), .reserved_o(reserved[s]), .counted_o(counted[s]),
      .sent_i(winner[s]), .read_i(read_ends && 32'(read_slot_o) == Number),
      .reply_i(answer && 32'(heard_tag[`TAG_SLOT]) == Number), .kind_i(heard_kind),
      .packet_i(ChunkPackets'(1) << heard_tag[`TAG_INDEX]), .wait_i(TimerBits'(heard_tag[`TAG_VALUE])),
      .active_o(active[s]), .used_o(used[s]), .done_o(sent_o[s])
    );
  end

  // ---- Sending: replies first, then the scheduler's slot ----

  logic [Lanes-1:0]        open;
  logic [SlotBits-1:0]     slot;
  logic [ChunkPackets-1:0] packet;
  logic [IndexBits-1:0]    index;
  logic [FlitBits-1:0]     skipped, left, offset;
  logic [`HEADER_BITS-1:0] header;
  logic [`TAG_BITS-1:0]    tag;
  logic                    ends, lossy;

  assign replying = reply && open[0];

  nic_scheduler #(.Slots(Slots), .Lanes(Lanes), .ClassStarts(ClassStarts)) u_scheduler (
    .clk_i, .enable_i, .wants_i(replying ? '0 : wants & ~held), .lanes_i(lanes), .open_i(open), .loaded_i(post_slot_o), .winner_o(winner)
  );

  always @* begin
    slot = '0;
    for (int s = 0; s < Slots; s++) if (winner[s]) slot |= SlotBits'(s);
  end

  assign packet  = `LOWEST(todos[slot]);
  assign index   = IndexBits'(`INDEX(packet));
  assign skipped = FlitBits'(32'(index) * MaxPacket);
  assign offset  = bases[slot] + skipped;
  assign left    = lefts[slot] - skipped;
  assign ends    = 33'(left) <= 33'(MaxPacket);
  assign lossy   = !reserved[slot] && 32'(lanes[slot*LaneBits+:LaneBits]) >= Lossless;

  always @* begin
    header          = '0;
    header[`SOURCE] = address_i;
    header[`LENGTH] = 1;
    if (replying) begin
      {header[`DESTINATION], header[`KIND], header[`MARK], tag} = {reply_to, reply_kind, reply_mark, reply_tag};
    end else begin
      header[`DESTINATION] = destinations[slot*AddrBits+:AddrBits];
      header[`LANE]        = lanes[slot*LaneBits+:LaneBits];
      tag = {labels[slot], ValueBits'(offset), index, slot, 1'b0, counted[slot]};
      if (asking[slot]) begin
        header[`KIND]   = `KIND_RESERVE;
        tag[`TAG_VALUE] = 33'(left) < 33'(ChunkPackets * MaxPacket) ? ValueBits'(left) : ValueBits'(ChunkPackets * MaxPacket);
      end else begin
        header[`LENGTH] = ends ? LengthBits'(left) : LengthBits'(MaxPacket);
        if (32'(header[`LANE]) >= Lossless) header[`BUDGET] = BudgetBits'(Budget);
        tag[`TAG_LAST] = ends || lossy;  // nobody could put a lossy message together
      end
    end
  end

  nic_sender #(
    .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .AddrBits(AddrBits), .ViaBits(ViaBits),
    .BudgetBits(BudgetBits), .TagBits(`TAG_BITS), .SlotBits(SlotBits), .FlitBits(FlitBits)
  ) u_sender (
    .clk_i, .rst_i, .enable_i,
    .open_o(open), .start_i(replying || |winner), .header_i(header), .tag_i(tag), .slot_i(slot), .offset_i(offset), .ends_i(ends),
    .read_o(read_valid_o), .slot_o(read_slot_o), .offset_o(read_offset_o), .ends_o(read_ends), .data_i(read_data_i),
    .valid_o(out_valid_o), .head_o(out_head_o), .header_o(out_header_o), .tag_o(out_tag_o), .data_o(out_data_o),
    .credit_i(out_credit_i)
  );

  if (Ecn != 0) begin : g_ecn
    nic_throttle #(
      .Slots(Slots), .AddrBits(AddrBits), .LengthBits(LengthBits), .Step(EcnStep), .Cap(EcnCap), .Period(EcnPeriod), .Idle(EcnIdle),
      .Exponential(EcnExponential)
    ) u_throttle (
      .clk_i, .rst_i, .enable_i, .destinations_i(destinations), .held_o(held),
      .sent_i(|winner), .sent_to_i(header[`DESTINATION]), .length_i(header[`LENGTH]), .notice_i(notice), .notice_from_i(heard_from)
    );
  end else begin : g_no_ecn
    assign held = '0;
  end

  `CHECK(!answer || used[heard_tag[`TAG_SLOT]] || sent_o[heard_tag[`TAG_SLOT]], "a reply is for a slot in use")
endmodule

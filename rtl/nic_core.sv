// All of nic.sv, with the hooks by which nic_dma.sv waits for host memory.
`include "checks.svh"
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_core #(
  parameter int LateReads = 0,  // 1: a message that is not counted keeps its slot until fetched_i
  `include "nic_parameters.svh"
) (
  input  wire              hold_i,     // no slot may send
  output logic             ends_o,     // such a message's last packet starts
  input  wire  [Slots-1:0] fetched_i,  // all of it has come from host memory

  `include "nic_ports.svh"
);
  `include "lanes.svh"

  localparam int Lossless   = lanes_before(class_of(Lanes - 1) + 1 - Speculative);
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int TagBits    = `HWSIM_TAG_BITS;
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int SlotBits   = `HWSIM_SLOT_BITS;
  localparam int IndexBits  = `HWSIM_INDEX_BITS;
  localparam int ValueBits  = `HWSIM_VALUE_BITS;
  localparam int WorkBits   = AddrBits + LaneBits + LabelBits;

  `HWSIM_CHECK_RANGE(QueuePairs, 1, 64)
  `HWSIM_CHECK_RANGE(Slots, 2, 4096)
  `HWSIM_CHECK_RANGE(FlitBits, LengthBits, 30)
  `HWSIM_CHECK_RANGE(LabelBits, 1, 16)
  `HWSIM_CHECK_RANGE(ChunkPackets, 1, 1 << 20)
  `HWSIM_CHECK_RANGE(Window, 1, 100_000_000)
  `HWSIM_CHECK_RANGE(EcnExponential, 0, 1)
  `HWSIM_CHECK_RANGE(Counting, 0, 1)
  `HWSIM_CHECK_RANGE(Speculative, 0, 1)

  // ---- The protocol ----

  logic [Slots-1:0]            active, ends, ready, winner, advance, retire, releases, replied;
  logic [Slots*AddrBits-1:0]   destinations;
  logic [Slots*LaneBits-1:0]   lanes, send_lanes;
  logic [Slots*FlitBits-1:0]   offsets, lefts, strides;
  logic [Slots*IndexBits-1:0]  indexes;
  logic [QueuePairs*Slots-1:0] same_pair, same_destination;
  logic [QueuePairs-1:0]       admissible, counts;
  logic [HeaderBits-1:0]       data_header, send_header, heard_header;
  logic [TagBits-1:0]          data_tag, send_tag, heard_tag, reply_tag;
  logic [ViaBits-1:0]          reply_via;
  logic [2:0]                  own_reply_kind, reply_kind;
  logic                        refuses, arrival, reply_mark, reply;

  nic_controller #(`HWSIM_NIC_PARAMETERS) u_controller (
    .clk_i, .rst_i, .enable_i,
    .active_i(active), .destinations_i(destinations), .lanes_i(lanes),
    .offsets_i(offsets), .lefts_i(lefts), .ends_i(ends),
    .post_destination_i, .post_flits_i, .post_lane_i,
    .same_pair_i(same_pair), .same_destination_i(same_destination),
    .admissible_o(admissible), .counts_o(counts), .taken_i(post_taken_o), .load_i(post_slot_o),
    .ready_o(ready), .send_lanes_o(send_lanes), .indexes_o(indexes), .send_i(winner),
    .send_header_i(data_header), .send_tag_i(data_tag),
    .send_header_o(send_header), .send_tag_o(send_tag),
    .advance_o(advance), .strides_o(strides), .retire_o(retire), .release_o(releases),
    .in_head_i, .in_header_i, .in_tag_i, .heard_header_i(heard_header), .heard_tag_i(heard_tag),
    .refuses_o(refuses), .arrival_i(arrival), .completes_i(received_o),
    .reply_kind_i(own_reply_kind), .reply_kind_o(reply_kind), .reply_mark_o(reply_mark),
    .reply_via_o(reply_via), .reply_tag_o(reply_tag), .reply_i(reply), .replied_i(replied)
  );

  // ---- Receiving ----

  logic [HeaderBits-1:0] owed_header;
  logic [TagBits-1:0]    owed_tag;
  logic [FlitBits-1:0]   write_offset;
  logic [Width-1:0]      write_data;
  logic                  owed, replying;

  nic_receiver #(.Lossless(Lossless), `HWSIM_NIC_PARAMETERS) u_receiver (
    .clk_i, .rst_i, .enable_i,
    .valid_i(in_valid_i), .head_i(in_head_i), .header_i(in_header_i),
    .tag_i(in_tag_i), .data_i(in_data_i), .credit_o(in_credit_o),
    .header_o(heard_header), .tag_o(heard_tag), .write_o(write_valid_o),
    .offset_o(write_offset), .data_o(write_data), .complete_o(received_o),
    .refuses_i(refuses), .arrival_o(arrival), .reply_kind_o(own_reply_kind),
    .reply_kind_i(reply_kind), .reply_mark_i(reply_mark), .reply_via_i(reply_via),
    .reply_tag_i(reply_tag), .reply_o(reply), .replied_o(replied),
    .owed_o(owed), .owed_header_o(owed_header), .owed_tag_o(owed_tag), .repaid_i(replying)
  );

  assign {write_source_o, write_label_o, write_offset_o, write_data_o} = !write_valid_o ? '0
    : {heard_header[`HWSIM_SOURCE], heard_tag[`HWSIM_TAG_LABEL], write_offset, write_data};

  // ---- Work requests ----

  logic [Slots-1:0]    used, stays;
  logic [FlitBits-1:0] new_flits;
  logic [WorkBits-1:0] new_work;
  logic                new_counted;

  nic_admission #(.QueuePairs(QueuePairs), .Slots(Slots), .AddrBits(AddrBits)) u_admission (
    .clk_i, .rst_i, .enable_i,
    .valid_i(post_valid_i), .destination_i(post_destination_i), .taken_o(post_taken_o),
    .used_i(used), .active_i(stays), .destinations_i(destinations), .load_o(post_slot_o),
    .same_pair_o(same_pair), .same_destination_o(same_destination), .admissible_i(admissible)
  );

  always @* begin : taken_request
    logic [FlitBits-1:0] flits;
    logic [LaneBits-1:0] lane;
    logic                overtakes;  // the last packet to be sent may not be the last to arrive
    {new_flits, new_work, new_counted} = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      flits     = post_flits_i[q*FlitBits+:FlitBits];
      lane      = post_lane_i[q*LaneBits+:LaneBits];
      overtakes = Ordered == 0 && 33'(flits) > 33'(MaxPacket) && 32'(lane) < Lossless;
      if (post_taken_o[q]) begin
        new_flits   |= flits;
        new_counted |= counts[q] || overtakes;
        new_work    |=
          {post_destination_i[q*AddrBits+:AddrBits], lane, post_label_i[q*LabelBits+:LabelBits]};
      end
    end
  end

  // What each slot's next packet would be made of.
  localparam int OfferBits = AddrBits + LaneBits + LengthBits + LabelBits + FlitBits + IndexBits
                           + SlotBits + 2;

  logic [OfferBits-1:0] offers[Slots];
  logic [Slots-1:0]     streaming, counted;

  for (genvar s = 0; s < Slots; s++) begin : g_slot
    logic [AddrBits-1:0]   destination;
    logic [LaneBits-1:0]   lane;
    logic [LabelBits-1:0]  label;
    logic [FlitBits-1:0]   offset, left;
    logic [IndexBits-1:0]  index;
    logic [LengthBits-1:0] length;
    logic                  last, drained;

    nic_slot #(
      .MaxPacket(MaxPacket), .FlitBits(FlitBits), .ChunkPackets(ChunkPackets), .WorkBits(WorkBits)
    ) u_slot (
      .clk_i, .rst_i, .enable_i,
      .load_i(post_slot_o[s]), .flits_i(new_flits), .counted_i(new_counted), .work_i(new_work),
      .active_o(active[s]), .counted_o(counted[s]), .work_o({destination, lane, label}),
      .offset_o(offset), .left_o(left),
      .index_i(index), .length_o(length), .ends_o(ends[s]),
      .drained_i(LateReads != 0 ? fetched_i[s] : drained),
      .advance_i(advance[s]), .stride_i(strides[s*FlitBits+:FlitBits]),
      .retire_i(retire[s]), .release_i(releases[s]),
      .stays_o(stays[s]), .used_o(used[s]), .done_o(sent_o[s])
    );

    assign destinations[s*AddrBits+:AddrBits] = destination;
    assign lanes[s*LaneBits+:LaneBits]        = lane;
    assign offsets[s*FlitBits+:FlitBits]      = offset;
    assign lefts[s*FlitBits+:FlitBits]        = left;

    assign drained   = winner[s] ? left == FlitBits'(1) : !active[s] && !streaming[s];
    assign index     = indexes[s*IndexBits+:IndexBits];
    assign last      = ends[s] || 32'(lane) >= Lossless;  // nobody could put a lossy one together
    assign offers[s] = {destination, send_lanes[s*LaneBits+:LaneBits], length,
                        label, offset, index, SlotBits'(s), last, counted[s]};
  end

  // ---- Sending: replies first, then the scheduler's slot ----

  logic [Lanes-1:0]      open;
  logic [HeaderBits-1:0] header;

  assign replying = owed && open[0];
  assign ends_o   = |(winner & ends & ~counted);

  nic_scheduler #(.Slots(Slots), .Lanes(Lanes), .ClassStarts(ClassStarts)) u_scheduler (
    .clk_i, .enable_i, .free_i(!replying && !hold_i), .wants_i(ready),
    .lanes_i(send_lanes), .open_i(open), .loaded_i(post_slot_o), .winner_o(winner)
  );

  always @* begin : data_packet
    logic [OfferBits-1:0] offer;
    logic [LabelBits-1:0] label;
    logic [FlitBits-1:0]  offset;
    logic [IndexBits-1:0] index;
    logic [SlotBits-1:0]  slot;
    logic [1:0]           flags;
    offer = '0;
    for (int s = 0; s < Slots; s++) offer |= offers[s] & {OfferBits{winner[s]}};
    data_header = '0;
    {data_header[`HWSIM_DESTINATION], data_header[`HWSIM_LANE], data_header[`HWSIM_LENGTH],
     label, offset, index, slot, flags} = offer;
    if (32'(data_header[`HWSIM_LANE]) >= Lossless) data_header[`HWSIM_BUDGET] = BudgetBits'(Budget);
    offset  += FlitBits'(32'(index) * MaxPacket);
    data_tag = {label, ValueBits'(offset), index, slot, flags};
  end

  always @* begin
    header                = replying ? owed_header : send_header;
    header[`HWSIM_SOURCE] = address_i;
  end

  nic_sender #(
    .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .AddrBits(AddrBits),
    .ViaBits(ViaBits), .BudgetBits(BudgetBits), .TagBits(TagBits), .Slots(Slots),
    .FlitBits(FlitBits)
  ) u_sender (
    .clk_i, .rst_i, .enable_i,
    .open_o(open), .start_i(replying || |winner), .header_i(header),
    .tag_i(replying ? owed_tag : send_tag), .slot_i(data_tag[`HWSIM_TAG_SLOT]),
    .offset_i(FlitBits'(data_tag[`HWSIM_TAG_VALUE])),
    .read_o(read_valid_o), .slot_o(read_slot_o), .offset_o(read_offset_o),
    .streaming_o(streaming), .data_i(read_data_i),
    .valid_o(out_valid_o), .head_o(out_head_o),
    .header_o(out_header_o), .tag_o(out_tag_o), .data_o(out_data_o),
    .credit_i(out_credit_i)
  );

  `HWSIM_CHECK((replied & ~used & ~sent_o) == '0, "a reply is for a slot in use")
endmodule

`default_nettype wire

// The controller for NSCC. The numbered steps are those of docs/transports.md. A flow's
// window is in RAM, and only replies touch it. Sends see the room that it has left.
//
// A data packet's tag has, as its index, the tick in which it was sent and above that a
// request to acknowledge it. A reply keeps that, and has as its value the packet's entropy
// and above that the flits which it acknowledges. Go twin: hwmodel.NSCC.
`include "checks.svh"
`include "link.svh"
`include "tag.svh"
`include "transports.svh"
`default_nettype none

module nic_nscc #(
  /* verilator lint_off UNUSEDPARAM */
  `include "nic_parameters.svh"
  /* verilator lint_on UNUSEDPARAM */
) (
  `include "nic_controller_ports.svh"
);
  `include "lanes.svh"

  localparam int AckFlits   = NsccAckFlits;
  localparam int RoundTrip  = NsccRoundTrip;
  localparam int TickShift  = NsccTickShift;
  localparam int TickBits   = NsccTickBits;
  localparam int Lossless   = lanes_before(class_of(Lanes - 1) + 1 - Speculative);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int ValueBits  = `HWSIM_VALUE_BITS;
  localparam int EntryBits  = `HWSIM_SLOT_BITS;
  localparam int AckBits    = `HWSIM_ACK_BITS;
  localparam int WindowBits = `HWSIM_WINDOW_BITS;
  localparam int RoomBits   = WindowBits + 1;

  localparam logic [ViaBits-1:0] Entropies = ViaBits'(2 ** NsccEntropyBits - 1);  // a mask

  `HWSIM_CHECK_RANGE(Counting, 1, 1)
  `HWSIM_CHECK_RANGE(ChunkPackets, 2 << TickBits, 2 << TickBits)
  `HWSIM_CHECK_RANGE(NsccEntropyBits, 0, ViaBits)
  `HWSIM_CHECK_RANGE(TimeBits, NsccEntropyBits + AckBits, 32)

  logic [TickShift+TickBits-1:0] now_q, soon;
  logic [Slots-1:0]              ready;

  /* verilator lint_off PINCONNECTEMPTY */
  nic_plain #(`HWSIM_NIC_PARAMETERS) u_plain (
    .admissible_o(), .counts_o(), .ready_o(ready), .send_header_o(), .send_tag_o(),
    .release_o(), .reply_kind_o(), .reply_mark_o(), .reply_tag_o(), .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

  assign soon = now_q + 1'b1;

  always_ff @(posedge clk_i) begin
    if (rst_i) now_q <= '0;
    else if (enable_i) now_q <= soon;
  end

  // ---- OnArrival is step 2: enough flits, a mark, a request and a message's end get a reply ----

  logic [TickBits-1:0] sent_at;
  logic [AckBits-1:0]  earlier, arrived;  // flits that are not yet acknowledged
  logic                counted, marked, requested, due;

  zeroed_ram #(.AddressBits(AddrBits + EntryBits), .Width(AckBits)) u_arrived (
    .clk_i, .rst_i, .enable_i,
    .read_i(in_head_i), .address_i({in_header_i[`HWSIM_SOURCE], in_tag_i[`HWSIM_TAG_SLOT]}),
    .data_o(earlier),
    .write_i(arrival_i && counted), .data_i(reply_kind_o == `HWSIM_NO_REPLY ? arrived : '0)
  );

  assign {requested, sent_at} = heard_tag_i[`HWSIM_TAG_INDEX];

  assign counted = heard_tag_i[`HWSIM_TAG_COUNTED];
  assign marked  = heard_header_i[`HWSIM_MARK];
  assign arrived = earlier + AckBits'(heard_header_i[`HWSIM_LENGTH]);
  assign due     = counted && (32'(arrived) >= AckFlits || marked || requested);

  assign reply_kind_o = due && reply_kind_i == `HWSIM_NO_REPLY ? `HWSIM_KIND_ACK : reply_kind_i;
  assign reply_mark_o = marked;

  always @* begin
    reply_tag_o                   = heard_tag_i;
    reply_tag_o[`HWSIM_TAG_VALUE] = ValueBits'(arrived) << NsccEntropyBits
                                  | ValueBits'({heard_header_i[`HWSIM_VIA] & Entropies});
  end

  // ---- Admissible and OnRequest: a lossless message holds its flow until it is done ----

  logic [Slots*EntryBits-1:0] entries;
  logic [Slots-1:0]           sent, acked, fresh, stopped;  // by entry
  logic [Slots-1:0]           held;                         // by slot
  logic                       done;

  for (genvar q = 0; q < QueuePairs; q++) begin : g_pair
    assign counts_o[q] = 32'(post_lane_i[q*LaneBits+:LaneBits]) < Lossless;
  end

  /* verilator lint_off PINCONNECTEMPTY */
  flow_table #(
    .QueuePairs(QueuePairs), .Slots(Slots), .AddrBits(AddrBits), .Holders(Slots)
  ) u_flows (
    .taken_i(taken_i & counts_o), .release_i(done ? acked : '0), .fresh_o(fresh),
    .destinations_o(), .stopped_i(stopped), .entries_o(entries), .stopped_o(held), .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

  for (genvar s = 0; s < Slots; s++) begin : g_slot
    assign ready_o[s] = ready[s] && !(held[s] && 32'(lanes_i[s*LaneBits+:LaneBits]) < Lossless);
  end

  // By entry. A room is the window less the flits in flight and the largest packet; it is signed.
  logic [RoomBits-1:0]   rooms[Slots];
  logic [WindowBits-1:0] requests[Slots];  // for an acknowledgement, that are still to be answered
  logic [ViaBits-1:0]    turns[Slots];     // the last entropy that it took in turn
  logic [ViaBits-1:0]    goods[Slots];     // of the last packet that came through unmarked
  logic [Slots-1:0]      has_turn_q, has_good_q;

  // ---- OnSend is step 1: a packet takes room in the window, an entropy and the time ----

  logic [EntryBits-1:0]  sender;
  logic [RoomBits-1:0]   sent_room;
  logic [WindowBits-1:0] sent_requests;
  logic [ViaBits-1:0]    turn, entropy;
  logic                  sends, asks;

  assign sends  = send_tag_i[`HWSIM_TAG_COUNTED];  // low while no slot sends
  assign sender = entries[send_tag_i[`HWSIM_TAG_SLOT]*EntryBits+:EntryBits];
  assign sent   = sends ? Slots'(1) << sender : '0;

  assign sent_room     = rooms[sender] - RoomBits'(send_header_i[`HWSIM_LENGTH]);
  assign asks          = sent_room[RoomBits-1] || send_tag_i[`HWSIM_TAG_LAST];
  assign sent_requests = requests[sender] + WindowBits'(asks);

  assign turn    = (has_turn_q[sender] ? turns[sender] : '0) + 1'b1;
  assign entropy = (has_good_q[sender] ? goods[sender] : turn) & Entropies;

  always @* begin
    send_header_o = send_header_i;
    send_tag_o    = send_tag_i;
    if (sends) begin
      send_header_o[`HWSIM_VIA]    = entropy;
      send_tag_o[`HWSIM_TAG_INDEX] = {asks, now_q[TickShift+:TickBits]};
    end
  end

  // ---- OnReply is steps 3 and 4: it moves the window, and offers its entropy for reuse ----

  logic [EntryBits-1:0]  opened, opened_q;
  logic [ValueBits-1:0]  value;
  logic [AckBits-1:0]    flits;
  logic [TickBits-1:0]   tick;
  logic [WindowBits+7:0] old_size, size;
  logic [RoomBits-1:0]   room, freed_room, acked_room;
  logic [WindowBits-1:0] asked, in_flight;
  logic                  acks;

  assign opened = entries[in_tag_i[`HWSIM_TAG_SLOT]*EntryBits+:EntryBits];
  assign value  = heard_tag_i[`HWSIM_TAG_VALUE];
  assign flits  = AckBits'(value >> NsccEntropyBits);
  assign tick   = soon[TickShift+:TickBits];  // in which it takes effect
  assign acked  = acks ? Slots'(1) << opened_q : '0;
  assign done   = heard_header_i[`HWSIM_KIND] == `HWSIM_KIND_DONE;

  assign release_o = done ? replied_i : '0;

  // A send in the same cycle comes first.
  assign {room, asked} =
    sent[opened_q] ? {sent_room, sent_requests} : {rooms[opened_q], requests[opened_q]};

  assign freed_room = room + RoomBits'(flits);
  assign in_flight  = WindowBits'(old_size >> 8) - WindowBits'(MaxPacket) - WindowBits'(freed_room);
  assign acked_room = freed_room - RoomBits'(old_size >> 8) + RoomBits'(size >> 8);

  /* verilator lint_off PINCONNECTEMPTY */
  nscc_window #(
    .Flows(Slots), .MaxPacket(MaxPacket), .AckFlits(AckFlits), .TickShift(TickShift),
    .TickBits(TickBits), .RoundTrip(RoundTrip), .Target(NsccTarget), .FastDelay(NsccFastDelay),
    .Proportional(NsccProportional), .Fair(NsccFair), .Steady(NsccSteady)
  ) u_window (
    .clk_i, .rst_i, .enable_i, .open_i(in_head_i), .flow_i(opened),
    .ack_i(|replied_i), .now_i(tick), .round_trip_i(tick - sent_at), .flits_i(flits),
    .marked_i(marked), .in_flight_i(in_flight), .forget_i(fresh),
    .valid_o(acks), .old_size_o(old_size), .size_o(size), .average_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // ---- The entries. They need no reset, since each is fresh before it is used. ----

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      opened_q   <= opened;
      has_turn_q <= (has_turn_q | sent & ~has_good_q) & ~fresh;
      has_good_q <= (has_good_q & ~sent | (marked ? '0 : acked)) & ~fresh;
      if (sends && !has_good_q[sender]) turns[sender] <= turn;
      if (acks && !marked) goods[opened_q] <= ViaBits'(value);
    end
  end

  for (genvar e = 0; e < Slots; e++) begin : g_entry
    logic [RoomBits-1:0]   room_q;
    logic [WindowBits-1:0] requests_q;

    assign rooms[e]    = room_q;
    assign requests[e] = requests_q;

    // A full window holds a flow back only while an acknowledgement is sure to come.
    assign stopped[e] = room_q[RoomBits-1] && requests_q != '0;

    always_ff @(posedge clk_i) begin
      if (enable_i && fresh[e]) begin
        {room_q, requests_q} <= {RoomBits'(`HWSIM_LARGEST_WINDOW - MaxPacket), WindowBits'(0)};
      end else if (enable_i && acked[e]) begin
        {room_q, requests_q} <= {acked_room, asked - WindowBits'(requested)};
      end else if (enable_i && sent[e]) begin
        {room_q, requests_q} <= {sent_room, sent_requests};
      end
    end
  end
endmodule

`default_nettype wire

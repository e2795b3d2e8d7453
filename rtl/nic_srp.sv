// The controller for the Speculative Reservation Protocol. A message that needs no
// reservation is left to nic_plain.
//
// A reserved message waits while the active ones for its destination have Window
// flits in all, so a Window of 1 allows one reservation at a time. With a larger
// one, reserved messages hold nothing else back. That costs each queue pair a sum
// over all slots. The numbered steps are those of docs/nic.md. Go twin: hwmodel.SRP.
`include "checks.svh"
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_srp #(
  /* verilator lint_off UNUSEDPARAM */
  `include "nic_parameters.svh"
  /* verilator lint_on UNUSEDPARAM */
) (
  `include "nic_controller_ports.svh"
);
  `include "lanes.svh"

  localparam int Lossless   = lanes_before(class_of(Lanes - 1));
  localparam int ChunkFlits = ChunkPackets * MaxPacket;
  localparam int ChunkBits  = $clog2(ChunkFlits + 1);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int IndexBits  = `HWSIM_INDEX_BITS;
  localparam int ValueBits  = `HWSIM_VALUE_BITS;

  `HWSIM_CHECK_RANGE(ChunkPackets, 1, 64)
  `HWSIM_CHECK_RANGE(Counting, 1, 1)
  `HWSIM_CHECK_RANGE(Speculative, 1, 1)

  logic [Slots-1:0] plain_ready, plain_advance, plain_retire, plain_release;

  /* verilator lint_off PINCONNECTEMPTY */
  nic_plain #(`HWSIM_NIC_PARAMETERS) u_plain (
    .ready_o(plain_ready), .advance_o(plain_advance), .retire_o(plain_retire),
    .release_o(plain_release), .admissible_o(), .counts_o(), .send_lanes_o(), .indexes_o(),
    .send_header_o(), .send_tag_o(), .strides_o(), .refuses_o(), .reply_kind_o(), .reply_tag_o(), .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // ---- Admissible ----

  logic [QueuePairs-1:0] reserves;    // its work request needs reservations
  logic [Slots-1:0]      reserved_q;  // likewise

  assign counts_o = reserves;  // dropped packets come late

  for (genvar q = 0; q < QueuePairs; q++) begin : g_pair
    logic [Slots-1:0] same_pair, same_destination, rivals, follows;
    logic             window_full;

    assign same_pair        = same_pair_i[q*Slots+:Slots];
    assign same_destination = same_destination_i[q*Slots+:Slots];
    assign reserves[q]      = 33'(post_flits_i[q*FlitBits+:FlitBits]) + 1 > 33'(MinFlits)
                           && 32'(post_lane_i[q*LaneBits+:LaneBits]) < Lossless;

    // A queue pair keeps its order where the destination is the same, or neither is reserved.
    assign follows = same_pair & (reserves[q] ? same_destination : same_destination | ~reserved_q);
    assign rivals  = same_destination & reserved_q;

    if (Window > 1) begin : g_window
      localparam int SumBits = FlitBits + $clog2(Slots);

      logic [SumBits-1:0] booked;

      always @* begin : sum
        logic [FlitBits-1:0] flits;
        booked = '0;
        for (int s = 0; s < Slots; s++) begin
          flits = offsets_i[s*FlitBits+:FlitBits] + lefts_i[s*FlitBits+:FlitBits];
          if (rivals[s]) booked += SumBits'(flits);
        end
      end

      assign window_full     = 64'(booked) >= 64'(Window);
      assign admissible_o[q] = (follows & ~reserved_q) == '0 && !(reserves[q] && window_full);
    end else begin : g_no_window
      assign window_full     = |rivals;
      assign admissible_o[q] = follows == '0 && !(reserves[q] && window_full);
    end
  end

  // ---- OnRequest, OnSend and OnReply: the source ----

  logic [Slots-1:0]     asking;
  logic [ChunkBits-1:0] chunk_flits[Slots];

  always_ff @(posedge clk_i) begin
    if (enable_i) reserved_q <= |(taken_i & reserves) ? reserved_q | load_i : reserved_q & ~load_i;
  end

  for (genvar s = 0; s < Slots; s++) begin : g_slot
    logic [LaneBits-1:0]  lane;
    logic [IndexBits-1:0] index;
    logic                 ready, asks, advance, retire, settled;

    nic_srp_chunk #(
      .MaxPacket(MaxPacket), .Lanes(Lanes), .RequestLane(lanes_before(1)), .Lossless(Lossless),
      .FlitBits(FlitBits), .ChunkPackets(ChunkPackets), .TimeBits(TimeBits)
    ) u_chunk (
      .clk_i, .enable_i, .load_i(load_i[s]),
      .left_i(lefts_i[s*FlitBits+:FlitBits]), .lane_i(lanes_i[s*LaneBits+:LaneBits]),
      .ready_o(ready), .asking_o(asks), .lane_o(lane), .index_o(index), .flits_o(chunk_flits[s]),
      .send_i(send_i[s]),
      .reply_i(replied_i[s]), .kind_i(heard_header_i[`HWSIM_KIND]),
      .packet_i(ChunkPackets'(1) << heard_tag_i[`HWSIM_TAG_INDEX]),
      .wait_i(TimeBits'(heard_tag_i[`HWSIM_TAG_VALUE])),
      .advance_o(advance), .retire_o(retire), .release_o(settled)
    );

    assign asking[s]    = reserved_q[s] && asks;
    assign ready_o[s]   = plain_ready[s] && (ready || !reserved_q[s]);
    assign advance_o[s] = reserved_q[s] ? advance : plain_advance[s];
    assign retire_o[s]  = reserved_q[s] ? retire : plain_retire[s];
    assign release_o[s] = reserved_q[s] ? settled : plain_release[s];

    assign send_lanes_o[s*LaneBits+:LaneBits] =
      reserved_q[s] ? lane : lanes_i[s*LaneBits+:LaneBits];
    assign indexes_o[s*IndexBits+:IndexBits] = reserved_q[s] ? index : '0;
    assign strides_o[s*FlitBits+:FlitBits]   = FlitBits'(reserved_q[s] ? ChunkFlits : MaxPacket);
  end

  // Step 1: a chunk begins with its Reserve.
  always @* begin : reserve_packet
    logic [ChunkBits-1:0] flits;
    flits = '0;
    for (int s = 0; s < Slots; s++) flits |= chunk_flits[s] & {ChunkBits{send_i[s]}};
    send_header_o = send_header_i;
    send_tag_o    = send_tag_i;
    if (|(send_i & asking)) begin
      send_header_o[`HWSIM_KIND]   = `HWSIM_KIND_RESERVE;
      send_header_o[`HWSIM_LENGTH] = 1;
      send_tag_o[`HWSIM_TAG_VALUE] = ValueBits'(flits);
      send_tag_o[`HWSIM_TAG_LAST]  = 1'b0;
    end
  end

  // ---- Refuses and OnArrival: the destination ----

  logic [TimeBits-1:0] start, now, lead;
  logic                reserve, booked;

  assign reserve = heard_header_i[`HWSIM_KIND] == `HWSIM_KIND_RESERVE;

  // Step 2: it books the time, and grants it. What it cannot book is told the longest wait.
  reservation_arbiter #(.FlitBits(ChunkBits), .TimeBits(TimeBits), .Early(1)) u_arbiter (
    .clk_i, .rst_i, .enable_i, .epsilon_i(16'(Epsilon)),
    .request_i(arrival_i && reserve), .flits_i(ChunkBits'(in_tag_i[`HWSIM_TAG_VALUE])),
    .grant_o(booked), .start_o(start), .now_o(now)
  );

  assign lead         = booked ? start - now : TimeBits'(1) << TimeBits - 2;
  assign reply_kind_o = reserve ? `HWSIM_KIND_GRANT : reply_kind_i;

  always @* begin
    reply_tag_o = heard_tag_i;
    if (reserve) reply_tag_o[`HWSIM_TAG_VALUE] = ValueBits'(lead);
  end

  if (NackOvertaken != 0) begin : g_overtaking
    logic [ValueBits-1:0] asked;  // flits of this message

    zeroed_ram #(.AddressBits(AddrBits + `HWSIM_SLOT_BITS), .Width(ValueBits)) u_asked (
      .clk_i, .rst_i, .enable_i,
      .read_i(in_head_i), .address_i({in_header_i[`HWSIM_SOURCE], in_tag_i[`HWSIM_TAG_SLOT]}),
      .data_o(asked),
      .write_i(arrival_i && (reserve || completes_i && heard_tag_i[`HWSIM_TAG_COUNTED])),
      .data_i(reserve ? asked + heard_tag_i[`HWSIM_TAG_VALUE] : '0)
    );

    assign refuses_o = heard_tag_i[`HWSIM_TAG_VALUE] >= asked;
  end else begin : g_no_overtaking
    assign refuses_o = 1'b0;
  end
endmodule

`default_nettype wire

// The receiving half of a NIC. A flit that is on the link in one cycle is written
// to host memory in the next, at the offset that its packet carries. With the last
// flit the packet is counted, its reply is queued, and a reply to this NIC is passed on.
//
// Nothing here waits. There is an assembly for every slot of every sender, and a
// packet keeps one credit until its reply has left, which bounds the queue of
// replies. Go twin: hwmodel.NIC.Receive.
`include "link.svh"
`include "tag.svh"
`default_nettype none

module nic_receiver #(
  parameter int Width         = 8,
  parameter int MaxPacket     = 4,
  parameter int Buffer        = 16,
  parameter int Lanes         = 4,
  parameter int Lossless      = 3,  // lanes
  parameter int AddrBits      = 2,
  parameter int ViaBits       = 1,
  parameter int BudgetBits    = 4,
  parameter int Slots         = 4,
  parameter int FlitBits      = 8,
  parameter int LabelBits     = 4,
  parameter int ChunkPackets  = 4,
  parameter int TimeBits      = 10,
  parameter int Counting      = 1,
  parameter int Srp           = 1,
  parameter int Ecn           = 0,
  parameter int Epsilon       = 3276,
  parameter int NackOvertaken = 0
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // The link.
  input  wire                                 valid_i,
  input  wire                                 head_i,
  input  wire  [`HWSIM_HEADER_BITS-1:0]       header_i,
  input  wire  [`HWSIM_TAG_BITS-1:0]          tag_i,
  input  wire  [Width-1:0]                    data_i,
  output logic [Lanes*`HWSIM_CREDIT_BITS-1:0] credit_o,
  // The packet whose flit came in the last cycle.
  output logic [AddrBits-1:0]        source_o,
  output logic [2:0]                 kind_o,
  output logic [`HWSIM_TAG_BITS-1:0] tag_o,
  output logic                       write_o,
  output logic [FlitBits-1:0]        offset_o,
  output logic [Width-1:0]           data_o,
  output logic                       complete_o,  // this flit completes its message
  output logic                       answer_o,    // it is a reply to a counted message
  output logic                       notice_o,    // it is a reply that reports congestion
  // The oldest reply that this NIC owes.
  output logic                       reply_o,
  output logic [2:0]                 reply_kind_o,
  output logic                       reply_mark_o,
  output logic [AddrBits-1:0]        reply_to_o,
  output logic [`HWSIM_TAG_BITS-1:0] reply_tag_o,
  input  wire                        replied_i
);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS;
  localparam int ValueBits  = `HWSIM_VALUE_BITS;
  localparam int TagBits    = `HWSIM_TAG_BITS;

  /* verilator lint_off UNUSEDSIGNAL */
  logic [`HWSIM_HEADER_BITS-1:0] header_q;  // the fields that steered it are spent
  /* verilator lint_on UNUSEDSIGNAL */
  logic [LengthBits-1:0]   flit_q;
  logic                    valid_q;

  always_ff @(posedge clk_i) begin
    if (enable_i && head_i) {header_q, tag_o} <= {header_i, tag_i};
    if (enable_i) {data_o, flit_q} <= {data_i, head_i ? {LengthBits{1'b0}} : flit_q + 1'b1};
    if (rst_i) valid_q <= 1'b0;
    else if (enable_i) valid_q <= valid_i;
  end

  logic [ValueBits-1:0] value, missing, granted_wait;
  logic                 tail, data, reserve, counted, speculative, marked, refused;

  assign source_o    = header_q[`HWSIM_SOURCE];
  assign kind_o      = header_q[`HWSIM_KIND];
  assign value       = tag_o[`HWSIM_TAG_VALUE];
  assign tail        = valid_q && flit_q + 1'b1 == header_q[`HWSIM_LENGTH];
  assign data        = kind_o == `HWSIM_KIND_DATA;
  assign reserve     = kind_o == `HWSIM_KIND_RESERVE;
  assign counted     = Counting != 0 && tag_o[`HWSIM_TAG_COUNTED];
  assign speculative = 32'(header_q[`HWSIM_LANE]) >= Lossless;
  assign marked      = Ecn != 0 && header_q[`HWSIM_MARK];
  assign write_o     = valid_q && data && !refused;
  assign offset_o    = FlitBits'(value) + FlitBits'(flit_q);
  assign complete_o  = tail && write_o && (counted ? missing == '0 : tag_o[`HWSIM_TAG_LAST]);
  assign answer_o    = tail && !data && !reserve && kind_o != `HWSIM_KIND_NOTICE && counted;
  assign notice_o    = tail && !data && !reserve && marked;

  // ---- Assemblies ----

  if (Counting != 0) begin : g_assemblies
    localparam int EntryBits = AddrBits + `HWSIM_SLOT_BITS;

    // Each packet takes its length from `missing`, and the last also adds the
    // message's. So the sum is zero exactly when all have come, in any order.
    logic [2*ValueBits-1:0]  ram[2**EntryBits];
    logic [2**EntryBits-1:0] open_q;  // RAM has no reset
    logic [EntryBits-1:0]    entry;
    logic [ValueBits-1:0]    was_missing, reserved;
    logic                    counting, reserving;

    assign entry = {source_o, tag_o[`HWSIM_TAG_SLOT]};
    assign {was_missing, reserved} = open_q[entry] ? ram[entry] : '0;
    assign missing   = tag_o[`HWSIM_TAG_LAST] ? was_missing + value
                     : was_missing - ValueBits'(header_q[`HWSIM_LENGTH]);
    assign refused   = NackOvertaken != 0 && counted && speculative && value >= reserved;
    assign counting  = tail && write_o && counted;
    assign reserving = tail && reserve && NackOvertaken != 0;

    always_ff @(posedge clk_i) begin
      if (enable_i && (counting || reserving)) begin
        ram[entry] <= counting ? {missing, reserved} : {was_missing, reserved + value};
      end
      if (rst_i) open_q <= '0;
      else if (enable_i && (counting || reserving)) open_q[entry] <= !complete_o;
    end
  end else begin : g_no_assemblies
    assign missing = '0;
    assign refused = 1'b0;
  end

  // ---- Reservations ----

  if (Srp != 0) begin : g_reservations
    localparam int ChunkBits = $clog2(ChunkPackets * MaxPacket + 1);

    logic [TimeBits-1:0] start, now, lead;
    logic                booked;

    reservation_arbiter #(.FlitBits(ChunkBits), .TimeBits(TimeBits)) u_arbiter (
      .clk_i, .rst_i, .enable_i, .epsilon_i(16'(Epsilon)),
      .request_i(tail && reserve), .flits_i(value[ChunkBits-1:0]),
      .grant_o(booked), .start_o(start), .now_o(now)
    );

    // A request that cannot be booked is told the longest wait.
    assign lead         = booked ? start - now : TimeBits'(1) << TimeBits - 2;
    assign granted_wait = ValueBits'(lead);
  end else begin : g_no_reservations
    assign granted_wait = '0;
  end

  // ---- Replies ----

  logic [2:0]          kind;
  logic [LaneBits-1:0] reply_lane;
  logic                owes;

  always @* begin
    if (reserve) kind = `HWSIM_KIND_GRANT;
    else if (refused) kind = `HWSIM_KIND_NACK;
    else if (counted && complete_o) kind = `HWSIM_KIND_DONE;
    else if (counted && speculative) kind = `HWSIM_KIND_ACK;
    else kind = `HWSIM_KIND_NOTICE;
  end

  assign owes = tail && (data || reserve) && (kind != `HWSIM_KIND_NOTICE || marked);

  if (Counting != 0 || Ecn != 0) begin : g_replies
    localparam int Depth = (Lanes - 1) * Buffer;

    logic [`HWSIM_BITS(Depth):0] count;
    logic [TagBits-1:0]          tag;

    always @* begin
      tag = tag_o;
      if (reserve) tag[`HWSIM_TAG_VALUE] = granted_wait;
    end

    hwsim_fifo #(.Depth(Depth), .Width(LaneBits + 4 + AddrBits + TagBits)) u_queue (
      .clk_i, .rst_i, .enable_i,
      .push_i(owes), .data_i({header_q[`HWSIM_LANE], kind, marked, source_o, tag}),
      .pop_i(replied_i),
      .front_o({reply_lane, reply_kind_o, reply_mark_o, reply_to_o, reply_tag_o}), .count_o(count)
    );

    assign reply_o = count != '0;
  end else begin : g_no_replies
    assign {reply_o, reply_lane, reply_kind_o, reply_mark_o, reply_to_o} = '0;
    assign reply_tag_o = TagBits'(granted_wait);
  end

  always_ff @(posedge clk_i) begin
    for (int l = 0; l < Lanes; l++) begin
      if (rst_i) credit_o[l*CreditBits+:CreditBits] <= '0;
      else if (enable_i) begin
        credit_o[l*CreditBits+:CreditBits] <= CreditBits'(replied_i && 32'(reply_lane) == l)
          + (tail && 32'(header_q[`HWSIM_LANE]) == l
             ? CreditBits'(header_q[`HWSIM_LENGTH]) - CreditBits'(owes) : '0);
      end
    end
  end
endmodule

`default_nettype wire

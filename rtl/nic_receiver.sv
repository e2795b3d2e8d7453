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
  /* verilator lint_off UNUSEDPARAM */
  parameter int Lossless = 3,  // lanes
  `include "nic_parameters.svh"
  /* verilator lint_on UNUSEDPARAM */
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
  output logic [`HWSIM_HEADER_BITS-1:0] header_o,
  output logic [`HWSIM_TAG_BITS-1:0]    tag_o,
  output logic                          write_o,
  output logic [FlitBits-1:0]           offset_o,
  output logic [Width-1:0]              data_o,
  output logic                          complete_o,  // this flit completes its message
  // The controller's; see nic_controller_ports.svh.
  /* verilator lint_off UNUSEDSIGNAL */  // a NIC may have no replies to send
  input  wire                        refuses_i,
  output logic                       arrival_o,
  output logic [2:0]                 reply_kind_o,
  input  wire  [2:0]                 reply_kind_i,
  input  wire                        reply_mark_i,
  input  wire  [ViaBits-1:0]         reply_via_i,
  input  wire  [`HWSIM_TAG_BITS-1:0] reply_tag_i,
  /* verilator lint_on UNUSEDSIGNAL */
  output logic                       reply_o,
  output logic [Slots-1:0]           replied_o,
  // The oldest reply that this NIC owes.
  output logic                          owed_o,
  output logic [`HWSIM_HEADER_BITS-1:0] owed_header_o,  // without its source
  output logic [`HWSIM_TAG_BITS-1:0]    owed_tag_o,
  input  wire                           repaid_i        // it leaves
);
  localparam int LaneBits   = `HWSIM_LANE_BITS;
  localparam int LengthBits = `HWSIM_LENGTH_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS;
  localparam int ValueBits  = `HWSIM_VALUE_BITS;

  logic [LengthBits-1:0] flit_q;
  logic [LengthBits-1:0] left_q, left;  // flits of the packet that are still to come
  logic                  valid_q, tail_q;

  assign left = head_i ? header_i[`HWSIM_LENGTH] : left_q;

  always_ff @(posedge clk_i) begin
    if (enable_i && head_i) {header_o, tag_o} <= {header_i, tag_i};
    if (enable_i) {data_o, flit_q} <= {data_i, head_i ? {LengthBits{1'b0}} : flit_q + 1'b1};
    if (enable_i) left_q <= left - 1'b1;
    if (rst_i) {valid_q, tail_q} <= '0;
    else if (enable_i) {valid_q, tail_q} <= {valid_i, valid_i && left == LengthBits'(1)};
  end

  logic [ValueBits-1:0] value;
  logic [2:0]           kind;
  logic                 data, request, counted, speculative, refused, all_counted;

  assign kind        = header_o[`HWSIM_KIND];
  assign value       = tag_o[`HWSIM_TAG_VALUE];
  assign data        = kind == `HWSIM_KIND_DATA;
  assign request     = data || kind == `HWSIM_KIND_RESERVE;
  assign counted     = Counting != 0 && tag_o[`HWSIM_TAG_COUNTED];
  assign speculative = 32'(header_o[`HWSIM_LANE]) >= Lossless;
  assign refused     = counted && speculative && refuses_i;
  assign write_o     = valid_q && data && !refused;
  assign offset_o    = FlitBits'(value) + FlitBits'(flit_q);
  assign complete_o  = tail_q && write_o && (counted ? all_counted : tag_o[`HWSIM_TAG_LAST]);
  assign arrival_o   = tail_q && request;
  assign reply_o     = tail_q && !request;

  // Only a counted message is sure to keep its slot until the reply comes.
  assign replied_o =
    reply_o && counted && kind != `HWSIM_KIND_NOTICE ? Slots'(1) << tag_o[`HWSIM_TAG_SLOT] : '0;

  // ---- Assemblies ----

  if (Counting != 0) begin : g_assemblies
    logic [ValueBits-1:0] was_missing, taken;

    // Each packet takes its length from what is missing, and the last also adds the
    // message's. So the sum is zero exactly when all have come, in any order.
    zeroed_ram #(.AddressBits(AddrBits + `HWSIM_SLOT_BITS), .Width(ValueBits)) u_missing (
      .clk_i, .rst_i, .enable_i,
      .read_i(head_i), .address_i({header_i[`HWSIM_SOURCE], tag_i[`HWSIM_TAG_SLOT]}),
      .data_o(was_missing), .write_i(tail_q && write_o && counted), .data_i(was_missing - taken)
    );

    assign taken       = tag_o[`HWSIM_TAG_LAST] ? -value : ValueBits'(header_o[`HWSIM_LENGTH]);
    assign all_counted = was_missing == taken;
  end else begin : g_no_assemblies
    assign all_counted = 1'b0;
  end

  // ---- Replies ----

  logic [LaneBits-1:0] owed_lane;  // gets a credit when the reply leaves
  logic                owes;

  always @* begin
    if (!data || !counted) reply_kind_o = `HWSIM_NO_REPLY;
    else if (refused) reply_kind_o = `HWSIM_KIND_NACK;
    else if (all_counted) reply_kind_o = `HWSIM_KIND_DONE;
    else if (speculative) reply_kind_o = `HWSIM_KIND_ACK;
    else reply_kind_o = `HWSIM_NO_REPLY;
  end

  assign owes = arrival_o && reply_kind_i != `HWSIM_NO_REPLY;

  if (Counting != 0 || Protocol != 64'("none")) begin : g_replies
    localparam int Depth     = (Lanes - 1) * Buffer;
    localparam int ReplyBits = LaneBits + AddrBits + 4 + ViaBits + `HWSIM_TAG_BITS;

    logic [`HWSIM_BITS(Depth):0] count;
    logic [AddrBits-1:0]         destination;
    logic [2:0]                  owed_kind;
    logic                        mark;
    logic [ViaBits-1:0]          via;

    hwsim_fifo #(.Depth(Depth), .Width(ReplyBits)) u_queue (
      .clk_i, .rst_i, .enable_i, .push_i(owes), .pop_i(repaid_i), .count_o(count),
      .data_i({header_o[`HWSIM_LANE], header_o[`HWSIM_SOURCE],
               reply_kind_i, reply_mark_i, reply_via_i, reply_tag_i}),
      .front_o({owed_lane, destination, owed_kind, mark, via, owed_tag_o})
    );

    // From a register, since the choice of the next packet begins with it.
    always_ff @(posedge clk_i) begin
      if (rst_i) owed_o <= 1'b0;
      else if (enable_i) owed_o <= owes || 32'(count) > 32'(repaid_i);
    end

    always @* begin
      owed_header_o                     = '0;
      owed_header_o[`HWSIM_LENGTH]      = 1;
      owed_header_o[`HWSIM_DESTINATION] = destination;
      owed_header_o[`HWSIM_VIA]         = via;
      owed_header_o[`HWSIM_KIND]        = owed_kind;
      owed_header_o[`HWSIM_MARK]        = mark;
    end
  end else begin : g_no_replies
    assign {owed_o, owed_lane, owed_header_o, owed_tag_o} = '0;
  end

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    logic [CreditBits-1:0] freed, credit_q;
    logic                  ends;

    assign ends  = tail_q && 32'(header_o[`HWSIM_LANE]) == l;
    assign freed = CreditBits'(repaid_i && 32'(owed_lane) == l)
                 + (ends ? CreditBits'(header_o[`HWSIM_LENGTH]) : '0);
    assign credit_o[l*CreditBits+:CreditBits] = credit_q;

    always_ff @(posedge clk_i) begin
      if (rst_i) credit_q <= '0;
      else if (enable_i) credit_q <= ends && owes ? freed - 1'b1 : freed;
    end
  end
endmodule

`default_nettype wire

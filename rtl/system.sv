// A complete small network: a NIC on every port of one switch, with node n at
// address n. The ports are those that nic.sv has towards its host, with node 0's in
// the low bits; the parameters are those of switch.sv and nic.sv. The switch's
// registers stay as after reset.
// Revision: 1
`include "link.svh"
`include "tag.svh"

module system #(
  parameter int          Ports          = 4,
  parameter int          ControlLanes   = 2,
  parameter int          Voq            = 1,
  parameter logic [71:0] Matcher        = "islip",
  parameter int          Iterations     = 1,
  parameter int          Speedup        = 1,
  parameter int          OutputBuffer   = 0,
  parameter int          EarlyDrop      = 0,
  parameter int          MarkQueue      = 0,
  parameter int          MarkLow        = 0,
  parameter int          MarkHigh       = 0,
  parameter int          Nacks          = 2,
  parameter int          Width          = 8,
  parameter int          MaxPacket      = 4,
  parameter int          Buffer         = 16,
  parameter int          Lanes          = 4,
  parameter int          ClassStarts    = 'b1111,
  parameter int          Speculative    = 1,
  parameter int          AddrBits       = 2,
  parameter int          ViaBits        = 1,
  parameter int          BudgetBits     = 4,
  parameter int          Budget         = 12,
  parameter int          QueuePairs     = 2,
  parameter int          Slots          = 4,
  parameter int          FlitBits       = 8,
  parameter int          LabelBits      = 4,
  parameter int          Ordered        = 1,
  parameter int          Counting       = 1,
  parameter logic [31:0] Protocol       = "srp",
  parameter int          MinFlits       = 0,
  parameter int          ChunkPackets   = 4,
  parameter int          Epsilon        = 3276,
  parameter int          TimeBits       = 10,
  parameter int          NackOvertaken  = 0,
  parameter int          EcnStep        = 16,
  parameter int          EcnCap         = 640,
  parameter int          EcnPeriod      = 600,
  parameter int          EcnIdle        = 16,
  parameter int          EcnExponential = 0,
  parameter int          Window         = 1
) (
  input  logic                                          clk_i,
  input  logic                                          rst_i,
  input  logic                                          enable_i,
  input  logic [Ports*QueuePairs-1:0]                   post_valid_i,
  input  logic [Ports*QueuePairs*AddrBits-1:0]          post_destination_i,
  input  logic [Ports*QueuePairs*FlitBits-1:0]          post_flits_i,
  input  logic [Ports*QueuePairs*`LANE_BITS-1:0]        post_lane_i,
  input  logic [Ports*QueuePairs*LabelBits-1:0]         post_label_i,
  output logic [Ports*QueuePairs-1:0]                   post_taken_o,
  output logic [Ports*Slots-1:0]                        post_slot_o,
  output logic [Ports*Slots-1:0]                        sent_o,
  output logic [Ports-1:0]                              read_valid_o,
  output logic [Ports*`SLOT_BITS-1:0]                   read_slot_o,
  output logic [Ports*FlitBits-1:0]                     read_offset_o,
  input  logic [Ports*Width-1:0]                        read_data_i,
  output logic [Ports-1:0]                              write_valid_o,
  output logic [Ports*AddrBits-1:0]                     write_source_o,
  output logic [Ports*LabelBits-1:0]                    write_label_o,
  output logic [Ports*FlitBits-1:0]                     write_offset_o,
  output logic [Ports*Width-1:0]                        write_data_o,
  output logic [Ports-1:0]                              received_o
);
  localparam int HeaderBits = `HEADER_BITS;
  localparam int TagBits    = `TAG_BITS;
  localparam int CreditBits = Lanes * `CREDIT_BITS;

  // The links up to the switch, and down from it.
  logic [Ports-1:0]            up_valid, up_head, down_valid, down_head;
  logic [Ports*HeaderBits-1:0] up_header, down_header;
  logic [Ports*TagBits-1:0]    up_tag, down_tag;
  logic [Ports*Width-1:0]      up_data, down_data;
  logic [Ports*CreditBits-1:0] up_credit, down_credit;

  /* verilator lint_off PINCONNECTEMPTY */
  switch #(
    .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .ClassStarts(ClassStarts),
    .ControlLanes(ControlLanes), .Speculative(Speculative), .Voq(Voq), .Matcher(Matcher), .Iterations(Iterations),
    .Speedup(Speedup), .OutputBuffer(OutputBuffer), .EarlyDrop(EarlyDrop), .MarkQueue(MarkQueue), .MarkLow(MarkLow),
    .MarkHigh(MarkHigh), .AddrBits(AddrBits), .ViaBits(ViaBits), .BudgetBits(BudgetBits), .Nacks(Nacks),
    .TagBits(TagBits), .Rules(1), .CounterBits(0)
  ) u_switch (
    .clk_i, .rst_i, .enable_i,
    .in_valid_i(up_valid), .in_head_i(up_head), .in_header_i(up_header), .in_tag_i(up_tag), .in_data_i(up_data),
    .in_credit_o(up_credit),
    .out_valid_o(down_valid), .out_head_o(down_head), .out_header_o(down_header), .out_tag_o(down_tag), .out_data_o(down_data),
    .out_credit_i(down_credit),
    .reg_write_i(1'b0), .reg_read_i(1'b0), .reg_bank_i(4'd0), .reg_index_i(12'd0), .reg_wdata_i(32'd0), .reg_rvalid_o(), .reg_rdata_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  for (genvar n = 0; n < Ports; n++) begin : g_node
    nic #(
      .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .ClassStarts(ClassStarts),
      .Speculative(Speculative), .AddrBits(AddrBits), .ViaBits(ViaBits), .BudgetBits(BudgetBits), .Budget(Budget),
      .QueuePairs(QueuePairs), .Slots(Slots), .FlitBits(FlitBits), .LabelBits(LabelBits), .Ordered(Ordered),
      .Counting(Counting), .Protocol(Protocol), .MinFlits(MinFlits), .ChunkPackets(ChunkPackets), .Epsilon(Epsilon),
      .TimeBits(TimeBits), .NackOvertaken(NackOvertaken), .EcnStep(EcnStep), .EcnCap(EcnCap), .EcnPeriod(EcnPeriod),
      .EcnIdle(EcnIdle), .EcnExponential(EcnExponential), .Window(Window)
    ) u_nic (
      .clk_i, .rst_i, .enable_i, .address_i(AddrBits'(n)),
      .post_valid_i(post_valid_i[n*QueuePairs+:QueuePairs]),
      .post_destination_i(post_destination_i[n*QueuePairs*AddrBits+:QueuePairs*AddrBits]),
      .post_flits_i(post_flits_i[n*QueuePairs*FlitBits+:QueuePairs*FlitBits]),
      .post_lane_i(post_lane_i[n*QueuePairs*`LANE_BITS+:QueuePairs*`LANE_BITS]),
      .post_label_i(post_label_i[n*QueuePairs*LabelBits+:QueuePairs*LabelBits]),
      .post_taken_o(post_taken_o[n*QueuePairs+:QueuePairs]), .post_slot_o(post_slot_o[n*Slots+:Slots]),
      .sent_o(sent_o[n*Slots+:Slots]), .read_valid_o(read_valid_o[n]),
      .read_slot_o(read_slot_o[n*`SLOT_BITS+:`SLOT_BITS]), .read_offset_o(read_offset_o[n*FlitBits+:FlitBits]),
      .read_data_i(read_data_i[n*Width+:Width]), .write_valid_o(write_valid_o[n]),
      .write_source_o(write_source_o[n*AddrBits+:AddrBits]), .write_label_o(write_label_o[n*LabelBits+:LabelBits]),
      .write_offset_o(write_offset_o[n*FlitBits+:FlitBits]), .write_data_o(write_data_o[n*Width+:Width]),
      .received_o(received_o[n]),
      .in_valid_i(down_valid[n]), .in_head_i(down_head[n]), .in_header_i(down_header[n*HeaderBits+:HeaderBits]),
      .in_tag_i(down_tag[n*TagBits+:TagBits]), .in_data_i(down_data[n*Width+:Width]),
      .in_credit_o(down_credit[n*CreditBits+:CreditBits]),
      .out_valid_o(up_valid[n]), .out_head_o(up_head[n]), .out_header_o(up_header[n*HeaderBits+:HeaderBits]),
      .out_tag_o(up_tag[n*TagBits+:TagBits]), .out_data_o(up_data[n*Width+:Width]),
      .out_credit_i(up_credit[n*CreditBits+:CreditBits])
    );
  end
endmodule

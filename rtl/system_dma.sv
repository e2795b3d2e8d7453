// system.sv with nic_dma.sv for its NICs: host memory may answer late, and push back.
// Revision: 1
`include "link.svh"
`include "tag.svh"
`default_nettype none

module system_dma #(
  `include "system_parameters.svh"
  `include "dma_parameters.svh"
  `include "nic_parameters.svh"
) (
  input  wire  [Ports-1:0] read_answer_i,  // read_data_i answers the oldest read
  input  wire  [Ports-1:0] write_ready_i,  // takes the write that is on the pins, if any

  `include "system_ports.svh"
);
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int TagBits    = `HWSIM_TAG_BITS;
  localparam int CreditBits = Lanes * `HWSIM_CREDIT_BITS;

  // The links up to the switch, and down from it.
  logic [Ports-1:0]            up_valid, up_head, down_valid, down_head;
  logic [Ports*HeaderBits-1:0] up_header, down_header;
  logic [Ports*TagBits-1:0]    up_tag, down_tag;
  logic [Ports*Width-1:0]      up_data, down_data;
  logic [Ports*CreditBits-1:0] up_credit, down_credit;

  /* verilator lint_off PINCONNECTEMPTY */
  switch #(
    .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
    .ClassStarts(ClassStarts), .ControlLanes(ControlLanes), .Speculative(Speculative), .Voq(Voq),
    .Matcher(Matcher), .Iterations(Iterations), .Speedup(Speedup), .OutputBuffer(OutputBuffer),
    .EarlyDrop(EarlyDrop), .MarkQueue(MarkQueue), .MarkLow(MarkLow), .MarkHigh(MarkHigh),
    .AddrBits(AddrBits), .ViaBits(ViaBits), .BudgetBits(BudgetBits), .Nacks(Nacks),
    .MarkSpan(MarkSpan), .MarkFull(MarkFull),
    .TagBits(TagBits), .Rules(1), .CounterBits(0), .Pipelined(Pipelined)
  ) u_switch (
    .clk_i, .rst_i, .enable_i,
    .in_valid_i(up_valid), .in_head_i(up_head),
    .in_header_i(up_header), .in_tag_i(up_tag), .in_data_i(up_data),
    .in_credit_o(up_credit),
    .out_valid_o(down_valid), .out_head_o(down_head),
    .out_header_o(down_header), .out_tag_o(down_tag), .out_data_o(down_data),
    .out_credit_i(down_credit),
    .reg_write_i(1'b0), .reg_read_i(1'b0), .reg_bank_i(4'd0),
    .reg_index_i(12'd0), .reg_wdata_i(32'd0), .reg_rvalid_o(), .reg_rdata_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  for (genvar n = 0; n < Ports; n++) begin : g_node
    nic_dma #(.ReadBuffer(ReadBuffer), .WriteBuffer(WriteBuffer), `HWSIM_NIC_PARAMETERS) u_nic (
      .clk_i, .rst_i, .enable_i, .address_i(AddrBits'(n)),
      .read_answer_i(read_answer_i[n]), .write_ready_i(write_ready_i[n]),
      .post_valid_i(post_valid_i[n*QueuePairs+:QueuePairs]),
      .post_destination_i(post_destination_i[n*QueuePairs*AddrBits+:QueuePairs*AddrBits]),
      .post_flits_i(post_flits_i[n*QueuePairs*FlitBits+:QueuePairs*FlitBits]),
      .post_lane_i(post_lane_i[n*QueuePairs*`HWSIM_LANE_BITS+:QueuePairs*`HWSIM_LANE_BITS]),
      .post_label_i(post_label_i[n*QueuePairs*LabelBits+:QueuePairs*LabelBits]),
      .post_taken_o(post_taken_o[n*QueuePairs+:QueuePairs]),
      .post_slot_o(post_slot_o[n*Slots+:Slots]),
      .sent_o(sent_o[n*Slots+:Slots]), .read_valid_o(read_valid_o[n]),
      .read_slot_o(read_slot_o[n*`HWSIM_SLOT_BITS+:`HWSIM_SLOT_BITS]),
      .read_offset_o(read_offset_o[n*FlitBits+:FlitBits]),
      .read_data_i(read_data_i[n*Width+:Width]), .write_valid_o(write_valid_o[n]),
      .write_source_o(write_source_o[n*AddrBits+:AddrBits]),
      .write_label_o(write_label_o[n*LabelBits+:LabelBits]),
      .write_offset_o(write_offset_o[n*FlitBits+:FlitBits]),
      .write_data_o(write_data_o[n*Width+:Width]),
      .received_o(received_o[n]),
      .in_valid_i(down_valid[n]), .in_head_i(down_head[n]),
      .in_header_i(down_header[n*HeaderBits+:HeaderBits]),
      .in_tag_i(down_tag[n*TagBits+:TagBits]), .in_data_i(down_data[n*Width+:Width]),
      .in_credit_o(down_credit[n*CreditBits+:CreditBits]),
      .out_valid_o(up_valid[n]), .out_head_o(up_head[n]),
      .out_header_o(up_header[n*HeaderBits+:HeaderBits]),
      .out_tag_o(up_tag[n*TagBits+:TagBits]), .out_data_o(up_data[n*Width+:Width]),
      .out_credit_i(up_credit[n*CreditBits+:CreditBits])
    );
  end
endmodule

`default_nettype wire

// The switch with AXI4-Stream ports, as flat buses with port 0 in the low bits.
// A frame goes to the output that its tdest names, and leaves with its input's
// number on tid. tdest must not change within a frame; one that names no output is
// discarded. A frame of more than MaxPacket beats crosses in parts, between which
// other inputs' frames may leave, told apart by tid. A frame of n beats, up to
// MaxPacket, starts to leave n + 4 cycles after it started to come, at the earliest.
`include "checks.svh"
`include "link.svh"
`default_nettype none

module switch_axis #(
  parameter int          Ports      = 4,
  parameter int          DataWidth  = 32,       // a multiple of 8; with tkeep, tuser and tlast
                                                // at most 512 bits
  parameter int          UserWidth  = 1,
  parameter int          MaxPacket  = 32,       // beats
  parameter int          Buffer     = 256,      // beats at each input, and at each output
  parameter logic [71:0] Matcher    = "islip",  // or "pim", "wavefront"
  parameter int          Iterations = 2,
  localparam int KeepWidth = DataWidth / 8,
  localparam int AddrBits  = $clog2(Ports)
) (
  input  wire                        aclk,     // rising edge
  input  wire                        aresetn,  // synchronous

  input  wire  [Ports-1:0]           s_axis_tvalid,  // a beat is offered
  output logic [Ports-1:0]           s_axis_tready,  // it can be taken
  input  wire  [Ports*DataWidth-1:0] s_axis_tdata,   // its bytes
  input  wire  [Ports*KeepWidth-1:0] s_axis_tkeep,   // a bit per byte; passed on
  input  wire  [Ports-1:0]           s_axis_tlast,   // it ends its frame
  input  wire  [Ports*AddrBits-1:0]  s_axis_tdest,   // the frame's output
  input  wire  [Ports*UserWidth-1:0] s_axis_tuser,   // passed on

  output logic [Ports-1:0]           m_axis_tvalid,  // a beat is offered
  input  wire  [Ports-1:0]           m_axis_tready,  // it can be taken
  output logic [Ports*DataWidth-1:0] m_axis_tdata,   // its bytes
  output logic [Ports*KeepWidth-1:0] m_axis_tkeep,   // as it came in
  output logic [Ports-1:0]           m_axis_tlast,   // it ends its frame
  output logic [Ports*AddrBits-1:0]  m_axis_tid,     // the frame's input
  output logic [Ports*UserWidth-1:0] m_axis_tuser    // as it came in
);
  localparam int Width      = DataWidth + KeepWidth + UserWidth + 1;
  localparam int Lanes      = 1;
  localparam int BudgetBits = 1;
  localparam int ViaBits    = 1;
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS;

  `HWSIM_CHECK_RANGE(DataWidth, 8 * KeepWidth, 8 * KeepWidth)

  logic [Ports-1:0]            in_valid, in_head, out_valid, out_head;
  logic [Ports*HeaderBits-1:0] in_header, out_header;
  logic [Ports*Width-1:0]      in_data, out_data;
  logic [Ports*CreditBits-1:0] in_credit, out_credit;

  for (genvar p = 0; p < Ports; p++) begin : g_port
    logic [AddrBits-1:0]           tdest, destination;
    logic [`HWSIM_LENGTH_BITS-1:0] length;
    logic [HeaderBits-1:0]         sent;
    /* verilator lint_off UNUSEDSIGNAL */
    logic [HeaderBits-1:0]   received;  // only its source matters
    /* verilator lint_on UNUSEDSIGNAL */
    logic                    credit;

    assign tdest = s_axis_tdest[p*AddrBits+:AddrBits];

    axis_ingress #(
      .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .AddrBits(AddrBits)
    ) u_ingress (
      .clk_i(aclk), .rst_i(!aresetn),
      .valid_i(s_axis_tvalid[p] && 32'(tdest) < Ports),
      .ready_o(s_axis_tready[p]), .last_i(s_axis_tlast[p]), .destination_i(tdest),
      .beat_i({s_axis_tlast[p], s_axis_tuser[p*UserWidth+:UserWidth],
               s_axis_tkeep[p*KeepWidth+:KeepWidth], s_axis_tdata[p*DataWidth+:DataWidth]}),
      .valid_o(in_valid[p]), .head_o(in_head[p]), .length_o(length), .destination_o(destination),
      .data_o(in_data[p*Width+:Width]), .credit_i(in_credit[p*CreditBits+:CreditBits])
    );

    always @* begin
      sent               = '0;
      sent[`HWSIM_LENGTH]      = length;
      sent[`HWSIM_DESTINATION] = destination;
      sent[`HWSIM_SOURCE]      = AddrBits'(p);
    end

    assign in_header[p*HeaderBits+:HeaderBits]  = sent;
    assign received                             = out_header[p*HeaderBits+:HeaderBits];
    assign out_credit[p*CreditBits+:CreditBits] = CreditBits'(credit);

    axis_egress #(.Width(Width), .Buffer(Buffer), .AddrBits(AddrBits)) u_egress (
      .clk_i(aclk), .rst_i(!aresetn),
      .valid_i(out_valid[p]), .head_i(out_head[p]), .source_i(received[`HWSIM_SOURCE]),
      .data_i(out_data[p*Width+:Width]), .credit_o(credit),
      .valid_o(m_axis_tvalid[p]), .ready_i(m_axis_tready[p]),
      .source_o(m_axis_tid[p*AddrBits+:AddrBits]),
      .beat_o({m_axis_tlast[p], m_axis_tuser[p*UserWidth+:UserWidth],
               m_axis_tkeep[p*KeepWidth+:KeepWidth], m_axis_tdata[p*DataWidth+:DataWidth]})
    );
  end

  // With an empty routing table, a packet leaves by the port of its destination's number.
  /* verilator lint_off PINCONNECTEMPTY */
  switch #(
    .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
    .ClassStarts(1), .ControlLanes(0), .Speculative(0), .Matcher(Matcher), .Iterations(Iterations),
    .AddrBits(AddrBits), .ViaBits(ViaBits), .TagBits(1), .BudgetBits(BudgetBits), .Rules(1),
    .Nacks(1), .CounterBits(0)
  ) u_switch (
    .clk_i(aclk), .rst_i(!aresetn), .enable_i(1'b1),
    .in_valid_i(in_valid), .in_head_i(in_head), .in_header_i(in_header),
    .in_tag_i(Ports'(0)), .in_data_i(in_data), .in_credit_o(in_credit),
    .out_valid_o(out_valid), .out_head_o(out_head), .out_header_o(out_header),
    .out_tag_o(), .out_data_o(out_data), .out_credit_i(out_credit),
    .reg_write_i(1'b0), .reg_read_i(1'b0), .reg_bank_i(4'd0),
    .reg_index_i(12'd0), .reg_wdata_i((Ports > 32 ? Ports : 32)'(0)),
    .reg_rvalid_o(), .reg_rdata_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule

`default_nettype wire

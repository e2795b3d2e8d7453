// What switch_axis and switch_axil share: the switch between AXI4-Stream ports, with
// a class of one lane for each priority. The ingresses route, since a gate must know a
// frame's output before it enters. The switch's own table stays empty, so a packet
// leaves by the port of its destination's number. Its tag says that it ends a frame.
`include "checks.svh"
`include "link.svh"
`default_nettype none

module switch_axis_core #(
  parameter int          Ports      = 4,
  parameter int          DataWidth  = 32,
  parameter int          UserWidth  = 1,
  parameter int          MaxPacket  = 32,
  parameter int          Buffer     = 256,
  parameter logic [71:0] Matcher    = "islip",
  parameter int          Iterations = 0,
  parameter int          Pipelined  = 0,
  parameter int          Priorities = 1,
  parameter int          DestWidth  = 2,
  parameter int          Rules      = 0,
  localparam int KeepWidth = DataWidth / 8,
  localparam int PortBits  = $clog2(Ports),
  localparam int LaneBits  = `HWSIM_BITS(Priorities),
  localparam int TableBits = Rules > 0 ? Rules * (2 * DestWidth + 9 + Ports) : 1
) (
  input  wire                        clk_i,
  input  wire                        rst_i,
  input  wire  [TableBits-1:0]       rules_i,
  input  wire                        reseed_i,
  input  wire  [31:0]                seed_i,     // with reseed_i
  output logic [Ports-1:0]           dropped_o,  // an input discards a frame

  input  wire  [Ports-1:0]           s_axis_tvalid,
  output logic [Ports-1:0]           s_axis_tready,
  input  wire  [Ports*DataWidth-1:0] s_axis_tdata,
  input  wire  [Ports*KeepWidth-1:0] s_axis_tkeep,
  input  wire  [Ports-1:0]           s_axis_tlast,
  input  wire  [Ports*DestWidth-1:0] s_axis_tdest,
  input  wire  [Ports*UserWidth-1:0] s_axis_tuser,
  input  wire  [Ports*LaneBits-1:0]  s_axis_priority,

  output logic [Ports-1:0]           m_axis_tvalid,
  input  wire  [Ports-1:0]           m_axis_tready,
  output logic [Ports*DataWidth-1:0] m_axis_tdata,
  output logic [Ports*KeepWidth-1:0] m_axis_tkeep,
  output logic [Ports-1:0]           m_axis_tlast,
  output logic [Ports*PortBits-1:0]  m_axis_tid,
  output logic [Ports*UserWidth-1:0] m_axis_tuser,
  output logic [Ports*LaneBits-1:0]  m_axis_priority
);
  localparam int Width      = DataWidth + KeepWidth + UserWidth + 1;
  localparam int Lanes      = Priorities;
  localparam int Gates      = Lanes * Ports;
  localparam int AddrBits   = PortBits;
  localparam int BudgetBits = 1;
  localparam int ViaBits    = 1;
  localparam int HeaderBits = `HWSIM_HEADER_BITS;
  localparam int CreditBits = `HWSIM_CREDIT_BITS;
  localparam int RegBits    = Ports > 32 ? Ports : 32;

  `HWSIM_CHECK_RANGE(DataWidth, 8, 4096)
  `HWSIM_CHECK_RANGE(DataWidth, 8 * KeepWidth, 8 * KeepWidth)
  `HWSIM_CHECK_RANGE(UserWidth, 1, 2048)
  `HWSIM_CHECK_RANGE(Priorities, 1, 16)
  `HWSIM_CHECK_RANGE(DestWidth, PortBits, 20)
  `HWSIM_CHECK_RANGE(Iterations, 0, Ports)

  // The highest priority has lane 0, so this also turns a lane into its priority.
  function automatic logic [LaneBits-1:0] lane_of(input logic [LaneBits-1:0] level);
    lane_of = 32'(level) < Lanes ? LaneBits'(Lanes - 1) - level : '0;
  endfunction

  logic [Ports-1:0]                  in_valid, in_head, in_last, out_valid, out_head, out_last;
  logic [Ports*HeaderBits-1:0]       in_header, out_header;
  logic [Ports*Width-1:0]            in_data, out_data;
  logic [Ports*Lanes*CreditBits-1:0] in_credit, out_credit;
  // For each input, a bit for each gate.
  logic [Ports*Gates-1:0]            short_waits, long_waits, enters, short_pass, long_pass;

  for (genvar i = 0; i < Ports; i++) begin : g_input
    logic [`HWSIM_LENGTH_BITS-1:0] length;
    logic [LaneBits-1:0]           lane;
    logic [PortBits-1:0]           port;
    logic [HeaderBits-1:0]         header;

    axis_ingress #(
      .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
      .AddrBits(DestWidth), .Rules(Rules)
    ) u_ingress (
      .clk_i, .rst_i, .rules_i,
      .valid_i(s_axis_tvalid[i]), .ready_o(s_axis_tready[i]), .last_i(s_axis_tlast[i]),
      .beat_i({s_axis_tlast[i], s_axis_tuser[i*UserWidth+:UserWidth],
               s_axis_tkeep[i*KeepWidth+:KeepWidth], s_axis_tdata[i*DataWidth+:DataWidth]}),
      .address_i(s_axis_tdest[i*DestWidth+:DestWidth]),
      .lane_i(lane_of(s_axis_priority[i*LaneBits+:LaneBits])), .dropped_o(dropped_o[i]),
      .short_waits_o(short_waits[i*Gates+:Gates]), .long_waits_o(long_waits[i*Gates+:Gates]),
      .enters_o(enters[i*Gates+:Gates]),
      .short_pass_i(short_pass[i*Gates+:Gates]), .long_pass_i(long_pass[i*Gates+:Gates]),
      .valid_o(in_valid[i]), .head_o(in_head[i]), .last_o(in_last[i]), .length_o(length),
      .lane_o(lane), .port_o(port), .data_o(in_data[i*Width+:Width]),
      .credit_i(in_credit[i*Lanes*CreditBits+:Lanes*CreditBits])
    );

    always @* begin
      header                     = '0;
      header[`HWSIM_LANE]        = lane;
      header[`HWSIM_LENGTH]      = length;
      header[`HWSIM_DESTINATION] = port;
      header[`HWSIM_SOURCE]      = PortBits'(i);
    end

    assign in_header[i*HeaderBits+:HeaderBits] = header;
  end

  for (genvar o = 0; o < Ports; o++) begin : g_output
    /* verilator lint_off UNUSEDSIGNAL */
    logic [HeaderBits-1:0] header;  // only its lane and source matter
    /* verilator lint_on UNUSEDSIGNAL */
    logic [Lanes-1:0]      credit;
    logic [LaneBits-1:0]   lane;

    assign header = out_header[o*HeaderBits+:HeaderBits];
    assign m_axis_priority[o*LaneBits+:LaneBits] = lane_of(lane);

    for (genvar l = 0; l < Lanes; l++) begin : g_lane
      logic [Ports-1:0] shorts, longs, entering, short_passes, long_passes;

      for (genvar i = 0; i < Ports; i++) begin : g_input
        localparam int At = i * Gates + l * Ports + o;

        assign {shorts[i], longs[i], entering[i]} = {short_waits[At], long_waits[At], enters[At]};
        assign {short_pass[At], long_pass[At]}    = {short_passes[i], long_passes[i]};
      end

      axis_gate #(.Ports(Ports), .Buffer(Buffer)) u_gate (
        .clk_i, .rst_i, .short_waits_i(shorts), .long_waits_i(longs), .enters_i(entering),
        .leaves_i(out_head[o] && out_last[o] && 32'(header[`HWSIM_LANE]) == l),
        .short_pass_o(short_passes), .long_pass_o(long_passes)
      );

      assign out_credit[(o*Lanes+l)*CreditBits+:CreditBits] = CreditBits'(credit[l]);
    end

    axis_egress #(.Width(Width), .Buffer(Buffer), .Lanes(Lanes), .PortBits(PortBits)) u_egress (
      .clk_i, .rst_i, .valid_i(out_valid[o]), .head_i(out_head[o]), .lane_i(header[`HWSIM_LANE]),
      .source_i(header[`HWSIM_SOURCE]), .data_i(out_data[o*Width+:Width]), .credit_o(credit),
      .valid_o(m_axis_tvalid[o]), .ready_i(m_axis_tready[o]), .lane_o(lane),
      .source_o(m_axis_tid[o*PortBits+:PortBits]),
      .beat_o({m_axis_tlast[o], m_axis_tuser[o*UserWidth+:UserWidth],
               m_axis_tkeep[o*KeepWidth+:KeepWidth], m_axis_tdata[o*DataWidth+:DataWidth]})
    );
  end

  // The seed is register 0 of bank 0.
  /* verilator lint_off PINCONNECTEMPTY */
  switch #(
    .Ports(Ports), .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes),
    .ClassStarts(2 ** Lanes - 1), .ControlLanes(0), .Speculative(0), .Matcher(Matcher),
    .Iterations(Iterations > 0 ? Iterations : Pipelined != 0 ? 1 : 2),
    .AddrBits(AddrBits), .ViaBits(ViaBits), .TagBits(1), .BudgetBits(BudgetBits), .Rules(1),
    .Nacks(1), .CounterBits(0), .Pipelined(Pipelined)
  ) u_switch (
    .clk_i, .rst_i, .enable_i(1'b1),
    .in_valid_i(in_valid), .in_head_i(in_head), .in_header_i(in_header),
    .in_tag_i(in_last), .in_data_i(in_data), .in_credit_o(in_credit),
    .out_valid_o(out_valid), .out_head_o(out_head), .out_header_o(out_header),
    .out_tag_o(out_last), .out_data_o(out_data), .out_credit_i(out_credit),
    .reg_write_i(reseed_i), .reg_read_i(1'b0), .reg_bank_i(4'd0), .reg_index_i(12'd0),
    .reg_wdata_i(RegBits'(seed_i)), .reg_rvalid_o(), .reg_rdata_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */
endmodule

`default_nettype wire

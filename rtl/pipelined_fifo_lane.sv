// A lane that is one FIFO, at one input of a pipelined switch. It offers its front packet
// from a register or, if it is speculative and that has outwaited its budget, says so.
// A packet that is granted or dropped in cycle t is popped in t + 2, and the next one
// is offered in t + 4.
`include "pipeline.svh"
`default_nettype none

module pipelined_fifo_lane #(
  parameter int Ports       = 4,
  parameter int Width       = 8,
  parameter int MaxPacket   = 4,
  parameter int Buffer      = 16,
  parameter int Lanes       = 3,
  parameter int Speculative = 0,
  parameter int AddrBits    = 4,
  parameter int ViaBits     = 1,
  parameter int TagBits     = 4,
  parameter int BudgetBits  = 4,
  parameter int WaitBits    = 1
) (
  input  wire  clk_i,
  input  wire  rst_i,
  input  wire  enable_i,
  // A flit that has been routed. With a head: its {tag, header}, and the outputs for it
  // and for its NACK.
  input  wire                                   push_i,
  input  wire                                   head_i,
  input  wire  [TagBits+`HWSIM_HEADER_BITS-1:0] label_i,
  input  wire  [Width-1:0]                      data_i,
  input  wire  [$clog2(Ports)-1:0]              port_i,
  /* verilator lint_off UNUSEDSIGNAL */  // by a lossless lane
  input  wire  [$clog2(Ports)-1:0]              back_i,
  input  wire  [Ports*WaitBits-1:0]             waits_i,    // by output, for the next cycle's offer
  /* verilator lint_on UNUSEDSIGNAL */
  // Cycle t.
  output logic [Ports-1:0]                      offer_o,
  output logic [`HWSIM_LENGTH_BITS-1:0]         flits_o,    // until t + 2
  output logic                                  expired_o,
  input  wire                                   drop_i,     // only with expired_o
  // Cycle t + 1.
  input  wire  [Ports-1:0]                      accept_i,
  output logic [Ports-1:0]                      dropping_o, // the dropped packet's output
  // Cycle t + 2: the packet as it leaves, with what is left of its budget.
  output logic [Ports-1:0]                      pop_o,
  output logic                                  dropped_o,
  output logic [TagBits+`HWSIM_HEADER_BITS-1:0] label_o,
  output logic [$clog2(Ports)-1:0]              back_o,
  // From t + 3 on.
  input  wire                                   next_i,     // another flit is to follow
  output logic [Width-1:0]                      data_o      // from t + 4 on
);
  localparam int PortBits  = $clog2(Ports);
  localparam int LabelBits = TagBits + `HWSIM_HEADER_BITS;
  localparam int TimeBits  = BudgetBits + 2;
  localparam int EntryBits = Speculative * (TimeBits + PortBits) + PortBits + LabelBits;

  logic [EntryBits-1:0]         entry, oldest;
  logic [`HWSIM_BITS(Buffer):0] packets;
  logic [PortBits-1:0]          port;
  logic [Ports-1:0]             wanted, wanted_q;
  logic [Width-1:0]             data;
  logic                         expired, expired_q, dropping_q, popped_q, rests;

  fifo_buffer #(
    .Depth(Buffer), .Width(Width), .LabelBits(EntryBits), .LengthAt(`HWSIM_LANE_BITS),
    .LengthBits(`HWSIM_LENGTH_BITS)
  ) u_buffer (
    .clk_i, .rst_i, .enable_i,
    .push_i, .head_i, .label_i(entry), .data_i, .packets_o(packets), .front_o(oldest),
    .drop_i(dropped_o), .first_i(popped_q), .next_i, .data_o(data)
  );

  assign port       = oldest[LabelBits+:PortBits];
  assign wanted     = packets != '0 ? Ports'(1) << port : '0;
  assign rests      = |accept_i || popped_q || drop_i || dropping_q || dropped_o;
  assign expired_o  = expired_q && accept_i == '0;
  assign dropping_o = dropping_q ? wanted_q : '0;

  if (Speculative == 0) begin : g_lossless
    assign entry   = {port_i, label_i};
    assign expired = 1'b0;
    assign label_o = oldest[0+:LabelBits];
    assign back_o  = '0;
  end else begin : g_speculative
    logic [TimeBits-1:0]   deadline;
    logic [BudgetBits-1:0] left, left_at_grant;
    logic [WaitBits-1:0]   waits[Ports];

    for (genvar o = 0; o < Ports; o++) begin : g_output
      assign waits[o] = waits_i[o*WaitBits+:WaitBits];
    end

    budget_timer #(
      .BudgetBits(BudgetBits), .CountBits(`HWSIM_BITS(Buffer) + 1), .WaitBits(WaitBits)
    ) u_timer (
      .clk_i, .rst_i, .enable_i,
      .arrive_i(push_i && head_i), .budget_i(label_i[`HWSIM_BUDGET]), .deadline_o(deadline),
      .packets_i(packets), .front_deadline_i(oldest[EntryBits-1-:TimeBits]),
      .wait_i(waits[port]), .expired_o(expired), .left_o(left)
    );

    hwsim_delay #(.Width(BudgetBits), .Cycles(3)) u_left (.*, .now_i(left), .late_o(left_at_grant));

    always @* begin
      label_o = oldest[0+:LabelBits];
      label_o[`HWSIM_BUDGET] = left_at_grant;
    end

    assign entry  = {deadline, back_i, port_i, label_i};
    assign back_o = oldest[LabelBits+PortBits+:PortBits];
  end

  always_ff @(posedge clk_i) begin
    if (enable_i) {wanted_q, flits_o, data_o} <= {wanted, oldest[`HWSIM_LENGTH], data};
    if (rst_i) begin
      {offer_o, expired_q, dropping_q, dropped_o, pop_o, popped_q} <= '0;
    end else if (enable_i) begin
      offer_o   <= rests || expired ? '0 : wanted;
      expired_q <= !rests && expired;
      {dropping_q, dropped_o} <= {drop_i, dropping_q};
      {pop_o, popped_q}       <= {accept_i, |accept_i};
    end
  end
endmodule

`default_nettype wire

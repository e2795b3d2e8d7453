// Turns a link into an AXI4-Stream output. Each lane has a queue with room for all of
// its credits, and returns one for each beat that is taken. Between frames, the lowest
// lane that has a beat goes first. A beat's top bit is its tlast.
`include "link.svh"
`default_nettype none

module axis_egress #(
  parameter int Width    = 9,
  parameter int Buffer   = 16,
  parameter int Lanes    = 1,
  parameter int PortBits = 2,
  localparam int LaneBits = `HWSIM_LANE_BITS
) (
  input  wire                 clk_i,
  input  wire                 rst_i,

  input  wire                 valid_i,
  input  wire                 head_i,
  input  wire  [LaneBits-1:0] lane_i,    // with head_i
  input  wire  [PortBits-1:0] source_i,  // with head_i
  input  wire  [Width-1:0]    data_i,
  output logic [Lanes-1:0]    credit_o,

  output logic                valid_o,
  input  wire                 ready_i,
  output logic [Width-1:0]    beat_o,
  output logic [LaneBits-1:0] lane_o,
  output logic [PortBits-1:0] source_o
);
  localparam int EntryBits = PortBits + Width;

  logic [Lanes*EntryBits-1:0] fronts;
  logic [Lanes-1:0]           filled, taken;
  logic [LaneBits-1:0]        lane, lane_q, serving_q;
  logic [PortBits-1:0]        source, source_q;
  logic                       in_frame_q;  // from when its first beat is offered

  assign {lane, source} = head_i ? {lane_i, source_i} : {lane_q, source_q};

  for (genvar l = 0; l < Lanes; l++) begin : g_lane
    assign taken[l] = filled[l] && ready_i && 32'(lane_o) == l;

    /* verilator lint_off PINCONNECTEMPTY */
    axis_queue #(.Depth(Buffer), .Width(EntryBits)) u_beats (
      .clk_i, .rst_i, .room_o(), .push_i(valid_i && 32'(lane) == l), .data_i({source, data_i}),
      .filled_o(filled[l]), .pop_i(taken[l]), .front_o(fronts[l*EntryBits+:EntryBits])
    );
    /* verilator lint_on PINCONNECTEMPTY */
  end

  always @* begin
    lane_o = '0;
    for (int l = Lanes - 1; l >= 0; l--) begin
      if (in_frame_q ? 32'(serving_q) == l : filled[l]) lane_o = LaneBits'(l);
    end
    {valid_o, source_o, beat_o} = {filled[0], fronts[0+:EntryBits]};
    for (int l = 1; l < Lanes; l++) begin
      if (32'(lane_o) == l) begin
        {valid_o, source_o, beat_o} = {filled[l], fronts[l*EntryBits+:EntryBits]};
      end
    end
  end

  always_ff @(posedge clk_i) begin
    {lane_q, source_q} <= {lane, source};
    serving_q <= lane_o;
    credit_o  <= rst_i ? '0 : taken;
    if (rst_i) in_frame_q <= 1'b0;
    else if (valid_o) in_frame_q <= !(ready_i && beat_o[Width-1]);
  end
endmodule

`default_nettype wire

// A NIC behind the hardware that shapes its work. A splitter cuts each work request
// into pieces, and the NIC sees a piece only while the execution unit, the token pacer
// and the injection scheduler are all open to it. A piece is at most a turn, a token
// if it is paced, and a packet if it is scheduled. To the NIC each piece is a message,
// with the label that is on the pins when it is taken. The pins of nic.sv keep their
// meaning, but a request stays until its last piece is taken. Go twin: hwmodel.Shaper.
// Revision: 1
`include "checks.svh"
`include "link.svh"
`include "tag.svh"

module shaped_nic #(
  parameter int          RequestCycles  = 2,
  parameter int          PairCycles     = 5,
  parameter int          TurnFlits      = 16,  // 0 leaves the execution unit out
  parameter int          TurnRequests   = 3,
  parameter int          Bank           = 5,   // 0 leaves the token pacer out
  parameter int          Grace          = 12,
  parameter int          LagBits        = 20,  // 0 leaves the injection scheduler out
  // Those of nic.sv.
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
  input  logic                             clk_i,
  input  logic                             rst_i,     // synchronous; one cycle is enough
  input  logic                             enable_i,  // clock enable
  input  logic [AddrBits-1:0]              address_i,

  // Set by software: see token_pacer.sv and injection_scheduler.sv.
  /* verilator lint_off UNUSEDSIGNAL */  // a part may be left out
  input  logic [16:0]                      rate_i,
  input  logic [23:0]                      token_flits_i,
  input  logic [23:0]                      token_ops_i,
  input  logic [QueuePairs-1:0]            joins_i,
  input  logic [QueuePairs*8-1:0]          weight_i,
  input  logic [QueuePairs*36-1:0]         gap_i,
  input  logic [35:0]                      pace_i,
  /* verilator lint_on UNUSEDSIGNAL */

  // The piece that post_taken_o names, or zero.
  output logic [FlitBits-1:0]              piece_offset_o,
  output logic [FlitBits-1:0]              piece_flits_o,
  output logic                             piece_last_o,

  input  logic [QueuePairs-1:0]            post_valid_i,
  input  logic [QueuePairs*AddrBits-1:0]   post_destination_i,
  input  logic [QueuePairs*FlitBits-1:0]   post_flits_i,
  input  logic [QueuePairs*`LANE_BITS-1:0] post_lane_i,
  input  logic [QueuePairs*LabelBits-1:0]  post_label_i,
  output logic [QueuePairs-1:0]            post_taken_o,
  output logic [Slots-1:0]                 post_slot_o,
  output logic [Slots-1:0]                 sent_o,

  output logic                             read_valid_o,
  output logic [`SLOT_BITS-1:0]            read_slot_o,
  output logic [FlitBits-1:0]              read_offset_o,
  input  logic [Width-1:0]                 read_data_i,

  output logic                             write_valid_o,
  output logic [AddrBits-1:0]              write_source_o,
  output logic [LabelBits-1:0]             write_label_o,
  output logic [FlitBits-1:0]              write_offset_o,
  output logic [Width-1:0]                 write_data_o,
  output logic                             received_o,

  input  logic                             in_valid_i,
  input  logic                             in_head_i,
  input  logic [`HEADER_BITS-1:0]          in_header_i,
  input  logic [`TAG_BITS-1:0]             in_tag_i,
  input  logic [Width-1:0]                 in_data_i,
  output logic [Lanes*`CREDIT_BITS-1:0]    in_credit_o,

  output logic                             out_valid_o,
  output logic                             out_head_o,
  output logic [`HEADER_BITS-1:0]          out_header_o,
  output logic [`TAG_BITS-1:0]             out_tag_o,
  output logic [Width-1:0]                 out_data_o,
  input  logic [Lanes*`CREDIT_BITS-1:0]    out_credit_i
);
  localparam int LengthBits = `LENGTH_BITS;

  logic [QueuePairs*FlitBits-1:0] limits, offsets, pieces;
  logic [QueuePairs-1:0]          lasts, paced, scheduled, executable, has_token, due;

  always @* begin : bound
    logic [31:0] limit;
    for (int q = 0; q < QueuePairs; q++) begin
      limit = 2 ** FlitBits - 1;
      if (TurnFlits > 0 && TurnFlits < limit) limit = TurnFlits;
      if (paced[q] && 32'(token_flits_i) < limit) limit = 32'(token_flits_i);
      if (scheduled[q] && MaxPacket < limit) limit = MaxPacket;
      limits[q*FlitBits+:FlitBits] = FlitBits'(limit);
    end
  end

  splitter #(.QueuePairs(QueuePairs), .FlitBits(FlitBits)) u_splitter (
    .clk_i, .rst_i, .enable_i, .valid_i(post_valid_i), .flits_i(post_flits_i), .limit_i(limits), .taken_i(post_taken_o),
    .offset_o(offsets), .piece_o(pieces), .last_o(lasts)
  );

  assign piece_last_o = |(post_taken_o & lasts);

  always @* begin
    {piece_offset_o, piece_flits_o} = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (post_taken_o[q]) {piece_offset_o, piece_flits_o} = {offsets[q*FlitBits+:FlitBits], pieces[q*FlitBits+:FlitBits]};
    end
  end

  if (TurnFlits > 0) begin : g_execution
    execution_unit #(
      .QueuePairs(QueuePairs), .FlitBits(FlitBits), .RequestCycles(RequestCycles), .PairCycles(PairCycles),
      .TurnFlits(TurnFlits), .TurnRequests(TurnRequests)
    ) u_execution (
      .clk_i, .rst_i, .enable_i, .taken_i(post_taken_o), .flits_i(piece_flits_o), .last_i(piece_last_o), .open_o(executable)
    );
  end else begin : g_no_execution
    assign executable = '1;
  end

  if (Bank > 0) begin : g_pacer
    // It sees only what is due, or it and the scheduler might each wait for the other's choice.
    token_pacer #(.QueuePairs(QueuePairs), .TokenBits(24), .Bank(Bank), .Grace(Grace)) u_pacer (
      .clk_i, .rst_i, .enable_i, .rate_i, .token_flits_i, .token_ops_i, .joins_i, .weight_i,
      .valid_i(post_valid_i & due), .taken_i(post_taken_o), .flits_i(24'(piece_flits_o)), .paced_o(paced), .open_o(has_token)
    );
  end else begin : g_no_pacer
    assign paced     = '0;
    assign has_token = '1;
  end

  if (LagBits > 0) begin : g_scheduler
    injection_scheduler #(.QueuePairs(QueuePairs), .LengthBits(LengthBits), .GapBits(36), .LagBits(LagBits)) u_scheduler (
      .clk_i, .rst_i, .enable_i, .gap_i, .pace_i,
      .valid_i(post_valid_i), .taken_i(post_taken_o), .flits_i(LengthBits'(piece_flits_o)), .scheduled_o(scheduled), .open_o(due)
    );
  end else begin : g_no_scheduler
    assign scheduled = '0;
    assign due       = '1;
  end

  nic #(
    .Width(Width), .MaxPacket(MaxPacket), .Buffer(Buffer), .Lanes(Lanes), .ClassStarts(ClassStarts), .Speculative(Speculative),
    .AddrBits(AddrBits), .ViaBits(ViaBits), .BudgetBits(BudgetBits), .Budget(Budget), .QueuePairs(QueuePairs), .Slots(Slots),
    .FlitBits(FlitBits), .LabelBits(LabelBits), .Ordered(Ordered), .Counting(Counting), .Protocol(Protocol), .MinFlits(MinFlits),
    .ChunkPackets(ChunkPackets), .Epsilon(Epsilon), .TimeBits(TimeBits), .NackOvertaken(NackOvertaken), .EcnStep(EcnStep),
    .EcnCap(EcnCap), .EcnPeriod(EcnPeriod), .EcnIdle(EcnIdle), .EcnExponential(EcnExponential), .Window(Window)
  ) u_nic (
    .post_valid_i(post_valid_i & executable & has_token & due), .post_flits_i(pieces), .*
  );
endmodule

// The hardware that shapes a NIC's work. A splitter cuts each work request into pieces,
// and the NIC sees a piece only while the execution unit, the token pacer and the
// injection scheduler are all open to it. A piece is at most a turn, a token if it is
// paced, and a packet if it is scheduled. Go twin: hwmodel.Shaper.
`include "link.svh"
`default_nettype none

module nic_shaper #(
  `include "shaper_parameters.svh"
  parameter int QueuePairs = 2,
  parameter int FlitBits   = 8,
  parameter int MaxPacket  = 4
) (
  `include "shaper_ports.svh"

  input  wire                            clk_i,
  input  wire                            rst_i,
  input  wire                            enable_i,
  input  wire  [QueuePairs-1:0]          post_valid_i,
  input  wire  [QueuePairs*FlitBits-1:0] post_flits_i,
  // The NIC.
  output logic [QueuePairs-1:0]          open_o,
  output logic [QueuePairs*FlitBits-1:0] pieces_o,
  input  wire  [QueuePairs-1:0]          taken_i
);
  localparam int LengthBits = `HWSIM_LENGTH_BITS;

  logic [QueuePairs*FlitBits-1:0] limits, offsets;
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
    .clk_i, .rst_i, .enable_i, .valid_i(post_valid_i),
    .flits_i(post_flits_i), .limit_i(limits), .taken_i,
    .offset_o(offsets), .piece_o(pieces_o), .last_o(lasts)
  );

  assign piece_last_o = |(taken_i & lasts);

  always @* begin
    {piece_offset_o, piece_flits_o} = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (taken_i[q]) begin
        {piece_offset_o, piece_flits_o} =
          {offsets[q*FlitBits+:FlitBits], pieces_o[q*FlitBits+:FlitBits]};
      end
    end
  end

  if (TurnFlits > 0) begin : g_execution
    execution_unit #(
      .QueuePairs(QueuePairs), .FlitBits(FlitBits), .RequestCycles(RequestCycles),
      .PairCycles(PairCycles), .TurnFlits(TurnFlits), .TurnRequests(TurnRequests)
    ) u_execution (
      .clk_i, .rst_i, .enable_i, .taken_i,
      .flits_i(piece_flits_o), .last_i(piece_last_o), .open_o(executable)
    );
  end else begin : g_no_execution
    assign executable = '1;
  end

  if (Bank > 0) begin : g_pacer
    // It sees only what is due, or it and the scheduler might each wait for the other's choice.
    token_pacer #(.QueuePairs(QueuePairs), .TokenBits(24), .Bank(Bank), .Grace(Grace)) u_pacer (
      .clk_i, .rst_i, .enable_i, .rate_i, .token_flits_i, .token_ops_i, .joins_i, .weight_i,
      .valid_i(post_valid_i & due), .taken_i,
      .flits_i(24'(piece_flits_o)), .paced_o(paced), .open_o(has_token)
    );
  end else begin : g_no_pacer
    assign paced     = '0;
    assign has_token = '1;
  end

  if (LagBits > 0) begin : g_scheduler
    injection_scheduler #(
      .QueuePairs(QueuePairs), .LengthBits(LengthBits), .GapBits(36), .LagBits(LagBits)
    ) u_scheduler (
      .clk_i, .rst_i, .enable_i, .gap_i, .pace_i,
      .valid_i(post_valid_i), .taken_i,
      .flits_i(LengthBits'(piece_flits_o)), .scheduled_o(scheduled), .open_o(due)
    );
  end else begin : g_no_scheduler
    assign scheduled = '0;
    assign due       = '1;
  end

  assign open_o = post_valid_i & executable & has_token & due;
endmodule

`default_nettype wire

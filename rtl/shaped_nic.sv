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
`default_nettype none

module shaped_nic #(
  parameter int RequestCycles = 2,
  parameter int PairCycles    = 5,
  parameter int TurnFlits     = 16,  // 0 leaves the execution unit out
  parameter int TurnRequests  = 3,
  parameter int Bank          = 5,   // 0 leaves the token pacer out
  parameter int Grace         = 12,
  parameter int LagBits       = 20,  // 0 leaves the injection scheduler out
  `include "nic_parameters.svh"
) (
  // Set by software: see token_pacer.sv and injection_scheduler.sv.
  /* verilator lint_off UNUSEDSIGNAL */  // a part may be left out
  input  wire  [16:0]              rate_i,         // in 65536ths
  input  wire  [23:0]              token_flits_i,  // flits in a token
  input  wire  [23:0]              token_ops_i,    // requests in a token
  input  wire  [QueuePairs-1:0]    joins_i,        // same application as the pair before
  input  wire  [QueuePairs*8-1:0]  weight_i,       // 8 bits per queue pair
  input  wire  [QueuePairs*36-1:0] gap_i,          // each queue pair's cycles per flit
  input  wire  [35:0]              pace_i,         // cycles per flit of all together
  /* verilator lint_on UNUSEDSIGNAL */

  // The piece that post_taken_o names, or zero.
  output logic [FlitBits-1:0] piece_offset_o,  // in its request
  output logic [FlitBits-1:0] piece_flits_o,   // its length
  output logic                piece_last_o,    // it ends its request

  `include "nic_ports.svh"
);
  localparam int LengthBits = `HWSIM_LENGTH_BITS;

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
    .clk_i, .rst_i, .enable_i, .valid_i(post_valid_i),
    .flits_i(post_flits_i), .limit_i(limits), .taken_i(post_taken_o),
    .offset_o(offsets), .piece_o(pieces), .last_o(lasts)
  );

  assign piece_last_o = |(post_taken_o & lasts);

  always @* begin
    {piece_offset_o, piece_flits_o} = '0;
    for (int q = 0; q < QueuePairs; q++) begin
      if (post_taken_o[q]) begin
        {piece_offset_o, piece_flits_o} =
          {offsets[q*FlitBits+:FlitBits], pieces[q*FlitBits+:FlitBits]};
      end
    end
  end

  if (TurnFlits > 0) begin : g_execution
    execution_unit #(
      .QueuePairs(QueuePairs), .FlitBits(FlitBits), .RequestCycles(RequestCycles),
      .PairCycles(PairCycles), .TurnFlits(TurnFlits), .TurnRequests(TurnRequests)
    ) u_execution (
      .clk_i, .rst_i, .enable_i, .taken_i(post_taken_o),
      .flits_i(piece_flits_o), .last_i(piece_last_o), .open_o(executable)
    );
  end else begin : g_no_execution
    assign executable = '1;
  end

  if (Bank > 0) begin : g_pacer
    // It sees only what is due, or it and the scheduler might each wait for the other's choice.
    token_pacer #(.QueuePairs(QueuePairs), .TokenBits(24), .Bank(Bank), .Grace(Grace)) u_pacer (
      .clk_i, .rst_i, .enable_i, .rate_i, .token_flits_i, .token_ops_i, .joins_i, .weight_i,
      .valid_i(post_valid_i & due), .taken_i(post_taken_o),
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
      .valid_i(post_valid_i), .taken_i(post_taken_o),
      .flits_i(LengthBits'(piece_flits_o)), .scheduled_o(scheduled), .open_o(due)
    );
  end else begin : g_no_scheduler
    assign scheduled = '0;
    assign due       = '1;
  end

  nic #(`HWSIM_NIC_PARAMETERS) u_nic (
    .post_valid_i(post_valid_i & executable & has_token & due), .post_flits_i(pieces), .*
  );
endmodule

`default_nettype wire

// Holds several flows of one source to their rates. A queue pair with a gap has a
// schedule from the cycle in which its request appears, and each flit that is taken
// moves that on by the gap. The source has one too, by pace_i, for all of them. When
// both are due, the flow that is furthest behind is open, and the lowest of equals.
// A stall is made up for, up to 2^LagBits cycles. A queue pair without a gap is always open.
// Go twin: hwmodel.InjectionScheduler.
// Revision: 1
`include "checks.svh"
`default_nettype none

module injection_scheduler #(
  parameter int QueuePairs = 3,   // 1 to 64
  parameter int LengthBits = 3,   // 1 to 9
  parameter int GapBits    = 20,  // 17 to 36
  parameter int LagBits    = 5    // 1 to 30
) (
  input  wire                           clk_i,     // rising edge
  input  wire                           rst_i,     // synchronous; every schedule begins anew
  input  wire                           enable_i,  // clock enable
  // Set by software, in 65536ths of a cycle per flit.
  input  wire  [QueuePairs*GapBits-1:0] gap_i,   // each queue pair's cycles per flit
  input  wire  [GapBits-1:0]            pace_i,  // cycles per flit of all together
  // The work.
  input  wire  [QueuePairs-1:0]         valid_i,      // these queue pairs have a request
  input  wire  [QueuePairs-1:0]         taken_i,      // one of open_o, or zero
  input  wire  [LengthBits-1:0]         flits_i,      // of the piece that is taken
  output logic [QueuePairs-1:0]         scheduled_o,  // these queue pairs have a schedule
  output logic [QueuePairs-1:0]         open_o        // same cycle
);
  // A schedule is kept as the time until it is due, plus the longest lag, so it is never below
  // zero.
  localparam int                  TimeBits =
    (GapBits + LengthBits > LagBits + 16 ? GapBits + LengthBits : LagBits + 16) + 1;
  localparam logic [TimeBits-1:0] Cycle    = TimeBits'(1) << 16;
  localparam logic [TimeBits-1:0] Due      = Cycle << LagBits;

  `HWSIM_CHECK_RANGE(QueuePairs, 1, 64)
  `HWSIM_CHECK_RANGE(LengthBits, 1, 9)
  `HWSIM_CHECK_RANGE(GapBits, 17, 36)
  `HWSIM_CHECK_RANGE(LagBits, 1, 30)

  // The flows' schedules, and then the source's.
  logic [(QueuePairs+1)*TimeBits-1:0] times;
  logic [(QueuePairs+1)*GapBits-1:0]  gaps;
  logic [QueuePairs:0]                running, moving;
  logic [QueuePairs-1:0]              flows, first;

  assign flows   = valid_i & scheduled_o;
  assign gaps    = {pace_i, gap_i};
  assign running = {|flows, flows};
  assign moving  = {|(taken_i & flows), taken_i};
  assign open_o  = ~scheduled_o | (times[QueuePairs*TimeBits+:TimeBits] <= Due ? first : '0);

  always @* for (int q = 0; q < QueuePairs; q++) scheduled_o[q] = gap_i[q*GapBits+:GapBits] != '0;

  always @* begin : search
    logic [TimeBits-1:0] least;
    least = Due;
    first = '0;
    for (int q = QueuePairs - 1; q >= 0; q--) begin
      if (flows[q] && times[q*TimeBits+:TimeBits] <= least) begin
        least = times[q*TimeBits+:TimeBits];
        first = QueuePairs'(1) << q;
      end
    end
  end

  for (genvar q = 0; q <= QueuePairs; q++) begin : g_schedule
    logic [TimeBits-1:0] time_q, moved;

    assign times[q*TimeBits+:TimeBits] = time_q;
    assign moved =
      moving[q] ? time_q + TimeBits'(flits_i) * TimeBits'(gaps[q*GapBits+:GapBits]) : time_q;

    always_ff @(posedge clk_i) begin
      if (rst_i) time_q <= Due;
      else if (enable_i) time_q <= !running[q] ? Due : moved < Cycle ? '0 : moved - Cycle;
    end
  end

  `HWSIM_CHECK((taken_i & ~open_o) == '0, "only an open queue pair's piece is taken")
endmodule

`default_nettype wire

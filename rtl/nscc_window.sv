// The arithmetic of an NSCC sender, with the state of its flows in RAM. A flow's state
// moves only with an acknowledgement, and one may come in every cycle.
//
//   t      a flow is opened, and its state is read
//   t + 1  its acknowledgement is given; the outputs give its new state, which is written
//
// Times are in ticks, and wrap. Windows and the average delay have 8 bits after the point.
// docs/transports.md has the rules. Go twin: hwmodel.WindowRules.
// Revision: 1
`include "checks.svh"
`include "masks.svh"
`include "transports.svh"
`default_nettype none

module nscc_window #(
  parameter int Flows        = 4,
  parameter int MaxPacket    = 4,     // flits, and the least window
  parameter int AckFlits     = 16,    // that a destination lets come before it acknowledges
  parameter int TickShift    = 1,     // a tick is 2 to this power cycles
  parameter int TickBits     = 16,
  parameter int RoundTrip    = 64,    // of the longest route, without queues
  parameter int Target       = 24,    // for the delay
  parameter int FastDelay    = 5,     // below which a path counts as empty
  // What a window gains in a round trip, in 256ths of a flit.
  parameter int Proportional = 56,    // for each tick that the delay is below the target
  parameter int Fair         = 4474,  // at a greater delay
  parameter int Steady       = 135    // besides, at any delay
) (
  input  wire                           clk_i,         // rising edge
  input  wire                           rst_i,         // synchronous; forgets all flows
  input  wire                           enable_i,      // clock enable
  input  wire                           open_i,        // an acknowledgement may follow
  input  wire  [`HWSIM_BITS(Flows)-1:0] flow_i,        // for this flow
  input  wire                           ack_i,         // counts only in the cycle after open_i
  input  wire  [TickBits-1:0]           now_i,
  input  wire  [TickBits-1:0]           round_trip_i,  // of the packet that caused it
  input  wire  [`HWSIM_ACK_BITS-1:0]    flits_i,       // that are newly acknowledged
  input  wire                           marked_i,
  input  wire  [`HWSIM_WINDOW_BITS-1:0] in_flight_i,   // flits that are still unacknowledged
  input  wire  [Flows-1:0]              forget_i,      // these start afresh, after this ack_i
  output logic                          valid_o,       // same cycle as ack_i
  output logic [`HWSIM_WINDOW_BITS+7:0] old_size_o,    // it does not depend on the feedback
  output logic [`HWSIM_WINDOW_BITS+7:0] size_o,
  output logic [TickBits+7:0]           average_o      // of the delay
);
  localparam int Batch        = 8 * MaxPacket;  // flits, after which the increases are applied
  localparam int LargestGain  = Proportional * Target > Fair ? Proportional * Target : Fair;
  localparam int WindowBits   = `HWSIM_WINDOW_BITS;
  localparam int SizeBits     = WindowBits + 8;
  localparam int AverageBits  = TickBits + 8;
  localparam int BaseBits     = $clog2(RoundTrip + 1);
  localparam int ReceivedBits = $clog2(Batch + 1);
  localparam int GainBits     = $clog2(LargestGain + 1);
  localparam int PendingBits  = $clog2(Batch + 2 ** `HWSIM_ACK_BITS) + GainBits;
  localparam int CountBits    = AverageBits + 1 + 3 * WindowBits + PendingBits + ReceivedBits;
  localparam int RestBits     = BaseBits + 3 * TickBits + CountBits;  // of a state, but its size

  `HWSIM_CHECK_RANGE(Flows, 2, 4096)
  `HWSIM_CHECK_RANGE(MaxPacket, 1, 256)
  `HWSIM_CHECK_RANGE(AckFlits, 1, 65536)
  `HWSIM_CHECK_RANGE(TickShift, 0, 13)
  `HWSIM_CHECK_RANGE(RoundTrip, 1, 255)
  `HWSIM_CHECK_RANGE(Target, 1, 16383)
  `HWSIM_CHECK_RANGE(TickBits, $clog2(RoundTrip + 4 * Target + 1) + 1, 19)
  `HWSIM_CHECK_RANGE(FastDelay, 1, RoundTrip)
  `HWSIM_CHECK_RANGE(Proportional, 1, (1 << 30) / Target)
  `HWSIM_CHECK_RANGE(Fair, 1, 1 << 30)
  `HWSIM_CHECK_RANGE(Steady, 0, 1 << 30)

  // ---- The open flow's state; hwmodel.Window explains each part ----

  logic [SizeBits+RestBits-1:0]  states[Flows];
  logic [Flows-1:0]              begun_q;  // it has a state
  logic [`HWSIM_BITS(Flows)-1:0] flow_q;
  logic                          open_q;

  logic [BaseBits-1:0]     old_base, base;
  logic [TickBits-1:0]     period_start, last_adjust, last_decrease;
  logic [TickBits-1:0]     next_period_start, next_adjust, next_decrease;
  logic [AverageBits-1:0]  old_average;
  logic                    fast, next_fast;
  logic [WindowBits-1:0]   calm, achieved, ignoring, next_calm, next_achieved, next_ignoring;
  logic [PendingBits-1:0]  pending, next_pending;
  logic [ReceivedBits-1:0] received, next_received;
  logic [SizeBits-1:0]     kept_size;
  logic [RestBits-1:0]     kept_rest;

  assign valid_o                = open_q && ack_i;
  assign {kept_size, kept_rest} = states[flow_q];

  // A new flow has the largest window, and may decrease at once.
  assign old_size_o = begun_q[flow_q] ? kept_size : SizeBits'(256 * `HWSIM_LARGEST_WINDOW);

  assign {old_base, period_start, last_adjust, last_decrease,
          old_average, fast, calm, achieved, ignoring, pending, received} = begun_q[flow_q]
    ? kept_rest
    : {BaseBits'(RoundTrip), now_i, now_i, now_i - TickBits'(RoundTrip + 1), CountBits'(0)};

  always_ff @(posedge clk_i) begin
    if (enable_i) flow_q <= flow_i;
    if (enable_i && valid_o) begin
      states[flow_q] <= {size_o, base, next_period_start, next_adjust, next_decrease,
                         average_o, next_fast, next_calm, next_achieved, next_ignoring,
                         next_pending, next_received};
    end
    if (rst_i) {open_q, begun_q} <= '0;
    else if (enable_i) begin
      open_q  <= open_i;
      begun_q <= (valid_o ? begun_q | Flows'(1) << flow_q : begun_q) & ~forget_i;
    end
  end

  // ---- Measure ----

  logic [TickBits-1:0]   delay, sample;
  logic [WindowBits-1:0] trip, largest, delivered, ignored;
  logic [63:0]           weighted;

  assign base  = round_trip_i < TickBits'(old_base) ? BaseBits'(round_trip_i) : old_base;
  assign delay = round_trip_i - TickBits'(base);

  // The queue that delayed an unmarked packet has gone. The average's gain is 13 in 1024.
  assign sample    = !marked_i && 32'(delay) > Target ? TickBits'(base) >> 2 : delay;
  assign weighted  = 64'({old_average, 10'd0}) + 13 * (64'({sample, 8'd0}) - 64'(old_average));
  assign average_o = AverageBits'(weighted >> 10);

  assign trip      = WindowBits'(base) << TickShift;
  assign largest   = trip + (32'(trip) >> 1 > `HWSIM_SLACK ? trip >> 1 : WindowBits'(`HWSIM_SLACK));
  assign delivered = 32'(achieved) + 32'(flits_i) < 32'(largest)
                   ? achieved + WindowBits'(flits_i) : largest;
  assign ignored   = ignoring > WindowBits'(flits_i) ? ignoring - WindowBits'(flits_i) : '0;

  // ---- Quick adapt, and the marks that are ignored after it. Neither takes another step. ----

  logic [WindowBits-1:0] adapted;
  logic                  ignores, period_ends, adapts, steps;

  assign ignores     = marked_i && ignored != '0;
  assign period_ends = !ignores && now_i - period_start > TickBits'(base) + TickBits'(Target);
  assign adapts      = period_ends && 32'(delay) > 4 * Target
                    && 32'(delivered) < 32'(largest) >> 3;
  assign adapted     = 32'(delivered) < MaxPacket ? WindowBits'(MaxPacket) : delivered;
  assign steps       = !ignores && !adapts;

  assign next_period_start = period_ends ? now_i : period_start;
  assign next_achieved     = period_ends ? '0 : delivered;
  assign next_ignoring     = adapts ? in_flight_i : ignored;

  // ---- Increase ----

  logic [GainBits-1:0]    gain;
  logic [PendingBits-1:0] all_pending;
  logic [31:0]            all_calm;
  logic                   early, increases, decreases, empty, hurries;

  assign early     = 32'(delay) < Target;
  assign increases = !marked_i && early;
  assign decreases = steps && marked_i && !early;
  assign empty     = increases && 32'(delay) < FastDelay;
  assign all_calm  = 32'(calm) + 32'(flits_i);  // it means nothing during a fast increase
  assign hurries   = empty && (fast || all_calm > 32'(old_size_o) >> 8);

  assign {next_fast, next_calm} = empty                  ? {hurries, WindowBits'(all_calm)}
                                : increases || decreases ? '0 : {fast, calm};

  assign gain = marked_i || hurries ? '0
              : early ? GainBits'((Target - 32'(delay)) * Proportional) : GainBits'(Fair);

  assign all_pending = pending + PendingBits'(flits_i) * PendingBits'(gain);

  // ---- Decrease, by 205 / 256 of the share that is past the target, and at most by half ----

  logic [AverageBits-1:0] excess;
  logic [SizeBits-1:0]    loss;
  logic [7:0]             share, cut;
  logic                   cuts;

  assign excess = average_o - AverageBits'(256 * Target);

  quotient #(.DividendBits(AverageBits + 8), .DivisorBits(AverageBits), .QuotientBits(8)) u_share (
    .dividend_i({8'd0, excess} * (AverageBits + 8)'(205)), .divisor_i(average_o), .quotient_o(share)
  );

  assign cut  = share[7] ? 8'd128 : share;
  assign loss = SizeBits'((64'(old_size_o) * 64'(cut)) >> 8);
  assign cuts = decreases && 32'(average_o) > 256 * Target
             && now_i - last_decrease > TickBits'(base);

  assign next_decrease = cuts ? now_i : last_decrease;

  // ---- Apply the increases, now and then ----

  logic [SizeBits:0]      stepped, bounded;
  logic [31:0]            all_received;
  logic [PendingBits-1:0] growth;
  logic [63:0]            grown;
  logic                   trip_passed, applies;

  // A size that is past the largest stays so, and is cut back once, at the end.
  assign stepped = hurries ? {1'b0, old_size_o} + (SizeBits + 1)'({flits_i, 6'd0})
                           : {1'b0, cuts ? old_size_o - loss : old_size_o};
  assign bounded = 32'(stepped) >> 8 < MaxPacket ? (SizeBits + 1)'(256 * MaxPacket) : stepped;

  quotient #(
    .DividendBits(PendingBits + 8), .DivisorBits(SizeBits + 1), .QuotientBits(PendingBits)
  ) u_growth (
    .dividend_i({all_pending, 8'd0}), .divisor_i(bounded), .quotient_o(growth)
  );

  assign all_received = 32'(received) + 32'(flits_i);
  assign trip_passed  = now_i - last_adjust > TickBits'(RoundTrip);
  assign applies      = trip_passed || all_received > Batch;

  assign grown = 64'(bounded) + (applies ? 64'(growth) : 0) + (trip_passed ? 64'(Steady) : 0);

  assign {next_pending, next_received} =
    steps && !applies ? {all_pending, ReceivedBits'(all_received)} : '0;

  assign next_adjust = steps && trip_passed ? now_i : last_adjust;
  assign size_o      = ignores                   ? old_size_o
                     : adapts                    ? {adapted, 8'd0}
                     : grown >> 8 < 64'(largest) ? SizeBits'(grown) : {largest, 8'd0};
endmodule

`default_nettype wire

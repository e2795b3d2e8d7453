// The arithmetic of a DCQCN sender, with the state of its flows in RAM. A flow's state
// moves only when it sends a packet, by one step at most: a cut if it has had a notice,
// or else a recovery if a period has passed or a quota has been sent.
//
//   t      a flow sends, and its state is read
//   t + 1  the outputs give its new state, which is written; it may send again
//
// Rates and alpha are in units of 2 ** -20. docs/transports.md has the rules.
// Go twin: hwmodel.RateRules.
// Revision: 1
`include "checks.svh"
`include "masks.svh"
`include "transports.svh"
`default_nettype none

module dcqcn_rate #(
  parameter int Flows         = 4,
  parameter int MaxPacket     = 4,
  parameter int Period        = 512,    // cycles
  parameter int Quota         = 8192,   // flits; 0 is none
  parameter int GainShift     = 8,      // alpha's gain is 2 to the minus this
  parameter int FastSteps     = 5,      // of fast recovery
  parameter int Increase      = 4194,
  parameter int HyperIncrease = 20972,
  parameter int LeastRate     = 8192
) (
  input  wire                                   clk_i,      // rising edge
  input  wire                                   rst_i,      // synchronous; forgets all flows
  input  wire                                   enable_i,   // clock enable
  input  wire                                   send_i,     // a packet starts
  input  wire  [`HWSIM_BITS(Flows)-1:0]         flow_i,     // of this flow
  input  wire  [$clog2(MaxPacket+1)-1:0]        flits_i,    // 1 to MaxPacket
  input  wire                                   noticed_i,  // since the flow's last packet
  input  wire  [`HWSIM_CLOCK_BITS(Period)-1:0]  now_i,      // in cycles; wraps
  input  wire  [Flows-1:0]                      forget_i,   // these start afresh, after this send
  output logic                                  valid_o,    // the cycle after send_i
  output logic [`HWSIM_RATE_BITS-1:0]           rate_o,
  output logic [`HWSIM_RATE_BITS-1:0]           target_o,
  output logic [`HWSIM_RATE_BITS-1:0]           alpha_o,
  output logic [`HWSIM_GAP_BITS(LeastRate)-1:0] gap_o       // cycles from that start to the next
);
  localparam int RateBits     = `HWSIM_RATE_BITS;
  localparam int ClockBits    = `HWSIM_CLOCK_BITS(Period);
  localparam int LengthBits   = $clog2(MaxPacket + 1);
  localparam int QuotaBits    = `HWSIM_BITS(Quota + 1);
  localparam int StepBits     = 6;
  localparam int FractionBits = 4;  // of a cycle, that carry over from one gap to the next
  localparam int CycleBits    = `HWSIM_GAP_BITS(LeastRate) + FractionBits;
  localparam int CountBits    = QuotaBits + 2 * StepBits + FractionBits;
  localparam int StateBits    = 3 * RateBits + ClockBits + CountBits;

  localparam logic [RateBits-1:0] One = `HWSIM_LINE_RATE;

  `HWSIM_CHECK_RANGE(Flows, 2, 4096)
  `HWSIM_CHECK_RANGE(MaxPacket, 1, 256)
  `HWSIM_CHECK_RANGE(Period, 1, 1_000_000_000)
  `HWSIM_CHECK_RANGE(Quota, 0, 1_000_000_000)
  `HWSIM_CHECK_RANGE(GainShift, 1, 12)
  `HWSIM_CHECK_RANGE(FastSteps, 0, 62)
  `HWSIM_CHECK_RANGE(Increase, 1, 1 << 20)
  `HWSIM_CHECK_RANGE(HyperIncrease, 1, 1 << 20)
  `HWSIM_CHECK_RANGE(LeastRate, 64, 1 << 20)

  // ---- The packet, and its flow's state ----

  logic [StateBits-1:0]          states[Flows];
  logic [Flows-1:0]              begun_q;  // it has a state
  logic [`HWSIM_BITS(Flows)-1:0] flow_q;
  logic [LengthBits-1:0]         flits_q;
  logic [ClockBits-1:0]          now_q;
  logic                          noticed_q, first_q;

  always_ff @(posedge clk_i) begin
    if (enable_i) {flow_q, flits_q, noticed_q, now_q} <= {flow_i, flits_i, noticed_i, now_i};
    if (enable_i) first_q <= !begun_q[flow_i];
    if (rst_i) {valid_o, begun_q} <= '0;
    else if (enable_i) begin
      valid_o <= send_i;
      begun_q <= (send_i ? begun_q | Flows'(1) << flow_i : begun_q) & ~forget_i;
    end
  end

  logic [RateBits-1:0]     rate, target, alpha;
  logic [ClockBits-1:0]    start, next_start;      // of the period
  logic [QuotaBits-1:0]    sent, next_sent;        // towards the quota
  logic [StepBits-1:0]     periods, next_periods;  // since the last cut
  logic [StepBits-1:0]     quotas, next_quotas;    // likewise
  logic [FractionBits-1:0] fraction, next_fraction;

  assign {rate, target, alpha, start, sent, periods, quotas, fraction} =
    first_q ? {One, One, One, now_q, CountBits'(0)} : states[flow_q];

  always_ff @(posedge clk_i) begin
    if (enable_i && valid_o) begin
      states[flow_q] <= {rate_o, target_o, alpha_o, next_start,
                         next_sent, next_periods, next_quotas, next_fraction};
    end
  end

  // ---- Which step is due, unless there is a notice ----

  logic [31:0] all_sent;
  logic        period_ends, quota_ends;

  assign period_ends = now_q - start >= ClockBits'(Period);
  assign quota_ends  = !period_ends && Quota > 0 && 32'(sent) == Quota;
  assign all_sent    = (noticed_q || quota_ends ? 0 : 32'(sent)) + 32'(flits_q);

  assign next_start   = noticed_q ? now_q : period_ends ? start + ClockBits'(Period) : start;
  assign next_sent    = QuotaBits'(all_sent > Quota ? Quota : all_sent);
  assign next_periods = noticed_q ? '0 : periods + StepBits'(period_ends && periods != '1);
  assign next_quotas  = noticed_q ? '0 : quotas + StepBits'(quota_ends && quotas != '1);

  // ---- A cut takes alpha / 2 off the rate. A recovery goes half way to the target. ----

  logic [RateBits-1:0] loss, cut, raised, recovered;
  logic [StepBits-1:0] fewer, more;
  logic [31:0]         rise, sum;

  assign loss = RateBits'((34'(rate) * (34'(alpha) >> 8)) >> 13);
  assign cut  = rate - loss < RateBits'(LeastRate) ? RateBits'(LeastRate) : rate - loss;

  assign {fewer, more} =
    next_periods < next_quotas ? {next_periods, next_quotas} : {next_quotas, next_periods};

  assign rise      = 32'(fewer) > FastSteps ? 32'({fewer - StepBits'(FastSteps)}) * HyperIncrease
                   : 32'(more) > FastSteps  ? Increase : 0;
  assign sum       = 32'(target) + rise;
  assign raised    = sum < 32'(One) ? RateBits'(sum) : One;
  assign recovered = RateBits'((32'(rate) + 32'(raised) + 1) >> 1);

  assign {rate_o, target_o} = noticed_q                 ? {cut, rate}
                            : period_ends || quota_ends ? {recovered, raised} : {rate, target};

  assign alpha_o = noticed_q   ? alpha + ((One - alpha) >> GainShift)
                 : period_ends ? alpha - (alpha >> GainShift) : alpha;

  // ---- The gap ----

  logic [CycleBits-1:0] cycles;

  quotient #(
    .DividendBits(LengthBits + 20 + FractionBits), .DivisorBits(RateBits), .QuotientBits(CycleBits)
  ) u_cycles (
    .dividend_i({flits_q, 20'd0, FractionBits'(0)}), .divisor_i(rate_o), .quotient_o(cycles)
  );

  assign {gap_o, next_fraction} = cycles + CycleBits'(fraction);
endmodule

`default_nettype wire

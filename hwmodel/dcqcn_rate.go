package hwmodel

import "math/bits"

// This file is the twin of rtl/dcqcn_rate.sv: the arithmetic of a DCQCN sender.

// The fixed-point formats of DCQCN.
const (
	LineRate = 1 << 20 // a flit in every cycle
	AlphaOne = 1 << 20

	alphaDropped = 8  // the low bits of alpha that a cut leaves out of its product
	gapFraction  = 4  // bits of a cycle that carry over from one gap to the next
	maxSteps     = 63 // at which the counts of periods and quotas stop
)

// RateRules holds the parameters of a DCQCN sender. Rates are in units of LineRate.
type RateRules struct {
	Period        int // cycles without a notice, after which alpha falls and the rate rises
	Quota         int // flits, after which the rate rises too; 0 is none
	GainShift     int // alpha's gain is 2 to the minus this
	FastSteps     int // of fast recovery
	Increase      int
	HyperIncrease int
	LeastRate     int
}

// ClockBits returns the width of the clock that times a period. It wraps after 4,096 periods or more, or after 32 bits.
func ClockBits(period int) int { return min(bits.Len(uint(period))+12, 32) }

// hasPassed tells whether a period has ended by that clock. After a wrap it may end one period late.
func hasPassed(period int, start uint32, now int64) bool {
	return uint64(uint32(now)-start)&Mask(ClockBits(period)) >= uint64(period)
}

// Rate is a DCQCN sender's state for one flow. It moves only when the flow sends a packet.
type Rate struct {
	Current, Target uint32
	Alpha           uint32 // how much of the recent past was congested

	periodStart     uint32 // a cycle; it wraps
	sent            uint32 // flits towards the quota
	periods, quotas uint8  // since the last cut
	fraction        uint8  // of a cycle, that the last gap left over
}

// NewRate returns that of a flow whose first packet goes in cycle now.
func NewRate(now int64) Rate {
	return Rate{Current: LineRate, Target: LineRate, Alpha: AlphaOne, periodStart: uint32(now)}
}

// Send moves a flow's state for a packet, and returns the cycles from its start to that of the next.
// A packet takes one step at most, so a flow that has been silent for several periods catches up over several packets.
func (rules *RateRules) Send(r *Rate, now int64, flits int, noticed bool) (gap int) {
	switch {
	case noticed:
		rules.cut(r)
		r.periodStart = uint32(now)
	case hasPassed(rules.Period, r.periodStart, now):
		r.periodStart += uint32(rules.Period)
		r.Alpha -= r.Alpha >> rules.GainShift
		r.periods = min(r.periods+1, maxSteps)
		rules.recover(r)
	case rules.Quota > 0 && r.sent >= uint32(rules.Quota):
		r.sent = 0
		r.quotas = min(r.quotas+1, maxSteps)
		rules.recover(r)
	}
	r.sent = min(r.sent+uint32(flits), uint32(rules.Quota))

	cycles := quotient(uint64(flits)*LineRate<<gapFraction, r.Current) + uint64(r.fraction)
	r.fraction = uint8(cycles & Mask(gapFraction))
	return int(cycles >> gapFraction)
}

// cut takes alpha / 2 off the rate, and remembers the rate as the target.
func (rules *RateRules) cut(r *Rate) {
	r.Target = r.Current
	loss := uint64(r.Current) * uint64(r.Alpha>>alphaDropped) / (2 * AlphaOne >> alphaDropped)
	r.Current = max(r.Current-uint32(loss), uint32(rules.LeastRate))
	r.Alpha += (AlphaOne - r.Alpha) >> rules.GainShift
	r.periods, r.quotas, r.sent = 0, 0, 0
}

// recover takes the rate half way to the target. After the steps of fast recovery, the target rises first.
func (rules *RateRules) recover(r *Rate) {
	fewer, more := int(min(r.periods, r.quotas)), int(max(r.periods, r.quotas))
	var rise int
	switch {
	case fewer > rules.FastSteps:
		rise = (fewer - rules.FastSteps) * rules.HyperIncrease
	case more > rules.FastSteps:
		rise = rules.Increase
	}
	r.Target = min(r.Target+uint32(rise), LineRate)
	r.Current = (r.Current + r.Target + 1) / 2
}

package axis

// With two clocks, a cycle of the bench is a moment at which either may have an edge.

// Bits of the pin skip.
const (
	inputClock  = 1
	outputClock = 2
)

const (
	rateScale     = 1 << 16
	slowestPeriod = 8 // in cycles of the bench
)

// clocks holds, for the inputs' and the outputs' clock, in how many of rateScale cycles it has no edge.
// The zero value has both tick in every cycle.
type clocks [2]int64

// skipped returns those that have no edge in a cycle.
func (c clocks) skipped(cycle int64) (mask uint64) {
	for i, idle := range c {
		if cycle%rateScale*idle%rateScale+idle >= rateScale {
			mask |= 1 << i
		}
	}
	return mask
}

// period returns how many cycles are sure to hold an edge of each.
func (c clocks) period() int { return int((rateScale-1)/(rateScale-max(c[0], c[1])) + 1) }

// slowClock draws the idle cycles of a clock with a period from one number up to another.
func (r *run) slowClock(least, most int) int64 {
	return rateScale - int64(rateScale/most+r.draws.Below(rateScale/least-rateScale/most))
}

// clockRatios draws one of each kind: either clock far slower, a little slower, and both with edges of their own.
func (r *run) clockRatios() []clocks {
	far, near := r.slowClock(4, slowestPeriod), r.slowClock(1, 2)
	return []clocks{{far, 0}, {0, far}, {near, 0}, {0, near}, {r.slowClock(1, 3), r.slowClock(1, 3)}}
}

// anyClocks draws a new ratio, if there are two clocks.
func (r *run) anyClocks() {
	if r.TwoClocks {
		r.clocks = choose(r, append(r.clockRatios(), clocks{})...)
	}
}

// varyClocks runs the design nearly empty, full, and in between, at each kind of ratio.
func (r *run) varyClocks() {
	if !r.TwoClocks {
		return
	}
	for _, r.clocks = range r.clockRatios() {
		next := r.anywhere(r.upTo(shortBeats))
		before := r.packets
		r.driveFor(2000, r.sparsely(64, next), calm)
		r.driveFor(2000, next, calm)
		if r.fillAll(next) {
			r.lap(next)
		}
		r.driveFor(2000, next, hovering(&r.draws))
		r.driveFor(2000, next, rough(&r.draws, briefStall))
		r.drain()
		r.goals.attempt(goalClocks, r.packets > before)
	}
}

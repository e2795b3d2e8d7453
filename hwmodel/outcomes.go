package hwmodel

import "math/bits"

// outcome is a pipelined switch's match or drop, while it is on its way through the stages.
type outcome struct {
	cycle   int64
	from    *source
	in, out uint8

	nack *Packet // of a drop

	// Of a match.
	flits        uint16
	lane         uint8  // that it leaves on
	class, place uint8  // the matcher that made it, and its source's place in its own class
	inQuota      uint16 // weights: the lanes that it leaves some quota at its output
}

// outcomes is a ring of them, in order of time. Each is settled, and then paid.
type outcomes struct {
	unpaid, unsettled, end int // places, which count round
	ring                   []outcome
}

func newOutcomes(ports int) outcomes {
	const perInput = 2 * PayDelay // a match and a drop in each cycle
	return outcomes{ring: make([]outcome, 1<<bits.Len(uint(ports*perInput)))}
}

func (r *outcomes) at(place int) *outcome { return &r.ring[place&(len(r.ring)-1)] }
func (r *outcomes) pending() bool         { return r.unpaid != r.end }

func (r *outcomes) add() *outcome {
	r.end++
	return r.at(r.end - 1)
}

// nextOutcome returns the next cycle in which one makes a difference by itself. The others can wait for a Step.
func (s *Switch) nextOutcome() (cycle int64) {
	r := &s.pipeline.outcomes
	cycle = Never
	for place := r.unpaid; place != r.end; place++ {
		o := r.at(place)
		frees := o.nack != nil || !o.from.queue(int(o.in), int(o.out)).Empty()
		if place >= r.unsettled && (frees || s.sharer != nil) {
			return min(cycle, o.cycle+SettleDelay)
		}
		if o.from.speculative && s.EarlyDrop || s.sharer != nil {
			cycle = min(cycle, o.cycle+PayDelay)
		}
	}
	return cycle
}

// settle takes in the outcomes that cycle now sees.
func (s *Switch) settle(now int64) {
	r := &s.pipeline.outcomes
	for ; r.unsettled != r.end && r.at(r.unsettled).cycle+SettleDelay <= now; r.unsettled++ {
		o := r.at(r.unsettled)
		o.from.wake(now, int(o.in), int(o.out))
		if o.nack != nil {
			s.queueNack(int(o.in), o.nack)
		} else {
			s.settleMatch(o)
		}
	}
	for ; r.pending() && r.at(r.unpaid).cycle+PayDelay <= now; r.unpaid++ {
		o := r.at(r.unpaid)
		s.credits[o.lane].spend(int(o.out), int(o.flits), s.creditsToStart)
	}
}

func (s *Switch) settleMatch(o *outcome) {
	in, out := int(o.in), int(o.out)
	s.movePointers(o.from, int(o.class), int(o.place), in, out)
	if o.from.lane == NoLane {
		s.nacksWaiting[in]--
	}
	if s.sharer != nil {
		s.sharer.show(s.Lanes.Count, out, Set(o.inQuota))
	}
}

// movePointers moves those of a matched output: past the input, and among that input's sources.
func (s *Switch) movePointers(from *source, class, place, in, out int) {
	s.pipeline.matchers[class].Settle(in, out)
	if len(s.sources) == 1 {
		return
	}
	if c := &s.first.classes[s.Lanes.ClassOf(int(from.straight.lane))]; c.only == nil {
		c.turns[out*s.Ports+in].Advance(place)
	}
}

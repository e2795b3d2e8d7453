package hwmodel

import "slices"

// loads counts each output's Load. The hardware routes a packet a cycle before it can be matched, so a routing does
// not see the changes of the cycle for which it routes. They are kept pending until that cycle is over.
type loads struct {
	settled perPort[int32]
	pending perPort[int32]
	changed Set   // the outputs with pending changes
	when    int64 // the cycle of those changes

	// A pipelined switch routes further ahead, and sees a change only after a delay.
	delay   int64
	delayed []loadChange // in order of time
	seen    int          // how many of those have been applied
}

type loadChange struct {
	cycle      int64
	out, flits int32
}

// Load returns the data flits that were routed to an output before this cycle,
// and are still here or in the next hop's buffer.
func (s *Switch) Load(out int) int { return int(*s.loads.settled.at(out)) }

// addLoad counts a lane's flits towards their output's Load or, if negative, ceases to.
func (s *Switch) addLoad(now int64, lane, out, flits int) {
	if s.loads != nil && lane >= s.Lanes.Control {
		s.loads.add(now, out, flits)
	}
}

func (l *loads) add(now int64, out, flits int) {
	if l.delay > 0 {
		l.delayed = append(l.delayed, loadChange{now, int32(out), int32(flits)})
		return
	}
	if l.when < now {
		l.settle()
	}
	*l.pending.at(out) += int32(flits)
	l.changed.Add(out)
	l.when = now
}

// catchUp applies the changes that a routing sees in cycle now.
func (l *loads) catchUp(now int64) {
	if l.when < now {
		l.settle()
	}
	for ; l.seen < len(l.delayed) && l.delayed[l.seen].cycle+l.delay <= now; l.seen++ {
		change := &l.delayed[l.seen]
		*l.settled.at(int(change.out)) += change.flits
	}
	if l.seen > MaxPorts { // which is worth moving the rest for
		l.delayed = slices.Delete(l.delayed, 0, l.seen)
		l.seen = 0
	}
}

// settle applies the pending changes.
func (l *loads) settle() {
	for ; l.changed != 0; l.changed = l.changed.Rest() {
		out := l.changed.First()
		l.settled[out] += l.pending[out]
		l.pending[out] = 0
	}
}

// leastLoaded returns the choice with the least load. Ties go round from the preferred port.
func leastLoaded(loads *perPort[int32], preferred int, choices Set) int {
	best, least := preferred, *loads.at(preferred)
	for out := range (choices &^ Only(preferred)).allFrom(preferred) {
		if loads[out] < least {
			best, least = out, loads[out]
		}
	}
	return best
}

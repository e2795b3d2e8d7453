package axis

import "hwsim/hwmodel/random"

// handshakes says what the sources and sinks do in a cycle, with a bit for each.
type handshakes struct {
	pause uint64 // the source offers no new beat
	ready uint64 // the sink takes a beat
	wary  uint64 // but only one that it has seen
}

// timing gives the handshakes of each cycle in turn.
type timing func() handshakes

const all = ^uint64(0)

// longestSpell bounds, in cycles, those of rough timing.
const longestSpell = 2048

func calm() handshakes { return handshakes{ready: all} }
func wary() handshakes { return handshakes{ready: all, wary: all} }

// stalling holds some outputs for good.
func stalling(outputs uint64) timing {
	return func() handshakes { return handshakes{ready: ^outputs} }
}

// hesitant has each sink take a beat in half of the cycles.
func hesitant(draws *random.Stream) timing {
	return func() handshakes { return handshakes{ready: draws.Uint64()} }
}

// slowed has the sinks take a beat in one of so many cycles, as those behind a narrower link do.
func slowed(period int) timing {
	cycle := 0
	return func() handshakes {
		cycle++
		if cycle%period != 0 {
			return handshakes{}
		}
		return calm()
	}
}

// hovering keeps buffers at the edge of full: the sinks take a burst of beats, most often one, and stall again.
func hovering(draws *random.Stream) timing {
	var stalled, burst int
	return func() handshakes {
		if stalled == 0 && burst == 0 {
			stalled, burst = 1+draws.Below(16), 1+draws.Below(1+draws.Below(8))
		}
		if stalled > 0 {
			stalled--
			return handshakes{}
		}
		burst--
		return calm()
	}
}

// pausing has some sources pause in half of the cycles.
func pausing(draws *random.Stream, inputs uint64) timing {
	return func() handshakes { return handshakes{pause: inputs & draws.Uint64(), ready: all} }
}

// rough changes in spells of up to so many cycles: outputs stall or wait for tvalid, and
// inputs pause inside and between packets. Most spells are brief.
func rough(draws *random.Stream, longest int) timing {
	var left, kind int
	var chosen, waiting uint64
	quarter := func() uint64 {
		half := draws.Uint64()
		return half & draws.Uint64()
	}
	return func() handshakes {
		if left == 0 {
			left = 1 + draws.Below(min(longest, 1<<(2+draws.Below(5))))
			if draws.OneIn(32) {
				left = 1 + draws.Below(1+draws.Below(longest))
			}
			kind, chosen = draws.Below(10), draws.Uint64()
			waiting = quarter() & draws.Uint64()
		}
		left--
		half, few := draws.Uint64(), quarter()
		spell := [...]handshakes{
			{ready: all}, {ready: all}, {ready: half}, {ready: few}, {ready: chosen}, {ready: 0},
			{pause: half, ready: all}, {pause: few, ready: half},
			{pause: chosen, ready: ^few}, {pause: ^few, ready: all},
		}[kind]
		spell.wary = waiting
		return spell
	}
}

// briefStall bounds, in cycles, a stall of a design that waives long ones.
const briefStall = 64

// timingLimits takes out of handshakes what a design file waives.
type timingLimits struct {
	noGaps, noStalls, noLongStalls, noWaiting bool
}

func (s *Switch) timingLimits() timingLimits {
	noWaiting := s.waives(validWaits) || s.channels() > 1 // a link offers the lanes that are ready
	return timingLimits{s.waives(gaps), s.waives(backpressure), s.waives(longStalls), noWaiting}
}

func (l timingLimits) apply(h handshakes, cycle int64) handshakes {
	if l.noGaps {
		h.pause = 0
	}
	if l.noWaiting {
		h.wary = 0
	}
	if l.noStalls || l.noLongStalls && cycle%briefStall == 0 {
		h.ready, h.wary = all, 0
	}
	return h
}

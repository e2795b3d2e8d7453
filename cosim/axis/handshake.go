package axis

import (
	"math/bits"

	"hwsim/cosim/pins"
)

// keepsBeats tells whether an output must keep a beat on offer until it is taken.
func (s *Switch) keepsBeats() bool { return s.channels() == 1 && !s.waives(handshake) }

// risesAtEdges tells whether an output's tvalid may rise only at an edge of a clock that is its own.
func (s *Switch) risesAtEdges() bool {
	return s.TwoClocks && s.keepsBeats() && s.Out.Credits == 0 && !s.waives(validWaits)
}

// checkQuiet holds the outputs to AXI's rule for a reset, and for the cycle after it.
func (b *scoreboard) checkQuiet(valid uint64, inReset bool) {
	if valid == 0 {
		return
	}
	when := "right after reset"
	if inReset {
		when = "in reset"
	}
	b.found(b.violation(validInReset, nil, "output %d has tvalid high %s", bits.TrailingZeros64(valid), when))
}

// checkHeld makes sure that the beats which were not taken are still there.
func (b *scoreboard) checkHeld(before, now pins.Frame) {
	for port := range members(b.held) {
		if now[b.mValid]>>port&1 == 0 {
			b.found(b.violation(handshake, nil, "output %d drops tvalid before its beat is taken", port))
		} else if p := b.changed(before, now, port); p != nil {
			const text = "output %d changes %s from %s to %s before its beat is taken"
			b.found(b.violation(handshake, nil, text, port, p.Name[len("m_"):], p.Hex(before, port), p.Hex(now, port)))
		}
	}
}

// checkBetweenEdges fails the outputs whose tvalid has risen without an edge of their own clock.
func (b *scoreboard) checkBetweenEdges(risen uint64) {
	if risen != 0 {
		const text = "output %d raises tvalid between edges of its clock, so that is not synchronized to it"
		b.found(b.violation(handshake, nil, text, bits.TrailingZeros64(risen)))
	}
}

// heldPin is a word of an output's part of a pin that goes with a beat.
type heldPin struct {
	pins.Window
	pin *pins.Pin
}

func heldPins(bus pins.Bus, ports int) [][]heldPin {
	held := make([][]heldPin, ports)
	for i := range bus {
		for port := 0; port < ports && bus[i].When == "m_tvalid"; port++ {
			for _, window := range bus[i].Windows(port) {
				held[port] = append(held[port], heldPin{window, &bus[i]})
			}
		}
	}
	return held
}

// changed returns a pin of an output that differs between two cycles, or nil.
func (b *scoreboard) changed(before, now pins.Frame, port int) *pins.Pin {
	held := b.outputPins[port]
	for i := range held {
		if held[i].Get(before) != held[i].Get(now) {
			return held[i].pin
		}
	}
	return nil
}

// checkFirst makes sure that a beat has tfirst if it begins a packet, and only then.
func (b *scoreboard) checkFirst(port int, first, last bool) {
	out := &b.outputs[port]
	if first && out.begun {
		b.found(b.unwaivable(corruption, "output %d has tfirst high inside a packet", port))
	} else if !first && !out.begun {
		b.found(b.unwaivable(corruption, "output %d has tfirst low on a packet's first beat", port))
	}
	out.begun = !last
}

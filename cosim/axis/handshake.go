package axis

import (
	"math/bits"

	"hwsim/cosim/pins"
)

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

// changed returns a pin of an output that differs between two cycles, or nil.
func (b *scoreboard) changed(before, now pins.Frame, port int) *pins.Pin {
	for i := range b.outputPins {
		p := &b.outputPins[i]
		for done := 0; done < p.Bits; done += 64 {
			window := pins.NewWindow(p.At(port)+done, min(p.Bits-done, 64))
			if window.Get(before) != window.Get(now) {
				return p
			}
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

package unit

import (
	"hwsim/cosim/pins"
)

// gateStimulus drives a unit that says which queue pairs are open. Only one of those
// may be taken, in the same cycle, so it asks a twin of its own what the unit will say.
type gateStimulus struct {
	*spells
	valid, taken, open *pins.Pin
	shadow             twin
	scratch            pins.Frame
	// settings drives all other inputs, and may change them when a spell begins.
	settings func(in pins.Frame, begins bool)

	requests       uint64
	taking, change int // once in this many cycles
}

func newGateStimulus(n *Instance, s *spells, settings func(pins.Frame, bool)) *gateStimulus {
	return &gateStimulus{
		spells: s, valid: n.Inputs.Find("valid"), taken: n.Inputs.Find("taken"), open: n.Outputs.Find("open"),
		shadow: n.newTwin(), scratch: make(pins.Frame, n.Outputs.Words()), settings: settings,
	}
}

func (s *gateStimulus) drive(in pins.Frame) {
	kind, begins := s.next(5)
	all := ^uint64(0) >> (64 - s.taken.Bits)
	if begins {
		s.taking, s.change = [...]int{1, 1, 2, 5, 1 << 30}[kind], 1<<s.Below(8)
		s.requests |= -flag(s.OneIn(2)) & all
	}
	if s.OneIn(s.change) {
		s.requests ^= s.drawOne(all)
	}
	if s.settings(in, begins); s.valid != nil {
		in[s.valid.Word] = s.requests
	}
	clear(s.scratch)
	in[s.taken.Word] = 0
	if s.shadow.eval(in, s.scratch); s.OneIn(s.taking) {
		in[s.taken.Word] = s.drawOne(s.scratch[s.open.Word] & s.requests)
	}
	_ = s.shadow.tick(in, s.scratch, new(Events)) // the model reports the same
}

func (s *gateStimulus) observe(pins.Frame) error { return nil }

func (s *gateStimulus) reset() { s.shadow.reset(nil) }

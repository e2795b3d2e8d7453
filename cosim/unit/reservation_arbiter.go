package unit

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var reservationUnit = &Unit{
	Name: "reservation_arbiter", Summary: "hands out a destination's start times", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		// The clock has room for a largest reservation from every port.
		flitBits := bits.Len(uint(s.NIC.SRP.NMax))
		return []any{"FlitBits", flitBits, "TimeBits", flitBits + bitsFor(s.Switch.Ports) + 2}
	},
	declare: func(n *Instance) {
		flitBits := n.number("FlitBits", 1, 17)
		timeBits := n.number("TimeBits", flitBits+3, 32)
		p := reservationPins{epsilon: n.input("epsilon", 16), request: n.input("request", 1)}
		p.flits = n.Inputs.Add(pins.Pin{Name: "flits", Count: 1, Bits: flitBits, When: "request"})
		p.grant = n.output("grant", 1)
		p.start = n.Outputs.Add(pins.Pin{Name: "start", Count: 1, Bits: timeBits, When: "grant"})
		p.now = n.output("now", timeBits)
		n.newTwin = func() twin { return &reservationTwin{reservationPins: p} }
		n.newStimulus = func(s *scenario.Scenario, spells *spells) stimulus {
			return &reservationStimulus{reservationPins: p, spells: spells, srp: s.NIC.SRP}
		}
	},
}

type reservationPins struct{ epsilon, request, flits, grant, start, now pins.Pin }

type reservationTwin struct {
	reservationPins
	arbiter hwmodel.ReservationArbiter
	cycle   int64
	lastEnd int64 // of the flits of the last reservation
}

func (t *reservationTwin) reset(pins.Frame) {
	t.arbiter, t.cycle, t.lastEnd = hwmodel.ReservationArbiter{TimeBits: t.now.Bits}, 0, 0
}

func (t *reservationTwin) eval(in, out pins.Frame) {
	wrap := hwmodel.Mask(t.now.Bits)
	out[t.now.Word] = uint64(t.cycle) & wrap
	if start, granted := t.arbiter.Start(t.cycle); granted && in[t.request.Word] != 0 {
		out[t.grant.Word], out[t.start.Word] = 1, uint64(start)&wrap
	}
}

func (t *reservationTwin) tick(in, out pins.Frame, events *Events) error {
	if out[t.grant.Word] != 0 {
		start, _ := t.arbiter.Start(t.cycle)
		if start < max(t.lastEnd, t.cycle) {
			return broken("start time %d is in the past, or overlaps the reservation that ends at %d", start, t.lastEnd)
		}
		flits := in[t.flits.Word]
		t.arbiter.Book(start, int(flits), hwmodel.Epsilon(in[t.epsilon.Word]))
		t.lastEnd = start + int64(flits)
		events.Grants++
	} else {
		events.FullBuffers += int64(in[t.request.Word])
	}
	t.cycle++
	return nil
}

// reservationStimulus idles, asks at about the rate that time passes, and floods.
// In some spells it varies epsilon too.
type reservationStimulus struct {
	reservationPins
	*spells
	srp        scenario.SRP
	gap, most  int
	anyEpsilon bool
}

func (s *reservationStimulus) drive(in pins.Frame) {
	if kind, begins := s.next(4); begins {
		s.most = 1 + s.Below(s.srp.NMax)>>s.Below(s.flits.Bits)
		if s.OneIn(4) {
			s.most = s.srp.NMax
		}
		s.gap, s.anyEpsilon = [...]int{1 << 30, s.most, 4 * s.most, 1}[kind], s.OneIn(3)
	}
	if in[s.request.Word] = flag(s.OneIn(s.gap)); in[s.request.Word] != 0 {
		in[s.flits.Word] = uint64(s.Below(s.most + 1))
	}
	if !s.anyEpsilon {
		in[s.epsilon.Word] = uint64(hwmodel.NewEpsilon(s.srp.Epsilon))
	}
}

func (s *reservationStimulus) observe(pins.Frame) error { return nil }

func (s *reservationStimulus) reset() {}

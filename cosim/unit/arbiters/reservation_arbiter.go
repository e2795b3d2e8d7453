package arbiters

import (
	"fmt"
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name:     "reservation_arbiter",
		Summary:  "hands out a destination's start times",
		Revision: 1,
		Params: func(s *scenario.Scenario) []pins.Param {
			// The clock has room for a largest reservation from every port.
			flitBits := bits.Len(uint(s.NIC.SRP.NMax))
			return unit.Params("FlitBits", flitBits, "TimeBits", flitBits+unit.BitsFor(s.Switch.Ports)+2)
		},
		Declare: declareReservation,
	})
}

type reservationPins struct{ epsilon, request, flits, grant, start, now pins.Pin }

func declareReservation(d *unit.Declaration) {
	flitBits := d.Number("FlitBits", 1, 17)
	timeBits := d.Number("TimeBits", flitBits+3, 32)
	p := reservationPins{
		epsilon: d.Input(pins.Pin{Name: "epsilon", Bits: 16}),
		request: d.Input(pins.Pin{Name: "request", Bits: 1}),
		flits:   d.Input(pins.Pin{Name: "flits", Bits: flitBits, When: "request"}),
		grant:   d.Output(pins.Pin{Name: "grant", Bits: 1}),
		start:   d.Output(pins.Pin{Name: "start", Bits: timeBits, When: "grant"}),
		now:     d.Output(pins.Pin{Name: "now", Bits: timeBits}),
	}
	d.NewTwin = func() unit.Twin { return &reservationTwin{reservationPins: p} }
	d.NewStimulus = func(s *scenario.Scenario, _ *random.Stream) unit.Stimulus {
		return &reservationStimulus{reservationPins: p, srp: s.NIC.SRP}
	}
}

type reservationTwin struct {
	unit.Counter
	reservationPins
	arbiter hwmodel.ReservationArbiter
	cycle   int64
	lastEnd int64 // of the flits of the last reservation
}

func (t *reservationTwin) Reset() {
	t.arbiter = hwmodel.ReservationArbiter{TimeBits: t.now.Bits}
	t.cycle, t.lastEnd = 0, 0
}

func (t *reservationTwin) Eval(in, out pins.Frame) {
	wrap := hwmodel.Mask(t.now.Bits)
	out[t.now.Word] = uint64(t.cycle) & wrap
	start, hasRoom := t.arbiter.Start(t.cycle)
	if hasRoom && in[t.request.Word] != 0 {
		out[t.grant.Word] = 1
		out[t.start.Word] = uint64(start) & wrap
	}
}

func (t *reservationTwin) Tick(in, out pins.Frame) error {
	if out[t.grant.Word] != 0 {
		start, _ := t.arbiter.Start(t.cycle)
		if start < max(t.lastEnd, t.cycle) {
			return fmt.Errorf("start time %d is in the past, or overlaps the reservation that ends at %d", start, t.lastEnd)
		}
		flits := in[t.flits.Word]
		t.arbiter.Book(start, int(flits), hwmodel.Epsilon(in[t.epsilon.Word]))
		t.lastEnd = start + int64(flits)
		t.Events.Grants++
	} else if in[t.request.Word] != 0 {
		t.Events.FullBuffers++
	}
	t.cycle++
	return nil
}

func (t *reservationTwin) Corners(c *unit.Coverage) {
	now := &c.Now
	granted := func() bool { return now.Out(&t.grant) != 0 }
	c.Counted("request refused", &t.Events.FullBuffers)
	c.When("start at once", func() bool { return granted() && now.Out(&t.start) == now.Out(&t.now) })
	c.When("start past the clock's wrap", func() bool { return granted() && now.Out(&t.start) < now.Out(&t.now) })
	c.When("request for no flits", func() bool { return granted() && now.In(&t.flits) == 0 })
	c.When("headroom just over whole cycles", func() bool {
		fraction := uint16(now.In(&t.flits) * now.In(&t.epsilon))
		return granted() && fraction == 1
	})
}

// reservationStimulus idles, asks at about the rate that time passes, and floods.
// In some spells it varies epsilon too.
type reservationStimulus struct {
	unit.Spells
	reservationPins
	srp        scenario.SRP
	gap        int // the mean cycles between requests
	mostFlits  int
	anyEpsilon bool
}

func (s *reservationStimulus) Reset() {}

func (s *reservationStimulus) Drive(in pins.Frame) {
	if kind, begins := s.NextCycle(4); begins {
		s.beginSpell(kind)
	}
	requests := s.OneIn(s.gap)
	in[s.request.Word] = unit.Bit(requests)
	if requests {
		in[s.flits.Word] = uint64(s.Below(s.mostFlits + 1))
	}
	if !s.anyEpsilon {
		in[s.epsilon.Word] = uint64(hwmodel.NewEpsilon(s.srp.Epsilon))
	}
}

func (s *reservationStimulus) beginSpell(kind int) {
	const never = 1 << 30
	s.mostFlits = 1 + s.Below(s.srp.NMax)>>s.Below(s.flits.Bits)
	if s.OneIn(4) {
		s.mostFlits = s.srp.NMax
	}
	s.gap = [...]int{never, s.mostFlits, 4 * s.mostFlits, 1}[kind]
	s.anyEpsilon = s.OneIn(3)
}

func (s *reservationStimulus) Observe(pins.Frame) error { return nil }

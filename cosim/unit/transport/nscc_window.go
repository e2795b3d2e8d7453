package transport

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name:     "nscc_window",
		Summary:  "an NSCC sender's windows",
		Revision: 1,
		Check:    protocol("nscc").check,
		Params: func(s *scenario.Scenario) []pins.Param {
			nic := protocol("nscc").nic(s)
			nscc, _ := nic.Protocol.(hwmodel.NSCC)
			return slices.Concat(sizeParams(&nic), WindowParams("", nscc.WindowRules))
		},
		Declare: declareWindow,
	})
}

// WindowParams lists the rules, but for the packet's size, as parameters whose names begin with a prefix.
func WindowParams(prefix string, rules hwmodel.WindowRules) []pins.Param {
	return unit.Params(
		prefix+"AckFlits", rules.AckFlits,
		prefix+"TickShift", rules.TickShift,
		prefix+"TickBits", rules.TickBits,
		prefix+"RoundTrip", rules.RoundTrip,
		prefix+"Target", rules.Target,
		prefix+"FastDelay", rules.FastDelay,
		prefix+"Proportional", rules.Proportional,
		prefix+"Fair", rules.Fair,
		prefix+"Steady", rules.Steady,
	)
}

// ReadWindow reads them back.
func ReadWindow(d *unit.Declaration, prefix string, maxPacket int) hwmodel.WindowRules {
	const largestGain = 1 << 30
	rules := hwmodel.WindowRules{
		Packet:    maxPacket,
		AckFlits:  d.Number(prefix+"AckFlits", 1, 65536),
		TickShift: d.Number(prefix+"TickShift", 0, 13),
		RoundTrip: d.Number(prefix+"RoundTrip", 1, 255),
		Target:    d.Number(prefix+"Target", 1, 16383),
		Fair:      d.Number(prefix+"Fair", 1, largestGain),
		Steady:    d.Number(prefix+"Steady", 0, largestGain),
	}
	rules.TickBits = d.Number(prefix+"TickBits", rules.LeastTickBits(), 19)
	rules.FastDelay = d.Number(prefix+"FastDelay", 1, rules.RoundTrip)
	rules.Proportional = d.Number(prefix+"Proportional", 1, largestGain/rules.Target)
	return rules
}

type windowPins struct {
	rules hwmodel.WindowRules

	flowPins
	open, ack, now, roundTrip, flits, marked, inFlight pins.Pin
	valid, oldSize, size, average                      pins.Pin
}

func declareWindow(d *unit.Declaration) {
	const fractionBits = 8
	flows, maxPacket := readSizes(d)
	p := &windowPins{rules: ReadWindow(d, "", maxPacket)}
	tickBits, windowBits := p.rules.TickBits, bits.Len(uint(p.rules.LargestWindow()))

	p.open = d.Input(pins.Pin{Name: "open", Bits: 1})
	p.flowPins = declareFlows(d, flows, "open")
	p.ack = d.Input(pins.Pin{Name: "ack", Bits: 1})
	p.now = d.Input(pins.Pin{Name: "now", Bits: tickBits, When: "ack"})
	p.roundTrip = d.Input(pins.Pin{Name: "round_trip", Bits: tickBits, When: "ack"})
	p.flits = d.Input(pins.Pin{Name: "flits", Bits: p.rules.AckBits(), When: "ack"})
	p.marked = d.Input(pins.Pin{Name: "marked", Bits: 1, When: "ack"})
	p.inFlight = d.Input(pins.Pin{Name: "in_flight", Bits: windowBits, When: "ack"})
	p.valid = d.Output(pins.Pin{Name: "valid", Bits: 1})
	p.oldSize = d.Output(pins.Pin{Name: "old_size", Bits: windowBits + fractionBits, When: "valid"})
	p.size = d.Output(pins.Pin{Name: "size", Bits: windowBits + fractionBits, When: "valid"})
	p.average = d.Output(pins.Pin{Name: "average", Bits: tickBits + fractionBits, When: "valid"})

	d.NewTwin = func() unit.Twin { return &windowTwin{windowPins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus { return &windowStimulus{pins: p} }
}

type windowTwin struct {
	unit.Counter
	*windowPins
	windows  map[int]hwmodel.Window // by flow
	isOpen   bool
	openFlow int

	after hwmodel.Window // what Eval made of the open flow's
}

func (t *windowTwin) Reset() {
	t.windows = map[int]hwmodel.Window{}
	t.isOpen = false
}

func (t *windowTwin) Eval(in, out pins.Frame) {
	if !t.isOpen || in[t.ack.Word] == 0 {
		return
	}
	before, begun := t.windows[t.openFlow]
	if !begun {
		before = t.rules.NewWindow()
	}
	t.after = before
	t.rules.Acknowledge(&t.after, hwmodel.Feedback{
		Now:       uint32(in[t.now.Word]),
		RoundTrip: uint32(in[t.roundTrip.Word]),
		Flits:     uint32(in[t.flits.Word]),
		Marked:    in[t.marked.Word] != 0,
		InFlight:  uint32(in[t.inFlight.Word]),
	})
	out[t.valid.Word] = 1
	out[t.oldSize.Word] = uint64(before.Size)
	out[t.size.Word] = uint64(t.after.Size)
	out[t.average.Word] = uint64(t.after.Average)
}

func (t *windowTwin) Tick(in, out pins.Frame) (err error) {
	if out[t.valid.Word] != 0 {
		t.windows[t.openFlow] = t.after
		t.Events.Packets++
	}
	forgetFlows(&t.flowPins, in, t.windows)
	t.isOpen = in[t.open.Word] != 0
	if t.isOpen {
		t.openFlow, err = t.named(in)
	}
	return err
}

func (t *windowTwin) Corners(c *unit.Coverage) {
	now, last := &c.Now, &c.Last
	onAck := func(name string, test func() bool) {
		c.When(name, func() bool { return now.Out(&t.valid) != 0 && test() })
	}
	growth := func() int { return int(now.Out(&t.size)) - int(now.Out(&t.oldSize)) }
	isFlits := func(flits int) bool { return int(now.Out(&t.size)) == flits*hwmodel.WindowUnit }
	marked := func() bool { return now.In(&t.marked) != 0 }
	delay := func() int { return int(now.In(&t.roundTrip)) - t.rules.RoundTrip }
	follows := func() bool { return last.Out(&t.valid) != 0 }

	onAck("fast increase", func() bool { return growth() > 0 && growth() == int(now.In(&t.flits))*hwmodel.WindowUnit/4 })
	onAck("increase past the target", func() bool { return growth() > t.rules.Steady && delay() >= t.rules.Target })
	onAck("decrease", func() bool { return growth() < 0 && marked() && delay() >= 0 && delay() < 2*t.rules.Target })
	onAck("quick adapt", func() bool { return growth() < 0 && !marked() && delay() > 4*t.rules.Target })
	onAck("shorter round trip", func() bool { return delay() < 0 })
	onAck("down to the least window", func() bool { return growth() < 0 && isFlits(t.rules.Packet) })
	onAck("up to the largest window", func() bool { return growth() > 0 && isFlits(t.rules.LargestWindow()) })
	onAck("one flow back to back", func() bool {
		return follows() && growth() != 0 && last.Out(&t.size) == now.Out(&t.oldSize)
	})
	onAck("flow forgotten as it is acknowledged", func() bool { return t.forgets(now.Inputs(), int(last.In(&t.flow))) })
	onAck("clock wraps", func() bool { return follows() && now.In(&t.now) < last.In(&t.now) })
}

// windowStimulus has spells of an empty path, of delays around the target, and of delays that call for a quick adapt.
type windowStimulus struct {
	flowStimulus
	pins *windowPins
	now  uint64

	// In this spell:
	leastDelay, mostDelay int
	marking               int // eighths of the acknowledgements
	stride                int // the most ticks from one to the next
	mostFlits             int
	pauses                bool
}

func (s *windowStimulus) Drive(in pins.Frame) {
	p := s.pins
	if kind, begins := s.NextCycle(6); begins {
		s.beginSpell(&p.flowPins)
		s.drawPath(kind)
	}
	s.driveFlows(&p.flowPins, in)
	in[p.open.Word] = unit.Bit(!s.pauses || !s.OneIn(4))
	in[p.ack.Word] = unit.Bit(!s.pauses || !s.OneIn(4))
	if in[p.ack.Word] == 0 {
		return
	}
	ticks := hwmodel.Mask(p.rules.TickBits)
	roundTrip := p.rules.RoundTrip + s.leastDelay + s.Below(s.mostDelay-s.leastDelay+1)
	switch {
	case s.restarts && s.OneIn(8):
		roundTrip = s.Below(p.rules.RoundTrip)
	case s.OneIn(32): // one packet took a busy path
		roundTrip += p.rules.Target
	}
	s.now += uint64(s.Below(s.stride + 1))
	in[p.now.Word] = s.now & ticks
	in[p.roundTrip.Word] = min(uint64(roundTrip), ticks)
	in[p.flits.Word] = uint64(1 + s.Below(s.mostFlits))
	in[p.marked.Word] = unit.Bit(s.Below(8) < s.marking)
	in[p.inFlight.Word] >>= s.Below(p.inFlight.Bits)
}

func (s *windowStimulus) drawPath(kind int) {
	rules := &s.pins.rules
	target := rules.Target
	s.leastDelay = [...]int{0, 0, 0, target - 1, 4*target - 1, 0}[kind]
	s.mostDelay = [...]int{rules.FastDelay - 1, rules.FastDelay, target + 1, 2 * target, 4*target + 2, 16 * target}[kind]
	s.marking = [...]int{0, 1, 2, 6, 4, 4}[kind]
	s.stride = 1 + rules.RoundTrip>>s.Below(6)
	if !s.IsLong() && s.OneIn(8) {
		s.stride = 1 << (rules.TickBits - 1)
	}
	s.mostFlits = max((rules.AckFlits+rules.Packet-1)>>s.Below(3), 1)
	s.pauses = s.OneIn(4)
}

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
		Name:     "dcqcn_rate",
		Summary:  "a DCQCN sender's rates, and the gaps between its packets",
		Revision: 1,
		Check:    protocol("dcqcn").check,
		Params: func(s *scenario.Scenario) []pins.Param {
			nic := protocol("dcqcn").nic(s)
			dcqcn, _ := nic.Protocol.(hwmodel.DCQCN)
			return slices.Concat(sizeParams(&nic), RateParams("", dcqcn.RateRules))
		},
		Declare: declareRate,
	})
}

// RateParams lists the rules as parameters whose names begin with a prefix.
func RateParams(prefix string, rules hwmodel.RateRules) []pins.Param {
	return unit.Params(
		prefix+"Period", rules.Period,
		prefix+"Quota", rules.Quota,
		prefix+"GainShift", rules.GainShift,
		prefix+"FastSteps", rules.FastSteps,
		prefix+"Increase", rules.Increase,
		prefix+"HyperIncrease", rules.HyperIncrease,
		prefix+"LeastRate", rules.LeastRate,
	)
}

// ReadRate reads them back.
func ReadRate(d *unit.Declaration, prefix string) hwmodel.RateRules {
	return hwmodel.RateRules{
		Period:        d.Number(prefix+"Period", 1, 1e9),
		Quota:         d.Number(prefix+"Quota", 0, 1e9),
		GainShift:     d.Number(prefix+"GainShift", 1, 12),
		FastSteps:     d.Number(prefix+"FastSteps", 0, 62),
		Increase:      d.Number(prefix+"Increase", 1, hwmodel.LineRate),
		HyperIncrease: d.Number(prefix+"HyperIncrease", 1, hwmodel.LineRate),
		LeastRate:     d.Number(prefix+"LeastRate", 64, hwmodel.LineRate),
	}
}

type ratePins struct {
	rules     hwmodel.RateRules
	maxPacket int

	flowPins
	send, flits, noticed, now       pins.Pin
	valid, rate, target, alpha, gap pins.Pin
}

func declareRate(d *unit.Declaration) {
	flows, maxPacket := readSizes(d)
	p := &ratePins{rules: ReadRate(d, ""), maxPacket: maxPacket}
	lengthBits, rateBits := bits.Len(uint(maxPacket)), bits.Len(hwmodel.LineRate)
	gapBits := lengthBits + rateBits - bits.Len(uint(p.rules.LeastRate))

	p.send = d.Input(pins.Pin{Name: "send", Bits: 1})
	p.flowPins = declareFlows(d, flows, "send")
	p.flits = d.Input(pins.Pin{Name: "flits", Bits: lengthBits, When: "send"})
	p.noticed = d.Input(pins.Pin{Name: "noticed", Bits: 1, When: "send"})
	p.now = d.Input(pins.Pin{Name: "now", Bits: hwmodel.ClockBits(p.rules.Period), When: "send"})
	p.valid = d.Output(pins.Pin{Name: "valid", Bits: 1})
	p.rate = d.Output(pins.Pin{Name: "rate", Bits: rateBits, When: "valid"})
	p.target = d.Output(pins.Pin{Name: "target", Bits: rateBits, When: "valid"})
	p.alpha = d.Output(pins.Pin{Name: "alpha", Bits: rateBits, When: "valid"})
	p.gap = d.Output(pins.Pin{Name: "gap", Bits: gapBits, When: "valid"})

	d.NewTwin = func() unit.Twin { return &rateTwin{ratePins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus { return &rateStimulus{pins: p} }
}

type rateTwin struct {
	unit.Counter
	*ratePins
	rates map[int]hwmodel.Rate // by flow

	// The last cycle's packet.
	sent          bool
	before, after hwmodel.Rate
	cycles        int
}

func (t *rateTwin) Reset() {
	t.rates = map[int]hwmodel.Rate{}
	t.sent = false
}

func (t *rateTwin) Eval(_, out pins.Frame) {
	if t.sent {
		out[t.valid.Word] = 1
		out[t.rate.Word] = uint64(t.after.Current)
		out[t.target.Word] = uint64(t.after.Target)
		out[t.alpha.Word] = uint64(t.after.Alpha)
		out[t.gap.Word] = uint64(t.cycles)
	}
}

func (t *rateTwin) Tick(in, _ pins.Frame) error {
	t.sent = in[t.send.Word] != 0
	if t.sent {
		if err := t.sendPacket(in); err != nil {
			return err
		}
	}
	forgetFlows(&t.flowPins, in, t.rates)
	return nil
}

func (t *rateTwin) sendPacket(in pins.Frame) error {
	flow, err := t.named(in)
	if err != nil {
		return err
	}
	now, flits := int64(in[t.now.Word]), int(in[t.flits.Word])
	if flits == 0 || flits > t.maxPacket {
		return unit.Illegal("it sends %d flits, want 1 to %d", flits, t.maxPacket)
	}
	rate, begun := t.rates[flow]
	if !begun {
		rate = hwmodel.NewRate(now)
	}
	t.before = rate
	t.cycles = t.rules.Send(&rate, now, flits, in[t.noticed.Word] != 0)
	t.after = rate
	t.rates[flow] = rate
	t.Events.Packets++
	return nil
}

func (t *rateTwin) Corners(c *unit.Coverage) {
	now, last, before, after := &c.Now, &c.Last, &t.before, &t.after
	onSend := func(name string, test func() bool) { c.When(name, func() bool { return t.sent && test() }) }
	rise := func() int { return int(after.Target) - int(before.Target) }
	recovers := func() bool { return after.Current > before.Current }
	follows := func() bool { return last.In(&t.send) != 0 }

	onSend("cut to the least rate", func() bool {
		return after.Current < before.Current && int(after.Current) == t.rules.LeastRate
	})
	onSend("fast recovery", func() bool { return recovers() && rise() == 0 })
	onSend("recovery by the quota", func() bool { return recovers() && after.Alpha == before.Alpha })
	onSend("additive increase", func() bool { return rise() == t.rules.Increase })
	onSend("hyper increase", func() bool { return rise() == t.rules.HyperIncrease })
	onSend("back at the link's rate", func() bool { return recovers() && after.Current == hwmodel.LineRate })
	onSend("one flow back to back", func() bool { return follows() && last.In(&t.flow) == now.In(&t.flow) })
	onSend("flow forgotten as it sends", func() bool { return t.forgets(now.Inputs(), int(now.In(&t.flow))) })
	onSend("clock wraps", func() bool { return follows() && now.In(&t.now) < last.In(&t.now) })

	c.OnlyIf(t.rules.Quota > 0, "recovery by the quota", "hyper increase")
	c.OnlyIf(t.rules.LeastRate < hwmodel.LineRate, "cut to the least rate", "fast recovery", "recovery by the quota",
		"additive increase", "hyper increase", "back at the link's rate")
}

// rateStimulus has spells of notices, in which rates fall, and longer ones without. Its clock may creep or leap.
type rateStimulus struct {
	flowStimulus
	pins     *ratePins
	now      uint64
	noticing int // in 64 packets
	stride   int // the most cycles from one packet to the next
	pauses   bool
}

func (s *rateStimulus) Drive(in pins.Frame) {
	p := s.pins
	if kind, begins := s.NextCycle(5); begins {
		s.beginSpell(&p.flowPins)
		s.noticing = [...]int{48, 4, 0, 0, 0}[kind]
		s.stride = [...]int{p.rules.Period, p.rules.Period, 1, 2 * p.rules.Period, 1 << (p.now.Bits - 2)}[kind]
		s.pauses = s.OneIn(3)
	}
	s.driveFlows(&p.flowPins, in)
	s.now += uint64(s.Below(s.stride + 1))
	in[p.send.Word] = unit.Bit(!s.pauses || s.OneIn(2))
	if in[p.send.Word] != 0 {
		in[p.flits.Word] = uint64(1 + s.Below(p.maxPacket))
		in[p.noticed.Word] = unit.Bit(s.Below(64) < s.noticing)
		in[p.now.Word] = s.now & hwmodel.Mask(p.now.Bits)
	}
}

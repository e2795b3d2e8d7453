package unit

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var injectionSchedulerUnit = &Unit{
	Name: "injection_scheduler", Summary: "holds several flows of one source to their rates", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		// The gaps have room for an equal share, and the lag is short enough to be reached.
		lengthBits := bits.Len(uint(s.Fabric().NIC.MaxPacket))
		return []any{"QueuePairs", s.Switch.Ports, "LengthBits", lengthBits, "GapBits", 16 + bits.Len(uint(s.Switch.Ports)), "LagBits", lengthBits + 1}
	},
	declare: func(n *Instance) {
		pairs, gapBits, lagBits := n.number("QueuePairs", 1, hwmodel.MaxPairs), n.number("GapBits", 17, hwmodel.GapBits), n.number("LagBits", 1, 30)
		p := schedulerPins{
			schedulePins: declareSchedule(n, pairs, gapBits), valid: n.input("valid", pairs), taken: n.input("taken", pairs),
			flits: n.input("flits", n.number("LengthBits", 1, 9)), scheduled: n.output("scheduled", pairs), open: n.output("open", pairs),
		}
		n.newTwin = func() twin {
			return &schedulerTwin{schedulerPins: p, lagBits: lagBits, plan: hwmodel.NewSettings(pairs).Schedule}
		}
		n.newStimulus = func(_ *scenario.Scenario, s *spells) stimulus {
			plan := hwmodel.NewSettings(pairs).Schedule
			return newGateStimulus(n, s, func(in pins.Frame, begins bool) {
				if begins && (plan.Pace == 0 || s.OneIn(2)) {
					drawSchedule(s, &plan, gapBits)
				}
				p.drive(&plan, in)
				in[p.flits.Word] = s.drawSize(p.flits.Bits)
			})
		}
	},
}

// drawSchedule sometimes keeps near whole cycles.
func drawSchedule(s *spells, plan *hwmodel.Schedule, gapBits int) {
	whole := s.OneIn(2)
	draw := func(shifts int) int64 {
		gap := int64(s.Uint64() >> (64 - gapBits + s.Below(shifts)))
		if whole {
			return s.drawNear(gap)
		}
		return gap
	}
	for pair := range plan.Gaps {
		plan.Gaps[pair] = draw(3) * int64(flag(!s.OneIn(6)))
	}
	plan.Pace = draw(6)
}

// schedulePins holds those of a hwmodel.Schedule.
type schedulePins struct{ gap, pace pins.Pin }

func declareSchedule(n *Instance, pairs, gapBits int) schedulePins {
	return schedulePins{n.Inputs.Add(pins.Pin{Name: "gap", Count: pairs, Bits: gapBits}), n.input("pace", gapBits)}
}

func (p *schedulePins) read(in pins.Frame, to *hwmodel.Schedule) {
	to.Pace = int64(in[p.pace.Word])
	for pair := range to.Gaps {
		to.Gaps[pair] = int64(p.gap.Get(in, pair))
	}
}

func (p *schedulePins) drive(from *hwmodel.Schedule, in pins.Frame) {
	in[p.pace.Word] = uint64(from.Pace)
	for pair, gap := range from.Gaps {
		in.Put(p.gap.At(pair), p.gap.Bits, uint64(gap))
	}
}

type schedulerPins struct {
	schedulePins
	valid, taken, flits, scheduled, open pins.Pin
}

type schedulerTwin struct {
	schedulerPins
	lagBits   int
	plan      hwmodel.Schedule
	scheduler *hwmodel.InjectionScheduler
	now       int64
}

func (t *schedulerTwin) reset(pins.Frame) {
	t.scheduler, t.now = hwmodel.NewInjectionScheduler(t.open.Bits, t.lagBits), 0
}

func (t *schedulerTwin) eval(in, out pins.Frame) {
	t.read(in, &t.plan)
	var free uint64
	for pair, gap := range t.plan.Gaps {
		free |= flag(gap == 0) << pair
	}
	out[t.scheduled.Word] = hwmodel.Mask(t.open.Bits) &^ free
	out[t.open.Word], _ = t.scheduler.Open(t.now, &t.plan, in[t.valid.Word]|free)
}

func (t *schedulerTwin) tick(in, out pins.Frame, events *Events) error {
	taken, flows := in[t.taken.Word], out[t.open.Word]&out[t.scheduled.Word]
	if err := checkTaken(taken, out[t.open.Word]); err != nil {
		return err
	} else if flows&(flows-1)|flows&^in[t.valid.Word] != 0 {
		return broken("flows %#x are open, of %#x with a request", flows, in[t.valid.Word])
	}
	t.scheduler.Tick(t.now, &t.plan, in[t.valid.Word], takenPair(taken), int(in[t.flits.Word]))
	events.Grants += int64(flag(taken&flows != 0))
	t.now++
	return nil
}

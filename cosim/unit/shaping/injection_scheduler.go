package shaping

import (
	"fmt"
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name:     "injection_scheduler",
		Summary:  "holds several flows of one source to their rates",
		Revision: 1,
		Params: func(s *scenario.Scenario) []pins.Param {
			lengthBits := bits.Len(uint(s.Fabric().NIC.MaxPacket))
			return unit.Params(
				"QueuePairs", s.Switch.Ports,
				"LengthBits", lengthBits,
				"GapBits", 16+bits.Len(uint(s.Switch.Ports)), // room for an equal share
				"LagBits", lengthBits+1, // few enough for the limit to be reached
			)
		},
		Declare: declareScheduler,
	})
}

// SchedulePins holds the inputs that carry a hwmodel.Schedule.
type SchedulePins struct{ gap, pace pins.Pin }

// DeclareSchedule declares them.
func DeclareSchedule(d *unit.Declaration, pairs, gapBits int) SchedulePins {
	return SchedulePins{
		gap:  d.Input(pins.Pin{Name: "gap", Count: pairs, Bits: gapBits}),
		pace: d.Input(pins.Pin{Name: "pace", Bits: gapBits}),
	}
}

// Read takes the settings off the pins.
func (p *SchedulePins) Read(in pins.Frame, to *hwmodel.Schedule) {
	to.Pace = int64(in[p.pace.Word])
	for pair := range to.Gaps {
		to.Gaps[pair] = int64(p.gap.Get(in, pair))
	}
}

// Drive puts them on.
func (p *SchedulePins) Drive(from *hwmodel.Schedule, in pins.Frame) {
	in[p.pace.Word] = uint64(from.Pace)
	for pair, gap := range from.Gaps {
		in.Put(p.gap.At(pair), p.gap.Bits, uint64(gap))
	}
}

type schedulerPins struct {
	gatePins
	settings                SchedulePins
	valid, flits, scheduled pins.Pin
	pairs, gapBits, lagBits int
}

func declareScheduler(d *unit.Declaration) {
	p := new(schedulerPins)
	p.pairs = d.Number("QueuePairs", 1, hwmodel.MaxPairs)
	p.gapBits = d.Number("GapBits", 17, hwmodel.GapBits)
	p.lagBits = d.Number("LagBits", 1, 30)
	p.settings = DeclareSchedule(d, p.pairs, p.gapBits)
	p.valid = d.Input(pins.Pin{Name: "valid", Bits: p.pairs})
	p.taken = d.Input(pins.Pin{Name: "taken", Bits: p.pairs})
	p.flits = d.Input(pins.Pin{Name: "flits", Bits: d.Number("LengthBits", 1, 9)})
	p.scheduled = d.Output(pins.Pin{Name: "scheduled", Bits: p.pairs})
	p.open = d.Output(pins.Pin{Name: "open", Bits: p.pairs})
	d.NewTwin = func() unit.Twin { return &schedulerTwin{schedulerPins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus {
		s := newGateStimulus(d, p.gatePins, &schedulerTwin{Counter: uncounted(), schedulerPins: p})
		s.driveRest = p.scheduleDriver()
		return s
	}
}

// scheduleDriver draws the schedule now and then, and the pieces.
func (p *schedulerPins) scheduleDriver() func(*unit.Spells, pins.Frame, bool) {
	schedule := hwmodel.NewSettings(p.pairs).Schedule
	return func(s *unit.Spells, in pins.Frame, spellBegins bool) {
		if spellBegins && (schedule.Pace == 0 || s.OneIn(2)) {
			drawSchedule(s, &schedule, p.gapBits)
		}
		p.settings.Drive(&schedule, in)
		in[p.flits.Word] = drawSize(s, p.flits.Bits)
	}
}

// drawSchedule sometimes keeps near whole cycles. It leaves some flows unscheduled.
func drawSchedule(s *unit.Spells, schedule *hwmodel.Schedule, gapBits int) {
	nearWhole := s.OneIn(2)
	drawGap := func(magnitudes int) int64 {
		gap := int64(s.Uint64() >> (64 - gapBits + s.Below(magnitudes)))
		if nearWhole {
			return drawNearWhole(s, gap)
		}
		return gap
	}
	for pair := range schedule.Gaps {
		schedule.Gaps[pair] = drawGap(3)
		if s.OneIn(6) {
			schedule.Gaps[pair] = 0
		}
	}
	schedule.Pace = drawGap(6)
}

type schedulerTwin struct {
	unit.Counter
	*schedulerPins
	schedule hwmodel.Schedule
	core     *hwmodel.InjectionScheduler
	now      int64
}

func (t *schedulerTwin) Reset() {
	t.schedule = hwmodel.NewSettings(t.pairs).Schedule
	t.core = hwmodel.NewInjectionScheduler(t.pairs, t.lagBits)
	t.now = 0
}

func (t *schedulerTwin) Eval(in, out pins.Frame) {
	t.settings.Read(in, &t.schedule)
	var unscheduled uint64
	for pair, gap := range t.schedule.Gaps {
		unscheduled |= mask.If(gap == 0, pair)
	}
	out[t.scheduled.Word] = hwmodel.Mask(t.pairs) &^ unscheduled
	out[t.open.Word], _ = t.core.Open(t.now, &t.schedule, in[t.valid.Word]|unscheduled)
}

func (t *schedulerTwin) Tick(in, out pins.Frame) error {
	if err := t.checkTaken(in, out); err != nil {
		return err
	}
	valid, taken := in[t.valid.Word], in[t.taken.Word]
	openFlows := out[t.open.Word] & out[t.scheduled.Word]
	if mask.Several(openFlows) || openFlows&^valid != 0 {
		return fmt.Errorf("flows %#x are open, of %#x with a request", openFlows, valid)
	}
	t.core.Tick(t.now, &t.schedule, valid, TakenPair(taken), int(in[t.flits.Word]))
	if taken&openFlows != 0 {
		t.Events.Grants++
	}
	t.now++
	return nil
}

func (t *schedulerTwin) Mend(in, scratch pins.Frame) { t.mendTaken(t, in, scratch) }

func (t *schedulerTwin) Corners(c *unit.Coverage) {
	waiting := func() uint64 { return c.Now.In(&t.valid) & c.Now.Out(&t.scheduled) }
	due := func() uint64 { return waiting() & c.Now.Out(&t.open) }
	c.Counted("scheduled piece taken", &t.Events.Grants)
	c.When("none is due", func() bool { return waiting() != 0 && due() == 0 })
	c.When("a higher flow is further behind", func() bool {
		return due() != 0 && mask.Lowest(waiting()) < mask.Lowest(due())
	})
}

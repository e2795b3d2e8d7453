package shaping

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name:     "execution_unit",
		Summary:  "gives an RDMA NIC's queue pairs their turns, at a cost per request",
		Revision: 1,
		Params: func(s *scenario.Scenario) []pins.Param {
			return append(requestParams(s), ExecutionParams(s.Execution())...)
		},
		Declare: declareExecution,
	})
}

// ExecutionParams lists the parameters of an execution unit's costs and turns.
func ExecutionParams(c hwmodel.ExecutionConfig) []pins.Param {
	return unit.Params(
		"RequestCycles", c.RequestCycles,
		"PairCycles", c.PairCycles,
		"TurnFlits", c.TurnFlits,
		"TurnRequests", c.TurnRequests,
	)
}

// ReadExecution reads them back. leastTurn is 0 where a turn of no flits may leave the unit out, and else 1.
func ReadExecution(d *unit.Declaration, leastTurn int) (c hwmodel.ExecutionConfig) {
	c.RequestCycles = d.Number("RequestCycles", 0, hwmodel.MaxCost)
	c.PairCycles = d.Number("PairCycles", 0, hwmodel.MaxCost)
	c.TurnFlits = d.Number("TurnFlits", leastTurn, 1<<24)
	c.TurnRequests = d.Number("TurnRequests", min(c.TurnFlits, 1), 256)
	return c
}

type executionPins struct {
	gatePins
	flits, last pins.Pin
	config      hwmodel.ExecutionConfig
}

func declareExecution(d *unit.Declaration) {
	pairs := d.Number("QueuePairs", 1, hwmodel.MaxPairs)
	p := &executionPins{config: ReadExecution(d, 1)}
	p.taken = d.Input(pins.Pin{Name: "taken", Bits: pairs})
	p.flits = d.Input(pins.Pin{Name: "flits", Bits: d.Number("FlitBits", 1, 30)})
	p.last = d.Input(pins.Pin{Name: "last", Bits: 1})
	p.open = d.Output(pins.Pin{Name: "open", Bits: pairs})
	d.NewTwin = func() unit.Twin { return &executionTwin{executionPins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus {
		s := newGateStimulus(d, p.gatePins, &executionTwin{Counter: uncounted(), executionPins: p})
		s.driveRest = p.pieceDriver()
		return s
	}
}

// pieceDriver draws the pieces. In some spells most are short, whole requests, so that turns go on.
func (p *executionPins) pieceDriver() func(*unit.Spells, pins.Frame, bool) {
	short := false
	turnBits := unit.BitsFor(p.config.TurnFlits) + 1
	return func(s *unit.Spells, in pins.Frame, spellBegins bool) {
		if spellBegins {
			short = s.OneIn(2)
		}
		in[p.flits.Word] = drawSize(s, min(p.flits.Bits, turnBits))
		if short {
			in[p.flits.Word] = drawSize(s, min(p.flits.Bits, 2))
			in[p.last.Word] = unit.Bit(!s.OneIn(8))
		}
	}
}

type executionTwin struct {
	unit.Counter
	*executionPins
	core           *hwmodel.ExecutionUnit
	now, busyUntil int64
}

func (t *executionTwin) Reset() {
	t.core = hwmodel.NewExecutionUnit(&t.config, t.open.Bits)
	t.now, t.busyUntil = 0, 0
}

func (t *executionTwin) Eval(_, out pins.Frame) {
	out[t.open.Word], _ = t.core.Open(t.now, hwmodel.Mask(t.open.Bits))
}

func (t *executionTwin) Tick(in, out pins.Frame) error {
	if err := t.checkTaken(in, out); err != nil {
		return err
	}
	if open := out[t.open.Word]; open != 0 && t.now < t.busyUntil {
		return fmt.Errorf("queue pairs %#x are open while a piece occupies the unit", open)
	}
	if taken := in[t.taken.Word]; taken != 0 {
		flits := int(in[t.flits.Word])
		if flits == 0 {
			return unit.Illegal("a piece has no flits")
		}
		t.core.Take(t.now, TakenPair(taken), flits, in[t.last.Word] != 0)
		t.busyUntil = t.now + int64(t.config.RequestCycles+flits)
		t.Events.Grants++
	}
	t.now++
	return nil
}

func (t *executionTwin) Mend(in, scratch pins.Frame) { t.mendTaken(t, in, scratch) }

func (t *executionTwin) Corners(c *unit.Coverage) {
	now := &c.Now
	taken := func() bool { return now.In(&t.taken) != 0 }
	c.When("piece that does not end its request", func() bool { return taken() && now.In(&t.last) == 0 })
	c.When("piece of a whole turn", func() bool { return taken() && int(now.In(&t.flits)) >= t.config.TurnFlits })
	c.When("free with all resting", func() bool { return now.Out(&t.open) == 0 && t.now > t.busyUntil })
}

package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var executionUnit = &Unit{
	Name: "execution_unit", Summary: "gives an RDMA NIC's queue pairs their turns, at a cost per request", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		return append([]any{"QueuePairs", s.Switch.Ports, "FlitBits", s.Fabric().NIC.Tags.FlitBits}, executionParams(new(s.Execution()))...)
	},
	declare: func(n *Instance) {
		pairs, config := n.number("QueuePairs", 1, hwmodel.MaxPairs), readExecution(n, 1)
		p := executionPins{
			taken: n.input("taken", pairs), flits: n.input("flits", n.number("FlitBits", 1, 30)), last: n.input("last", 1), open: n.output("open", pairs),
		}
		n.newTwin = func() twin { return &executionTwin{executionPins: p, config: &config} }
		n.newStimulus = func(_ *scenario.Scenario, s *spells) stimulus {
			short := false // then most pieces are whole requests, and turns go on
			return newGateStimulus(n, s, func(in pins.Frame, begins bool) {
				if begins {
					short = s.OneIn(2)
				}
				if in[p.flits.Word] = s.drawSize(min(p.flits.Bits, bitsFor(config.TurnFlits)+1)); short {
					in[p.flits.Word], in[p.last.Word] = s.drawSize(min(p.flits.Bits, 2)), flag(!s.OneIn(8))
				}
			})
		}
	},
}

func executionParams(c *hwmodel.ExecutionConfig) []any {
	return []any{"RequestCycles", c.RequestCycles, "PairCycles", c.PairCycles, "TurnFlits", c.TurnFlits, "TurnRequests", c.TurnRequests}
}

// readExecution reads them back. A turn has at least least flits and requests.
func readExecution(n *Instance, least int) hwmodel.ExecutionConfig {
	c := hwmodel.ExecutionConfig{
		RequestCycles: n.number("RequestCycles", 0, hwmodel.MaxCost), PairCycles: n.number("PairCycles", 0, hwmodel.MaxCost), TurnFlits: n.number("TurnFlits", least, 1<<24),
	}
	c.TurnRequests = n.number("TurnRequests", min(c.TurnFlits, 1), 256)
	return c
}

type executionPins struct{ taken, flits, last, open pins.Pin }

type executionTwin struct {
	executionPins
	config      *hwmodel.ExecutionConfig
	unit        *hwmodel.ExecutionUnit
	now, busyTo int64
}

func (t *executionTwin) reset(pins.Frame) {
	t.unit, t.now, t.busyTo = hwmodel.NewExecutionUnit(t.config, t.open.Bits), 0, 0
}

func (t *executionTwin) eval(_, out pins.Frame) {
	out[t.open.Word], _ = t.unit.Open(t.now, hwmodel.Mask(t.open.Bits))
}

func (t *executionTwin) tick(in, out pins.Frame, events *Events) error {
	taken, flits, open := in[t.taken.Word], int(in[t.flits.Word]), out[t.open.Word]
	switch err := checkTaken(taken, open); {
	case err != nil:
		return err
	case open != 0 && t.now < t.busyTo:
		return broken("queue pairs %#x are open while a piece occupies the unit", open)
	case taken != 0 && flits == 0:
		return unlawful("a piece has no flits")
	case taken != 0:
		t.unit.Take(t.now, takenPair(taken), flits, in[t.last.Word] != 0)
		t.busyTo = t.now + int64(t.config.RequestCycles+flits)
		events.Grants++
	}
	t.now++
	return nil
}

package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var circuitTableUnit = &Unit{
	Name: "circuit_table", Summary: "keeps each flow through a switch on one output", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		return []any{"Ports", s.Switch.Ports, "FlowBits", 2 * s.Fabric().Switch.AddressBits, "Circuits", s.Network.Circuit.Entries}
	},
	declare: func(n *Instance) {
		ports, circuits := n.number("Ports", 2, hwmodel.MaxPorts), n.number("Circuits", 1, hwmodel.MaxCircuits)
		p := circuitPins{tearDown: n.input("tear_down", 1), head: n.input("head", ports)}
		each := func(name string, bits int) pins.Pin {
			return n.Inputs.Add(pins.Pin{Name: name, Count: ports, Bits: bits, When: p.head.Name})
		}
		p.flow, p.preferred, p.choices = each("flow", n.number("FlowBits", 1, 40)), each("preferred", bitsFor(ports)), each("choices", ports)
		p.port = n.Outputs.Add(pins.Pin{Name: "port", Count: ports, Bits: bitsFor(ports)})
		n.newTwin = func() twin { return &circuitTwin{circuitPins: p, circuits: circuits} }
		n.newStimulus = func(_ *scenario.Scenario, s *spells) stimulus {
			return &circuitStimulus{circuitPins: p, spells: s, flows: make([]uint64, 2*circuits+1)}
		}
	},
}

type circuitPins struct{ tearDown, head, flow, preferred, choices, port pins.Pin }

type circuitTwin struct {
	circuitPins
	circuits     int
	table, trial *hwmodel.CircuitTable // trial is the table after this cycle
	set          map[[2]uint64]uint64  // by input and flow, the output that it was given first
}

func (t *circuitTwin) reset(pins.Frame) {
	t.table, t.trial = hwmodel.NewCircuitTable(t.head.Bits, t.circuits), hwmodel.NewCircuitTable(t.head.Bits, t.circuits)
	t.set = map[[2]uint64]uint64{}
}

func (t *circuitTwin) eval(in, out pins.Frame) {
	t.trial.Copy(t.table)
	for input := range members(in[t.head.Word]) {
		flow := t.flow.Get(in, input)
		port, found := t.trial.Find(input, flow)
		if !found {
			port = t.trial.SetUp(input, flow, int(t.preferred.Get(in, input)), t.choices.Get(in, input))
		}
		out.Or(t.port.At(input), uint64(port))
	}
}

func (t *circuitTwin) tick(in, out pins.Frame, events *Events) error {
	for input := range members(in[t.head.Word]) {
		key, port, preferred := [2]uint64{uint64(input), t.flow.Get(in, input)}, t.port.Get(out, input), t.preferred.Get(in, input)
		switch first, known := t.set[key]; {
		case int(preferred) >= t.head.Bits:
			return unlawful("input %d prefers output %d, which there is not", input, preferred)
		case known && port != first:
			return broken("a flow at input %d moves from output %d to %d", input, first, port)
		case !known && port != preferred && t.choices.Get(in, input)&bit(int(port)) == 0:
			return broken("a flow at input %d gets output %d, which is none of its choices", input, port)
		case !known && t.table.Full(input):
			events.FullBuffers++
		case !known:
			t.set[key] = port
			events.Grants++
		}
	}
	if t.table, t.trial = t.trial, t.table; in[t.tearDown.Word] != 0 {
		t.table.TearDown()
		clear(t.set)
	}
	return nil
}

// circuitStimulus draws from twice as many flows as an input has room for.
type circuitStimulus struct {
	circuitPins
	*spells
	flows    []uint64
	halvings int
}

func (s *circuitStimulus) drive(in pins.Frame) {
	if kind, begins := s.next(3); begins {
		s.halvings = kind
		base := s.Uint64()
		for range len(s.flows)/2 + 1 { // some differ in one bit only
			s.flows[s.Below(len(s.flows))] = (base ^ bit(s.Below(s.flow.Bits))) & hwmodel.Mask(s.flow.Bits)
		}
	}
	ports := s.head.Bits
	in[s.tearDown.Word], in[s.head.Word] = flag(s.OneIn(4*len(s.flows))), s.sparse(s.halvings)&hwmodel.Mask(ports)
	for input := range members(in[s.head.Word]) {
		in.Put(s.flow.At(input), s.flow.Bits, s.flows[s.Below(len(s.flows))])
		in.Put(s.preferred.At(input), s.preferred.Bits, uint64(s.Below(ports)))
		in.Put(s.choices.At(input), ports, s.sparse(s.Below(3))&hwmodel.Mask(ports))
	}
}

func (s *circuitStimulus) observe(pins.Frame) error { return nil }

func (s *circuitStimulus) reset() {}

package switches

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name:     "circuit_table",
		Summary:  "keeps each flow through a switch on one output",
		Revision: 1,
		Params: func(s *scenario.Scenario) []pins.Param {
			return unit.Params(
				"Ports", s.Switch.Ports,
				"FlowBits", 2*s.Fabric().Switch.AddressBits,
				"Circuits", s.Network.Circuit.Entries,
			)
		},
		Declare: declareCircuits,
	})
}

type circuitPins struct {
	ports, circuits                                int
	tearDown, head, flow, preferred, choices, port pins.Pin
}

func declareCircuits(d *unit.Declaration) {
	ports := d.Number("Ports", 2, hwmodel.MaxPorts)
	circuits := d.Number("Circuits", 1, hwmodel.MaxCircuits)
	flowBits := d.Number("FlowBits", 1, 40)
	p := &circuitPins{
		ports:     ports,
		circuits:  circuits,
		tearDown:  d.Input(pins.Pin{Name: "tear_down", Bits: 1}),
		head:      d.Input(pins.Pin{Name: "head", Bits: ports}),
		flow:      d.Input(pins.Pin{Name: "flow", Count: ports, Bits: flowBits, When: "head"}),
		preferred: d.Input(pins.Pin{Name: "preferred", Count: ports, Bits: unit.BitsFor(ports), When: "head"}),
		choices:   d.Input(pins.Pin{Name: "choices", Count: ports, Bits: ports, When: "head"}),
		port:      d.Output(pins.Pin{Name: "port", Count: ports, Bits: unit.BitsFor(ports)}),
	}
	d.NewTwin = func() unit.Twin { return &circuitTwin{circuitPins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus {
		return &circuitStimulus{circuitPins: p, flows: make([]uint64, 2*circuits+1)}
	}
}

type circuitTwin struct {
	unit.Counter
	*circuitPins
	table, next *hwmodel.CircuitTable // before and after the clock edge
	outputs     map[circuit]int       // the scoreboard: the output that each was given first
	setUp       int                   // circuits, in the last enabled cycle
}

type circuit struct {
	input int
	flow  uint64
}

func (t *circuitTwin) Reset() {
	t.table = hwmodel.NewCircuitTable(t.ports, t.circuits)
	t.next = hwmodel.NewCircuitTable(t.ports, t.circuits)
	t.outputs = map[circuit]int{}
}

func (t *circuitTwin) Eval(in, out pins.Frame) {
	t.next.Copy(t.table)
	for input := range mask.Members(in[t.head.Word]) {
		flow := t.flow.Get(in, input)
		port, found := t.next.Find(input, flow)
		if !found {
			port = t.next.SetUp(input, flow, int(t.preferred.Get(in, input)), t.choices.Get(in, input))
		}
		out.Or(t.port.At(input), uint64(port))
	}
}

func (t *circuitTwin) Tick(in, out pins.Frame) error {
	t.setUp = 0
	for input := range mask.Members(in[t.head.Word]) {
		if err := t.checkOutput(input, in, out); err != nil {
			return err
		}
	}
	t.Events.Grants += int64(t.setUp)
	t.table, t.next = t.next, t.table
	if in[t.tearDown.Word] != 0 {
		t.table.TearDown()
		clear(t.outputs)
	}
	return nil
}

// checkOutput holds a known flow to its first output, and a new one to its choices.
func (t *circuitTwin) checkOutput(input int, in, out pins.Frame) error {
	key := circuit{input, t.flow.Get(in, input)}
	port, preferred := int(t.port.Get(out, input)), int(t.preferred.Get(in, input))
	first, known := t.outputs[key]
	switch {
	case preferred >= t.ports:
		return unit.Illegal("input %d prefers output %d, which there is not", input, preferred)
	case known && port != first:
		return fmt.Errorf("a flow at input %d moves from output %d to %d", input, first, port)
	case known:
	case port != preferred && !mask.Has(t.choices.Get(in, input), port):
		return fmt.Errorf("a flow at input %d gets output %d, which is none of its choices", input, port)
	case t.table.Full(input):
		t.Events.FullBuffers++
	default:
		t.outputs[key] = port
		t.setUp++
	}
	return nil
}

func (t *circuitTwin) Corners(c *unit.Coverage) {
	c.Counted("table full", &t.Events.FullBuffers)
	c.When("two circuits set up at once", func() bool { return t.setUp > 1 })
	c.When("torn down as one is set up", func() bool { return c.Now.In(&t.tearDown) != 0 && t.setUp > 0 })
}

// circuitStimulus draws from twice as many flows as an input has room for.
type circuitStimulus struct {
	unit.Spells
	*circuitPins
	flows    []uint64
	halvings int // of the chance that an input has a packet
}

func (s *circuitStimulus) Reset() {}

func (s *circuitStimulus) Drive(in pins.Frame) {
	if kind, begins := s.NextCycle(3); begins {
		s.halvings = kind
		s.renewFlows()
	}
	allPorts := hwmodel.Mask(s.ports)
	in[s.tearDown.Word] = unit.Bit(s.OneIn(4 * len(s.flows)))
	in[s.head.Word] = s.Sparse(s.halvings) & allPorts
	for input := range mask.Members(in[s.head.Word]) {
		in.Put(s.flow.At(input), s.flow.Bits, s.flows[s.Below(len(s.flows))])
		in.Put(s.preferred.At(input), s.preferred.Bits, uint64(s.Below(s.ports)))
		in.Put(s.choices.At(input), s.ports, s.Sparse(s.Below(3))&allPorts)
	}
}

// renewFlows replaces some by flows that differ from one number in one bit only.
func (s *circuitStimulus) renewFlows() {
	base := s.Uint64() & hwmodel.Mask(s.flow.Bits)
	for range len(s.flows)/2 + 1 {
		place := s.Below(len(s.flows))
		s.flows[place] = base ^ mask.Of(s.Below(s.flow.Bits))
	}
}

func (s *circuitStimulus) Observe(pins.Frame) error { return nil }

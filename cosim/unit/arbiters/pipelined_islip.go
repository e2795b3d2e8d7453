package arbiters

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
		Name:     "pipelined_islip",
		Summary:  "iSLIP matcher that grants in one cycle and accepts in the next",
		Revision: 1,
		Params:   portsParam,
		Declare:  declarePipelined,
	})
}

// pipelinedPins has matrices with a row for each input.
type pipelinedPins struct {
	request, takenOutputs, takenInputs pins.Pin
	grant, granted, match              pins.Pin
}

func declarePipelined(d *unit.Declaration) {
	ports := d.Number("Ports", 2, hwmodel.MaxPorts)
	p := pipelinedPins{
		request:      d.Input(pins.Pin{Name: "request", Count: ports, Bits: ports}),
		takenOutputs: d.Input(pins.Pin{Name: "taken_outputs", Bits: ports}),
		takenInputs:  d.Input(pins.Pin{Name: "taken_inputs", Bits: ports}),
		grant:        d.Output(pins.Pin{Name: "grant", Count: ports, Bits: ports}),
		granted:      d.Output(pins.Pin{Name: "granted", Count: ports, Bits: ports}),
		match:        d.Output(pins.Pin{Name: "match", Count: ports, Bits: ports}),
	}
	d.NewTwin = func() unit.Twin { return &pipelinedTwin{pipelinedPins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus {
		return &lowerClass{requester: requester{request: p.request}, taken: []pins.Pin{p.takenOutputs, p.takenInputs}}
	}
}

// lowerClass is a requester from which a higher class takes a few of the ports.
type lowerClass struct {
	requester
	taken []pins.Pin
}

func (s *lowerClass) Drive(in pins.Frame) {
	s.requester.Drive(in)
	for _, pin := range s.taken {
		in[pin.Word] &= s.Sparse(2)
	}
}

// matrix holds, by input, some outputs.
type matrix [hwmodel.MaxPorts]uint64

type pipelinedTwin struct {
	unit.Counter
	pipelinedPins

	now, next hwmodel.PipelinedISLIP // the state before and after the clock edge
	grants    matrix                 // of the last cycle
	// The matches of the last cycles, the oldest first, whose outputs have yet to move their pointers.
	unsettled [hwmodel.SettleDelay - 2]matrix
}

func (t *pipelinedTwin) Reset() {
	*t = pipelinedTwin{Counter: t.Counter, pipelinedPins: t.pipelinedPins}
}

func (t *pipelinedTwin) Eval(in, out pins.Frame) {
	var askers matrix // by output
	t.next = t.now
	for input := range t.request.Count {
		for output := range mask.Members(t.request.Get(in, input) &^ in[t.takenOutputs.Word]) {
			askers[output] |= mask.Of(input)
		}
		out.Or(t.granted.At(input), t.grants[input])
		if t.grants[input] != 0 && !mask.Has(in[t.takenInputs.Word], input) {
			out.Or(t.match.At(input), mask.Of(t.next.Accept(input, t.grants[input])))
		}
	}
	for output, inputs := range askers {
		if inputs != 0 {
			out.Or(t.grant.At(t.now.Grant(output, inputs)), mask.Of(output))
		}
	}
}

func (t *pipelinedTwin) Tick(in, out pins.Frame) error {
	t.now = t.next
	var matches matrix
	var asked, granting uint64 // outputs
	for input := range t.request.Count {
		requests, grants, match := t.request.Get(in, input), t.grant.Get(out, input), t.match.Get(out, input)
		if grants&(granting|^requests) != 0 {
			return fmt.Errorf("input %d is granted %#x, which are not free outputs among its requests", input, grants)
		}
		if mask.Several(match) || match&^t.grants[input] != 0 {
			return fmt.Errorf("input %d accepts %#x, which is not one of its grants %#x", input, match, t.grants[input])
		}
		asked |= requests
		granting |= grants
		t.grants[input], matches[input] = grants, match
		t.Events.Grants += int64(unit.Bit(match != 0))
		for output := range mask.Members(t.unsettled[0][input]) {
			t.now.Settle(input, output)
		}
	}
	copy(t.unsettled[:], t.unsettled[1:])
	t.unsettled[len(t.unsettled)-1] = matches
	if idle := asked &^ granting &^ in[t.takenOutputs.Word]; idle != 0 {
		return fmt.Errorf("outputs %#x stay idle without cause", idle)
	}
	return nil
}

func (t *pipelinedTwin) Corners(c *unit.Coverage) {
	all := hwmodel.Mask(t.request.Count)
	granted := func(input int) uint64 { return t.granted.Get(c.Now.Outputs(), input) }
	unmatched := func(input int) bool { return t.match.Get(c.Now.Outputs(), input) == 0 }
	c.When("every port matched", func() bool { return !mask.Any(all, unmatched) })
	c.When("an input refuses a grant", func() bool {
		return mask.Any(all, func(input int) bool { return mask.Several(granted(input)) })
	})
	c.When("a higher class takes a granted input", func() bool {
		return mask.Any(c.Now.In(&t.takenInputs), func(input int) bool { return granted(input) != 0 })
	})
}

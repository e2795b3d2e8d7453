package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var islipUnit = &Unit{
	Name: "islip", Summary: "iSLIP matcher", Revision: 1, params: iteratedParams,
	declare: func(n *Instance) {
		ports := n.number("Ports", 2, hwmodel.MaxPorts)
		iterations := n.number("Iterations", 1, ports)
		declareMatcher(n, hwmodel.ISLIP{Iterations: iterations}, ports, iterations == ports)
	},
}

var pimUnit = &Unit{
	Name: "pim", Summary: "parallel iterative matcher, seeded in reset", Revision: 1, params: iteratedParams,
	declare: func(n *Instance) {
		ports := n.number("Ports", 2, hwmodel.MaxPorts)
		iterations := n.number("Iterations", 1, ports)
		n.input("seed", 32)
		declareMatcher(n, *hwmodel.NewPIM(ports, iterations), ports, iterations == ports)
	},
}

var wavefrontUnit = &Unit{
	Name: "wavefront", Summary: "wrapped wavefront matcher", Revision: 1,
	params: func(s *scenario.Scenario) []any { return []any{"Ports", s.Switch.Ports} },
	declare: func(n *Instance) {
		ports := n.number("Ports", 2, hwmodel.MaxPorts)
		declareMatcher(n, hwmodel.Wavefront{Ports: ports}, ports, true)
	},
}

func iteratedParams(s *scenario.Scenario) []any {
	return []any{"Ports", s.Switch.Ports, "Iterations", min(s.Switch.Iterations, s.Switch.Ports)}
}

// matcherPointer is a matcher whose state can be copied by value.
type matcherPointer[M any] interface {
	*M
	hwmodel.Matcher
}

func declareMatcher[M any, P matcherPointer[M]](n *Instance, matcher M, ports int, maximal bool) {
	request := n.Inputs.Add(pins.Pin{Name: "request", Count: ports, Bits: ports})
	match := n.Outputs.Add(pins.Pin{Name: "match", Count: ports, Bits: ports})
	n.newTwin = func() twin {
		return &matcherTwin[M, P]{request: request, match: match, seed: n.Inputs.Find("seed"), maximal: maximal, now: matcher}
	}
	n.newStimulus = func(_ *scenario.Scenario, s *spells) stimulus { return &requestStimulus{spells: s, request: request} }
}

type matcherTwin[M any, P matcherPointer[M]] struct {
	request, match pins.Pin // a row per input
	seed           *pins.Pin
	maximal        bool

	now, next M // the state before and after the clock edge
	askers    [hwmodel.MaxPorts]uint64
	requests  hwmodel.Requests
}

func (t *matcherTwin[M, P]) reset(in pins.Frame) {
	var seed uint64
	if t.seed != nil {
		seed = in[t.seed.Word]
	}
	P(&t.now).Reset(uint32(seed))
}

func (t *matcherTwin[M, P]) eval(in, out pins.Frame) {
	ports := t.request.Count
	clear(t.askers[:ports])
	for input := range ports {
		for output := range members(t.request.Get(in, input)) {
			t.askers[output] |= bit(input)
		}
	}
	t.next = t.now
	t.requests.Askers, t.requests.Inputs, t.requests.Outputs = &t.askers, hwmodel.Mask(ports), hwmodel.Mask(ports)
	for output := range members(P(&t.next).Match(&t.requests)) {
		out.Or(t.match.At(int(t.requests.InputOf[output])), bit(output))
	}
}

func (t *matcherTwin[M, P]) tick(in, out pins.Frame, events *Events) error {
	t.now = t.next
	var taken, leftOver uint64 // outputs: matched, and requested by unmatched inputs
	for input := range t.request.Count {
		asked, matched := t.request.Get(in, input), t.match.Get(out, input)
		if matched&(matched-1) != 0 || matched&(taken|^asked) != 0 {
			return broken("input %d is matched to %#x, which is not one free output among its requests %#x", input, matched, asked)
		}
		if taken |= matched; matched == 0 {
			leftOver |= asked
		} else {
			events.Grants++
		}
	}
	if leftOver&^taken != 0 && (t.maximal || taken == 0) {
		return broken("outputs %#x stay idle without cause", leftOver&^taken)
	}
	return nil
}

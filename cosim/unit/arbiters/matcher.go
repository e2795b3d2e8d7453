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
		Name:     "islip",
		Summary:  "iSLIP matcher",
		Revision: 1,
		Params:   iteratedParams,
		Declare: func(d *unit.Declaration) {
			ports := d.Number("Ports", 2, hwmodel.MaxPorts)
			iterations := d.Number("Iterations", 1, ports)
			declareMatcher(d, hwmodel.ISLIP{Iterations: iterations}, ports, iterations == ports)
		},
	})
	unit.Register(unit.Definition{
		Name:     "pim",
		Summary:  "parallel iterative matcher, seeded in reset",
		Revision: 1,
		Params:   iteratedParams,
		Declare: func(d *unit.Declaration) {
			ports := d.Number("Ports", 2, hwmodel.MaxPorts)
			iterations := d.Number("Iterations", 1, ports)
			d.Input(pins.Pin{Name: "seed", Bits: 32})
			declareMatcher(d, *hwmodel.NewPIM(ports, iterations), ports, iterations == ports)
		},
	})
	unit.Register(unit.Definition{
		Name:     "wavefront",
		Summary:  "wrapped wavefront matcher",
		Revision: 1,
		Params:   portsParam,
		Declare: func(d *unit.Declaration) {
			ports := d.Number("Ports", 2, hwmodel.MaxPorts)
			declareMatcher(d, hwmodel.Wavefront{Ports: ports}, ports, true)
		},
	})
}

func iteratedParams(s *scenario.Scenario) []pins.Param {
	return unit.Params("Ports", s.Switch.Ports, "Iterations", min(s.Switch.Iterations, s.Switch.Ports))
}

// matcherPointer is a matcher whose state can be copied by value.
type matcherPointer[M any] interface {
	*M
	hwmodel.Matcher
}

type matcherPins struct {
	request, match pins.Pin  // a row for each input
	seed           *pins.Pin // nil if it has none
}

// declareMatcher declares one that starts in this state. A maximal one leaves no requested pair of ports free.
func declareMatcher[M any, P matcherPointer[M]](d *unit.Declaration, matcher M, ports int, maximal bool) {
	p := matcherPins{
		request: d.Input(pins.Pin{Name: "request", Count: ports, Bits: ports}),
		match:   d.Output(pins.Pin{Name: "match", Count: ports, Bits: ports}),
		seed:    d.Spec().Inputs.Find("seed"),
	}
	d.NewTwin = func() unit.Twin { return &matcherTwin[M, P]{matcherPins: p, maximal: maximal, now: matcher} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus { return &requester{request: p.request} }
}

type matcherTwin[M any, P matcherPointer[M]] struct {
	unit.Counter
	matcherPins
	maximal bool

	now, next M      // the state before and after the clock edge
	seedValue uint32 // on the pins in this cycle
	askers    [hwmodel.MaxPorts]uint64
	requests  hwmodel.Requests
}

func (t *matcherTwin[M, P]) Reset() { P(&t.now).Reset(t.seedValue) }

func (t *matcherTwin[M, P]) Eval(in, out pins.Frame) {
	if t.seed != nil {
		t.seedValue = uint32(in[t.seed.Word])
	}
	ports := t.request.Count
	clear(t.askers[:ports])
	for input := range ports {
		for output := range mask.Members(t.request.Get(in, input)) {
			t.askers[output] |= mask.Of(input)
		}
	}
	t.requests.Askers = &t.askers
	t.requests.Inputs = hwmodel.Mask(ports)
	t.requests.Outputs = hwmodel.Mask(ports)
	t.next = t.now
	for output := range mask.Members(P(&t.next).Match(&t.requests)) {
		input := int(t.requests.InputOf[output])
		out.Or(t.match.At(input), mask.Of(output))
	}
}

func (t *matcherTwin[M, P]) Tick(in, out pins.Frame) error {
	t.now = t.next
	var taken, leftOver uint64 // outputs: matched, and requested by unmatched inputs
	for input := range t.request.Count {
		asked, matched := t.request.Get(in, input), t.match.Get(out, input)
		if mask.Several(matched) || matched&(taken|^asked) != 0 {
			const format = "input %d is matched to %#x, which is not one free output among its requests %#x"
			return fmt.Errorf(format, input, matched, asked)
		}
		taken |= matched
		if matched == 0 {
			leftOver |= asked
		} else {
			t.Events.Grants++
		}
	}
	if idle := leftOver &^ taken; idle != 0 && (t.maximal || taken == 0) {
		return fmt.Errorf("outputs %#x stay idle without cause", idle)
	}
	return nil
}

func (t *matcherTwin[M, P]) Corners(c *unit.Coverage) {
	all := hwmodel.Mask(t.request.Count)
	requests := func(input int) uint64 { return t.request.Get(c.Now.Inputs(), input) }
	asks := func(input int) bool { return requests(input) != 0 }
	asksForLess := func(input int) bool { return requests(input) != all }
	unmatched := func(input int) bool { return t.match.Get(c.Now.Outputs(), input) == 0 }
	loses := func(input int) bool { return asks(input) && unmatched(input) }
	c.When("no request", func() bool { return !mask.Any(all, asks) })
	c.When("all ask for all", func() bool { return !mask.Any(all, asksForLess) })
	c.When("every port matched", func() bool { return !mask.Any(all, unmatched) })
	c.When("an input loses", func() bool { return mask.Any(all, loses) })
}

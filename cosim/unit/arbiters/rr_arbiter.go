// Package arbiters declares the units that choose among requests: rr_arbiter, the matchers islip, pim,
// wavefront and pipelined_islip, and reservation_arbiter. Importing it registers them.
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
		Name:     "rr_arbiter",
		Summary:  "round-robin arbiter",
		Revision: 1,
		Params:   portsParam,
		Declare:  declareRR,
	})
}

func portsParam(s *scenario.Scenario) []pins.Param { return unit.Params("Ports", s.Switch.Ports) }

type rrPins struct{ request, advance, grant pins.Pin }

func declareRR(d *unit.Declaration) {
	ports := d.Number("Ports", 2, hwmodel.MaxPorts)
	p := rrPins{
		request: d.Input(pins.Pin{Name: "request", Bits: ports}),
		advance: d.Input(pins.Pin{Name: "advance", Bits: 1}),
		grant:   d.Output(pins.Pin{Name: "grant", Bits: ports}),
	}
	d.NewTwin = func() unit.Twin { return &rrTwin{rrPins: p} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus { return &requester{request: p.request} }
}

type rrTwin struct {
	unit.Counter
	rrPins
	arbiter hwmodel.RRArbiter
	granted int64 // cycles, whether or not the grant was taken
}

func (t *rrTwin) Work() int64 { return t.granted }

func (t *rrTwin) Reset() { t.arbiter = hwmodel.RRArbiter{} }

func (t *rrTwin) Eval(in, out pins.Frame) {
	if requests := in[t.request.Word]; requests != 0 {
		out[t.grant.Word] = mask.Of(t.arbiter.Grant(requests))
	}
}

func (t *rrTwin) Tick(in, out pins.Frame) error {
	requests, grant := in[t.request.Word], out[t.grant.Word]
	if grant&^requests != 0 {
		return fmt.Errorf("grant %#x is not among the requests %#x", grant, requests)
	}
	if grant == 0 {
		return nil
	}
	t.granted++
	if in[t.advance.Word] != 0 {
		t.arbiter.Advance(mask.Lowest(grant))
		t.Events.Grants++
	}
	return nil
}

func (t *rrTwin) Corners(c *unit.Coverage) {
	now, last := &c.Now, &c.Last
	contest := func() bool { return mask.Several(now.In(&t.request)) }
	c.When("all request", func() bool { return now.In(&t.request) == hwmodel.Mask(t.request.Bits) })
	c.When("advance without a request", func() bool { return now.In(&t.advance) != 0 && now.In(&t.request) == 0 })
	c.When("refused grant keeps its turn", func() bool {
		return last.In(&t.advance) == 0 && last.Out(&t.grant)&now.Out(&t.grant) != 0 && contest()
	})
	c.When("pointer wraps", func() bool {
		return last.In(&t.advance) != 0 && last.Out(&t.grant) == mask.Of(t.grant.Bits-1) && contest()
	})
}

package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var rrArbiterUnit = &Unit{
	Name: "rr_arbiter", Summary: "round-robin arbiter", Revision: 1,
	params: func(s *scenario.Scenario) []any { return []any{"Ports", s.Switch.Ports} },
	declare: func(n *Instance) {
		ports := n.number("Ports", 2, hwmodel.MaxPorts)
		p := rrPins{request: n.input("request", ports), advance: n.input("advance", 1), grant: n.output("grant", ports)}
		n.newTwin = func() twin { return &rrTwin{rrPins: p} }
		n.newStimulus = func(_ *scenario.Scenario, s *spells) stimulus {
			return &requestStimulus{spells: s, request: p.request}
		}
	},
}

type rrPins struct{ request, advance, grant pins.Pin }

type rrTwin struct {
	rrPins
	arbiter hwmodel.RRArbiter
	granted int64 // cycles, whether or not the grant was taken
}

func (t *rrTwin) work() int64 { return t.granted }

func (t *rrTwin) reset(pins.Frame) { t.arbiter = hwmodel.RRArbiter{} }

func (t *rrTwin) eval(in, out pins.Frame) {
	if requests := in[t.request.Word]; requests != 0 {
		out[t.grant.Word] = bit(t.arbiter.Grant(requests))
	}
}

func (t *rrTwin) tick(in, out pins.Frame, events *Events) error {
	requests, grant := in[t.request.Word], out[t.grant.Word]
	if grant&^requests != 0 {
		return broken("grant %#x is not among the requests %#x", grant, requests)
	}
	t.granted += int64(flag(grant != 0))
	if requests != 0 && in[t.advance.Word] != 0 {
		t.arbiter.Advance(t.arbiter.Grant(requests))
		events.Grants++
	}
	return nil
}

// requestStimulus drives the request pin of an arbiter or matcher: all requests,
// dense or sparse ones, fresh in each cycle or held, from everyone or a subset.
type requestStimulus struct {
	*spells
	request  pins.Pin
	rows     [hwmodel.MaxPorts]uint64
	subset   [hwmodel.MaxPorts]uint64
	halvings int
	held     bool
}

func (s *requestStimulus) drive(in pins.Frame) {
	kind, begins := s.next(4)
	if begins {
		s.held = kind&1 != 0
		s.halvings = s.Below(bitsFor(s.request.Width()) + 2)
		columns := s.sparse(kind >> 1)
		for row := range s.request.Count {
			s.subset[row] = columns & hwmodel.Mask(s.request.Bits) & -(s.sparse(kind>>1) & 1)
		}
	}
	for row := range s.request.Count {
		if begins || !s.held {
			s.rows[row] = s.subset[row] & s.sparse(s.halvings/2)
		}
		in.Put(s.request.At(row), s.request.Bits, s.rows[row])
	}
}

func (s *requestStimulus) observe(pins.Frame) error { return nil }

func (s *requestStimulus) reset() {}

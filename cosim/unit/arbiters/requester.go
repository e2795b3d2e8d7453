package arbiters

import (
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
)

// requester drives the request pin of an arbiter or matcher: all requests, dense or
// sparse ones, fresh in each cycle or held, from everyone or a subset.
type requester struct {
	unit.Spells
	request  pins.Pin
	rows     [hwmodel.MaxPorts]uint64
	subset   [hwmodel.MaxPorts]uint64 // by row, what may be requested in this spell
	halvings int                      // of the density of requests
	held     bool
}

func (s *requester) Reset() {}

func (s *requester) Drive(in pins.Frame) {
	kind, begins := s.NextCycle(4)
	if begins {
		s.beginSpell(kind)
	}
	for row := range s.request.Count {
		if begins || !s.held {
			s.rows[row] = s.subset[row] & s.Sparse(s.halvings)
		}
		in.Put(s.request.At(row), s.request.Bits, s.rows[row])
	}
}

func (s *requester) beginSpell(kind int) {
	s.held = kind%2 == 1
	s.halvings = s.Below(unit.BitsFor(s.request.Width())+2) / 2
	subsetHalvings := kind / 2 // everyone, or half of the rows and columns
	columns := s.Sparse(subsetHalvings) & hwmodel.Mask(s.request.Bits)
	for row := range s.request.Count {
		s.subset[row] = 0
		if s.Sparse(subsetHalvings)&1 != 0 {
			s.subset[row] = columns
		}
	}
}

func (s *requester) Observe(pins.Frame) error { return nil }

package main

import (
	"math/bits"

	"hwsim/hwmodel"
)

// serena is the matcher of Giaccone, Prabhakar and Shah. It keeps a full matching
// from cycle to cycle, and improves it with the queues that have just had an arrival.
type serena struct {
	ports    int
	length   [hwmodel.MaxPorts][hwmodel.MaxPorts]int // of each input's queue for each output
	outputOf [hwmodel.MaxPorts]int                   // the last full matching
	arrived  [hwmodel.MaxPorts]int                   // by input, the output of its latest arrival
	arrivals uint64                                  // the inputs that have had one since the last match
}

func newSerena(ports, _ int) hwmodel.Matcher {
	s := &serena{ports: ports}
	s.Reset(0)
	return s
}

// Reset begins with the identity.
func (s *serena) Reset(uint32) {
	for in := range s.outputOf {
		s.outputOf[in] = in
	}
}

// Queued makes serena a hwmodel.Watcher.
func (s *serena) Queued(in, out, flits int) {
	if s.length[in][out] += flits; flits > 0 {
		s.arrived[in], s.arrivals = out, s.arrivals|1<<in
	}
}

// Match offers the pairs of the full matching that can send now.
func (s *serena) Match(r *hwmodel.Requests) (matched uint64) {
	// The published rule learns of queues only from arrivals, and would strand the
	// last packets of a run. So in a cycle without any, waiting packets stand in.
	for out, idle := 0, s.arrivals == 0; idle && out < s.ports; out++ {
		if askers := r.Askers[out] & r.Inputs; askers != 0 && r.Outputs>>out&1 != 0 {
			s.arrived[bits.TrailingZeros64(askers)], s.arrivals = out, s.arrivals|askers&-askers
		}
	}
	s.merge(s.fromArrivals())
	for in, out := range s.outputOf[:s.ports] {
		if r.Outputs>>out&1 != 0 && (r.Askers[out]&r.Inputs)>>in&1 != 0 {
			r.InputOf[out], matched = uint8(in), matched|1<<out
		}
	}
	return matched
}

// fromArrivals returns a full matching, as each output's input: the longest queue
// with an arrival for it, or else the inputs that are left, in order.
func (s *serena) fromArrivals() (inputOf [hwmodel.MaxPorts]int) {
	var inputs, outputs uint64
	for ; s.arrivals != 0; s.arrivals &= s.arrivals - 1 {
		in := bits.TrailingZeros64(s.arrivals)
		out := s.arrived[in]
		if rival := inputOf[out]; outputs>>out&1 != 0 {
			if s.length[in][out] <= s.length[rival][out] {
				continue
			}
			inputs &^= 1 << rival
		}
		inputOf[out], inputs, outputs = in, inputs|1<<in, outputs|1<<out
	}
	for out := range s.ports {
		if outputs>>out&1 == 0 {
			inputOf[out] = bits.TrailingZeros64(^inputs)
			inputs |= 1 << inputOf[out]
		}
	}
	return inputOf
}

// merge walks the cycles that the two matchings form, and keeps the heavier side of each.
func (s *serena) merge(inputOf [hwmodel.MaxPorts]int) {
	var visited uint64
	old := s.outputOf
	for start := range s.ports {
		gain := 0
		for in := start; visited>>in&1 == 0; in = inputOf[old[in]] {
			visited |= 1 << in
			gain += s.length[inputOf[old[in]]][old[in]] - s.length[in][old[in]]
			if inputOf[old[in]] == start && gain >= 0 {
				s.adopt(start, &old, &inputOf)
			}
		}
	}
}

func (s *serena) adopt(start int, old, inputOf *[hwmodel.MaxPorts]int) {
	for in, first := start, true; first || in != start; in, first = inputOf[old[in]], false {
		s.outputOf[inputOf[old[in]]] = old[in]
	}
}

package scenario

import (
	"slices"

	"hwsim/hwmodel"
)

// The copies here change the model that was built, not the keys, so change any keys first.

// AtFullLoad returns a copy whose groups send all that they can from the first cycle on, in messages of a few
// packets at most. It is for a unit that is tested alone, and has no traces.
func (s *Scenario) AtFullLoad() *Scenario {
	full := *s
	full.config.Groups = slices.Clone(s.config.Groups)
	for i := range full.config.Groups {
		g := &full.config.Groups[i]
		if g.Load > 0 {
			g.Load = 1
		}
		g.Start, g.Stop, g.Halt = 0, hwmodel.Never/2, 0
		g.Sizes = slices.Clone(g.Sizes)
		for j, size := range g.Sizes {
			g.Sizes[j] = min(size, 4*s.NIC.Packet)
		}
	}
	return &full
}

// StartingSooner returns a copy in which each group that starts within the run does so at that share of its time,
// and sends for as long as before. Traces keep their times.
func (s *Scenario) StartingSooner(share float64) *Scenario {
	sooner := *s
	sooner.config.Groups = slices.Clone(s.config.Groups)
	for i := range sooner.config.Groups {
		g := &sooner.config.Groups[i]
		if g.Trace != nil || g.Start >= s.End() {
			continue
		}
		gain := g.Start - int64(share*float64(g.Start))
		g.Start -= gain
		g.Stop -= gain
		if g.Halt > 0 {
			g.Halt -= gain
		}
	}
	return &sooner
}

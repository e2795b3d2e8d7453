package scenario

import (
	"slices"

	"hwsim/hwmodel"
)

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

package scenario

import (
	"math"
	"slices"

	"hwsim/hwmodel/traffic"
)

// takesGrid tells whether the group's pattern moves along the dimensions of one.
func (t *Traffic) takesGrid() bool {
	return t.Pattern == traffic.Stencil || t.Pattern == "neighbor" || t.Pattern == "tornado"
}

// shapePattern tells a group what its pattern must know of the network.
func (s *Scenario) shapePattern(t *Traffic, g *traffic.Group) *keyError {
	n, places := &s.Network, len(g.Destinations)
	onGrid := n.Topology == "mesh" || n.Topology == "torus" || n.Topology == "flatfly" && t.Pattern == "neighbor"
	switch {
	case t.Pattern == "adversarial" && n.Topology != "dragonfly":
		return blame("pattern", `adversarial needs the topology "dragonfly"`)
	case t.Pattern == "adversarial" && t.Destinations != nil:
		return blame("destinations", "adversarial sends to whole groups of the dragonfly, so it takes none")
	case t.Pattern == "adversarial":
		g.Block = n.A * n.P
	case t.Grid != nil:
		product := 1
		for _, side := range t.Grid {
			product = min(product*side, math.MaxInt32)
		}
		if product != places {
			return blame("grid", "%v has %d places, and there are %d destinations", t.Grid, product, places)
		}
		g.Grid = slices.Clone(t.Grid)
	case t.Pattern == traffic.Stencil:
		g.Grid = squarest(places)
	case t.takesGrid() && onGrid && t.Destinations == nil:
		g.Grid, g.Block = slices.Repeat([]int{n.K}, n.Dims), places/len(s.config.Network.Switches)
	}
	return nil
}

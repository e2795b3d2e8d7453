package traffic

import (
	"math/bits"
	"slices"

	"hwsim/hwmodel/random"
)

// Pattern draws the destination of a message from the source of that rank in
// its group.
type Pattern func(rank int, draws *random.Stream) int

// Patterns makes a group's Pattern by name. The stream is the group's own.
var Patterns = map[string]func(g *Group, draws *random.Stream) Pattern{
	"uniform": func(g *Group, _ *random.Stream) Pattern {
		nodes := g.Destinations
		return func(_ int, draws *random.Stream) int { return nodes[draws.Below(len(nodes))] }
	},
	"permutation": func(g *Group, draws *random.Stream) Pattern {
		nodes := slices.Clone(g.Destinations)
		random.Shuffle(draws, nodes)
		return func(rank int, _ *random.Stream) int { return nodes[rank%len(nodes)] }
	},
	// Two thirds to the source's own place, and one third to the next.
	"diagonal": nearDiagonal(func(_ int, draws *random.Stream) int { return draws.Below(3) / 2 }),
	// Each further place gets half of the share of the one before.
	"log-diagonal": nearDiagonal(func(_ int, draws *random.Stream) int { return bits.LeadingZeros64(draws.Uint64()) }),
	// Half to the source's own place, and the rest evenly to the others.
	"quasi-diagonal": nearDiagonal(func(places int, draws *random.Stream) int {
		return draws.Below(2) * (1 + draws.Below(places-1))
	}),
}

// nearDiagonal sends node n to place n + offset in the list of destinations, wrapping round.
func nearDiagonal(offset func(places int, draws *random.Stream) int) func(*Group, *random.Stream) Pattern {
	return func(g *Group, _ *random.Stream) Pattern {
		sources, nodes := g.Sources, g.Destinations
		return func(rank int, draws *random.Stream) int {
			return nodes[(sources[rank]+offset(len(nodes), draws))%len(nodes)]
		}
	}
}

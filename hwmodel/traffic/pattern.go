package traffic

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"hwsim/hwmodel/random"
)

// Pattern draws the destination of a message from the source of that rank in
// its group.
type Pattern func(rank int, draws *random.Stream) int

// Patterns makes a group's Pattern by name. The stream is the group's own. A
// program may add its own before it reads a scenario.
var Patterns = map[string]func(g *Group, draws *random.Stream) Pattern{
	"uniform": func(g *Group, _ *random.Stream) Pattern {
		nodes := g.Destinations
		first, count := nodes[0], len(nodes)
		if slices.IsSorted(nodes) && nodes[count-1] == first+count-1 { // a long list would miss the cache
			return func(_ int, draws *random.Stream) int { return first + draws.Below(count) }
		}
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

	// A dragonfly's worst case: all of a group send to any node of one other.
	"adversarial": func(g *Group, _ *random.Stream) Pattern {
		places, nodes := g.places(), g.Destinations
		return func(rank int, draws *random.Stream) int {
			return nodes[((places[rank]/g.Block+g.Shift)*g.Block+draws.Below(g.Block))%len(nodes)]
		}
	},

	"shift":    fixed(func(g *Group, place, places int) int { return (place + g.Shift) % places }),
	"neighbor": alongGrid(func(int) int { return 1 }),
	"tornado":  alongGrid(func(side int) int { return (side+1)/2 - 1 }),
	// The bits of the place turn left by one.
	"shuffle": fixed(func(_ *Group, place, places int) int { return 2*place%places + 2*place/places }),
	// The places form a square, and rows become columns.
	"transpose": fixed(func(_ *Group, place, places int) int {
		side := int(math.Sqrt(float64(places)))
		return place%side*side + place/side
	}),
	"bit-complement": fixed(func(_ *Group, place, places int) int { return places - 1 - place }),
	"bit-reversal": fixed(func(_ *Group, place, places int) int {
		return int(bits.Reverse64(uint64(place)) >> (64 - bits.Len(uint(places-1))))
	}),
}

// Check tells why the group's pattern does not suit its nodes, if it does not.
func (g *Group) Check() error {
	places := len(g.Destinations)
	switch side := int(math.Sqrt(float64(places))); {
	case g.Pattern == "permutation" && len(g.Sources) > places:
		return fmt.Errorf("a permutation of %d sources needs as many destinations, not %d", len(g.Sources), places)
	case g.Pattern == "transpose" && side*side != places:
		return fmt.Errorf("transpose needs a square number of destinations, not %d", places)
	case (g.Pattern == "bit-reversal" || g.Pattern == "shuffle") && places&(places-1) != 0:
		return fmt.Errorf("%s needs a number of destinations that is a power of two, not %d", g.Pattern, places)
	}
	return nil
}

// places returns each source's place in the list of destinations. One that is not
// in the list takes its own number, wrapping round.
func (g *Group) places() []int {
	listed := map[int]int{}
	for place, node := range g.Destinations {
		listed[node] = place
	}
	places := make([]int, len(g.Sources))
	for rank, node := range g.Sources {
		place, ok := listed[node]
		if !ok {
			place = node % len(g.Destinations)
		}
		places[rank] = place
	}
	return places
}

// fixed sends all of a source's messages to one place, which depends on its own.
func fixed(target func(g *Group, place, places int) int) func(*Group, *random.Stream) Pattern {
	return func(g *Group, _ *random.Stream) Pattern {
		nodes := g.places()
		for rank, place := range nodes {
			nodes[rank] = g.Destinations[target(g, place, len(g.Destinations))]
		}
		return func(rank int, _ *random.Stream) int { return nodes[rank] }
	}
}

// alongGrid moves a source's place in each dimension of the Grid, wrapping round. Without one, the places form a ring.
func alongGrid(distance func(side int) int) func(*Group, *random.Stream) Pattern {
	return fixed(func(g *Group, place, places int) int {
		sides, stride := g.Grid, max(g.Block, 1)
		if sides == nil {
			sides = []int{places}
		}
		for _, side := range sides {
			here := place / stride % side
			place += ((here+distance(side))%side - here) * stride
			stride *= side
		}
		return place
	})
}

// nearDiagonal adds an offset to a source's place, wrapping round.
func nearDiagonal(offset func(places int, draws *random.Stream) int) func(*Group, *random.Stream) Pattern {
	return func(g *Group, _ *random.Stream) Pattern {
		places, nodes := g.places(), g.Destinations
		return func(rank int, draws *random.Stream) int {
			return nodes[(places[rank]+offset(len(nodes), draws))%len(nodes)]
		}
	}
}

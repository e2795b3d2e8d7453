package traffic

import (
	"slices"

	"hwsim/hwmodel/random"
)

// Largest returns the flits of the group's longest message.
func (g *Group) Largest() int { return slices.Max(g.Sizes) }

// Varied tells whether the group's Sizes allow more than one.
func (g *Group) Varied() bool { return len(g.Sizes) > 1 || g.least(0) < g.Sizes[0] }

// least returns the shortest length that one of the Sizes stands for.
func (g *Group) least(choice int) int {
	if g.Least == nil {
		return g.Sizes[choice]
	}
	return min(g.Least[choice], g.Sizes[choice])
}

// MeanOf returns the mean length that one of the Sizes stands for.
func (g *Group) MeanOf(choice int) float64 { return float64(g.least(choice)+g.Sizes[choice]) / 2 }

// Moments returns the mean of the group's sizes, and of their squares.
func (g *Group) Moments() (mean, square float64) {
	var total float64
	for i, weight := range g.Weights {
		size, lengths := g.MeanOf(i), float64(g.Sizes[i]-g.least(i)+1)
		total += weight
		// The conversions keep products from fusing with sums on some processors.
		mean += float64(weight * size)
		square += float64(weight*size*size) + weight*(float64(lengths*lengths)-1)/12
	}
	return mean / total, square / total
}

// meanMessage returns the mean length of the group's messages.
func (g *Group) meanMessage() float64 {
	mean, _ := g.Moments()
	if g.RandomLengths {
		return (mean + 1) / 2
	}
	return mean
}

func (g *Group) sizeBounds() (bounds []uint64) {
	var total, below float64
	for _, weight := range g.Weights {
		total += weight
	}
	for _, weight := range g.Weights[:len(g.Weights)-1] {
		below += weight
		bounds = append(bounds, uint64(below/total*(1<<63)))
	}
	return bounds
}

func (p *process) drawSize(draws *random.Stream) int {
	choice, _ := slices.BinarySearch(p.bounds, draws.Uint64()>>1+1)
	least, most := p.least(choice), p.Sizes[choice]
	if least == most {
		return most
	}
	return least + draws.Below(most-least+1)
}

package traffic

import (
	"math"
	"slices"
	"testing"
)

var eight = []int{0, 1, 2, 3, 4, 5, 6, 7}

// atFullLoad returns a group whose sources send a flit to one of eight nodes in every cycle.
func atFullLoad(pattern string, sources ...int) Group {
	return Group{
		Pattern: pattern, Sources: sources, Destinations: eight,
		Load: 1, Sizes: []int{1}, Weights: []float64{1}, Stop: 1e9,
	}
}

func TestPatternShares(t *testing.T) {
	const messages, other = 100000, 0.5 / 7
	for pattern, want := range map[string][]float64{
		"uniform":        slices.Repeat([]float64{0.125}, 8),
		"diagonal":       {1.0 / 3, 0, 0, 0, 0, 0, 0, 2.0 / 3},
		"log-diagonal":   {64.0 / 255, 32.0 / 255, 16.0 / 255, 8.0 / 255, 4.0 / 255, 2.0 / 255, 1.0 / 255, 128.0 / 255},
		"quasi-diagonal": {other, other, other, other, other, other, other, 0.5},
	} {
		source := NewSources(atFullLoad(pattern, 7), 0, 1)[0]
		got := make([]float64, 8)
		for range messages {
			got[source.Front.Destination] += 1.0 / messages
			source.Pop()
		}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.006 }) {
			t.Errorf("%s: shares %.3f, want %.3f", pattern, got, want)
		}
	}
}

func TestPermutationReachesEachNodeOnce(t *testing.T) {
	var reached []int
	for _, source := range NewSources(atFullLoad("permutation", eight...), 0, 1) {
		reached = append(reached, source.Front.Destination)
	}
	if slices.Equal(reached, eight) || !slices.Equal(slices.Sorted(slices.Values(reached)), eight) {
		t.Errorf("destinations %v are no shuffle of the nodes", reached)
	}
}

func TestBurstsKeepTheLoadAndTheirLength(t *testing.T) {
	g := Group{
		Pattern: "uniform", Sources: []int{0}, Destinations: make([]int, 1000),
		Load: 0.3, Sizes: []int{4}, Weights: []float64{1}, Burst: 10, Start: 50, Stop: 5e6,
	}
	for node := range g.Destinations {
		g.Destinations[node] = node
	}
	source := NewSources(g, 0, 1)[0]
	if source.Front.Created < g.Start {
		t.Errorf("a message in cycle %d precedes the start", source.Front.Created)
	}
	var messages, bursts float64
	for last := -1; source.Front.Created < g.Stop; source.Pop() {
		messages++
		if source.Front.Destination != last {
			bursts++
			last = source.Front.Destination
		}
	}
	if load := 4 * messages / 5e6; math.Abs(load-0.3) > 0.005 || math.Abs(messages/bursts-10) > 0.2 {
		t.Errorf("load %.3f in bursts of %.2f, want 0.3 and 10", load, messages/bursts)
	}
}

package experiment_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hwsim/hwmodel/random"
	"hwsim/internal/inputtest"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// htsimsNetwork is its default for 1,024 nodes.
const htsimsNetwork = `[network]
topology = "clos"
radix = 16
levels = 3
routing = "random"
link_rate = "100Gb/s"
link_latency = "1us"
[nic]
packet = "4KiB"
[[traffic]]
pattern = "trace"
file = "flows.cm"
`

// matrixOf returns a connection matrix with a flow of 2 MB from each source to the destination at its place.
func matrixOf(sources, destinations []int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Nodes 1024\nConnections %d\n", len(sources))
	for i, source := range sources {
		fmt.Fprintf(&text, "%d->%d id %d start 0 size 2000000\n", source, destinations[i], i+1)
	}
	return text.String()
}

// The times are htsim_uec's, under NSCC on 64 paths, for matrices of the same kinds.
func TestAPermutationAndAnIncastEndWhenHtsimsDo(t *testing.T) {
	nodes, draws := make([]int, 1024), random.New(1)
	for i := range nodes {
		nodes[i] = i
	}
	farPod := matrixOf(nodes[960:], make([]int, 64))
	random.Shuffle(&draws, nodes)
	permutation := matrixOf(nodes, slices.Concat(nodes[1:], nodes[:1]))
	scattered := matrixOf(nodes[1:65], slices.Repeat(nodes[:1], 64))
	for _, c := range []struct {
		name, matrix, protocol string
		mean, slowest          float64 // in microseconds
	}{
		{"permutation", permutation, "none", 195.6, 205.6},
		{"incast from one pod", farPod, "none", 9829, 10453},
		{"incast from anywhere", scattered, "nscc", 9829, 10453},
	} {
		folder := t.TempDir()
		inputtest.Write(t, filepath.Join(folder, "flows.cm"), c.matrix)
		s := must.Get(scenario.Parse(filepath.Join(folder, "s.toml"), htsimsNetwork, "nic.protocol="+c.protocol))
		g := firstGroup(t, s)
		mean, slowest := g.Latency.Mean/s.ClockMHz, float64(*g.Completion)/s.ClockMHz
		t.Logf("%s: the mean is %.1f us, and the slowest %.1f", c.name, mean, slowest)
		if math.Abs(mean/c.mean-1) > 0.05 || math.Abs(slowest/c.slowest-1) > 0.05 {
			t.Errorf("want %v and %v, within 5%%", c.mean, c.slowest)
		}
	}
}

package topology

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"hwsim/hwmodel/random"
	"hwsim/hwmodel/topology/graphtest"
)

func TestRegularTreesGetDModK(t *testing.T) {
	for name, w := range map[string]graphtest.Wiring{
		"leaf-spine":  graphtest.LeafSpine(7, 5, 5),
		"trunked":     graphtest.LeafSpine(3, 8, 2).Trunked(4),
		"three tiers": graphtest.ThreeTier(6, 3, 3, 3, 3),
	} {
		t.Run(name, func(t *testing.T) { checkShiftsShareNoLink(t, route(t, w, "minimal")) })
	}
}

// A leaf's ports up each take whole destinations, so the busiest has their mean, rounded up.
// A link with no more pairs than a node's own limits nothing.
func TestLeafSpinesOfEveryShapeAreAsEvenAsCanBe(t *testing.T) {
	for leaves := 2; leaves <= 9; leaves++ {
		for nodes := 1; nodes <= 9; nodes++ {
			for spines := 1; spines <= 9; spines++ {
				n := route(t, graphtest.LeafSpine(leaves, nodes, spines), "minimal")
				want := max(((leaves-1)*nodes+spines-1)/spines, leaves) * nodes
				if got := int(peak(n)); got > want || n.DataLanes != 1 {
					t.Errorf("%d leaves of %d, %d spines: %d pairs on a link, want %d; %d lanes",
						leaves, nodes, spines, got, want, n.DataLanes)
				}
			}
		}
	}
}

func TestRoutesComeNearTheBestPossible(t *testing.T) {
	wirings := []graphtest.Wiring{
		graphtest.Mesh(6, false), graphtest.Mesh(8, true), graphtest.Mesh(7, false).Without(3),
		graphtest.LeafSpine(8, 8, 8).Without(1), graphtest.LeafSpine(6, 12, 4).Trunked(3),
		graphtest.ThreeTier(8, 4, 4, 4, 4).Without(5), graphtest.ThreeTier(5, 3, 7, 3, 2),
	}
	worst := 1.0
	for i, w := range append(wirings, graphtest.Randoms(50)...) {
		n := route(t, w, "minimal")
		ratio := math.Ceil(leastPeak(n)-1e-6) / peak(n) // pairs are whole
		if ratio < 0.9 || ratio > 1 {
			t.Errorf("network %d: the routes allow %.3f of the best load, with %v pairs on a link", i, ratio, peak(n))
		}
		worst = min(worst, ratio)
	}
	t.Logf("the worst ratio is %.3f", worst)
}

// Deadlock follows the tables and the steps as they were written, and shares nothing with the count of lanes.
func TestLanesAreEnoughAndNoMore(t *testing.T) {
	wirings := []graphtest.Wiring{
		graphtest.Mesh(9, false), graphtest.Mesh(8, true), graphtest.Random(30, 1, 1, 1),
		graphtest.LeafSpine(6, 4, 4).Without(7), graphtest.ThreeTier(4, 3, 3, 3, 3).Without(6),
	}
	for i, w := range append(wirings, graphtest.Randoms(50)...) {
		for _, routing := range []string{"minimal", "random"} {
			n := route(t, w, routing)
			for choosing, lanes := range map[bool]int{false: n.ControlLanes, true: n.DataLanes} {
				tooFew := n.Deadlock(lanes, choosing) != nil
				tooMany := lanes > 1 && n.Deadlock(lanes-1, choosing) == nil
				if tooFew || tooMany {
					t.Errorf("network %d, %s, choosing %v: %d lanes; too few: %v", i, routing, choosing, lanes, tooFew)
				}
			}
		}
	}
}

func TestTheOrderOfLinksChangesNothing(t *testing.T) {
	for _, w := range append(graphtest.Randoms(5), graphtest.ThreeTier(3, 2, 5, 3, 2).Trunked(2)) {
		edges, draws := edgesOf(w), random.New(1)
		first, _ := Graph(edges, Options{Routing: "minimal"})
		random.Shuffle(&draws, edges)
		for i, e := range edges[:len(edges)/2] {
			if !e.FromNode {
				edges[i].From, edges[i].To = e.To, e.From
			}
		}
		if second, _ := Graph(edges, Options{Routing: "minimal"}); !reflect.DeepEqual(first, second) {
			t.Errorf("%d switches are routed otherwise", w.Switches)
		}
	}
}

func TestGridsAreRoutedInDimensionOrder(t *testing.T) {
	for side := 2; side <= 9; side++ {
		for _, w := range []graphtest.Wiring{
			graphtest.Mesh(side, false), graphtest.Mesh(side, false).Trunked(2), graphtest.Mesh(side+3, true),
		} {
			n, width := route(t, w, "minimal"), int(math.Sqrt(float64(w.Switches)))
			rowOf := func(at int) int { return n.Switches[at].Peers[0].Index / width }
			for from, source := range n.Nodes {
				for to, destination := range n.Nodes {
					var rows []bool // whether each hop stays in its row
					for at := source.Peer.Index; at != destination.Peer.Index; {
						port, _ := n.Switches[at].Registers.Routes.Lookup(destination.Address)
						next := n.Switches[at].Peers[port].Index
						rows = append(rows, rowOf(at) == rowOf(next))
						at = next
					}
					if turns := len(slices.Compact(rows)) - 1; turns > 1 {
						t.Fatalf("%d links: the route from %d to %d turns %d times", len(w.Links), from, to, turns)
					}
				}
			}
		}
	}
}

// A link is down, so this is no grid.
func TestTheLargestMeshIsBalancedInFewLanes(t *testing.T) {
	const side = 45
	n := route(t, graphtest.Mesh(side, false).Without(1), "minimal")
	const best = side / 2 * (side - side/2) * side // pairs across the middle, for each of its links
	if got := peak(n); best/got < 0.9 || n.DataLanes > 2 {
		t.Errorf("%v pairs on a link, where %v would do; %d lanes", got, best, n.DataLanes)
	}
}

// With more nodes than a switch has rules, some share their routes.
func TestManyNodesFitTheRules(t *testing.T) {
	n := route(t, graphtest.ThreeTier(12, 9, 43, 5, 4), "minimal")
	for _, s := range n.Switches {
		if len(s.Registers.Routes) > MaxRules {
			t.Fatalf("%d rules", len(s.Registers.Routes))
		}
	}
	const pod = 9 * 43
	const best = pod * 11 * pod / (5 * 4) // pairs that leave a pod, for each of its links up
	if got := peak(n); best/got < 0.97 {
		t.Errorf("%v pairs on a link, where %v would do", got, best)
	}
}

func BenchmarkGraph(b *testing.B) {
	for _, w := range []graphtest.Wiring{
		graphtest.Mesh(45, true), graphtest.Random(2048, 1, 2, 1), graphtest.Random(2048, 8, 8, 1),
		graphtest.Random(2048, 32, 16, 1), graphtest.ThreeTier(40, 20, 20, 20, 20),
		graphtest.ThreeTier(40, 20, 20, 20, 20).Without(20),
	} {
		name := fmt.Sprintf("%d switches, %d nodes, %d links", w.Switches, len(w.Nodes), len(w.Links))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				route(b, w, "minimal")
			}
		})
	}
}

// route returns the network of a wiring, with its switches numbered at random.
func route(t testing.TB, w graphtest.Wiring, routing string) *Network {
	n, err := Graph(edgesOf(w.Shuffled(1)), Options{Routing: routing})
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func edgesOf(w graphtest.Wiring) (edges []Edge) {
	for node, at := range w.Nodes {
		edges = append(edges, Edge{From: node, FromNode: true, To: at, Latency: 1})
	}
	for _, link := range w.Links {
		edges = append(edges, Edge{From: link[0], To: link[1], Latency: 1})
	}
	return edges
}

// peak returns the most pairs of nodes whose routes share a link between switches.
func peak(n *Network) (most float64) {
	var everyone []Inflow
	for at, nodes := range nodesBySwitch(n) {
		if nodes > 0 {
			everyone = append(everyone, Inflow{at, nodes})
		}
	}
	peers := n.peerSwitches()
	for link, load := range n.Loads(func(int) []Inflow { return everyone }, false) {
		if peers[link] != noSwitch {
			most = max(most, load)
		}
	}
	return most
}

func nodesBySwitch(n *Network) []float64 {
	nodes := make([]float64, len(n.Switches))
	for _, node := range n.Nodes {
		nodes[node.Peer.Index]++
	}
	return nodes
}

// leastPeak returns a peak that no routes by shortest paths can beat, even if they split each pair's traffic.
// Whatever tolls the links have, all pairs pay at least those of their cheapest paths, and at most the
// peak times the sum of all tolls. Raising the tolls of the busy links makes that bound tight.
func leastPeak(n *Network) float64 {
	const gently, steeply = 2, 12 // the latter finds a bottleneck of few links sooner
	return max(tollBound(n, gently), tollBound(n, steeply))
}

func tollBound(n *Network, pace float64) (bound float64) {
	peers := n.peerSwitches()
	tolls := make([]float64, len(peers))
	for link, peer := range peers {
		if peer != noSwitch {
			tolls[link] = 1
		}
	}
	for round := range 200 {
		var paid, sum float64
		loads := cheapestLoads(n, tolls)
		for link, toll := range tolls {
			paid += toll * loads[link]
			sum += toll
		}
		bound = max(bound, paid/sum)
		step := pace / math.Sqrt(float64(round+1)) / slices.Max(loads)
		for link := range tolls {
			tolls[link] *= math.Exp(step*loads[link]) / sum
		}
	}
	return bound
}

// cheapestLoads sends every pair by the shortest path with the lowest tolls.
func cheapestLoads(n *Network, tolls []float64) []float64 {
	nodes, peers := nodesBySwitch(n), n.peerSwitches()
	loads := make([]float64, len(tolls))
	for target, count := range nodes {
		if count == 0 {
			continue
		}
		hops := slices.Repeat([]int{-1}, len(nodes))
		cost, way := make([]float64, len(nodes)), make([]int, len(nodes))
		hops[target] = 0
		found := []int{target}
		for i := 0; i < len(found); i++ {
			at := found[i]
			for _, peer := range n.Switches[at].Peers {
				if !peer.IsSwitch() {
					continue
				}
				from, link := peer.Index, peer.Index*n.Ports+peer.Port
				if hops[from] < 0 {
					hops[from], cost[from] = hops[at]+1, math.Inf(1)
					found = append(found, from)
				}
				if hops[from] > hops[at] && cost[at]+tolls[link] < cost[from] {
					cost[from], way[from] = cost[at]+tolls[link], link
				}
			}
		}
		flows := slices.Clone(nodes)
		for _, at := range slices.Backward(found[1:]) {
			loads[way[at]] += flows[at] * count
			flows[peers[way[at]]] += flows[at]
		}
	}
	return loads
}

package topology

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/topology/graphtest"
)

type builder func(Options) (*Network, error)

func fromWiring(w graphtest.Wiring) builder {
	return func(o Options) (*Network, error) { return Graph(edgesOf(w), o) }
}

var everyKind = map[string]builder{
	"single":       func(o Options) (*Network, error) { return Single(5, o) },
	"two tiers":    func(o Options) (*Network, error) { return Clos(8, 2, 1, o) },
	"three tiers":  func(o Options) (*Network, error) { return Clos(6, 3, 1, o) },
	"thinned":      func(o Options) (*Network, error) { return Clos(8, 3, 2, o) },
	"fat tree":     func(o Options) (*Network, error) { return FatTree(3, 3, o) },
	"dragonfly":    func(o Options) (*Network, error) { return Dragonfly(2, 3, 1, o) },
	"wider groups": func(o Options) (*Network, error) { return Dragonfly(1, 4, 2, o) },
	"flatfly":      func(o Options) (*Network, error) { return FlatFly(4, 2, 1, o) },
	"mesh":         func(o Options) (*Network, error) { return Mesh(5, 2, 1, o) },
	"cube":         func(o Options) (*Network, error) { return Mesh(3, 3, 2, o) },
	"torus":        func(o Options) (*Network, error) { return Torus(6, 2, 1, o) },
	"ring":         func(o Options) (*Network, error) { return Torus(9, 1, 3, o) },
	"double links": func(o Options) (*Network, error) { return Torus(2, 3, 1, o) },
	"trunks":       fromWiring(graphtest.LeafSpine(3, 5, 2).Trunked(2)),
	"random":       fromWiring(graphtest.Random(20, 2, 2, 1)),
	"tangle":       func(o Options) (*Network, error) { return Graph(tangle(3), o) },
}

func routedBy(routing string) Options {
	return Options{Routing: routing, LinkLatency: 1, GlobalLatency: 1}
}

// damaged takes a share of the links out at random.
func damaged(build builder, routing string, share float64, seed uint64) (*Network, error) {
	n, err := build(routedBy("minimal"))
	if err != nil {
		return nil, err
	}
	links, draws := n.Links(), random.New(seed)
	random.Shuffle(&draws, links)
	return n.Reroute(links[:int(share*float64(len(links)))], routedBy(routing))
}

func TestEveryRoutingServesEveryNetworkWholeAndDamaged(t *testing.T) {
	routed, split := 0, 0
	for kind, build := range everyKind {
		for _, routing := range []string{"minimal", "random", "valiant", "ugal"} {
			for seed := range uint64(6) {
				n, err := build(routedBy(routing))
				if seed > 0 {
					n, err = damaged(build, routing, 0.07*float64(seed), seed)
				}
				name := fmt.Sprint(kind, ", ", routing, ", damage ", seed)
				if _, isSplit := errors.AsType[CutOffError](err); isSplit && seed > 0 {
					split++
					continue
				}
				if err != nil {
					t.Fatal(name, err)
				}
				routed++
				checkRoutes(t, name, n)
			}
		}
	}
	if routed < 250 || split == 0 {
		t.Errorf("%d networks were routed, and %d fell apart", routed, split)
	}
}

func checkRoutes(t *testing.T, name string, n *Network) {
	walkAll(t, name, n)
	walkDetours(t, name, n)
	if cycle := append(n.Deadlock(n.ControlLanes, false), n.Deadlock(n.DataLanes, true)...); cycle != nil {
		t.Errorf("%s: on %d and %d lanes: %v", name, n.ControlLanes, n.DataLanes, cycle)
	}
}

// walkDetours makes sure that every node reaches every region.
func walkDetours(t *testing.T, name string, n *Network) {
	detours := n.Switches[0].Registers.Detours
	for region := range detours.Regions {
		for _, from := range n.Nodes {
			at := from.Peer
			for hops := 0; n.Switches[at.Index].Registers.Detours.Region != region; hops++ {
				port, _ := n.Switches[at.Index].Registers.Routes.Lookup(uint32(region) << detours.Shift)
				at = n.Switches[at.Index].Peers[port]
				if !at.IsSwitch() || hops > len(n.Switches) {
					t.Fatalf("%s: a detour to region %d ends at %+v", name, region, at)
				}
			}
		}
	}
}

func TestDetoursNeedTheirLanes(t *testing.T) {
	for _, kind := range []string{"dragonfly", "flatfly", "mesh", "torus", "random"} {
		n, _ := everyKind[kind](routedBy("valiant"))
		if n.DataLanes <= n.ControlLanes || n.Deadlock(n.ControlLanes, true) == nil {
			t.Errorf("%s: detours take %d lanes, and close no cycle on %d", kind, n.DataLanes, n.ControlLanes)
		}
	}
}

func TestADamagedDragonflyKeepsTheRoutesThatAreWhole(t *testing.T) {
	path := func(n *Network, at int, to Node) (switches []int) {
		for peer := (Peer{Index: at, Latency: 1}); peer.IsSwitch(); {
			switches = append(switches, peer.Index)
			port, _ := n.Switches[peer.Index].Registers.Routes.Lookup(to.Address)
			peer = n.Switches[peer.Index].Peers[port]
		}
		return switches
	}
	down := Link{0, 4} // a global link
	whole, _ := Dragonfly(2, 4, 2, routedBy("minimal"))
	left, _ := Dragonfly(2, 4, 2, routedBy("minimal"))
	if _, err := left.Reroute([]Link{down}, routedBy("valiant")); err != nil {
		t.Fatal(err)
	}
	for at := range whole.Switches {
		for _, to := range whole.Nodes {
			before, after := path(whole, at, to), path(left, at, to)
			broken := slices.Contains(before, down[0]) && slices.Contains(before, down[1])
			if slices.Equal(before, after) == broken {
				t.Fatalf("%v becomes %v", before, after)
			}
		}
	}
}

func TestADamagedClosKeepsToOneLaneAndStaysBalanced(t *testing.T) {
	for seed := range uint64(4) {
		n, err := damaged(func(o Options) (*Network, error) { return Clos(8, 3, 1, o) }, "minimal", 0.02, seed)
		if err != nil {
			t.Fatal(err)
		}
		if ratio := leastPeak(n) / peak(n); ratio < 0.9 || n.DataLanes != 1 {
			t.Errorf("seed %d: %d lanes, and the routes allow %.3f of the best load", seed, n.DataLanes, ratio)
		}
	}
}

// These have more nodes than the search can balance.
func TestLargeTreesSpreadTheTrafficOfALinkThatIsDown(t *testing.T) {
	for _, down := range []Link{{0, 512}, {0, 519}, {515, 1075}} {
		n, _ := Clos(32, 3, 1, routedBy("minimal"))
		whole := peak(n)
		if _, err := n.Reroute([]Link{down}, routedBy("minimal")); err != nil {
			t.Fatal(err)
		}
		const best = 15.0 / 16
		if ratio := whole / peak(n); ratio < 0.97*best {
			t.Errorf("without %v, the routes allow %.3f of the load", down, ratio)
		}
	}
}

func TestALaneForEachValleyIsEnough(t *testing.T) {
	most := 0
	for seed := range uint64(20) {
		for _, routing := range []string{"random", "valiant"} {
			n, _ := Clos(6, 3, 1, routedBy("minimal"))
			links, draws := n.Links(), random.New(seed)
			random.Shuffle(&draws, links)
			g, err := n.without(links[:seed], routedBy(routing))
			if err != nil {
				continue
			}
			control, data := g.lanesByValleys()
			if control < g.lanesFromAll(g.allPaths) || data < g.lanesForData(g.allPaths) || seed == 0 && data > 1 {
				t.Errorf("%d links down, %s: %d and %d lanes", seed, routing, control, data)
			}
			most = max(most, data)
		}
	}
	if most < 3 {
		t.Errorf("no network needed over %d lanes", most)
	}
}

func TestTheSmallerPartIsCutOff(t *testing.T) {
	n, _ := Mesh(5, 1, 2, routedBy("minimal"))
	_, err := n.Reroute([]Link{{1, 2}}, routedBy("minimal"))
	if nodes, _ := errors.AsType[CutOffError](err); !slices.Equal(nodes, []int{0, 1, 2, 3}) {
		t.Error(err)
	}
}

func TestASpineMayLoseAllItsLinks(t *testing.T) {
	for _, routing := range []string{"minimal", "random", "valiant"} {
		n, _ := Clos(4, 2, 1, routedBy("minimal"))
		if _, err := n.Reroute([]Link{{0, 4}, {1, 4}, {2, 4}, {3, 4}}, routedBy(routing)); err != nil {
			t.Fatal(err)
		}
		checkRoutes(t, routing, n)
	}
}

func TestMeshesAndToriHaveTheirLanesAndBounds(t *testing.T) {
	for k := 2; k <= 8; k++ {
		for dims := 1; dims <= 3 && k*dims <= 18; dims++ {
			for p := 1; p <= 3; p++ {
				name := fmt.Sprintf("k = %d, dims = %d, p = %d", k, dims, p)
				mesh, _ := Mesh(k, dims, p, routedBy("minimal"))
				torus, _ := Torus(k, dims, p, routedBy("minimal"))
				checkRoutes(t, name, mesh)
				checkRoutes(t, name, torus)
				if mesh.DataLanes != 1 || torus.DataLanes > 2 || k > 4 && torus.Deadlock(1, true) == nil {
					t.Errorf("%s: %d and %d lanes", name, mesh.DataLanes, torus.DataLanes)
				}
				if k%2 != 0 || k%4 != 0 && p != 2 { // where ties cannot be halved
					continue
				}
				pairs := float64(len(mesh.Nodes) * p * k)
				if peak(mesh) != pairs/4 || peak(torus) != pairs/8 {
					t.Errorf("%s: %v and %v pairs on a link, want %v and half", name, peak(mesh), peak(torus), pairs/4)
				}
			}
		}
	}
}

func TestATorusNeedsItsFalls(t *testing.T) {
	n, _ := Torus(6, 2, 1, routedBy("minimal"))
	for at := range n.Switches {
		n.Switches[at].Registers.Falls = nil
	}
	if n.Deadlock(2, true) == nil {
		t.Error("two lanes are enough without them")
	}
}

func TestZigzagsAreLeftOutOfALargeTorus(t *testing.T) {
	n, err := Torus(20, 2, 1, routedBy("random"))
	if err != nil || n.DataLanes > hwmodel.MaxLanes/3 || n.Ordered || n.Deadlock(n.DataLanes, true) != nil {
		t.Errorf("%d lanes: %v", n.DataLanes, err)
	}
}

func BenchmarkDamagedClos(b *testing.B) {
	for _, routing := range []string{"minimal", "random", "valiant"} {
		b.Run(routing, func(b *testing.B) {
			for b.Loop() {
				if _, err := damaged(func(o Options) (*Network, error) { return Clos(64, 3, 1, o) }, routing, 0.01, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

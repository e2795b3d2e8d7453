package topology

import (
	"fmt"
	"strings"
	"testing"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

func ring(switches int) (edges []Edge) {
	for at := range switches {
		edges = append(edges,
			Edge{From: at, FromNode: true, To: at, Latency: 1},
			Edge{From: at, To: (at + 1) % switches, Latency: 1})
	}
	return edges
}

// tangle is a random connected network, in which some switches have no node and some several.
func tangle(seed uint64) (edges []Edge) {
	draws := random.New(seed)
	for at := 1; at < 12; at++ {
		edges = append(edges,
			Edge{From: at, To: draws.Below(at), Latency: 1},
			Edge{From: at, To: draws.Below(at), Latency: 3},
			Edge{From: at - 1, FromNode: true, To: draws.Below(12), Latency: 1})
	}
	return edges
}

func TestRoutesArriveByShortPathsWithoutDeadlock(t *testing.T) {
	for _, routing := range []string{"minimal", "random"} {
		o := Options{Routing: routing, LinkLatency: 1, GlobalLatency: 1}
		networks, diameters := map[string]*Network{}, map[string]int{}
		add := func(name string, diameter int) func(*Network, error) {
			return func(n *Network, err error) {
				if err != nil {
					t.Fatal(name, err)
				}
				networks[name] = n
				diameters[name] = diameter
			}
		}
		add("one level", 1)(FatTree(5, 1, o))
		add("3-ary 3-tree", 5)(FatTree(3, 3, o))
		add("4-ary 2-tree", 3)(FatTree(4, 2, o))
		add("two tiers", 3)(Clos(6, 2, 1, o))
		add("three tiers", 5)(Clos(6, 3, 1, o))
		add("thinned", 5)(Clos(8, 3, 2, o))
		add("5:1", 3)(Clos(18, 2, 5, o))
		add("dragonfly", 4)(Dragonfly(3, 3, 2, o))
		add("two groups", 2)(Dragonfly(1, 1, 1, o))
		add("flatfly", 4)(FlatFly(3, 3, 2, o))
		add("ring", 4)(Graph(ring(7), o))
		for seed := range uint64(20) {
			add(fmt.Sprint("tangle ", seed), 0)(Graph(tangle(seed), o))
		}
		for name, n := range networks {
			if longest := walkAll(t, name, n); longest != diameters[name] && diameters[name] != 0 {
				t.Errorf("%s: the longest route crosses %d switches, want %d", name, longest, diameters[name])
			}
			if cycle := append(n.Deadlock(n.ControlLanes, false), n.Deadlock(n.DataLanes, true)...); cycle != nil {
				t.Errorf("%s, %s: %v", name, routing, cycle)
			}
		}
	}
}

// walkAll follows every choice from every node to every other, and returns the most switches crossed.
func walkAll(t *testing.T, name string, n *Network) (longest int) {
	var walk func(at Peer, to, hops int)
	walk = func(at Peer, to, hops int) {
		longest = max(longest, hops)
		if at.IsNode && at.Index == to {
			return
		}
		if !at.IsSwitch() || hops > len(n.Switches) {
			t.Fatalf("%s: a route to node %d ends at %+v", name, to, at)
		}
		_, choices := n.Switches[at.Index].Registers.Routes.Lookup(n.Nodes[to].Address)
		for port, peer := range n.Switches[at.Index].Peers {
			here := Peer{Index: at.Index, Port: port, Latency: peer.Latency}
			if peer.IsSwitch() && n.Switches[peer.Index].Peers[peer.Port] != here {
				t.Fatalf("%s: port %d of %v does not lead back", name, port, at)
			}
			if hwmodel.Set(choices).Has(port) {
				walk(peer, to, hops+1)
			}
		}
	}
	for _, from := range n.Nodes {
		for to := range n.Nodes {
			walk(from.Peer, to, 0)
		}
	}
	return longest
}

func TestTooFewLanesAllowACycle(t *testing.T) {
	o := Options{Routing: "random", LinkLatency: 1, GlobalLatency: 1}
	ringed, _ := Graph(ring(5), o)
	dragonfly, _ := Dragonfly(1, 2, 1, o)
	flatfly, _ := FlatFly(3, 2, 1, o)
	for _, n := range []*Network{ringed, dragonfly, flatfly} {
		cycle := n.Deadlock(1, true)
		if n.DataLanes != 2 || len(cycle) < 4 || !strings.Contains(cycle.String(), " -> switch") {
			t.Errorf("%d lanes, and with one the cycle %v", n.DataLanes, cycle)
		}
	}
}

func TestDModKSpreadsAShift(t *testing.T) {
	n, _ := FatTree(3, 3, Options{Routing: "minimal", LinkLatency: 1, GlobalLatency: 1})
	checkShiftsShareNoLink(t, n)
}

func checkShiftsShareNoLink(t *testing.T, n *Network) {
	for shift := range n.Nodes {
		used := map[Peer]bool{}
		for from, node := range n.Nodes {
			for at := node.Peer; at.IsSwitch(); {
				port, _ := n.Switches[at.Index].Registers.Routes.Lookup(n.Nodes[(from+shift)%len(n.Nodes)].Address)
				at = n.Switches[at.Index].Peers[port]
				if used[at] {
					t.Fatalf("shift %d uses the link to %+v twice", shift, at)
				}
				used[at] = true
			}
		}
	}
}

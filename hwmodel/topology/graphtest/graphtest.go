// Package graphtest makes the wiring of networks, for tests of those that come from a file.
package graphtest

import (
	"fmt"
	"slices"
	"strings"

	"hwsim/hwmodel/random"
)

// Wiring is a network's links.
type Wiring struct {
	Switches int
	Nodes    []int    // the switch of each
	Links    [][2]int // between switches
}

// withNodes returns switches of which the first have that many nodes each.
func withNodes(switches, leaves, nodes int) Wiring {
	w := Wiring{Switches: switches}
	for node := range leaves * nodes {
		w.Nodes = append(w.Nodes, node/nodes)
	}
	return w
}

func (w *Wiring) join(a, b int) { w.Links = append(w.Links, [2]int{a, b}) }

// LeafSpine joins every leaf to every spine.
func LeafSpine(leaves, nodes, spines int) Wiring { return ThreeTier(1, leaves, nodes, spines, 0) }

// ThreeTier returns pods that are leaf-spines. The spines at one place in all pods share that many cores.
func ThreeTier(pods, leaves, nodes, spines, cores int) Wiring {
	firstSpine, firstCore := pods*leaves, pods*(leaves+spines)
	w := withNodes(firstCore+spines*cores, pods*leaves, nodes)
	for spine := range pods * spines {
		for leaf := range leaves {
			w.join(spine/spines*leaves+leaf, firstSpine+spine)
		}
		for core := range cores {
			w.join(firstSpine+spine, firstCore+spine%spines*cores+core)
		}
	}
	return w
}

// Mesh returns a square one with a node on each switch, or a torus.
func Mesh(side int, wraps bool) Wiring {
	w := withNodes(side*side, side*side, 1)
	for at := range w.Switches {
		x, y := at%side, at/side
		if wraps || x+1 < side {
			w.join(at, y*side+(x+1)%side)
		}
		if wraps || y+1 < side {
			w.join(at, (y+1)%side*side+x)
		}
	}
	return w
}

// Random joins the switches in that many rings, each in an order of its own.
func Random(switches, nodes, rings int, seed uint64) Wiring {
	w := withNodes(switches, switches, nodes)
	draws := random.New(seed)
	for range rings {
		order := permutation(switches, &draws)
		for i, at := range order {
			w.join(at, order[(i+1)%switches])
		}
	}
	return w
}

// Randoms returns that many networks of 12 to 48 switches, with 1 to 4 nodes and 4 or 6 links on each, less a few.
func Randoms(count int) (wirings []Wiring) {
	for seed := range uint64(count) {
		draws := random.New(seed, 1)
		w := Random(12+draws.Below(37), 1+draws.Below(4), 2+draws.Below(2), seed)
		wirings = append(wirings, w.Without(draws.Below(4)))
	}
	return wirings
}

// Trunked makes each link between switches that many.
func (w Wiring) Trunked(links int) Wiring {
	w.Links = slices.Repeat(w.Links, links)
	return w
}

// Without leaves out that many links between switches, at random.
func (w Wiring) Without(links int) Wiring {
	w = w.Shuffled(0)
	w.Links = w.Links[links:]
	return w
}

// Shuffled numbers the switches, and orders the links, at random.
func (w Wiring) Shuffled(seed uint64) Wiring {
	draws := random.New(seed)
	number := permutation(w.Switches, &draws)
	shuffled := Wiring{Switches: w.Switches}
	for _, at := range w.Nodes {
		shuffled.Nodes = append(shuffled.Nodes, number[at])
	}
	for _, link := range w.Links {
		shuffled.join(number[link[0]], number[link[1]])
	}
	random.Shuffle(&draws, shuffled.Links)
	return shuffled
}

// CSV writes the wiring as a topology file, with its rows in a random order.
func (w Wiring) CSV(seed uint64) string {
	var rows []string
	for node, at := range w.Nodes {
		rows = append(rows, fmt.Sprintf("host%d,box%d\n", node, at))
	}
	for _, link := range w.Links {
		rows = append(rows, fmt.Sprintf("box%d,box%d\n", link[0], link[1]))
	}
	draws := random.New(seed)
	random.Shuffle(&draws, rows)
	return "from,to\n" + strings.Join(rows, "")
}

func permutation(count int, draws *random.Stream) []int {
	order := make([]int, count)
	for i := range order {
		order[i] = i
	}
	random.Shuffle(draws, order)
	return order
}

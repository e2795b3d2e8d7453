package topology

import (
	"fmt"
	"slices"

	"hwsim/hwmodel"
)

// maxGraphSwitches bounds a network whose routes come from a search.
const maxGraphSwitches = 1 << 11

// Edge is a link of an arbitrary network: from a node or a switch, to a switch.
type Edge struct {
	From     int
	FromNode bool
	To       int
	Latency  int
}

// SplitError is the number of a switch that cannot be reached.
type SplitError int

func (e SplitError) Error() string { return fmt.Sprintf("no path joins switch 0 and switch %d", e) }

// Graph returns the network of these links, in which each node from 0 up has one.
// Routes are the shortest in hops. A switch's nodes take its first ports, and its
// other links follow in the order given.
//
// Switches are ranked by a search from switch 0. A packet moves up a lane when it
// turns at a switch that ranks after both its neighbours on the path, as it must
// somewhere on any cycle. A class gets the fewest lanes that leave no cycle.
func Graph(edges []Edge, o Options) (*Network, error) {
	nodes, ports, attached := 0, map[int]int{}, map[int]int{}
	switches, mostPorts, mostNodes := 0, 0, 1
	for _, e := range edges {
		if ports[e.To]++; e.FromNode {
			attached[e.To]++
			nodes++
		} else {
			ports[e.From]++
			switches, mostPorts = max(switches, e.From+1), max(mostPorts, ports[e.From])
		}
		switches, mostPorts, mostNodes = max(switches, e.To+1), max(mostPorts, ports[e.To]), max(mostNodes, attached[e.To])
	}
	if switches > maxGraphSwitches {
		return nil, fmt.Errorf("the fabric is too large: its %d switches are past the limit of %d for a file", switches, maxGraphSwitches)
	}
	nodeBits := bitsFor(mostNodes)
	n, err := newNetwork(float64(nodes), float64(switches), mostPorts, bitsFor(switches)+nodeBits)
	if err != nil {
		return nil, err
	}
	n.wire(edges, nodeBits, attached)
	distances := make([][]int, switches)
	for at := range distances {
		distances[at] = n.distancesFrom(at)
	}
	if lost := slices.Index(distances[0], -1); lost >= 0 {
		return nil, SplitError(lost)
	}
	rank := func(at int) int { return distances[0][at]*switches + at }
	n.stepAt(func(at, in, out int) bool {
		peers := n.Switches[at].Peers
		return peers[in].IsSwitch() && rank(at) > max(rank(peers[in].Index), rank(peers[out].Index))
	})
	err = n.tabulate(nodeBits, func(at int) int { return at << nodeBits }, func(from, to int) hwmodel.Rule {
		// The destination's switch picks the preferred port, which spreads the routes.
		r := hwmodel.Rule{Shift: uint8(nodeBits), DigitBits: uint8(bitsFor(n.Ports))}
		for port, peer := range n.Switches[from].Peers {
			if peer.IsSwitch() && distances[to][peer.Index] < distances[to][from] {
				r.Choice, r.Ports = r.Ports != 0 && o.chooses(), r.Ports|1<<port
			}
		}
		return r
	})
	if err != nil {
		return nil, err
	}
	n.ControlLanes = n.fewestLanes(false)
	if n.DataLanes = n.ControlLanes; !n.Ordered {
		n.DataLanes = n.fewestLanes(true)
	}
	return n, o.withoutDetours("a network from a file")
}

func (n *Network) wire(edges []Edge, nodeBits int, attached map[int]int) {
	nodes, links := map[int]int{}, map[int]int{}
	for _, e := range edges {
		if e.FromNode {
			n.attach(e.From, e.To<<nodeBits|nodes[e.To], e.To, nodes[e.To], e.Latency)
			nodes[e.To]++
		} else {
			n.join(e.From, attached[e.From]+links[e.From], e.To, attached[e.To]+links[e.To], e.Latency)
			links[e.From]++
			links[e.To]++
		}
	}
}

// distancesFrom returns the hops to each switch, or -1.
func (n *Network) distancesFrom(start int) []int {
	distances := slices.Repeat([]int{-1}, len(n.Switches))
	distances[start] = 0
	for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
		for _, peer := range n.Switches[queue[0]].Peers {
			if peer.IsSwitch() && distances[peer.Index] < 0 {
				distances[peer.Index], queue = distances[queue[0]]+1, append(queue, peer.Index)
			}
		}
	}
	return distances
}

// fewestLanes returns more than a link has if no number will do.
func (n *Network) fewestLanes(choosing bool) (lanes int) {
	for lanes = 1; lanes <= hwmodel.MaxLanes && n.Deadlock(lanes, choosing) != nil; lanes++ {
	}
	return lanes
}

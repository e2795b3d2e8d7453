package scenario

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
)

// nicCycles is about what a packet's head spends in the two NICs.
const nicCycles = hwmodel.ArrivalDelay + hwmodel.DepartureDelay

// longestLink returns the latency of the slowest link.
func longestLink(net *topology.Network) (latency int) {
	for i := range net.Switches {
		for _, peer := range net.Switches[i].Peers {
			latency = max(latency, peer.Latency)
		}
	}
	return latency
}

// fewestUplinks returns the fewest links to other switches that any switch with nodes has.
func fewestUplinks(net *topology.Network) int {
	fewest := hwmodel.MaxPorts
	for i := range net.Switches {
		links, nodes := 0, 0
		for _, peer := range net.Switches[i].Peers {
			if peer.IsNode {
				nodes++
			} else if peer.IsSwitch() {
				links++
			}
		}
		if nodes > 0 {
			fewest = min(fewest, links)
		}
	}
	return fewest
}

// roundTrip returns the cycles in which a flit and its reply cross the idle network by its longest preferred
// route. It tries the routes from one node and from the node farthest from that, since all pairs would take
// quadratic time. That is exact for a tree or a regular network. A head spends hopCycles in each switch.
func roundTrip(net *topology.Network, hopCycles int) int {
	edge, there := farthest(net, 0, hopCycles)
	_, back := farthest(net, edge, hopCycles)
	return 2 * max(there, back, longestLink(net))
}

// farthest returns the node that a node takes longest to reach, and the cycles.
func farthest(net *topology.Network, from, hopCycles int) (node, cycles int) {
	for to := range net.Nodes {
		if to > 0 && net.Nodes[to].Peer.Latency <= net.Nodes[to-1].Peer.Latency &&
			net.Nodes[to].Peer.Index == net.Nodes[to-1].Peer.Index {
			continue // it is no farther than its neighbour
		}
		if delay := net.Delay(from, to, hopCycles) - hopCycles + nicCycles; delay > cycles {
			node, cycles = to, delay
		}
	}
	return node, cycles
}

package topology

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"

	"hwsim/hwmodel"
)

// Inflow is traffic that enters the network at a switch.
type Inflow struct {
	Switch int
	Rate   float64
}

// Loads returns the rate at which traffic leaves by each port, at the index switch*Ports + port.
// It takes the traffic toward each node by the preferred ports or, if it is sprayed, evenly by all choices.
func (n *Network) Loads(toward func(node int) []Inflow, sprayed bool) []float64 {
	t := &tracer{
		Network: n, sprayed: sprayed, peers: n.peerSwitches(), tables: n.routeCursors(),
		outputs: make([]uint64, len(n.Switches)),
	}
	loads := make([]float64, len(t.peers))
	rates := make([]float64, len(n.Switches))
	for _, node := range n.nodesByAddress() {
		t.reached = t.reached[:0]
		for _, in := range toward(node) {
			rates[in.Switch] += in.Rate
			if !t.hasReached(in.Switch) {
				t.follow(in.Switch, n.Nodes[node].Address)
			}
		}
		for _, at := range slices.Backward(t.reached) {
			share := rates[at] / float64(bits.OnesCount64(t.outputs[at]))
			for port := range portsOf(t.outputs[at]) {
				link := at*n.Ports + port
				loads[link] += share
				if next := t.peers[link]; next != noSwitch {
					rates[next] += share
				}
			}
			rates[at] = 0
			t.outputs[at] = 0
		}
	}
	return loads
}

// tracer finds the switches that the traffic for one address crosses.
type tracer struct {
	*Network
	sprayed bool
	peers   []int32
	tables  []routeCursor
	outputs []uint64 // by switch; zero until it is reached
	reached []int    // each comes after all to which it sends
}

func (t *tracer) hasReached(at int) bool { return t.outputs[at] != 0 }

// follow traces an address from a switch that has not been reached.
func (t *tracer) follow(at int, address uint32) {
	t.outputs[at] = t.tables[at].outputs(address, t.sprayed)
	for port := range portsOf(t.outputs[at]) {
		if next := int(t.peers[at*t.Ports+port]); next != noSwitch && !t.hasReached(next) {
			t.follow(next, address)
		}
	}
	t.reached = append(t.reached, at)
}

// routeCursor looks up rising addresses in a switch's table, and drops the rules that they have passed.
type routeCursor hwmodel.RouteTable

func (n *Network) routeCursors() []routeCursor {
	cursors := make([]routeCursor, len(n.Switches))
	for at := range cursors {
		cursors[at] = routeCursor(n.Switches[at].Registers.Routes)
	}
	return cursors
}

// outputs returns all choices, or only the preferred port.
func (c *routeCursor) outputs(address uint32, choosing bool) uint64 {
	for len(*c) > 0 && (*c)[0].Last < address {
		*c = (*c)[1:]
	}
	port, choices := hwmodel.RouteTable(*c).Lookup(address)
	if choosing {
		return choices
	}
	return 1 << port
}

func (n *Network) nodesByAddress() []int {
	nodes := make([]int, len(n.Nodes))
	for node := range nodes {
		nodes[node] = node
	}
	slices.SortFunc(nodes, func(a, b int) int { return cmp.Compare(n.Nodes[a].Address, n.Nodes[b].Address) })
	return nodes
}

const noSwitch = -1

// peerSwitches returns the switch to which each port leads, or noSwitch, at the index switch*Ports + port.
func (n *Network) peerSwitches() []int32 {
	peers := slices.Repeat([]int32{noSwitch}, len(n.Switches)*n.Ports)
	for at := range n.Switches {
		for port, peer := range n.Switches[at].Peers {
			if peer.IsSwitch() {
				peers[at*n.Ports+port] = int32(peer.Index)
			}
		}
	}
	return peers
}

// portsOf yields the ports of a mask, from the lowest.
func portsOf(mask uint64) iter.Seq[int] { return hwmodel.Set(mask).All() }

package topology

import (
	"slices"

	"hwsim/hwmodel"
)

// addWaypoints lets packets make detours through the waypoints. Each of those is a region of addresses, and
// so is each other leaf. The waypoints come first, since a switch draws among the first regions.
func (g *graph) addWaypoints(o Options) {
	var waypoints, others []leaf
	nodeBits := 0
	for _, l := range g.leaves {
		nodeBits = max(nodeBits, bitsFor(len(l.addresses)))
		if g.suitsDetours(l.at) {
			waypoints = append(waypoints, l)
		} else {
			others = append(others, l)
		}
	}
	for _, at := range g.ranked {
		if g.nodes[at] == nil && g.suitsDetours(at) {
			waypoints = append(waypoints, leaf{at: at, addresses: make([]uint32, 1)})
		}
	}
	if waypoints == nil { // failures have cut off them all
		waypoints, others = others, nil
	}
	g.leaves = slices.Concat(waypoints, others)
	g.waypoints = len(waypoints)
	if o.Routing == "valiant" {
		g.detoured = max(len(g.Nodes)/len(waypoints), 1)
	}
	g.Ordered = len(g.leaves) == 1
	g.AddressBits = max(bitsFor(len(g.leaves))+nodeBits, bitsFor(g.Ports))

	for at := range g.Switches {
		d := &g.Switches[at].Registers.Detours
		none := uint16(len(waypoints))
		*d = hwmodel.Detours{Edges: d.Edges, Regions: none, Region: none, Shift: uint8(nodeBits)}
	}
	for region, l := range g.leaves {
		g.Switches[l.at].Registers.Detours.Region = uint16(region)
		for port := range l.addresses {
			l.addresses[port] = uint32(region<<nodeBits | port)
		}
		for port, e := range g.nodes[l.at] {
			g.Nodes[e.From].Address = l.addresses[port]
		}
	}
}

// isWaypoint tells whether a switch was made a waypoint.
func (g *graph) isWaypoint(at int) bool {
	return int(g.Switches[at].Registers.Detours.Region) < g.waypoints
}

// LargestRegion returns the largest number that the registers of detours must hold.
func (n *Network) LargestRegion() (largest uint16) {
	for at := range n.Switches {
		d := &n.Switches[at].Registers.Detours
		largest = max(largest, d.Regions, d.Region)
	}
	return largest
}

// suitsDetours tells whether detours may lead through a switch. In a tree those are the top switches, and where
// all switches have nodes, all of them. One that only passes traffic up would send it there and back for nothing.
func (g *graph) suitsDetours(at int) bool {
	if !g.Switches[at].isLinked() {
		return false
	}
	leadsUp := func(other int) bool { return g.level[other] > g.level[at] }
	isLeaf := func(other int) bool { return g.level[other] == 0 }
	amongLeaves := isLeaf(at) && slices.ContainsFunc(g.neighbours[at], isLeaf)
	return amongLeaves || !slices.ContainsFunc(g.neighbours[at], leadsUp)
}

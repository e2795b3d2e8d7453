package topology

import (
	"cmp"
	"fmt"
	"slices"

	"hwsim/hwmodel"
)

// Limits on a network whose routes come from a search.
const (
	maxGraphSwitches = 1 << 13
	maxGraphPairs    = 1 << 24 // of a switch and a leaf
)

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

// graph is a network of arbitrary links while it is routed.
type graph struct {
	*Network
	layout
	digits digits
	peers  []int32 // as peerSwitches returns them
	leaves []leaf  // in the order of their addresses

	frugal    bool                 // with lanes, see Options
	former    []hwmodel.RouteTable // by switch, those that it had before it was rerouted
	waypoints int                  // of detours: the first so many leaves, or the groups of a dragonfly
	detoured  int                  // under Valiant's routing, for how many nodes a waypoint takes traffic
}

// Graph returns the network of these links, in which each node from 0 up has one.
// The order of the links does not matter. Routes are the shortest in hops.
//
// A digit of the destination's address picks the preferred port, which on a regular tree
// is d-mod-k (digits.go). Where packets keep to that port, and it leaves some links busier
// than others, a search balances the routes (balance.go), on a grid in dimension order (grid.go).
// Lanes keep them free of deadlock (turns.go).
func Graph(edges []Edge, o Options) (*Network, error) {
	g, err := newGraph(edges)
	if err != nil {
		return nil, err
	}
	if o.detours() {
		return g.Reroute(nil, o)
	}
	if err := g.findPaths(); err != nil {
		return nil, err
	}
	g.stepAtPeaks()
	if o.chooses() {
		g.routeByChoices()
	} else if !g.routeRegularTree() {
		g.routeEvenly(true)
	}
	return g.Network, g.checkRules()
}

// Wire returns the network that Graph does, but without routes, for Reroute to give it some.
func Wire(edges []Edge) (*Network, error) {
	g, err := newGraph(edges)
	if err != nil {
		return nil, err
	}
	return g.Network, nil
}

// routeByChoices lets data take any shortest path.
func (g *graph) routeByChoices() { g.routeWithinLanes(func() { g.routeByDigits(true) }) }

// newGraph wires the network, and gives the nodes their addresses.
func newGraph(edges []Edge) (*graph, error) {
	l, err := newLayout(edges)
	if err != nil {
		return nil, err
	}
	nodes, ports := 0, 0
	for at := range l.nodes {
		nodes += len(l.nodes[at])
		ports = max(ports, len(l.nodes[at])+len(l.neighbours[at]))
	}
	g := &graph{layout: l, digits: newDigits(l)}
	addressBits := bitsFor(g.digits.address(nodes-1) + 1)
	g.Network, err = newNetwork(float64(nodes), float64(len(l.nodes)), ports, addressBits)
	if err != nil {
		return nil, err
	}
	g.attachNodes()
	g.joinSwitches(edges)
	return g, nil
}

// attachNodes gives each switch's nodes its first ports.
func (g *graph) attachNodes() {
	count := 0
	for _, at := range g.ranked {
		var addresses []uint32
		for port, e := range g.nodes[at] {
			g.attach(e.From, g.digits.address(count), at, port, e.Latency)
			addresses = append(addresses, g.Nodes[e.From].Address)
			count++
		}
		if addresses != nil {
			g.leaves = append(g.leaves, leaf{at: at, addresses: addresses})
		}
	}
}

// joinSwitches gives each switch's other ports to its neighbours by level, and then by rank.
// In a tree, the ports up thus lie together, and lead to the planes in the same order everywhere.
func (g *graph) joinSwitches(edges []Edge) {
	order := func(a, b int) int { return cmp.Or(g.level[a]-g.level[b], g.rank[a]-g.rank[b]) }
	var links []Edge
	for _, e := range edges {
		if e.FromNode {
			continue
		}
		if order(e.From, e.To) > 0 {
			e.From, e.To = e.To, e.From
		}
		links = append(links, e)
	}
	slices.SortFunc(links, func(a, b Edge) int {
		return cmp.Or(order(a.From, b.From), order(a.To, b.To), a.Latency-b.Latency)
	})
	free := make([]int, len(g.Switches)) // the first port without a link
	for at := range free {
		free[at] = len(g.nodes[at])
	}
	for _, e := range links {
		g.join(e.From, free[e.From], e.To, free[e.To], e.Latency)
		free[e.From]++
		free[e.To]++
	}
}

// leaf is a switch that has nodes or is a waypoint, with all shortest paths to it.
type leaf struct {
	at        int
	addresses []uint32 // of its nodes, by port; a waypoint without any has one of its own
	others    []uint16 // the other switches that reach it, the nearest first
	nearer    []uint64 // by switch, the ports that lead a hop nearer
}

// findPaths searches breadth first from each leaf.
func (g *graph) findPaths() error {
	if len(g.leaves)*len(g.Switches) > maxGraphPairs {
		const tooMany = "a search would route %d switches to %d, which is past the limit of %d pairs"
		return tooLarge(tooMany, len(g.Switches), len(g.leaves), maxGraphPairs)
	}
	g.peers = g.peerSwitches()
	type link struct{ to, back uint16 } // a neighbour, and its port
	links := make([][]link, len(g.Switches))
	for at := range links {
		for _, peer := range g.Switches[at].Peers {
			if peer.IsSwitch() {
				links[at] = append(links[at], link{uint16(peer.Index), uint16(peer.Port)})
			}
		}
	}
	const unseen = maxGraphSwitches
	for i := range g.leaves {
		l := &g.leaves[i]
		nearer, open := make([]uint64, len(links)), g.openPorts(l)
		hops := slices.Repeat([]uint16{unseen}, len(links))
		hops[l.at] = 0
		queue := append(make([]uint16, 0, len(links)), uint16(l.at))
		for head := 0; head < len(queue); head++ {
			further := hops[queue[head]] + 1
			if len(queue) == len(links) && further > hops[queue[len(queue)-1]] {
				break // the rest are the farthest
			}
			for _, link := range links[queue[head]] {
				if open != nil && !open[link.to].Has(int(link.back)) {
					continue
				}
				if hops[link.to] == unseen {
					hops[link.to] = further
					queue = append(queue, link.to)
				}
				if hops[link.to] == further {
					nearer[link.to] |= uint64(hwmodel.Only(int(link.back)))
				}
			}
		}
		l.others = queue[1:]
		l.nearer = nearer
	}
	return nil
}

// peer returns the switch to which a port leads.
func (g *graph) peer(at, port int) int { return int(g.peers[at*g.Ports+port]) }

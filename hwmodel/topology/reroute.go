package topology

import (
	"cmp"
	"fmt"
	"slices"

	"hwsim/hwmodel"
)

// Link is one between two switches, given by their numbers.
type Link [2]int

// Links lists those between switches, the lower number first.
func (n *Network) Links() (links []Link) {
	for _, e := range n.edges() {
		if !e.FromNode {
			links = append(links, Link{e.From, e.To})
		}
	}
	return links
}

func (n *Network) edges() (edges []Edge) {
	for at := range n.Switches {
		for _, peer := range n.Switches[at].Peers {
			if peer.IsNode {
				edges = append(edges, Edge{From: peer.Index, FromNode: true, To: at, Latency: peer.Latency})
			} else if peer.IsSwitch() && peer.Index > at {
				edges = append(edges, Edge{From: at, To: peer.Index, Latency: peer.Latency})
			}
		}
	}
	return edges
}

// CutOffError lists the nodes that have no path to the largest part of a network.
type CutOffError []int

func (e CutOffError) Error() string {
	return fmt.Sprintf("the network falls apart: node %d is cut off, of %d in all", e[0], len(e))
}

// Reroute takes links out of a network, and routes what is left by a search, as Graph does. It changes the network
// and returns it. Switches, ports and nodes keep their numbers. Of parallel links, each mention takes out one.
// Where packets keep to the preferred ports, the search begins with the routes that the network had.
func (n *Network) Reroute(down []Link, o Options) (*Network, error) {
	g, err := n.without(down, o)
	if err != nil {
		return nil, err
	}
	g.stepAtPeaks()
	if o.chooses() && !o.detours() {
		g.routeByChoices()
	} else {
		g.routeEvenly(len(down) == 0)
	}
	for at := range n.Switches {
		if s := &n.Switches[at]; !s.isLinked() { // it routes nothing, but its table should be a lawful one
			s.Registers.Routes = hwmodel.RouteTable{{Last: 1<<n.AddressBits - 1, Ports: 1}}
		}
	}
	return n, n.checkRules()
}

func (s *Switch) isLinked() bool {
	return slices.ContainsFunc(s.Peers, func(p Peer) bool { return p.Latency > 0 })
}

// without takes links out, and finds all shortest paths through the rest. Levels and ranks are the whole network's.
func (n *Network) without(down []Link, o Options) (*graph, error) {
	l, err := newLayout(n.edges())
	if err != nil {
		return nil, err
	}
	g := &graph{Network: n, layout: l, digits: newDigits(l), frugal: o.FewestLanes}
	for _, link := range down {
		if err := n.takeOut(link); err != nil {
			return nil, err
		}
	}
	if err := g.keepLargestPart(); err != nil {
		return nil, err
	}
	g.forgetRoutes()
	if o.detours() && n.groups.switches > 0 {
		g.detourThroughGroups()
	} else if o.detours() {
		g.former = nil // the addresses change
		g.addWaypoints(o)
	}
	g.NACKsApart = slices.ContainsFunc(g.nodes, func(nodes []Edge) bool { return nodes == nil })
	g.rankTreeByLevel()
	return g, g.findPaths()
}

// takeOut removes the last of the links between two switches.
func (n *Network) takeOut(link Link) error {
	for port, peer := range slices.Backward(n.Switches[link[0]].Peers) {
		if peer.IsSwitch() && peer.Index == link[1] {
			n.Switches[link[0]].Peers[port] = Peer{}
			n.Switches[link[1]].Peers[peer.Port] = Peer{}
			return nil
		}
	}
	return fmt.Errorf("no link joins switch %d and switch %d", link[0], link[1])
}

// keepLargestPart refuses a network whose nodes are not all joined. It unlinks the switches that no node can reach.
func (g *graph) keepLargestPart() error {
	left := layout{neighbours: make([][]int, len(g.Switches))}
	for _, link := range g.Links() {
		left.addLink(link[0], link[1])
	}
	inside := left.largestPart(g.nodes)
	var cutOff CutOffError
	for node := range g.Nodes {
		if !inside[g.Nodes[node].Peer.Index] {
			cutOff = append(cutOff, node)
		}
	}
	if cutOff != nil {
		return cutOff
	}
	for at := range g.Switches {
		if !inside[at] {
			clear(g.Switches[at].Peers)
		}
	}
	return nil
}

// forgetRoutes leaves a network with its links and addresses.
func (g *graph) forgetRoutes() {
	g.Ordered, g.Rerouted = true, true
	for at := range g.Switches {
		s := &g.Switches[at]
		g.former = append(g.former, s.Registers.Routes)
		s.Registers = hwmodel.Registers{Detours: hwmodel.Detours{Edges: s.Registers.Detours.Edges}}
		var addresses []uint32
		for _, e := range g.nodes[at] {
			addresses = append(addresses, g.Nodes[e.From].Address)
		}
		if addresses != nil {
			g.leaves = append(g.leaves, leaf{at: at, addresses: addresses})
		}
	}
	slices.SortFunc(g.leaves, func(a, b leaf) int { return cmp.Compare(a.addresses[0], b.addresses[0]) })
}

// rankTreeByLevel makes a tree's only peaks the turns from down to up, which few routes have.
func (g *graph) rankTreeByLevel() {
	if g.isTree() {
		downward := func(a, b int) int { return g.level[b] - g.level[a] }
		g.rank = placesIn(slices.SortedStableFunc(slices.Values(g.ranked), downward))
	}
}

package topology

import "hwsim/hwmodel"

// Dragonfly returns a*h + 1 groups of a switches, with one link between any two
// switches of a group and between any two groups. A switch has p nodes, then its
// a - 1 local ports, then h global ones. A packet moves up a lane on each global
// link, and a detour leads through a third group.
func Dragonfly(p, a, h int, o Options) (*Network, error) {
	groups := a*h + 1
	nodeBits, switchBits := bitsFor(p), bitsFor(a)
	firstGlobal := p + a - 1 // port
	n, err := newNetwork(float64(groups*a*p), float64(groups*a), firstGlobal+h, bitsFor(groups)+switchBits+nodeBits)
	if err != nil {
		return nil, err
	}

	// base returns the address of a switch's first node.
	base := func(at int) int { return (at/a<<switchBits | at%a) << nodeBits }
	// local returns the port from one switch to another of its group.
	local := func(from, to int) int { return p + among(from%a, to%a) }
	// global returns where the link to another group leaves a group.
	global := func(group, other int) (at, port int) {
		link := among(group, other)
		return group*a + link/h, firstGlobal + link%h
	}

	for node := range n.Nodes {
		n.attach(node, base(node/p)+node%p, node/p, node%p, o.LinkLatency)
	}
	for at := range n.Switches {
		for other := at / a * a; other < at; other++ {
			n.join(at, local(at, other), other, local(other, at), o.LinkLatency)
		}
	}
	for group := range groups {
		for other := range group {
			here, herePort := global(group, other)
			there, therePort := global(other, group)
			n.join(here, herePort, there, therePort, o.GlobalLatency)
		}
	}

	n.stepAt(func(_, _, out int) bool { return out >= firstGlobal })
	n.ControlLanes, n.DataLanes = 2, 2
	n.groups.switches, n.groups.shift = a, switchBits+nodeBits
	if o.detours() {
		n.allowDetours(a, n.groups.shift)
	}
	return n, n.tabulate(nodeBits, base, func(from, to int) hwmodel.Rule {
		if to/a == from/a {
			return hwmodel.Rule{Ports: 1 << local(from, to)}
		}
		gateway, port := global(from/a, to/a)
		if gateway != from {
			port = local(from, gateway)
		}
		return hwmodel.Rule{Ports: 1 << port}
	})
}

// groups describes those of a dragonfly, which outlast its failures. Any other network has the zero value.
type groups struct {
	switches int // of each
	shift    int // of an address, to give its group
}

// detourThroughGroups makes each group of a damaged dragonfly a waypoint.
func (g *graph) detourThroughGroups() {
	g.allowDetours(g.groups.switches, g.groups.shift)
	g.waypoints = len(g.Switches) / g.groups.switches
}

// openPorts returns, by switch, those that a damaged dragonfly may take toward a leaf. A route that is
// still whole stays, since the shortest paths would put many on two global links. Any other network gets nil.
func (g *graph) openPorts(l *leaf) []hwmodel.Set {
	if g.groups.switches == 0 {
		return nil
	}
	ports := make([]int, len(g.Switches))
	for at := range ports {
		ports[at], _ = g.former[at].Lookup(l.addresses[0])
	}
	open := make([]hwmodel.Set, len(g.Switches))
	for from := range open {
		at := from
		for at != l.at && at != noSwitch {
			at = g.peer(at, ports[at])
		}
		open[from] = hwmodel.Only(ports[from])
		if at == noSwitch {
			open[from] = hwmodel.Set(hwmodel.Mask(g.Ports))
		}
	}
	return open
}

// among returns the place of other in a list that leaves out own.
func among(own, other int) int {
	if other > own {
		return other - 1
	}
	return other
}

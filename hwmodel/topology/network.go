// Package topology wires switches and nodes together, and is the software that
// works out their routes, addresses and lanes.
package topology

import (
	"fmt"
	"math/bits"

	"hwsim/hwmodel"
)

// Limits on a network.
const (
	MaxNodes       = 1 << 16
	MaxSwitches    = 1 << 15
	MaxAddressBits = 20
	MaxRules       = 1 << 12
	// maxTabulated bounds the switches of a network whose routes are worked out pair by pair.
	maxTabulated = 1 << 13
)

// Network is a wired and routed network. Its switches all have the same number of ports.
type Network struct {
	Ports       int
	Switches    []Switch // leaves first
	Nodes       []Node
	AddressBits int
	// The lanes that a class needs to be free of deadlock: one that keeps to the
	// preferred ports, and one that follows the routing.
	ControlLanes, DataLanes int
	Rerouted                bool     // by a search, which Options.FewestLanes steers
	NACKsApart              bool     // DataLanes leaves out the routes that only a switch's NACKs take
	Ordered                 bool     // each pair of nodes has one path
	SwitchNames             []string // for messages; nil unless a file gives them

	groups groups // of a dragonfly
}

// Switch is one switch's place in the network.
type Switch struct {
	Peers     []Peer // by port
	Registers hwmodel.Registers
}

// Node is one node's place in the network.
type Node struct {
	Address uint32
	Peer    Peer
}

// Peer is the far end of a link. Its zero value is a port with no link.
type Peer struct {
	Index   int // of the switch or node
	Port    int
	Latency int // cycles, 1 or more
	IsNode  bool
}

// IsSwitch tells whether the link leads to a switch.
func (p Peer) IsSwitch() bool { return p.Latency > 0 && !p.IsNode }

func (p Peer) String() string {
	if p.IsNode {
		return fmt.Sprint("nic:", p.Index)
	}
	return fmt.Sprint("switch:", p.Index)
}

// Options holds what all topologies take.
type Options struct {
	Routing       string
	LinkLatency   int
	GlobalLatency int
	Horizontal    int  // links between neighbours in a fat tree's chains
	FewestLanes   bool // Reroute keeps to the shortest paths that need fewest, however unevenly they load the links
}

func (o Options) detours() bool { return o.Routing == "valiant" || o.Routing == "ugal" }

// chooses tells whether packets may leave the preferred ports.
func (o Options) chooses() bool { return o.Routing != "minimal" }

// withDetours finishes a network that has no detours of its own.
func (n *Network) withDetours(o Options) (*Network, error) {
	if o.detours() {
		return n.Reroute(nil, o)
	}
	return n, nil
}

// RoutingError blames the routing, rather than the topology's size.
type RoutingError struct{ error }

func tooLarge(format string, arguments ...any) error {
	return fmt.Errorf("the fabric is too large: "+format, arguments...)
}

// newNetwork returns one without links. Its size is given in floats, since it may be far too large.
func newNetwork(nodes, switches float64, ports, addressBits int) (*Network, error) {
	switch {
	case ports > hwmodel.MaxPorts:
		return nil, fmt.Errorf("its switches need %d ports, past the limit of %d", ports, hwmodel.MaxPorts)
	case nodes > MaxNodes:
		return nil, tooLarge("its %.6g nodes are past the limit of %d", nodes, MaxNodes)
	case switches > MaxSwitches:
		return nil, tooLarge("its %.6g switches are past the limit of %d", switches, MaxSwitches)
	case addressBits > MaxAddressBits:
		return nil, tooLarge("its addresses need %d bits, past the limit of %d", addressBits, MaxAddressBits)
	}
	ports = max(ports, 2)
	n := &Network{
		Ports:        ports,
		Switches:     make([]Switch, int(switches)),
		Nodes:        make([]Node, int(nodes)),
		AddressBits:  max(addressBits, bitsFor(ports)),
		ControlLanes: 1,
		DataLanes:    1,
		Ordered:      true,
	}
	for i := range n.Switches {
		n.Switches[i].Peers = make([]Peer, n.Ports)
	}
	return n, nil
}

// bitsFor returns the bits that hold 0 to count-1.
func bitsFor(count int) int { return bits.Len(uint(count - 1)) }

func (n *Network) attach(node, address, at, port, latency int) {
	n.Nodes[node] = Node{uint32(address), Peer{Index: at, Port: port, Latency: latency}}
	n.Switches[at].Peers[port] = Peer{Index: node, Latency: latency, IsNode: true}
	n.Switches[at].Registers.Detours.Edges |= 1 << port
}

func (n *Network) join(a, aPort, b, bPort, latency int) {
	n.Switches[a].Peers[aPort] = Peer{Index: b, Port: bPort, Latency: latency}
	n.Switches[b].Peers[bPort] = Peer{Index: a, Port: aPort, Latency: latency}
}

// tabulate makes every switch's rules. A switch's nodes sit on its first ports, and
// have the addresses from base(switch) up; bases rise with the switch's number.
// Neighbouring switches that are reached by the same ports share a rule.
func (n *Network) tabulate(nodeBits int, base func(at int) int, rule func(from, to int) hwmodel.Rule) error {
	if len(n.Switches) > maxTabulated {
		return tooLarge("its %d switches are past this topology's limit of %d", len(n.Switches), maxTabulated)
	}
	for from := range n.Switches {
		var rules hwmodel.RouteTable
		for to := range n.Switches {
			r := hwmodel.Rule{DigitBits: uint8(nodeBits), Ports: n.Switches[from].Registers.Detours.Edges}
			if to != from {
				r = rule(from, to)
			}
			r.First = uint32(base(to))
			r.Last = r.First + 1<<nodeBits - 1
			if last := len(rules) - 1; last >= 0 && rules[last].Ports == r.Ports {
				rules[last].Last = r.Last
			} else if r.Ports != 0 {
				rules = append(rules, r)
			}
			n.Ordered = n.Ordered && !r.Choice
		}
		n.Switches[from].Registers.Routes = rules
		if len(rules) > MaxRules {
			break // it is refused
		}
	}
	return n.checkRules()
}

func (n *Network) checkRules() error {
	for at := range n.Switches {
		if rules := len(n.Switches[at].Registers.Routes); rules > MaxRules {
			const tooMany = "the fabric is too large for it: switch %d needs %d rules, past the limit of %d"
			return RoutingError{fmt.Errorf(tooMany, at, rules, MaxRules)}
		}
	}
	return nil
}

// stepAt makes packets move up a lane at the turns for which steps is true.
func (n *Network) stepAt(steps func(at, in, out int) bool) {
	for at := range n.Switches {
		s := &n.Switches[at]
		for in, from := range s.Peers {
			for out, to := range s.Peers {
				if from.Latency > 0 && to.IsSwitch() && steps(at, in, out) {
					s.Registers.Steps[in] |= 1 << out
				}
			}
		}
	}
}

// allowDetours divides the switches into regions of that many, each with its own
// value of the addresses' bits above shift.
func (n *Network) allowDetours(switches, shift int) {
	n.Ordered = false
	n.DataLanes = n.ControlLanes + 1
	for at := range n.Switches {
		d := &n.Switches[at].Registers.Detours
		d.Regions = uint16(len(n.Switches) / switches)
		d.Region = uint16(at / switches)
		d.Shift = uint8(shift)
	}
}

// Single returns one switch with a node on every port. It needs no rules.
func Single(ports int, o Options) (*Network, error) {
	n, err := newNetwork(float64(ports), 1, ports, 0)
	if err != nil {
		return nil, err
	}
	for node := range ports {
		n.attach(node, node, 0, node, o.LinkLatency)
	}
	return n.withDetours(o)
}

package topology

import (
	"math"

	"hwsim/hwmodel"
)

// FatTree returns a k-ary tree of that many levels. A switch has k ports down and
// then k up. An address is the node's number in base k, a bit field to each digit.
// At level l, digit l of the destination names the port down, and the preferred
// port up (d-mod-k). No route turns from down to up, so one lane is enough.
func FatTree(k, levels int, o Options) (*Network, error) {
	digitBits, nodes := bitsFor(k), math.Pow(float64(k), float64(levels))
	ports := k
	if levels > 1 {
		ports = 2*k + 2*o.Horizontal
	}
	n, err := newNetwork(nodes, nodes/float64(k)*float64(levels), ports, digitBits*levels)
	if err != nil {
		return nil, err
	}
	address := func(node int) (fields int) {
		for shift := 0; node > 0; node, shift = node/k, shift+digitBits {
			fields |= node % k << shift
		}
		return fields
	}
	for node := range n.Nodes {
		n.attach(node, address(node), node/k, node%k, o.LinkLatency)
	}
	perLevel := len(n.Nodes) / k
	for level, stride := 0, 1; level < levels; level, stride = level+1, stride*k {
		for place := range perLevel {
			at, first := level*perLevel+place, place/stride*stride*k
			down := hwmodel.Rule{
				First: uint32(address(first)), Last: uint32(address(first + stride*k - 1)),
				Shift: uint8(level * digitBits), DigitBits: uint8(digitBits), Ports: hwmodel.Mask(k),
			}
			n.Switches[at].Registers.Routes = hwmodel.RouteTable{down}
			if level > 0 && o.Horizontal > 0 {
				n.chain(at, place/(stride/k)%k, stride/k, k, o)
			}
			if level == levels-1 {
				continue
			}
			up := down
			up.First, up.Last, up.Ports, up.Choice = 0, 1<<n.AddressBits-1, down.Ports<<k, true
			n.Switches[at].Registers.Routes = hwmodel.RouteTable{down, up}
			for port := range k {
				digit := place / stride % k
				n.join(at, k+port, at+perLevel+(port-digit)*stride, digit, o.LinkLatency)
			}
		}
	}
	n.Ordered = levels == 1 || !o.chooses()
	return n, o.withoutDetours("a fat tree")
}

// chain joins a switch to the next of the k that have the same switches below them,
// which is stride further on. Its last ports lead back along the chain, and then forth.
// A circuit on its way down may step toward the farther end, and never turns round.
// The chain is open, so it closes no cycle of waits and needs no lane.
func (n *Network) chain(at, place, stride, k int, o Options) {
	back, forth := 2*k, 2*k+o.Horizontal
	var backward, forward uint64
	for link := range o.Horizontal {
		if place > 0 {
			backward |= 1 << (back + link)
		}
		if place < k-1 {
			forward |= 1 << (forth + link)
			n.join(at, forth+link, at+stride, back+link, o.LinkLatency)
		}
	}
	sideways := make([]uint64, n.Ports)
	for in := range sideways {
		if sideways[in] = backward; in < back && place < k/2 || back <= in && in < forth {
			sideways[in] = forward
		}
	}
	n.Switches[at].Registers.Sideways = sideways
}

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
	n, err := newNetwork(nodes, nodes/float64(k)*float64(levels), k*min(levels, 2), digitBits*levels)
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

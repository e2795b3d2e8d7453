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
	digitBits := bitsFor(k)
	nodes := math.Pow(float64(k), float64(levels))
	ports := k
	if levels > 1 {
		ports = 2*k + 2*o.Horizontal
	}
	n, err := newNetwork(nodes, nodes/float64(k)*float64(levels), ports, digitBits*levels)
	if err != nil {
		return nil, err
	}
	address := func(node int) (fields int) {
		for shift := 0; node > 0; shift += digitBits {
			fields |= (node % k) << shift
			node /= k
		}
		return fields
	}
	for node := range n.Nodes {
		n.attach(node, address(node), node/k, node%k, o.LinkLatency)
	}
	perLevel := len(n.Nodes) / k
	stride := 1 // the leaves below a switch of this level
	for level := range levels {
		for place := range perLevel {
			at := level*perLevel + place
			firstNode := place / stride * stride * k
			down := hwmodel.Rule{
				First:     uint32(address(firstNode)),
				Last:      uint32(address(firstNode + stride*k - 1)),
				Shift:     uint8(level * digitBits),
				DigitBits: uint8(digitBits),
				Ports:     hwmodel.Mask(k),
			}
			if level > 0 && o.Horizontal > 0 {
				n.chain(at, place/(stride/k)%k, stride/k, k, o)
			}
			if level == levels-1 {
				n.Switches[at].Registers.Routes = hwmodel.RouteTable{down}
				continue
			}
			up := hwmodel.Rule{
				Last:      1<<n.AddressBits - 1,
				Shift:     down.Shift,
				DigitBits: down.DigitBits,
				Choice:    true,
				Ports:     down.Ports << k,
			}
			n.Switches[at].Registers.Routes = hwmodel.RouteTable{down, up}
			digit := place / stride % k
			for port := range k {
				parent := at + perLevel + (port-digit)*stride
				n.join(at, k+port, parent, digit, o.LinkLatency)
			}
		}
		stride *= k
	}
	n.Ordered = levels == 1 || !o.chooses()
	return n.withDetours(o)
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
		joinsFirstHalf := in < back && place < k/2
		goesForth := back <= in && in < forth
		if joinsFirstHalf || goesForth {
			sideways[in] = forward
		} else {
			sideways[in] = backward
		}
	}
	n.Switches[at].Registers.Sideways = sideways
}

package topology

import (
	"math"

	"hwsim/hwmodel"
)

// FlatFly returns a flattened butterfly: k^dims switches on a grid, each joined to
// all that differ from it in one coordinate. A switch has p nodes, then k - 1 ports
// for each dimension, the most significant first. The preferred route corrects the
// dimensions in that order, and a packet moves up a lane when it departs from it.
// A detour leads through a third switch.
func FlatFly(k, dims, p int, o Options) (*Network, error) {
	switches := math.Pow(float64(k), float64(dims))
	switchBits, nodeBits := int(math.Ceil(math.Log2(switches))), bitsFor(p)
	n, err := newNetwork(switches*float64(p), switches, p+dims*(k-1), switchBits+nodeBits)
	if err != nil {
		return nil, err
	}

	// base returns the address of a switch's first node.
	base := func(at int) int { return at << nodeBits }
	// port returns the one that leads from one coordinate to another, in a dimension.
	port := func(dim, own, other int) int { return p + dim*(k-1) + among(own, other) }
	dimensionOf := func(port int) int { return (port - p) / (k - 1) }
	// nearer returns the ports that bring a packet nearer.
	nearer := func(from, to int) (ports hwmodel.Set) {
		for dim := dims - 1; dim >= 0; dim-- {
			if from%k != to%k {
				ports.Add(port(dim, from%k, to%k))
			}
			from /= k
			to /= k
		}
		return ports
	}

	for node := range n.Nodes {
		n.attach(node, base(node/p)+node%p, node/p, node%p, o.LinkLatency)
	}
	for at := range n.Switches {
		stride := 1
		for dim := dims - 1; dim >= 0; dim-- {
			own := at / stride % k
			for other := range own {
				neighbour := at + (other-own)*stride
				n.join(at, port(dim, own, other), neighbour, port(dim, other, own), o.LinkLatency)
			}
			stride *= k
		}
	}

	n.stepAt(func(_, in, out int) bool { return in >= p && dimensionOf(out) <= dimensionOf(in) })
	choosing := o.chooses() && !o.detours()
	if choosing {
		n.DataLanes = dims
	} else if o.detours() {
		n.allowDetours(1, nodeBits)
	}
	return n, n.tabulate(nodeBits, base, func(from, to int) hwmodel.Rule {
		ports := nearer(from, to)
		if choosing && ports.Len() > 1 {
			return hwmodel.Rule{Ports: uint64(ports), Choice: true}
		}
		return hwmodel.Rule{Ports: 1 << ports.First()}
	})
}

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
	switches, nodeBits := math.Pow(float64(k), float64(dims)), bitsFor(p)
	n, err := newNetwork(switches*float64(p), switches, p+dims*(k-1), int(math.Ceil(math.Log2(switches)))+nodeBits)
	if err != nil {
		return nil, err
	}
	// ports returns those that bring a packet nearer.
	ports := func(from, to int) (mask uint64) {
		for dim := dims - 1; dim >= 0; dim, from, to = dim-1, from/k, to/k {
			if from%k != to%k {
				mask |= 1 << (p + dim*(k-1) + among(from%k, to%k))
			}
		}
		return mask
	}
	for node := range n.Nodes {
		n.attach(node, node/p<<nodeBits|node%p, node/p, node%p, o.LinkLatency)
	}
	for at := range n.Switches {
		for dim, stride := dims-1, 1; dim >= 0; dim, stride = dim-1, stride*k {
			own, first := at/stride%k, p+dim*(k-1)
			for other := range own {
				n.join(at, first+among(own, other), at+(other-own)*stride, first+among(other, own), o.LinkLatency)
			}
		}
	}
	n.stepAt(func(_, in, out int) bool { return in >= p && (out-p)/(k-1) <= (in-p)/(k-1) })
	choosing := o.chooses() && !o.detours()
	if choosing {
		n.DataLanes = dims
	} else if o.detours() {
		n.allowDetours(1, nodeBits)
	}
	return n, n.tabulate(nodeBits, func(at int) int { return at << nodeBits }, func(from, to int) hwmodel.Rule {
		mask := ports(from, to)
		if choosing && mask&(mask-1) != 0 {
			return hwmodel.Rule{Ports: mask, Choice: true}
		}
		return hwmodel.Rule{Ports: mask & -mask}
	})
}

package topology

import (
	"math"
	"slices"

	"hwsim/hwmodel"
)

// Mesh returns k^dims switches on a grid, each joined to its neighbours. A switch's number has its coordinates as
// digits in base k. It has p nodes, and then a port back and a port forth for each dimension, the most significant
// first. The preferred route finishes the dimensions in that order, for which one lane is enough.
func Mesh(k, dims, p int, o Options) (*Network, error) {
	return (&mesh{k: k, dims: dims, p: p}).build(o)
}

// Torus returns a Mesh whose rows are closed to rings. The preferred route goes the shorter way round. A packet
// moves up a lane after a link that closes a ring, and falls back when it turns, so two lanes are enough.
func Torus(k, dims, p int, o Options) (*Network, error) {
	return (&mesh{k: k, dims: dims, p: p, wraps: true}).build(o)
}

// mesh is one, or a torus, while it is built.
type mesh struct {
	*Network
	k, dims, p int
	wraps      bool
}

func (m *mesh) build(o Options) (_ *Network, err error) {
	switches := math.Pow(float64(m.k), float64(m.dims))
	addressBits := int(math.Ceil(math.Log2(switches))) + bitsFor(m.p)
	m.Network, err = newNetwork(switches*float64(m.p), switches, m.p+2*m.dims, addressBits)
	if err != nil {
		return nil, err
	}
	for at := range m.Switches {
		m.wire(at, o.LinkLatency)
		m.route(at)
	}
	if o.chooses() {
		return m.Reroute(nil, o)
	}
	const oneHop = 3 // in a ring up to this long, no route goes on
	if m.wraps && m.k > oneHop {
		m.breakRings()
	}
	return m.Network, nil
}

// base returns the address of a switch's first node.
func (m *mesh) base(at int) int { return at << bitsFor(m.p) }

// back returns a dimension's port toward lower coordinates. The next one leads forth.
func (m *mesh) back(dim int) int { return m.p + 2*dim }

func (m *mesh) dimensionOf(port int) int { return (port - m.p) / 2 }

// coordinate returns a switch's in a dimension, and by how much its neighbours' numbers differ there.
func (m *mesh) coordinate(at, dim int) (own, stride int) {
	stride = int(math.Pow(float64(m.k), float64(m.dims-1-dim)))
	return at / stride % m.k, stride
}

func (m *mesh) wire(at, latency int) {
	for port := range m.p {
		m.attach(at*m.p+port, m.base(at)+port, at, port, latency)
	}
	for dim := range m.dims {
		own, stride := m.coordinate(at, dim)
		next := (own + 1) % m.k
		if next > own || m.wraps {
			m.join(at, m.back(dim)+1, at+(next-own)*stride, m.back(dim), latency)
		}
	}
}

// route writes a switch's rules, for ever wider ranges: its own nodes, its row, its plane, and so on.
func (m *mesh) route(at int) {
	var t table
	t.add(m.addresses(at, 1), hwmodel.Rule{DigitBits: uint8(bitsFor(m.p)), Ports: hwmodel.Mask(m.p)})
	for dim := m.dims - 1; dim >= 0; dim-- {
		own, stride := m.coordinate(at, dim)
		first := at - at%(stride*m.k)
		for other := range m.k {
			t.add(m.addresses(first+other*stride, stride), m.toward(dim, own, other))
		}
	}
	unused := func(r hwmodel.Rule) bool { return r.Ports == 0 }
	m.Switches[at].Registers.Routes = slices.DeleteFunc(hwmodel.RouteTable(t), unused)
}

// addresses returns the first and the last of a run of switches.
func (m *mesh) addresses(first, switches int) []uint32 {
	return []uint32{uint32(m.base(first)), uint32(m.base(first+switches) - 1)}
}

// toward returns the rule that leads from one coordinate to another. Half way round a ring,
// a bit of the destination splits the tie: that of its node if they are even in number, else that of its switch.
func (m *mesh) toward(dim, own, other int) hwmodel.Rule {
	back, forth := uint64(1)<<m.back(dim), uint64(2)<<m.back(dim)
	ahead := (other - own + m.k) % m.k
	switch {
	case other == own:
		return hwmodel.Rule{}
	case m.wraps && 2*ahead == m.k:
		return hwmodel.Rule{Shift: uint8(m.p % 2 * bitsFor(m.p)), DigitBits: 1, Ports: back | forth}
	case m.wraps && 2*ahead < m.k, !m.wraps && other > own:
		return hwmodel.Rule{Ports: forth}
	}
	return hwmodel.Rule{Ports: back}
}

// breakRings sets a torus's steps and falls. No packet waits in lane 0 beyond the link that closes its ring,
// and none comes round to that link in lane 1.
func (m *mesh) breakRings() {
	m.ControlLanes, m.DataLanes = 2, 2
	m.stepAt(func(at, in, out int) bool {
		if in < m.p || m.dimensionOf(in) != m.dimensionOf(out) {
			return false
		}
		own, _ := m.coordinate(at, m.dimensionOf(in))
		if in == m.back(m.dimensionOf(in)) {
			return own == 0
		}
		return own == m.k-1
	})
	for at := range m.Switches {
		falls := make([]uint64, m.Ports)
		for in := m.p; in < m.Ports; in++ {
			falls[in] = hwmodel.Mask(m.Ports) &^ hwmodel.Mask(m.back(m.dimensionOf(in)+1))
		}
		m.Switches[at].Registers.Falls = falls
	}
}

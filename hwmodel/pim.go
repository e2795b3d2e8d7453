package hwmodel

import "math/bits"

// PIM is the twin of rtl/pim.sv, and makes the same draws.
type PIM struct {
	ports, iterations int
	grant, accept     [MaxPorts]xorshift // by output, and by input
	grants            [MaxPorts]uint64   // by input; empty between calls
}

// NewPIM returns a matcher with seed 0.
func NewPIM(ports, iterations int) *PIM {
	m := &PIM{ports: ports, iterations: iterations}
	m.Reset(0)
	return m
}

// Reset restarts the generators: first the outputs', then the inputs'.
func (m *PIM) Reset(seed uint32) {
	start := func(generator int) xorshift { return xorshift(seed ^ uint32(generator+1)*0x9e3779b9 | 1) }
	for p := range m.ports {
		m.grant[p], m.accept[p] = start(p), start(m.ports+p)
	}
}

// Match runs the iterations, stopping early once no grant is refused.
func (m *PIM) Match(r *Requests) (matched uint64) {
	inputs, outputs := r.Inputs, r.Outputs
	for iteration := 0; iteration < m.iterations && outputs != 0; iteration++ {
		var granted, granting uint64
		for ; outputs != 0; outputs &= outputs - 1 {
			out := lowest(outputs)
			if asking := r.Askers[out] & inputs; asking != 0 {
				in := m.grant[out].draw(asking)
				m.grants[in] |= bit(out)
				granted |= bit(in)
				granting |= bit(out)
			}
		}
		inputs &^= granted
		for ; granted != 0; granted &= granted - 1 {
			in := lowest(granted)
			out := m.accept[in].draw(m.grants[in])
			m.grants[in] = 0
			r.InputOf[out] = uint8(in)
			matched |= bit(out)
		}
		outputs = granting &^ matched
	}
	return matched
}

// xorshift is Marsaglia's 32-bit generator, which costs a few gates.
type xorshift uint32

// draw steps the generator and picks a member of a set that is not empty.
func (x *xorshift) draw(candidates uint64) int {
	*x ^= *x << 13
	*x ^= *x >> 17
	*x ^= *x << 5
	for skip := int(*x>>16) * bits.OnesCount64(candidates) >> 16; skip > 0; skip-- {
		candidates &= candidates - 1
	}
	return lowest(candidates)
}

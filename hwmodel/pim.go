package hwmodel

// PIM is the twin of rtl/pim.sv, and makes the same draws.
type PIM struct {
	ports, iterations int
	grant, accept     [MaxPorts]xorshift // by output, and by input
}

// NewPIM returns a matcher with seed 0.
func NewPIM(ports, iterations int) *PIM {
	m := &PIM{ports: ports, iterations: iterations}
	m.Reset(0)
	return m
}

// Reset restarts the generators: first the outputs', then the inputs'.
func (m *PIM) Reset(seed uint32) {
	for p := range m.ports {
		m.grant[p], m.accept[p] = newXorshift(seed, p), newXorshift(seed, m.ports+p)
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
				r.grants[in] |= bit(out)
				granted |= bit(in)
				granting |= bit(out)
			}
		}
		inputs &^= granted
		for ; granted != 0; granted &= granted - 1 {
			in := lowest(granted)
			out := m.accept[in].draw(r.grants[in])
			r.grants[in] = 0
			r.InputOf[out] = uint8(in)
			matched |= bit(out)
		}
		outputs = granting &^ matched
	}
	return matched
}

package hwmodel

// PIM is the twin of rtl/pim.sv, parallel iterative matching: outputs grant and inputs accept at random. It makes
// the same draws as the RTL.
type PIM struct {
	ports, iterations int
	grant             perPort[xorshift] // by output
	accept            perPort[xorshift] // by input
}

// NewPIM returns a matcher with seed 0.
func NewPIM(ports, iterations int) *PIM {
	m := &PIM{ports: ports, iterations: iterations}
	m.Reset(0)
	return m
}

// Reset restarts the generators. The outputs' are numbered first, and then the inputs'.
func (m *PIM) Reset(seed uint32) {
	for port := range m.ports {
		m.grant[port] = newXorshift(seed, port)
		m.accept[port] = newXorshift(seed, m.ports+port)
	}
}

// Match runs the iterations, stopping early once no grant is refused.
func (m *PIM) Match(r *Requests) uint64 {
	requesters := r.requesters()
	inputs, outputs := Set(r.Inputs), Set(r.Outputs) // those that are still unmatched
	var matched Set
	for iteration := 0; iteration < m.iterations && outputs != 0; iteration++ {
		// Grant: each output draws one of the inputs that request it.
		var granted Set
		for out := range outputs.All() {
			candidates := *requesters.at(out) & inputs
			if candidates == 0 {
				outputs &^= Only(out)
				continue
			}
			in := m.grant[out].draw(candidates)
			r.grants.at(in).Add(out)
			granted |= Only(in)
		}
		inputs &^= granted

		// Accept: each input draws one of the outputs that granted it.
		for in := range granted.All() {
			out := m.accept[in].draw(r.grants[in])
			r.grants[in] = 0
			r.InputOf[out] = uint8(in)
			matched |= Only(out)
		}
		outputs &^= matched
	}
	return uint64(matched)
}

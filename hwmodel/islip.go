package hwmodel

// ISLIP is the twin of rtl/islip.sv.
type ISLIP struct {
	Iterations    int
	grant, accept [MaxPorts]RRArbiter // by output, and by input
}

// Reset returns every pointer to port 0.
func (m *ISLIP) Reset(uint32) { *m = ISLIP{Iterations: m.Iterations} }

// Match runs the iterations, stopping early once no grant is refused.
func (m *ISLIP) Match(r *Requests) (matched uint64) {
	askers, inputs, outputs := r.Askers, r.Inputs, r.Outputs
	for iteration := 0; iteration < m.Iterations && outputs != 0; iteration++ {
		var granted uint64
		for rest := outputs; rest != 0; rest &= rest - 1 {
			out := lowest(rest)
			asking := askers[out] & inputs
			if asking == 0 {
				outputs &^= bit(out)
				continue
			}
			in := m.grant[out].Grant(asking)
			r.grants[in] |= bit(out)
			granted |= bit(in)
		}
		inputs &^= granted
		for ; granted != 0; granted &= granted - 1 {
			in := lowest(granted)
			out := m.accept[in].Grant(r.grants[in])
			r.grants[in] = 0
			r.InputOf[out] = uint8(in)
			matched |= bit(out)
			if iteration == 0 {
				m.grant[out].Advance(in)
				m.accept[in].Advance(out)
			}
		}
		outputs &^= matched
	}
	return matched
}

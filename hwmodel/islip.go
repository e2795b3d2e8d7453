package hwmodel

// ISLIP is the twin of rtl/islip.sv: outputs grant and inputs accept in round-robin order.
type ISLIP struct {
	Iterations int
	grant      perPort[RRArbiter] // by output
	accept     perPort[RRArbiter] // by input
}

// Reset returns every pointer to port 0.
func (m *ISLIP) Reset(uint32) { *m = ISLIP{Iterations: m.Iterations} }

// Match runs the iterations, stopping early once no grant is refused.
func (m *ISLIP) Match(r *Requests) uint64 {
	requesters := r.requesters()
	inputs, outputs := Set(r.Inputs), Set(r.Outputs) // those that are still unmatched
	var matched Set
	for iteration := 0; iteration < m.Iterations && outputs != 0; iteration++ {
		// Grant: each output picks the first input that requests it, from its pointer on.
		var granted Set
		for out := range outputs.All() {
			candidates := *requesters.at(out) & inputs
			if candidates == 0 {
				outputs &^= Only(out)
				continue
			}
			in := m.grant[out].Grant(uint64(candidates))
			r.grants[in] |= Only(out)
			granted |= Only(in)
		}
		inputs &^= granted

		// Accept: each input picks the first output that granted it, from its pointer on.
		movesPointers := iteration == 0
		for in := range granted.All() {
			out := m.accept[in].Grant(uint64(r.grants[in]))
			r.grants[in] = 0
			r.InputOf[out] = uint8(in)
			matched |= Only(out)
			if movesPointers {
				m.grant[out].Advance(in)
				m.accept[in].Advance(out)
			}
		}
		outputs &^= matched
	}
	return uint64(matched)
}

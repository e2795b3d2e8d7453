package hwmodel

// Wavefront is the twin of rtl/wavefront.sv. Diagonal d of the matrix of requests holds the pairs with
// input - output = d modulo Ports, so no two of them share a port. Waves sweep the diagonals in order, from the
// pointer's, and each takes every requested pair whose ports are still free.
type Wavefront struct {
	Ports   int
	pointer int          // the diagonal of wave 0
	trying  perPort[Set] // by wave, the outputs that try in it; empty between calls
}

// Reset puts diagonal 0 first.
func (m *Wavefront) Reset(uint32) { m.pointer = 0 }

// Match does not sweep the whole array. Each output goes straight to the first
// wave in which it has a free requester, and looks again if that input is gone by then.
func (m *Wavefront) Match(r *Requests) uint64 {
	requesters := r.requesters()
	inputs := Set(r.Inputs)   // those that are still unmatched
	looking := Set(r.Outputs) // the outputs that need a wave
	var waves, swept, matched Set
	for {
		// Each of them joins the wave in which it meets its first free requester.
		for out := range looking.All() {
			candidates := *requesters.at(out) & inputs
			if candidates == 0 {
				continue
			}
			start := m.wrap(out + m.pointer) // the input that it meets in wave 0
			in := candidates.FirstFrom(start)
			wave := m.wrap(in - start + m.Ports)
			r.InputOf[out] = uint8(in)
			m.trying.at(wave).Add(out)
			waves |= Only(wave)
		}
		if waves == 0 {
			break
		}

		// The next wave takes the pairs whose input is still free.
		wave := waves.First()
		waves = waves.Rest()
		swept |= Only(wave)
		looking = 0
		for out := range m.trying[wave].All() {
			in := int(r.InputOf[out])
			if inputs.Has(in) {
				inputs &^= Only(in)
				matched |= Only(out)
			} else {
				looking |= Only(out)
			}
		}
		m.trying[wave] = 0
	}

	// The next sweep starts after the first diagonal that had a request.
	if swept != 0 {
		m.pointer = m.wrap(m.pointer + swept.First() + 1)
	}
	return uint64(matched)
}

// wrap reduces a number below twice Ports modulo Ports.
func (m *Wavefront) wrap(n int) int {
	if n >= m.Ports {
		n -= m.Ports
	}
	return n
}

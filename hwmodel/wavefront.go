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
	inputs := Set(r.Inputs) // those that are still unmatched
	var waves Set           // those in which an output tries
	for out := range Set(r.Outputs).All() {
		waves |= m.joinWave(r, out, inputs)
	}
	if waves == 0 {
		return 0
	}
	firstWave := waves.First()

	var matched Set
	for waves != 0 {
		wave := waves.First()
		waves = waves.Rest()
		for out := range m.trying[wave].All() {
			in := int(r.InputOf[out])
			if inputs.Has(in) {
				inputs &^= Only(in)
				matched |= Only(out)
			} else {
				waves |= m.joinWave(r, out, inputs)
			}
		}
		m.trying[wave] = 0
	}

	// The next sweep starts after the first diagonal that had a request.
	m.pointer = m.wrap(m.pointer + firstWave + 1)
	return uint64(matched)
}

// joinWave has an output try the first of these inputs that requests it. It returns the wave in which they meet, as a
// set, which is empty if there is no such input.
func (m *Wavefront) joinWave(r *Requests, out int, inputs Set) Set {
	candidates := *r.requesters().at(out) & inputs
	if candidates == 0 {
		return 0
	}
	start := m.wrap(out + m.pointer) // the input that it meets in wave 0
	in := candidates.FirstFrom(start)
	wave := m.wrap(in - start + m.Ports)
	r.InputOf[out] = uint8(in)
	m.trying.at(wave).Add(out)
	return Only(wave)
}

// wrap reduces a number below twice Ports modulo Ports.
func (m *Wavefront) wrap(n int) int {
	if n >= m.Ports {
		n -= m.Ports
	}
	return n
}

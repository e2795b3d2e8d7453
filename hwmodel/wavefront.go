package hwmodel

// Wavefront is the twin of rtl/wavefront.sv. Diagonal d holds the pairs with
// input - output = d modulo Ports.
type Wavefront struct {
	Ports   int
	pointer int              // the diagonal of the first wave
	due     [MaxPorts]uint64 // by wave, the outputs that try in it; empty between calls
}

// Reset puts diagonal 0 first.
func (m *Wavefront) Reset(uint32) { m.pointer = 0 }

// Match does not sweep the whole array. Each output goes straight to the first
// wave in which it has a free asker, and looks again if that input is gone by then.
func (m *Wavefront) Match(r *Requests) (matched uint64) {
	inputs := r.Inputs
	var waves uint64
	book := func(out int) {
		asking := r.Askers[out] & inputs
		if asking == 0 {
			return
		}
		first := m.wrap(out + m.pointer)
		in := RRArbiter{uint8(first)}.Grant(asking)
		wave := m.wrap(in - first + m.Ports)
		r.InputOf[out] = uint8(in)
		m.due[wave] |= bit(out)
		waves |= bit(wave)
	}
	for rest := r.Outputs; rest != 0; rest &= rest - 1 {
		book(lowest(rest))
	}
	if waves == 0 {
		return 0
	}
	leader := lowest(waves)
	for waves != 0 {
		wave := lowest(waves)
		waves &= waves - 1
		for rest := m.due[wave]; rest != 0; rest &= rest - 1 {
			out := lowest(rest)
			if in := bit(int(r.InputOf[out])); inputs&in != 0 {
				inputs &^= in
				matched |= bit(out)
			} else {
				book(out)
			}
		}
		m.due[wave] = 0
	}
	m.pointer = m.wrap(m.pointer + leader + 1)
	return matched
}

// wrap reduces a number below twice Ports modulo Ports.
func (m *Wavefront) wrap(n int) int {
	if n >= m.Ports {
		n -= m.Ports
	}
	return n
}

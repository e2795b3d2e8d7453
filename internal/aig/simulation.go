package aig

// Simulation holds the value of every node.
type Simulation struct {
	*Circuit
	values, next []uint8
}

// Simulate starts a circuit. Flip-flops that have no first value get one from draw.
func (c *Circuit) Simulate(draw func() bool) *Simulation {
	s := &Simulation{Circuit: c, values: make([]uint8, c.size()), next: make([]uint8, len(c.flops))}
	for i, f := range c.flops {
		if f.first == High || f.first != Low && draw() {
			s.values[c.firstFlop()+i] = 1
		}
	}
	return s
}

// Set gives an input the value 0 or 1.
func (s *Simulation) Set(input Literal, value uint8) { s.values[input>>1] = value }

// Get returns 0 or 1, as of the last Settle.
func (s *Simulation) Get(l Literal) uint8 { return s.values[l>>1] ^ uint8(l&1) }

// Settle evaluates the gates.
func (s *Simulation) Settle() {
	outputs := s.values[s.firstGate():]
	for i, g := range s.gates {
		outputs[i] = s.Get(g[0]) & s.Get(g[1])
	}
}

// Tick is the clock edge that follows Settle.
func (s *Simulation) Tick() {
	for i, f := range s.flops {
		s.next[i] = s.Get(f.next)
	}
	copy(s.values[s.firstFlop():], s.next)
}

package aig

import "math"

// Question asks whether a fault ever shows. A circuit and its faulty copy begin in
// the same state, which may be any, and have the same inputs.
type Question struct {
	Switches []Literal // inputs that are held low
	Fault    Literal   // the one of them that is high in the faulty copy
	Reset    []Literal // inputs that are high in the first cycle
	Checks   []Check
}

// Check is a bit that must be the same in both copies while another is high in the sound one.
type Check struct{ Bit, When Literal }

// Horizon keeps a miter to the neighbourhood of the fault. That can only add runs
// and things to check, so a miter that never goes high is a proof at any horizon.
type Horizon struct {
	Cycles int // the fault must leave alone the flip-flops that it takes more clock edges to reach
	Gates  int // logic that is more gates before what the fault reaches may give any value
}

// Whole is the horizon that leaves out nothing.
var Whole = Horizon{math.MaxInt32, math.MaxInt32}

// The copies in a miter.
const (
	sound = iota
	faulty
)

type miter struct {
	*builder
	of      *Circuit
	reached []bool       // by node: the faulty copy has its own
	near    []bool       // by node: it is within the horizon
	values  [2][]Literal // by copy and node
	started Literal      // it is low in the first cycle only
	unread  []func()     // each gives a flip-flop its next value
}

// Miter returns a circuit whose flip-flops begin low, and whose output "differs" is high when the
// fault shows. It returns ErrTooLarge if more than so many nodes lie within the horizon.
func (c *Circuit) Miter(q Question, horizon Horizon, most int) (*Circuit, error) {
	m := &miter{builder: newBuilder(), of: c}
	checks := m.spread(q, horizon.Cycles)
	if m.gather(checks, horizon.Gates) > most {
		return nil, ErrTooLarge
	}
	m.begin(q)
	differs := Low
	for _, check := range checks {
		unequal := m.xor(m.value(sound, check.Bit), m.value(faulty, check.Bit))
		differs = m.or(differs, m.and(m.value(sound, check.When), unequal))
	}
	for i := 0; i < len(m.unread); i++ {
		m.unread[i]()
	}
	return m.circuit(nil, map[string][]Literal{"differs": {differs}}, Low), nil
}

// spread marks what the fault reaches within so many clock edges. It returns the
// checks that it reaches, and one for each flip-flop that it would reach next.
func (m *miter) spread(q Question, cycles int) (checks []Check) {
	c := m.of
	m.reached = make([]bool, c.size())
	m.reached[q.Fault>>1] = true
	for cycle := 0; ; cycle++ {
		for i, g := range c.gates {
			m.reached[c.firstGate()+i] = m.reached[g[0]>>1] || m.reached[g[1]>>1]
		}
		var next []int
		for i, f := range c.flops {
			if m.reached[f.next>>1] && !m.reached[c.firstFlop()+i] {
				next = append(next, i)
			}
		}
		if cycle == cycles || len(next) == 0 {
			for _, i := range next {
				checks = append(checks, Check{c.flops[i].next, High})
			}
			break
		}
		for _, i := range next {
			m.reached[c.firstFlop()+i] = true
		}
	}
	for _, check := range q.Checks {
		if m.reached[check.Bit>>1] {
			checks = append(checks, check)
		}
	}
	return checks
}

// gather marks and counts the nodes that the checks need. Of those that the
// fault does not reach, it takes the ones up to so many gates before the rest.
func (m *miter) gather(checks []Check, gates int) (count int) {
	m.near = make([]bool, m.of.size())
	var layer []Literal
	for _, check := range checks {
		layer = append(layer, check.Bit, check.When)
	}
	for distance := 0; distance <= gates && len(layer) > 0; distance++ {
		var before []Literal
		for i := 0; i < len(layer); i++ {
			number := int(layer[i] >> 1)
			if m.near[number] {
				continue
			}
			m.near[number] = true
			count++
			operands := m.of.node(number).operands
			if m.reached[number] {
				layer = append(layer, operands[:]...)
			} else {
				before = append(before, operands[:]...)
			}
		}
		layer = before
	}
	return count
}

// begin gives values to the inputs that the question names.
func (m *miter) begin(q Question) {
	for side := range m.values {
		m.values[side] = make([]Literal, m.of.size())
		for number := 1; number < m.of.size(); number++ {
			m.values[side][number] = unknown
		}
	}
	for _, input := range q.Switches {
		m.values[sound][input>>1] = Low
	}
	m.values[faulty][q.Fault>>1] = High
	m.started = m.flop()
	m.load(m.started, High)
	for _, input := range q.Reset {
		m.values[sound][input>>1] = m.or(m.started.Not(), m.input())
	}
}

// value returns what stands for a literal of the circuit in one of the copies.
func (m *miter) value(side int, l Literal) Literal {
	number := int(l >> 1)
	if !m.reached[number] {
		side = sound
	}
	if m.values[side][number] == unknown {
		switch n := m.of.node(number); {
		case n.kind == inputNode || !m.near[number]:
			m.values[side][number] = m.input()
		case n.kind == gateNode:
			m.values[side][number] = m.and(m.value(side, n.operands[0]), m.value(side, n.operands[1]))
		default:
			m.addFlop(number, n.operands[0])
		}
	}
	return m.values[side][number] ^ l&1
}

// addFlop adds a flip-flop to each copy that has its own. They share a first value, which may be either.
func (m *miter) addFlop(number int, next Literal) {
	first := m.input()
	for side := range m.values {
		if side == sound || m.reached[number] {
			state := m.flop()
			m.values[side][number] = m.mux(m.started, state, first)
			m.unread = append(m.unread, func() { m.load(state, m.value(side, next)) })
		}
	}
}

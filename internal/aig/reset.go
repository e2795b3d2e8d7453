package aig

import "slices"

// FromReset returns the circuit as a model checker wants it, with every flip-flop low at first. It behaves
// as c does from any first state, with the input reset high in the first cycle. All its inputs are under the name "".
func (c *Circuit) FromReset(reset Literal) *Circuit {
	b, copies := newBuilder(), make([]Literal, c.size())
	copyOf := func(l Literal) Literal { return copies[l>>1] ^ l&1 }
	started := b.flop()
	b.load(started, High)
	for number := 1; number < c.firstFlop(); number++ {
		copies[number] = b.input()
	}
	inputs, outputs := map[string][]Literal{"": slices.Clone(copies[1:c.firstFlop()])}, map[string][]Literal{}
	copies[reset>>1] = b.or(copies[reset>>1], started.Not())
	flops := make([]Literal, len(c.flops))
	for i, f := range c.flops {
		first := f.first
		if first != Low && first != High {
			first = b.input()
			inputs[""] = append(inputs[""], first)
		}
		flops[i] = b.flop()
		copies[c.firstFlop()+i] = b.mux(started, flops[i], first)
	}
	for i, g := range c.gates {
		copies[c.firstGate()+i] = b.and(copyOf(g[0]), copyOf(g[1]))
	}
	for i, f := range c.flops {
		b.load(flops[i], copyOf(f.next))
	}
	for name, bits := range c.Outputs {
		for _, bit := range bits {
			outputs[name] = append(outputs[name], copyOf(bit))
		}
	}
	return b.circuit(inputs, outputs, Low)
}

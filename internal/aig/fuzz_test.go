package aig

import (
	"slices"
	"strings"
	"testing"
)

// A circuit that is accepted does the same in a simulation and in a formula.
func FuzzCircuit(f *testing.F) {
	f.Add("aag 5 2 1 2 2\n2\n4\n6 10 6\n10\n9\n8 2 4\n10 9 7\ni0 a[0]\ni1 a[1]\no0 y\no1 z[1]\n", uint64(5))
	f.Add("aag 1 0 0 1 1\n2\n2 2 2\no0 loop", uint64(0))
	f.Add("aag 0 -1 1 0 0\n", uint64(0))
	f.Add("aag 1 1 0 0 0\n2\ni0 a[-1]\ni-1 b", uint64(0))
	f.Fuzz(func(t *testing.T, text string, state uint64) {
		c, err := Parse(text)
		if err != nil {
			return
		}
		s, formula := c.Simulate(func() bool { return false }), c.Unroll()
		for node := 1; node <= c.inputs+len(c.flops); node++ {
			bit := state >> (node % 64) & 1
			s.Set(Literal(2*node), uint8(bit))
			formula.Fix(0, Literal(2*node), Literal(bit))
		}
		s.Settle()
		for name, bits := range c.Outputs {
			for _, l := range bits {
				if Literal(s.Get(l)) != formula.At(0, l) {
					t.Errorf("%s is %d in the simulation, and %d in the formula", name, s.Get(l), formula.At(0, l))
				}
			}
		}
		s.Tick()
	})
}

// Nothing but the solver's word for it counts as a proof.
func FuzzSolution(f *testing.F) {
	f.Add("s SATISFIABLE\nv 1 -2 3 0\n")
	f.Add("s UNSATISFIABLE\n")
	f.Fuzz(func(t *testing.T, answer string) {
		solution, err := ParseSolution(answer)
		words := strings.Fields(answer)
		if err == nil && solution == nil && !slices.Contains(words, "UNSATISFIABLE") {
			t.Errorf("it is taken for a proof")
		}
		isThree := func(word string) bool { return strings.TrimLeft(word, "+0") == "3" }
		if solution.High(4) && !slices.ContainsFunc(words, isThree) {
			t.Errorf("variable 3 is taken to be high")
		}
	})
}

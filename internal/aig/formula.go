package aig

import (
	"fmt"
	"strconv"
	"strings"
)

// Formula is some cycles of a circuit, from any state, as clauses. Its literals are
// its own, and it takes in only the nodes that are asked for.
type Formula struct {
	circuit   *Circuit
	cycles    []map[Literal]Literal // by node
	gates     map[[2]Literal]Literal
	variables Literal // the last
	clauses   int
	text      []byte
}

// Unroll returns an empty formula.
func (c *Circuit) Unroll() *Formula {
	f := &Formula{circuit: c, gates: map[[2]Literal]Literal{}}
	f.Require(High)
	return f
}

// Fix gives an input a value in a cycle, before anything that depends on it is asked for.
func (f *Formula) Fix(cycle int, input, value Literal) { f.cycle(cycle)[input] = value }

func (f *Formula) cycle(number int) map[Literal]Literal {
	for len(f.cycles) <= number {
		f.cycles = append(f.cycles, map[Literal]Literal{Low: Low})
	}
	return f.cycles[number]
}

// At returns the value that a literal of the circuit has in a cycle.
func (f *Formula) At(cycle int, l Literal) Literal {
	uninverted := l &^ 1
	value, known := f.cycle(cycle)[uninverted]
	if !known {
		value = f.encode(cycle, f.circuit.node(int(l>>1)))
		f.cycles[cycle][uninverted] = value
	}
	return value ^ l&1
}

// encode takes a node into the formula, with all that it depends on.
func (f *Formula) encode(cycle int, n node) Literal {
	switch {
	case n.kind == gateNode:
		first := f.At(cycle, n.operands[0])
		if first == Low {
			return Low
		}
		return f.and(first, f.At(cycle, n.operands[1]))
	case n.kind == flopNode && cycle > 0:
		return f.At(cycle-1, n.operands[0])
	}
	return f.variable()
}

func (f *Formula) variable() Literal {
	f.variables += 2
	return f.variables
}

// and returns a literal that is high exactly when both are.
func (f *Formula) and(a, b Literal) Literal {
	a, b = min(a, b), max(a, b)
	switch {
	case a == Low || a == b.Not():
		return Low
	case a == High || a == b:
		return b
	}
	both, known := f.gates[[2]Literal{a, b}]
	if !known {
		both = f.variable()
		f.gates[[2]Literal{a, b}] = both
		f.Require(both.Not(), a)
		f.Require(both.Not(), b)
		f.Require(both, a.Not(), b.Not())
	}
	return both
}

// Require adds that one of these literals is high.
func (f *Formula) Require(any ...Literal) {
	for _, l := range any {
		number := int64(l>>1) + 1 // DIMACS counts from 1, and inverts by the sign
		if l&1 != 0 {
			number = -number
		}
		f.text = strconv.AppendInt(f.text, number, 10)
		f.text = append(f.text, ' ')
	}
	f.text = append(f.text, "0\n"...)
	f.clauses++
}

// DIMACS returns the formula as SAT solvers read it.
func (f *Formula) DIMACS() []byte {
	return append(fmt.Appendf(nil, "p cnf %d %d\n", f.variables>>1+1, f.clauses), f.text...)
}

// Solution holds the variables of a formula that are high.
type Solution map[Literal]bool

// ParseSolution reads a solver's answer. It returns nil if the formula has no solution.
func ParseSolution(answer string) (Solution, error) {
	words := strings.Fields(strings.TrimPrefix(answer, "s "))
	if len(words) == 0 || words[0] != "SATISFIABLE" && words[0] != "UNSATISFIABLE" {
		return nil, fmt.Errorf("the solver answers %.100q", answer)
	}
	if words[0] == "UNSATISFIABLE" {
		return nil, nil
	}
	s := Solution{}
	for _, word := range words {
		number, _ := strconv.Atoi(word)
		if number > 0 {
			s[Literal(number-1)<<1] = true
		}
	}
	return s, nil
}

// High tells whether a literal of the formula is high.
// One that was made after the formula was solved does not matter, and is low.
func (s Solution) High(l Literal) bool { return s[l&^1] != (l&1 != 0) }

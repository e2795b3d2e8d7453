// Package aig holds a circuit of AND gates, inverters and flip-flops on one clock.
// It simulates it, unrolls it for a SAT solver, and sets it beside a faulty copy for a model checker.
package aig

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Literal is twice the number of a node, plus one if it is inverted. Node 0 is always low.
type Literal int32

// The constants.
const (
	Low  Literal = 0
	High Literal = 1
)

// Not inverts.
func (l Literal) Not() Literal { return l ^ 1 }

// Circuit has its nodes in this order: Low, the inputs, the flip-flops, the gates.
type Circuit struct {
	Inputs, Outputs map[string][]Literal // by port, from bit 0 up

	inputs int
	flops  []flop
	gates  [][2]Literal
}

type flop struct{ next, first Literal } // first is Low, High, or anything else for unknown

var errFormat = errors.New("the netlist is not the ASCII AIGER that yosys writes")

// Parse reads what yosys writes with `write_aiger -ascii -symbols`.
func Parse(text string) (*Circuit, error) {
	var nodes, inputs, flops, outputs, gates int
	lines := strings.Split(text, "\n")
	_, err := fmt.Sscanf(lines[0], "aag %d %d %d %d %d", &nodes, &inputs, &flops, &outputs, &gates)
	counts := []int{inputs, flops, outputs, gates}
	inRange := slices.Min(counts) >= 0 && slices.Max(counts) <= len(lines)
	if err != nil || !inRange || nodes != inputs+flops+gates || len(lines) <= nodes+outputs {
		return nil, errFormat
	}
	rows, err := parseRows(lines[1:][:nodes+outputs], nodes)
	if err != nil {
		return nil, err
	}
	c := &Circuit{Inputs: map[string][]Literal{}, Outputs: map[string][]Literal{}, inputs: inputs}
	for _, row := range rows[inputs:][:flops] {
		c.flops = append(c.flops, flop{row[1], row[2]})
	}
	for _, row := range rows[inputs+flops+outputs:] {
		// A simulation evaluates the gates once, in their order.
		own := Literal(2 * c.size())
		if row[0] != own || max(row[1], row[2]) >= own {
			return nil, errFormat
		}
		c.gates = append(c.gates, [2]Literal{row[1], row[2]})
	}
	symbols := lines[1+len(rows):]
	namePorts(c.Inputs, symbols, "i%d", rows[:inputs])
	namePorts(c.Outputs, symbols, "o%d", rows[inputs+flops:][:outputs])
	return c, nil
}

// parseRows reads lines of up to three literals, in a circuit of so many nodes.
func parseRows(lines []string, nodes int) ([][3]Literal, error) {
	rows := make([][3]Literal, len(lines))
	for i, line := range lines {
		for j, field := range strings.Fields(line) {
			number, err := strconv.Atoi(field)
			if err != nil || j > 2 || number < 0 || number > 2*nodes+1 {
				return nil, errFormat
			}
			rows[i][j] = Literal(number)
		}
	}
	return rows, nil
}

// namePorts enters the symbols that begin with the number of a row, in this format.
func namePorts(ports map[string][]Literal, symbols []string, format string, rows [][3]Literal) {
	for _, line := range symbols {
		var index uint
		_, err := fmt.Sscanf(line, format, &index)
		if err == nil && index < uint(len(rows)) {
			name(ports, line, rows[index][0])
		}
	}
}

// name enters a line such as "i7 request[2]".
func name(ports map[string][]Literal, line string, l Literal) {
	for _, word := range strings.Fields(line)[1:] {
		port, index, _ := strings.Cut(strings.TrimSuffix(word, "]"), "[")
		bit, _ := strconv.ParseUint(index, 10, 16) // no port is wider
		for len(ports[port]) <= int(bit) {
			ports[port] = append(ports[port], Low)
		}
		ports[port][bit] = l
	}
}

func (c *Circuit) firstFlop() int { return 1 + c.inputs }
func (c *Circuit) firstGate() int { return c.firstFlop() + len(c.flops) }
func (c *Circuit) size() int      { return c.firstGate() + len(c.gates) }

func (c *Circuit) node(number int) node {
	switch {
	case number >= c.firstGate():
		return node{gateNode, c.gates[number-c.firstGate()]}
	case number >= c.firstFlop():
		return node{flopNode, [2]Literal{c.flops[number-c.firstFlop()].next}}
	case number > 0:
		return node{kind: inputNode}
	}
	return node{kind: constantNode}
}

// AIGER returns the circuit in that format's binary form, with this one output and every flip-flop low at first.
func (c *Circuit) AIGER(output Literal) []byte {
	file := fmt.Appendf(nil, "aig %d %d %d 1 %d\n", c.size()-1, c.inputs, len(c.flops), len(c.gates))
	for _, f := range c.flops {
		file = fmt.Appendln(file, f.next)
	}
	file = fmt.Appendln(file, output)
	for i, g := range c.gates {
		own, higher, lower := Literal(c.firstGate()+i)<<1, max(g[0], g[1]), min(g[0], g[1])
		file = binary.AppendUvarint(file, uint64(own-higher))
		file = binary.AppendUvarint(file, uint64(higher-lower))
	}
	return file
}

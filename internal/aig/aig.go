// Package aig holds a circuit of AND gates, inverters and flip-flops on one clock.
// It simulates it, and unrolls it for a SAT solver.
package aig

import (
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
	if counts := []int{inputs, flops, outputs, gates}; err != nil || slices.Min(counts) < 0 || slices.Max(counts) > len(lines) ||
		nodes != inputs+flops+gates || len(lines) <= nodes+outputs {
		return nil, errFormat
	}
	rows := make([][3]Literal, nodes+outputs)
	for i := range rows {
		for j, field := range strings.Fields(lines[1+i]) {
			number, err := strconv.Atoi(field)
			if err != nil || j > 2 || number < 0 || number > 2*nodes+1 {
				return nil, errFormat
			}
			rows[i][j] = Literal(number)
		}
	}
	c := &Circuit{Inputs: map[string][]Literal{}, Outputs: map[string][]Literal{}, inputs: inputs}
	for _, row := range rows[inputs:][:flops] {
		c.flops = append(c.flops, flop{row[1], row[2]})
	}
	for _, row := range rows[inputs+flops+outputs:] {
		// A simulation evaluates the gates once, in their order.
		if own := Literal(2 * (1 + inputs + flops + len(c.gates))); row[0] != own || max(row[1], row[2]) >= own {
			return nil, errFormat
		}
		c.gates = append(c.gates, [2]Literal{row[1], row[2]})
	}
	for _, line := range lines[1+len(rows):] {
		var index uint
		if _, err := fmt.Sscanf(line, "i%d", &index); err == nil && index < uint(inputs) {
			name(c.Inputs, line, rows[index][0])
		} else if _, err := fmt.Sscanf(line, "o%d", &index); err == nil && index < uint(outputs) {
			name(c.Outputs, line, rows[inputs+flops:][index][0])
		}
	}
	return c, nil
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

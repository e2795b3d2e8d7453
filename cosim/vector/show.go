package vector

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/fault"
)

// Cycle is one cycle of a vector, decoded. It leaves out what is zero or means nothing.
type Cycle struct {
	Cycle   int64   `json:"cycle"`
	Inputs  []Value `json:"inputs"`
	Outputs []Value `json:"outputs"`
}

// Value is one element of a pin: by fields if it has any, else in hex.
type Value struct {
	Signal string `json:"signal"`
	Value  string `json:"value"`

	port int // -1 for a pin of one element
}

// Decode calls visit for the cycles from first to last, and then checks the rest of the file.
func (r *Reader) Decode(ctx context.Context, first, last int64, visit func(Cycle) error) error {
	inputs, outputs := r.Inputs.Frames(1), r.Outputs.Frames(1)
	for cycle := int64(0); cycle <= last && ctx.Err() == nil; cycle++ {
		if n, _ := r.Read(inputs, outputs, nil); n == 0 {
			break // Finish tells why
		}
		if cycle < first {
			continue
		}
		if err := visit(Cycle{cycle, decode(r.Inputs, inputs.At(0)), decode(r.Outputs, outputs.At(0))}); err != nil {
			return err
		}
	}
	if err := r.Finish(ctx); err != nil || first < r.cycles {
		return err
	}
	return fault.BadInput.Errorf("%s has no cycle %d: its last is %d", r.name, first, r.cycles-1)
}

func decode(bus pins.Bus, f pins.Frame) []Value {
	values := []Value{}
	for i := range bus {
		p := &bus[i]
		for element := range p.Count {
			if !bus.Meaningful(f, p, element) || p.When == "" && p.Value(f, element).Sign() == 0 {
				continue
			}
			v := Value{p.ElementName(element), p.Describe(f, element), element}
			if p.Count == 1 {
				v.port = -1
			}
			values = append(values, v)
		}
	}
	return values
}

// Show prints the header and the cycles from first to last for people: a line for
// a cycle's plain pins, and one for each port that does something.
func (r *Reader) Show(ctx context.Context, to io.Writer, first, last int64) error {
	w := bufio.NewWriter(to)
	defer w.Flush()
	fmt.Fprintf(w, "%s, revision %d, seed %d\n%s\n\n", r.Unit, r.Revision, r.Seed, r.Settings())
	err := r.Decode(ctx, first, last, func(c Cycle) error {
		_, err := fmt.Fprintf(w, "cycle %d\n%s%s", c.Cycle, byPort("in ", c.Inputs), byPort("out", c.Outputs))
		return err
	})
	if err == nil {
		fmt.Fprintf(w, "\n%d cycles in all; the checksum matches\n", r.cycles)
	}
	return err
}

func byPort(direction string, values []Value) (text string) {
	var lines [][]string
	for _, v := range values {
		for len(lines) <= v.port+1 {
			lines = append(lines, nil)
		}
		if strings.Contains(v.Value, "=") {
			v.Value = "(" + v.Value + ")"
		}
		lines[v.port+1] = append(lines[v.port+1], v.Signal+"="+v.Value)
	}
	for _, line := range lines {
		if len(line) > 0 {
			text += fmt.Sprintf("  %s  %s\n", direction, strings.Join(line, "  "))
		}
	}
	return text
}

package cosim

import (
	"bufio"
	"fmt"
	"io"

	"hwsim/cosim/pins"
)

// wire is one signal of a waveform.
type wire struct {
	value func(cycle int) string // in binary
	last  string
}

// WriteVCD writes the cycles around the divergence as a value change dump, with
// the scopes inputs, expected and actual. A cycle lasts 10 ns, so cycle n begins
// at 10n ns, and its clock edge is half way through. What means nothing is x.
func (m *Mismatch) WriteVCD(to io.Writer) error {
	t, w := &m.Trace, bufio.NewWriter(to)
	var wires []wire
	declare := func(name string, bits int, value func(cycle int) string) {
		fmt.Fprintf(w, "$var wire %d w%d %s $end\n", bits, len(wires), name)
		wires = append(wires, wire{value: value})
	}
	scope := func(name string, bus pins.Bus, frames pins.Frames, masked bool) {
		fmt.Fprintf(w, "$scope module %s $end\n", name)
		for _, p := range bus {
			for index := range p.Count {
				part := func(name string, offset, bits int) {
					declare(name, bits, func(cycle int) string {
						if masked && !bus.Meaningful(frames.At(cycle), &p, index) {
							return "x"
						}
						end := p.Bits - offset
						return fmt.Sprintf("%0*b", p.Bits, p.Value(frames.At(cycle), index))[end-bits : end]
					})
				}
				name, offset := p.Name, 0
				if p.Count > 1 {
					name = fmt.Sprint(p.Name, "_", index)
				}
				part(name, 0, p.Bits)
				for _, f := range p.Fields {
					part(name+"_"+f.Name, offset, f.Bits)
					offset += f.Bits
				}
			}
		}
		fmt.Fprintln(w, "$upscope $end")
	}

	fmt.Fprintf(w, "$timescale 1ns $end\n$scope module %s $end\n$var wire 1 c clk $end\n", t.Spec.Unit)
	declare("first_mismatch", 1, func(cycle int) string {
		if t.First+int64(cycle) == m.Cycle {
			return "1"
		}
		return "0"
	})
	scope("inputs", t.Spec.Inputs, t.In, false)
	scope("expected", t.Spec.Outputs, t.Want, true)
	scope("actual", t.Spec.Outputs, t.Got, false)
	fmt.Fprintln(w, "$upscope $end\n$enddefinitions $end")
	for cycle := range t.In.Len() {
		start := 10 * (t.First + int64(cycle))
		fmt.Fprintf(w, "#%d\n0c\n", start)
		for i := range wires {
			if value := wires[i].value(cycle); value != wires[i].last {
				fmt.Fprintf(w, "b%s w%d\n", value, i)
				wires[i].last = value
			}
		}
		fmt.Fprintf(w, "#%d\n1c\n", start+5)
	}
	fmt.Fprintf(w, "#%d\n", 10*(t.First+int64(t.In.Len())))
	return w.Flush()
}

package export

import (
	"hwsim/cosim/hexrow"
	"hwsim/cosim/pins"
)

// Bench gives the inputs and the expected outputs as files for $readmemh, and a
// Verilog test bench that plays them.
func Bench(s *Source) ([]File, error) {
	memory := func(kind string, bus pins.Bus, outputs bool) File {
		head, cells := "// A line for each cycle: 1", []hexrow.Cell{}
		for _, p := range bus {
			head, cells = head+", "+p.Name, append(cells, hexrow.Cell{Before: "_", Output: outputs, At: p.At(0), Bits: p.Width()})
		}
		rows := hexrow.New(cells)
		return File{name: s.Name + "." + kind + ".hex", head: []byte(head + "\n"), appendCycle: func(text []byte, _ int64, in, out pins.Frame) []byte {
			return append(rows.Append(append(text, '1'), in, out), '\n') // by the 1 the bench knows a line that was read
		}}
	}
	return []File{
		memory("inputs", s.Inputs, false), memory("expected", s.Outputs, true),
		fill(s.Name+"_tb.sv", "bench.sv.tmpl", func() any {
			return map[string]any{"Source": s, "Cycles": s.cycles, "In": newRow(s.Inputs), "Out": newRow(s.Outputs)}
		}),
	}, nil
}

// row is a line of a file for $readmemh.
type row struct {
	Marker int // the bit that is always high
	Pins   []placedPin
}

type placedPin struct {
	*pins.Pin
	Low int // its place in the row
}

func newRow(bus pins.Bus) (r row) {
	r.Pins = make([]placedPin, len(bus))
	for i := len(bus) - 1; i >= 0; i-- {
		r.Pins[i] = placedPin{&bus[i], r.Marker}
		r.Marker += 4 * hexrow.Digits(bus[i].Width())
	}
	return r
}

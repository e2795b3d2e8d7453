package export

import (
	"hwsim/cosim/hexrow"
	"hwsim/cosim/pins"
)

// memoryStart begins a file for $readmemh.
const memoryStart = "// A line for each cycle: "

// Bench gives the inputs and the expected outputs as files for $readmemh, and a
// Verilog test bench that plays them.
func Bench(s *Source) ([]File, error) {
	data := func() any {
		return map[string]any{"Source": s, "Cycles": s.cycles, "In": newRow(s.Inputs), "Out": newRow(s.Outputs)}
	}
	return []File{
		memory(s.Name+".inputs.hex", s.Inputs, false),
		memory(s.Name+".expected.hex", s.Outputs, true),
		fill(s.Name+"_tb.sv", "// Checks the module .* that hwsim recorded", "bench.sv.tmpl", data),
	}, nil
}

// memory returns a file for $readmemh. Each line begins with a 1, by which the bench knows that it was read.
func memory(name string, bus pins.Bus, outputs bool) File {
	head := memoryStart + "1"
	var cells []hexrow.Cell
	for _, p := range bus {
		head += ", " + p.Name
		cells = append(cells, hexrow.Cell{Before: "_", Output: outputs, At: p.At(0), Bits: p.Width()})
	}
	rows := hexrow.New(cells)
	appendCycle := func(text []byte, _ int64, in, out pins.Frame) []byte {
		text = append(text, '1')
		return append(rows.Append(text, in, out), '\n')
	}
	return File{name: name, start: memoryStart, head: []byte(head + "\n"), appendCycle: appendCycle}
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

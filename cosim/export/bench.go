package export

import (
	"io"

	"hwsim/cosim/pins"
)

// Bench gives the inputs and the expected outputs as files for $readmemh, and a
// Verilog test bench that plays them.
func Bench(s *Source) ([]File, error) {
	memory := func(kind string, bus pins.Bus, outputs bool) File {
		return File{Name: s.Name + "." + kind + ".hex", Follow: func(to io.Writer, cycles Cycles) error {
			head := "// A line for each cycle: 1"
			for _, p := range bus {
				head += ", " + p.Name
			}
			return writeText(to, []byte(head+"\n"), cycles, func(text []byte, _ int64, f, out pins.Frame) []byte {
				if outputs {
					f = out
				}
				text = append(text, '1') // by which the bench knows a line that was read
				for i := range bus {
					text = appendHex(append(text, '_'), f, bus[i].At(0), bus[i].Width())
				}
				return append(text, '\n')
			})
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
		r.Marker += 4 * digits(bus[i].Width())
	}
	return r
}

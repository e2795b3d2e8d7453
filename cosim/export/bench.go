package export

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"hwsim/cosim/pins"
)

// Bench gives the inputs and the expected outputs as files for $readmemh, and a
// Verilog test bench that plays them.
func Bench(ctx context.Context, s *Source) ([]File, error) {
	memory := func(kind string, bus pins.Bus, outputs bool) File {
		return File{s.Name + "." + kind + ".hex", func(to io.Writer) error {
			w := bufio.NewWriterSize(to, 1<<16)
			fmt.Fprint(w, "// A line for each cycle: 1")
			for _, p := range bus {
				fmt.Fprint(w, ", ", p.Name)
			}
			fmt.Fprintln(w)
			err := s.each(ctx, func(_ int64, f, out pins.Frame) error {
				if outputs {
					f = out
				}
				line := append(w.AvailableBuffer(), '1') // by which the bench knows a line that was read
				for i := range bus {
					line = appendHex(append(line, '_'), f, bus[i].At(0), bus[i].Width())
				}
				_, err := w.Write(append(line, '\n'))
				return err
			})
			if err != nil {
				return err
			}
			return w.Flush()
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

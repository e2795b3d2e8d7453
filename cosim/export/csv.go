package export

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"

	"hwsim/cosim/pins"
)

// CSV gives a row for each cycle and a column for each element of a pin, in hex. An
// output that means nothing is empty. The file is also a directed test.
func CSV(ctx context.Context, s *Source) ([]File, error) {
	return []File{{s.Name + ".csv", func(to io.Writer) error {
		w := bufio.NewWriterSize(to, 1<<16)
		fmt.Fprint(w, "cycle")
		for _, p := range slices.Concat(s.Inputs, s.Outputs) {
			for element := range p.Count {
				fmt.Fprint(w, ",", p.ElementName(element))
			}
		}
		fmt.Fprintln(w)
		err := s.each(ctx, func(cycle int64, in, out pins.Frame) error {
			line := strconv.AppendInt(w.AvailableBuffer(), cycle, 10)
			line = appendCells(appendCells(line, s.Inputs, in, false), s.Outputs, out, true)
			_, err := w.Write(append(line, '\n'))
			return err
		})
		if err != nil {
			return err
		}
		return w.Flush()
	}}}, nil
}

func appendCells(line []byte, bus pins.Bus, f pins.Frame, masked bool) []byte {
	for i := range bus {
		p := &bus[i]
		for element := range p.Count {
			if line = append(line, ','); masked && !bus.Meaningful(f, p, element) {
				continue
			} else if p.Bits > 1 {
				line = append(line, "0x"...)
			}
			line = appendHex(line, f, p.At(element), p.Bits)
		}
	}
	return line
}

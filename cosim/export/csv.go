package export

import (
	"io"
	"slices"
	"strconv"

	"hwsim/cosim/pins"
)

// CSV gives a row for each cycle and a column for each element of a pin, in hex. An
// output that means nothing is empty. The file is also a directed test.
func CSV(s *Source) ([]File, error) {
	return []File{{Name: s.Name + ".csv", Follow: func(to io.Writer, cycles Cycles) error {
		head := []byte("cycle")
		for _, p := range slices.Concat(s.Inputs, s.Outputs) {
			for element := range p.Count {
				head = append(append(head, ','), p.ElementName(element)...)
			}
		}
		guards := make([]*pins.Pin, len(s.Outputs))
		for i, p := range s.Outputs {
			guards[i] = s.Outputs.Find(p.When)
		}
		return writeText(to, append(head, '\n'), cycles, func(text []byte, cycle int64, in, out pins.Frame) []byte {
			text = strconv.AppendInt(text, cycle, 10)
			for i := range s.Inputs {
				text = appendCells(text, &s.Inputs[i], nil, in)
			}
			for i, guard := range guards {
				text = appendCells(text, &s.Outputs[i], guard, out)
			}
			return append(text, '\n')
		})
	}}}, nil
}

// appendCells leaves an element's cell empty if there is a guard, and its bit there is low.
func appendCells(text []byte, p, guard *pins.Pin, f pins.Frame) []byte {
	for element := range p.Count {
		if guard != nil && f[guard.Word]>>element&1 == 0 {
			text = append(text, ',')
		} else if p.Bits == 1 {
			text = append(text, ',', '0'+byte(p.Get(f, element)))
		} else {
			text = appendHex(append(text, ",0x"...), f, p.At(element), p.Bits)
		}
	}
	return text
}

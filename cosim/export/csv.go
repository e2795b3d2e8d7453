package export

import (
	"math/bits"
	"strconv"

	"hwsim/cosim/hexrow"
	"hwsim/cosim/pins"
)

// table makes the rows of a CSV file: first with every cell, and then without those that mean nothing.
type table struct {
	rows    *hexrow.Format
	whole   []byte
	guarded []guarded
}

// guarded is the columns of an output that does not always mean something.
type guarded struct {
	guard     int    // the word of the frame that tells
	all       uint64 // a bit for each element
	at, bytes int    // of the first cell in a whole row, with its comma
}

// CSV gives a row for each cycle and a column for each element of a pin, in hex. An
// output that means nothing is empty. The file is also a directed test.
func CSV(s *Source) ([]File, error) {
	var (
		t     table
		cells []hexrow.Cell
	)
	head, at := []byte("cycle"), 0
	for side, bus := range []pins.Bus{s.Inputs, s.Outputs} {
		for _, p := range bus {
			before := ",0x"
			if p.Bits == 1 {
				before = ","
			}
			for element := range p.Count {
				head = append(append(head, ','), p.ElementName(element)...)
				cells = append(cells, hexrow.Cell{Before: before, Output: side == 1, At: p.At(element), Bits: p.Bits})
			}
			bytes := len(before) + hexrow.Digits(p.Bits)
			if side == 1 && p.When != "" {
				t.guarded = append(t.guarded, guarded{bus.Find(p.When).Word, 1<<p.Count - 1, at, bytes})
			}
			at += p.Count * bytes
		}
	}
	t.rows = hexrow.New(cells)
	// A table of the user's own may have the same name, and all the inputs, but seldom the last output too.
	start := `cycle,rst,enable,.*,` + s.Outputs[len(s.Outputs)-1].Name + `(\[\d+\])?\n0,`
	return []File{{name: s.Name + ".csv", start: start, head: append(head, '\n'), appendCycle: t.appendRow}}, nil
}

func (t *table) appendRow(text []byte, cycle int64, in, out pins.Frame) []byte {
	text = strconv.AppendInt(text, cycle, 10)
	t.whole = t.rows.Append(t.whole[:0], in, out)
	from := 0
	for _, g := range t.guarded {
		for empty := g.all &^ out[g.guard]; empty != 0; empty &= empty - 1 {
			cell := g.at + g.bytes*bits.TrailingZeros64(empty)
			text = append(text, t.whole[from:cell+1]...)
			from = cell + g.bytes
		}
	}
	return append(append(text, t.whole[from:]...), '\n')
}

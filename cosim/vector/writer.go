package vector

import (
	"fmt"
	"io"
	"strconv"

	"hwsim/cosim/pins"
)

// Writer writes a vector. It is whole only after Close.
type Writer struct {
	to              io.Writer
	inputs, outputs []column
	sum             checksum
	cycles          int64
	text            []byte // not yet written
}

// NewWriter starts a vector.
func NewWriter(to io.Writer, h *Header) *Writer {
	return &Writer{
		to: to, inputs: newColumns(h.Inputs, false), outputs: newColumns(h.Outputs, true), sum: newChecksum(h),
		text: fmt.Appendf(nil, "%s %d\n%s%s\n", magic, Version, h.lines(), h.columns()),
	}
}

// Write appends cycles. Outputs must be zero where they mean nothing.
func (w *Writer) Write(inputs, outputs pins.Frames) error {
	w.sum.add(inputs, outputs)
	for i := range inputs.Len() {
		row := appendValues(strconv.AppendInt(w.text, w.cycles, 10), w.inputs, inputs.At(i))
		row = appendValues(append(row, " |"...), w.outputs, outputs.At(i))
		w.text = append(row, '\n')
		w.cycles++
	}
	return w.flush()
}

// Close writes the last line, with the number of cycles and the checksum.
func (w *Writer) Close() error {
	w.text = fmt.Appendf(w.text, "end %d %s\n", w.cycles, w.sum)
	return w.flush()
}

func (w *Writer) flush() error {
	_, err := w.to.Write(w.text)
	w.text = w.text[:0]
	return err
}

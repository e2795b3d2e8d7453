package vector

import (
	"fmt"
	"io"
	"strconv"

	"hwsim/cosim/pins"
)

// Writer writes a vector. It is whole only after Close.
type Writer struct {
	to     io.Writer
	rows   *rowFormat
	sum    checksum
	cycles int64
	text   []byte // not yet written
}

// NewWriter starts a vector.
func NewWriter(to io.Writer, h *Header) *Writer {
	return &Writer{
		to: to, rows: newRowFormat(&h.Spec), sum: newChecksum(h),
		text: fmt.Appendf(nil, "%s %d\n%s%s\n", magic, Version, h.lines(), h.columns()),
	}
}

// Write appends cycles.
func (w *Writer) Write(inputs, outputs pins.Frames) error {
	w.sum.add(inputs, outputs)
	for i := range inputs.Len() {
		w.text = append(w.rows.append(strconv.AppendInt(w.text, w.cycles, 10), inputs.At(i), outputs.At(i)), '\n')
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

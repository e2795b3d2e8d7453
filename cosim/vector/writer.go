package vector

import (
	"fmt"
	"io"
	"strconv"

	"hwsim/cosim/pins"
)

// Encoder makes a vector's text.
type Encoder struct {
	rows   *rowFormat
	sum    checksum
	cycles int64
}

// NewEncoder starts a vector, and returns the text of its header.
func NewEncoder(h *Header) (e *Encoder, text []byte) {
	e = &Encoder{rows: newRowFormat(&h.Spec), sum: newChecksum(h)}
	return e, fmt.Appendf(nil, "%s %d\n%s%s\n", magic, Version, h.lines(), h.columns())
}

// Append appends cycles.
func (e *Encoder) Append(text []byte, inputs, outputs pins.Frames) []byte {
	e.sum.add(inputs, outputs)
	for i := range inputs.Len() {
		text = append(e.rows.Append(strconv.AppendInt(text, e.cycles, 10), inputs.At(i), outputs.At(i)), '\n')
		e.cycles++
	}
	return text
}

// AppendEnd appends the last line, with the number of cycles and the checksum.
func (e *Encoder) AppendEnd(text []byte) []byte {
	return fmt.Appendf(text, "end %d %s\n", e.cycles, e.sum)
}

// Writer writes what an Encoder makes. The vector is whole only after Close.
type Writer struct {
	to      io.Writer
	encoder *Encoder
	text    []byte // not yet written
}

// NewWriter starts a vector.
func NewWriter(to io.Writer, h *Header) *Writer {
	encoder, text := NewEncoder(h)
	return &Writer{to, encoder, text}
}

// Write appends cycles.
func (w *Writer) Write(inputs, outputs pins.Frames) error {
	return w.write(w.encoder.Append(w.text, inputs, outputs))
}

// Close ends the vector.
func (w *Writer) Close() error { return w.write(w.encoder.AppendEnd(w.text)) }

func (w *Writer) write(text []byte) error {
	_, err := w.to.Write(text)
	w.text = text[:0]
	return err
}

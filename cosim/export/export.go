// Package export hands vectors and the golden model to other flows: a Verilog test
// bench, waveforms, tables, packet captures, and a DPI interface. docs/export.md describes the files.
package export

import (
	"cmp"
	"embed"
	"io"
	"text/template"

	"hwsim/cosim/pins"
	"hwsim/cosim/vcd"
	"hwsim/internal/hexword"
)

// File is one file of a format. It has either Follow or Write. All that follow the
// cycles are written first, at once and from one reading.
type File struct {
	Name   string
	Follow func(io.Writer, Cycles) error
	Write  func(io.Writer) error
}

// Cycles visits every cycle, once. It fails at the end of a vector that is not sound.
type Cycles func(visit func(cycle int64, in, out pins.Frame)) error

// Format gives the files of one kind of export.
type Format func(*Source) ([]File, error)

// VCD gives a waveform of every pin. What means nothing is x.
func VCD(s *Source) ([]File, error) {
	return []File{{Name: s.Name + ".vcd", Follow: func(to io.Writer, cycles Cycles) error {
		w := vcd.NewWriter(to, s.Unit, 0, vcd.Scope{Name: "inputs", Bus: s.Inputs, Masked: true}, vcd.Scope{Name: "expected", Bus: s.Outputs, Masked: true})
		if err := cycles(func(_ int64, in, out pins.Frame) { w.Cycle(in, out) }); err != nil {
			return err
		}
		return w.Close()
	}}}, nil
}

// writeText writes a head, and then what appendCycle gives for each cycle.
func writeText(to io.Writer, head []byte, cycles Cycles, appendCycle func(text []byte, cycle int64, in, out pins.Frame) []byte) error {
	var failed error
	text := head
	flush := func() {
		if failed == nil {
			_, failed = to.Write(text)
		}
		text = text[:0]
	}
	err := cycles(func(cycle int64, in, out pins.Frame) {
		if text = appendCycle(text, cycle, in, out); len(text) >= chunkBytes/2 {
			flush()
		}
	})
	flush()
	return cmp.Or(err, failed)
}

//go:embed templates
var templates embed.FS

// fill returns a file that is made from a template, which sees the source as .Source.
func fill(name, templateName string, data func() any) File {
	return File{Name: name, Write: func(to io.Writer) error {
		top := func(bits int) int { return bits - 1 }
		t, err := template.New(templateName).Funcs(template.FuncMap{"top": top}).ParseFS(templates, "templates/"+templateName)
		if err != nil {
			return err
		}
		return t.Execute(to, data())
	}}
}

// digits returns how many hex digits hold that many bits.
func digits(bits int) int { return (bits + 3) / 4 }

// appendHex appends some bits of a frame in hex, with leading zeros.
func appendHex(text []byte, f pins.Frame, at, bits int) []byte {
	for low := (bits - 1) &^ 63; low >= 0; low -= 64 {
		text = hexword.Append(text, f.Get(at+low, min(bits-low, 64)), digits(min(bits-low, 64)))
	}
	return text
}

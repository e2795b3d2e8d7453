// Package export hands vectors and the golden model to other flows: a Verilog test
// bench, waveforms, tables, packet captures, and a DPI interface. docs/export.md describes the files.
package export

import (
	"context"
	"embed"
	"io"
	"text/template"

	"hwsim/cosim/pins"
	"hwsim/cosim/vcd"
)

// File is one file of a format. A format's files must be written in their order.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Format gives the files of one kind of export.
type Format func(context.Context, *Source) ([]File, error)

// VCD gives a waveform of every pin. What means nothing is x.
func VCD(ctx context.Context, s *Source) ([]File, error) {
	return []File{{s.Name + ".vcd", func(to io.Writer) error {
		w := vcd.NewWriter(to, s.Unit, 0, vcd.Scope{Name: "inputs", Bus: s.Inputs, Masked: true}, vcd.Scope{Name: "expected", Bus: s.Outputs, Masked: true})
		if err := s.each(ctx, func(_ int64, in, out pins.Frame) error { w.Cycle(in, out); return nil }); err != nil {
			return err
		}
		return w.Close()
	}}}, nil
}

//go:embed templates
var templates embed.FS

// fill returns a file that is made from a template, which sees the source as .Source.
func fill(name, templateName string, data func() any) File {
	return File{name, func(to io.Writer) error {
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
		word := f.Get(at+low, min(bits-low, 64))
		for digit := digits(min(bits-low, 64)) - 1; digit >= 0; digit-- {
			text = append(text, "0123456789abcdef"[word>>(4*digit)&15])
		}
	}
	return text
}

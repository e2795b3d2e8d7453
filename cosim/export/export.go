// Package export hands vectors and the golden model to other flows: a Verilog test
// bench, waveforms, tables, packet captures, and a DPI interface. docs/export.md describes the files.
package export

import (
	"embed"
	"io"
	"text/template"

	"hwsim/cosim/pins"
	"hwsim/cosim/vcd"
)

// File is one file of a format: either a head and then some text for each cycle, or what
// write gives. All of the first kind are written first, at once and from one reading.
type File struct {
	name        string
	head        []byte
	appendCycle func(text []byte, cycle int64, in, out pins.Frame) []byte
	write       func(io.Writer) error
}

// Format gives the files of one kind of export.
type Format func(*Source) ([]File, error)

// VCD gives a waveform of every pin. What means nothing is x.
func VCD(s *Source) ([]File, error) {
	dump, head := vcd.New(s.Unit, 0, vcd.Scope{Name: "inputs", Bus: s.Inputs, Masked: true}, vcd.Scope{Name: "expected", Bus: s.Outputs, Masked: true})
	return []File{{name: s.Name + ".vcd", head: head, appendCycle: func(text []byte, _ int64, in, out pins.Frame) []byte {
		return dump.Append(text, in, out)
	}}}, nil
}

//go:embed templates
var templates embed.FS

// fill returns a file that is made from a template, which sees the source as .Source.
func fill(name, templateName string, data func() any) File {
	return File{name: name, write: func(to io.Writer) error {
		top := func(bits int) int { return bits - 1 }
		t, err := template.New(templateName).Funcs(template.FuncMap{"top": top}).ParseFS(templates, "templates/"+templateName)
		if err != nil {
			return err
		}
		return t.Execute(to, data())
	}}
}

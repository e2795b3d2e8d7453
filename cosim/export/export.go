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

// File is one file of a format.
type File struct {
	name  string
	start string // a pattern for how it begins, by which an earlier export is told from a file of the user's

	// It is either a head and some text for each cycle. Such files are written first, from one reading of the cycles.
	head        []byte
	appendCycle func(text []byte, cycle int64, in, out pins.Frame) []byte
	// Or it is what this writes.
	write func(io.Writer) error
}

// Format gives the files of one kind of export.
type Format func(*Source) ([]File, error)

// VCD gives a waveform of every pin. What means nothing is x.
func VCD(s *Source) ([]File, error) {
	inputs := vcd.Scope{Name: "inputs", Bus: s.Inputs, Masked: true}
	expected := vcd.Scope{Name: "expected", Bus: s.Outputs, Masked: true}
	dump, head := vcd.New(s.Unit, 0, inputs, expected)
	appendCycle := func(text []byte, _ int64, in, out pins.Frame) []byte { return dump.Append(text, in, out) }
	const start = `\$timescale 1ns \$end\n\$scope module \w+ \$end\n\$var wire 1 c clk `
	return []File{{name: s.Name + ".vcd", start: start, head: head, appendCycle: appendCycle}}, nil
}

//go:embed templates
var templates embed.FS

// fill returns a file that is made from a template, which sees the source as .Source.
func fill(name, start, templateName string, data func() any) File {
	return File{name: name, start: start, write: func(to io.Writer) error {
		top := func(bits int) int { return bits - 1 }
		t, err := template.New(templateName).Funcs(template.FuncMap{"top": top}).ParseFS(templates, "templates/"+templateName)
		if err != nil {
			return err
		}
		return t.Execute(to, data())
	}}
}

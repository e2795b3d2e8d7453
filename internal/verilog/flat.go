package verilog

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Flat is a user's design as one preprocessed text, whose `line directives say where each part was
// written. What stands before the first of them is hwsim's own, and has no place.
type Flat struct {
	Mutants []*Mutant // by file, then by place
	Unread  []Place   // where the parser has passed over something

	file  *file
	names map[string]string // of the files, by path
}

// ownCode is the path in a directive after which hwsim's own code goes on.
const ownCode = "hwsim"

var lineDirective = regexp.MustCompile("^`line (\\d+) \"(.*)\" \\d")

// ReadFlat parses what it can of any Verilog.
func ReadFlat(text string) *Flat {
	f := &file{text: text, tokens: lex(text)}
	d := &Flat{file: f, names: map[string]string{}}
	d.locateLines()
	unread, _ := parse(f, (&Design{files: map[string]*file{"": f}}).survey()) // it fails only at the text's end
	for _, line := range unread {
		if place := f.place(line); place.File != "" && !slices.Contains(d.Unread, place) {
			d.Unread = append(d.Unread, place)
		}
	}
	f.logic = slices.DeleteFunc(f.logic, func(n *node) bool { return f.place(f.tokens[n.first].line).File == "" })
	for _, n := range f.logic {
		spareSteering(n, false)
	}
	d.Mutants = f.mutants(f.logic, false)
	return d
}

// locateLines names each file without its folder, unless another has that name already.
func (d *Flat) locateLines() {
	var next Place
	taken := map[string]bool{}
	d.file.origins = []Place{{}}
	for line := range strings.SplitSeq(d.file.text, "\n") {
		m := lineDirective.FindStringSubmatch(line)
		if m == nil {
			d.file.origins = append(d.file.origins, next)
			next.Line++
			continue
		}
		d.file.origins = append(d.file.origins, Place{})
		path := m[2]
		if d.names[path] == "" && path != ownCode {
			name := filepath.Base(path)
			if taken[name] {
				name = path
			}
			d.names[path], taken[name] = name, true
		}
		next.File = d.names[path]
		next.Line, _ = strconv.Atoi(m[1])
	}
}

// Locate returns the place of a line that a tool names, and whether it is the user's.
func (d *Flat) Locate(path string, line int) (Place, bool) {
	return Place{d.names[path], line}, d.names[path] != ""
}

// Text returns a line's code, with its macros expanded.
func (d *Flat) Text(p Place) string {
	var words []string
	for i, line := range strings.Split(d.file.text, "\n") {
		if d.file.origins[i+1] == p {
			words = append(words, strings.Fields(line)...)
		}
	}
	return strings.Join(words, " ")
}

// Elaborates tells whether a line only computes parameters, and so never runs.
func (d *Flat) Elaborates(p Place) bool {
	return slices.ContainsFunc(d.file.elaborating, func(lines [2]int) bool { return d.spans(lines, p) })
}

func (d *Flat) spans(lines [2]int, p Place) bool {
	return slices.Contains(d.file.origins[lines[0]:lines[1]+1], p)
}

// Touches tells whether a mutant may be the cause of an error at a line: its expression reaches
// that line, or both are in one function.
func (d *Flat) Touches(m *Mutant, p Place) bool {
	tokens := d.file.tokens
	lines := [2]int{tokens[m.node.first].line, tokens[m.node.end-1].line}
	for _, function := range d.file.functions {
		if function[0] <= lines[0] && lines[1] <= function[1] {
			return d.spans(function, p)
		}
	}
	lines[0] = cmp.Or(d.statementStart(m.node.first), lines[0])
	return m.guard == "" && d.spans(lines, p)
}

// statementStart returns the line of the first token after the last semicolon before this one, or 0.
func (d *Flat) statementStart(token int) int {
	for i := token; i > 0; i-- {
		if d.file.tokens[i-1].text == ";" {
			return d.file.tokens[i].line
		}
	}
	return 0
}

// WithMutants returns the text with many mutants in it, as Design.WithMutants does.
func (d *Flat) WithMutants(switches map[*Mutant]string) []byte {
	return []byte(d.file.splice(0, len(d.file.text), d.file.logic, switches))
}

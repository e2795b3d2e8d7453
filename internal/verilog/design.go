package verilog

import (
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Design is the files that some modules are made of.
type Design struct {
	Mutants    []*Mutant // by file, then by place
	Structural []*Mutant // likewise, those that change what is elaborated, and that no switch can turn on
	Blocks     []Place   // the generate blocks that hold logic

	files map[string]*file
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

type file struct {
	name, text  string
	tokens      []token
	includes    []string
	modules     []string // the files of those that it names
	logic       []*node
	structure   []*node  // what is worked out when the design is elaborated
	blocks      []token  // the last of each generate block's opening
	elaborating [][2]int // the first and last lines of the functions that compute parameters
	functions   [][2]int // likewise, of the others
	origins     []Place  // of a Flat's lines, from 1; nil for a file of hwsim's own RTL
}

// isForeign tells whether the file is a user's design, in which the parser passes over what it cannot read.
func (f *file) isForeign() bool { return f.origins != nil }

// place returns where a line of the file was written.
func (f *file) place(line int) Place {
	if f.isForeign() {
		return f.origins[line]
	}
	return Place{f.name, line}
}

var include = regexp.MustCompile("(?m)^\\s*`include\\s+\"(.*?)\"")

// Read parses the files that these modules need. Module m must be in m.sv or m.v.
func Read(sources map[string][]byte, tops ...string) (*Design, error) {
	d, err := load(sources, tops)
	if err != nil {
		return nil, err
	}
	names := d.survey()
	for _, name := range slices.Sorted(maps.Keys(d.files)) {
		f := d.files[name]
		if _, err := parse(f, names); err != nil {
			return nil, err
		}
		d.Mutants = append(d.Mutants, f.mutants(f.logic, false)...)
		d.Structural = append(d.Structural, f.mutants(f.structure, true)...)
		for _, t := range f.blocks {
			d.Blocks = append(d.Blocks, Place{name, t.line})
		}
	}
	return d, nil
}

// Modules returns the files that a tool must be given for a module: its own, and
// those of the modules below it. It parses none, so they may hold any Verilog.
func Modules(sources map[string][]byte, top string) ([]string, error) {
	d, err := load(sources, []string{top})
	if err != nil {
		return nil, err
	}
	needed := d.FilesOf(top)
	for _, f := range d.files {
		for _, name := range f.includes {
			delete(needed, name)
		}
	}
	return slices.Sorted(maps.Keys(needed)), nil
}

func load(sources map[string][]byte, tops []string) (*Design, error) {
	d := &Design{files: map[string]*file{}}
	for _, top := range tops {
		if !d.add(sources, top+".sv") {
			return nil, fmt.Errorf("there is no %s.sv", top)
		}
	}
	for _, f := range d.files {
		for _, name := range f.includes {
			if !filepath.IsLocal(name) { // a change to it would go unnoticed by the cache
				return nil, fmt.Errorf(
					"%s includes %s, which lies outside the folder; copy or link that file into it", f.name, name)
			}
		}
	}
	return d, nil
}

func (d *Design) add(sources map[string][]byte, name string) (exists bool) {
	if sources[name] == nil || d.files[name] != nil {
		return sources[name] != nil
	}
	f := &file{name: name, text: string(sources[name])}
	f.tokens = lex(f.text)
	d.files[name] = f
	for _, m := range include.FindAllStringSubmatch(f.text, -1) {
		f.includes = append(f.includes, path.Clean(m[1]))
		d.add(sources, path.Clean(m[1]))
	}
	for i, t := range f.tokens[:max(len(f.tokens)-3, 0)] {
		if f.tokens[i+1].text == "#" || isName(f.tokens[i+1].text) && f.tokens[i+2].text == "(" {
			f.modules = append(f.modules, t.text+".sv", t.text+".v")
		}
	}
	f.modules = slices.DeleteFunc(f.modules, func(other string) bool { return !d.add(sources, other) })
	return true
}

// FilesOf returns the set of files that one of the modules may need.
func (d *Design) FilesOf(top string) map[string]bool {
	found := map[string]bool{}
	for queue := []string{top + ".sv"}; len(queue) > 0; queue = queue[1:] {
		f := d.files[queue[0]]
		if f != nil && !found[f.name] {
			found[f.name] = true
			queue = slices.Concat(queue, f.includes, f.modules)
		}
	}
	return found
}

// names holds what parsing one file must know of all.
type names struct {
	fixed   map[string]bool // parameters, and the functions that compute them
	outputs map[string]bool // ports that some module drives
}

func (d *Design) survey() names {
	n := names{map[string]bool{}, map[string]bool{}}
	for _, f := range d.files {
		declaring := ""
		for i, t := range f.tokens[:len(f.tokens)-1] {
			next := f.tokens[i+1].text
			switch {
			case slices.Contains([]string{"parameter", "localparam", "input", "output", "inout", ";"}, t.text):
				declaring = t.text
			case !isName(t.text):
			case declaring == "parameter" && next == "=", declaring == "localparam" && (next == "=" || next == "("):
				n.fixed[t.text] = true
			case (declaring == "output" || declaring == "inout") && strings.Contains(",);[", next):
				n.outputs[t.text] = true
			}
		}
	}
	return n
}

func isName(text string) bool {
	return text != "" && (text[0] == '_' || 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z')
}

// Elaborates tells whether a line only computes parameters, and so never runs.
func (d *Design) Elaborates(p Place) bool {
	f := d.files[p.File]
	holdsLine := func(lines [2]int) bool { return lines[0] <= p.Line && p.Line <= lines[1] }
	return f != nil && slices.ContainsFunc(f.elaborating, holdsLine)
}

var toolCondition = regexp.MustCompile(
	"`(?:ifdef|ifndef|elsif)\\s+(?:SYNTHESIS|VERILATOR|YOSYS|verilator)\\b|(?:synthesis|synopsys)\\s+translate_off")

// ToolDependent returns a place where Verilator and yosys may read different code for a module.
// It passes over files that only define macros.
func (d *Design) ToolDependent(top string) (Place, bool) {
	for _, name := range slices.Sorted(maps.Keys(d.FilesOf(top))) {
		f := d.files[name]
		hasCode := slices.ContainsFunc(f.tokens, func(t token) bool { return t.text == ";" })
		found := toolCondition.FindStringIndex(f.text)
		if hasCode && found != nil {
			return Place{name, 1 + strings.Count(f.text[:found[0]], "\n")}, true
		}
	}
	return Place{}, false
}

// WithMarks returns the files with an item added at the start of each of Blocks, on the same line.
func (d *Design) WithMarks(item string) map[string][]byte {
	marked := map[string][]byte{}
	for name, f := range d.files {
		marked[name] = insert(f.text, f.blocks, item)
	}
	return marked
}

// insert adds an item to a text after each of some of its tokens.
func insert(text string, after []token, item string) []byte {
	for _, t := range slices.Backward(after) {
		text = text[:t.end] + " " + item + text[t.end:]
	}
	return []byte(text)
}

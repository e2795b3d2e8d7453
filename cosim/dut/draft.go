package dut

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/tomlfile"
	"hwsim/scenario"
)

// Draft is a design file to start from.
type Draft struct {
	Path    string   `json:"path"`
	Top     string   `json:"top"`
	Found   string   `json:"found"`   // what kind of design it is, in words
	Guesses []string `json:"guesses"` // what the sources could not tell; the text marks each with CHECK
	Problem string   `json:"problem"` // why it cannot be used as it is, or ""
	Text    string   `json:"-"`
}

// drafter fills in a draft step by step. Each step reads the design through the text so far.
type drafter struct {
	Draft
	files, includes, libraries []string // by their whole paths
	parameters                 table
	interfaces                 map[string]*table // by their kinds

	*wrapper          // once the ports are known
	header   *header  // of the top
	taken    []string // the ports and fields that the text puts to use
	keys     []string // lines that stand before the table of the check
	check    []string // the lines of that table
}

// NewDraft reads sources, or folders of them, and describes their design. It writes nothing.
// The top may be "" to have it found, and the file's path "" for the top's name in the current folder.
func NewDraft(ctx context.Context, sources []string, top, path string) (*Draft, error) {
	d := &drafter{Draft: Draft{Path: path, Top: top, Guesses: []string{}}, interfaces: map[string]*table{}}
	target, err := d.findSources(ctx, sources)
	if err != nil {
		return nil, err
	}
	if d.Path == "" {
		d.Path = d.Top + ".toml"
	}
	d.chooseParameters(target)
	if err := d.findPorts(ctx); err != nil {
		return nil, err
	}
	d.describeBasics()
	if !d.describeAXIS() && !d.describeArbiter() && !d.describeStreams() {
		d.describeUnknown()
	}
	d.tieTheRest()
	d.Text = d.render()
	if err := d.connect(ctx); fault.KindOf(err) == fault.BadInput {
		d.Problem = err.Error()
	} else if err != nil {
		return nil, err
	}
	return &d.Draft, nil
}

// load returns the design as the text so far describes it.
func (d *drafter) load() (*Design, error) {
	name := d.Path
	if name == "" {
		name = "the design file"
	}
	file, err := tomlfile.Parse(name, d.render())
	if err != nil {
		return nil, err
	}
	return decode(file)
}

func (d *drafter) open(ctx context.Context) (*Target, error) {
	design, err := d.load()
	if err != nil {
		return nil, err
	}
	return New(ctx, design)
}

// findPorts goes on though the design refuses its parameters, since the user will set those.
func (d *drafter) findPorts(ctx context.Context) error {
	target, err := d.open(ctx)
	if err != nil {
		return err
	}
	target.probing = []string{"-Wwarn-USERERROR", "-Wwarn-USERFATAL"}
	d.wrapper, _, err = target.elaborate(ctx, nil)
	return err
}

// connect does all that a check would, short of building the design.
func (d *drafter) connect(ctx context.Context) error {
	target, err := d.open(ctx)
	if err != nil {
		return err
	}
	if target.design.HasProperties() {
		_, err = target.Arbiter(ctx, scenario.New())
		return err
	}
	w, _, err := target.elaborate(ctx, nil)
	if err == nil {
		_, err = w.inBench()
	}
	if err == nil {
		_, err = w.module(&pins.Spec{})
	}
	return err
}

// guess returns a line that is marked for the user to check.
func (d *drafter) guess(line, question string) string {
	key, _, _ := strings.Cut(line, " =")
	d.Guesses = append(d.Guesses, key+": "+question)
	return line + "  # CHECK: " + question
}

func (d *drafter) describeBasics() {
	for _, basic := range []struct {
		key   string
		names []string
	}{{"clock", d.basicPorts(nil, nil, likeClock)}, {"reset", d.basicPorts(nil, nil, likeReset)}} {
		d.take(basic.names...)
		line := basic.key + " = " + quoteSome(basic.names)
		if len(basic.names) == 0 {
			line = d.guess(line, "no input has a name like one")
		} else if slices.ContainsFunc(basic.names, func(name string) bool { return name[0] == '!' }) {
			line += "  # ! is for active low"
		}
		d.keys = append(d.keys, line)
	}
}

func (d *drafter) take(names ...string) {
	for _, name := range names {
		d.taken = append(d.taken, strings.TrimPrefix(name, "!"))
	}
}

// tieTheRest gives the other inputs the value that leaves a design running.
func (d *drafter) tieTheRest() {
	var ties table
	for _, s := range d.signals() {
		within := func(taken string) bool { return strings.HasPrefix(s.name+".", taken+".") }
		holds := func(taken string) bool { return strings.HasPrefix(taken, s.name+".") }
		if s.direction != "input" || slices.ContainsFunc(d.taken, within) || slices.ContainsFunc(d.taken, holds) {
			continue
		}
		value := "0"
		if s.is("en enable ena ce ready rdy") && !s.is("test scan dft pause") != s.is("n ni") {
			value = "-1"
		}
		ties.set(s.name, value)
		d.take(s.name)
	}
	if ties != nil {
		d.keys = append(d.keys, d.guess("tie = "+ties.String(), "these inputs keep one value; -1 is all ones"))
	}
}

func (d *drafter) render() string {
	lines := []string{
		"# A design file for hwsim, whose manual has every key in docs/designs.md.",
		"top = " + quote(d.Top),
		"files = " + d.quotePaths(d.files),
	}
	if len(d.includes) > 0 {
		lines = append(lines, "includes = "+d.quotePaths(d.includes))
	}
	if d.libraries != nil {
		lines = append(lines, "libraries = "+d.quotePaths(d.libraries)+"  # with the other modules that it needs")
	}
	lines = append(lines, d.parameterLines()...)
	lines = slices.Concat(lines, []string{""}, d.keys, []string{""}, d.check)
	return strings.Join(lines, "\n") + "\n"
}

// quotePaths lists them as the design file must, relative to itself.
func (d *drafter) quotePaths(paths []string) string {
	folder, _ := filepath.Abs(filepath.Dir(d.Path)) // without it, paths stay whole
	var relative []string
	for _, path := range paths {
		if way, err := filepath.Rel(folder, path); err == nil {
			path = way
		}
		relative = append(relative, filepath.ToSlash(path))
	}
	return quoteAll(relative)
}

// quote writes a text in TOML, which takes JSON's strings.
func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}

func quoteAll(texts []string) string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, quote(text))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// quoteSome is quoteAll without the brackets around a lone text.
func quoteSome(texts []string) string {
	if len(texts) == 1 {
		return quote(texts[0])
	}
	return quoteAll(texts)
}

// table is one that stands on a line, as entries such as `a = 1`.
type table []string

func (t *table) set(key, value string) {
	if !identifier.MatchString(key) {
		key = quote(key)
	}
	*t = append(*t, fmt.Sprint(key, " = ", value))
}

func (t table) String() string {
	if len(t) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(t, ", ") + " }"
}

// comment returns words as lines of a comment.
func comment(words ...string) (lines []string) {
	const width = 110
	for _, word := range strings.Fields(strings.Join(words, " ")) {
		if len(lines) == 0 || len(lines[len(lines)-1])+len(word) >= width {
			lines = append(lines, "#")
		}
		lines[len(lines)-1] += " " + strings.Map(printable, word)
	}
	return lines
}

func printable(r rune) rune {
	if r < ' ' || r == 0x7f {
		return '?'
	}
	return r
}

package replay

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/literal"
	"hwsim/internal/table"
	"hwsim/internal/textfile"
	"hwsim/scenario"
)

// Extension ends the name of a file.
const Extension = ".hwr"

// Magic is a file's first word, and its version the second.
const Magic = "hwsim-replay"

const version = "1"

// IsFile tells by its name whether a file is a replay.
func IsFile(name string) bool {
	return strings.EqualFold(filepath.Ext(textfile.PlainName(name)), Extension)
}

// Write writes the whole file.
func (f *File) Write(to io.Writer) error {
	w := bufio.NewWriter(to)
	fmt.Fprintf(w, "%s %s\nset %s\nports %s\n", Magic, version, strings.Join(f.settings, " "), f.Shape())
	if err := f.Stimulus.Write(w); err != nil {
		return err
	}
	fmt.Fprintln(w, "end")
	return w.Flush()
}

// Load reads a file for a design.
func Load(ctx context.Context, target Target, path string) (*File, error) {
	r := &reader{ctx: ctx, target: target}
	r.next = r.readMagic
	err := table.Lines(path, func(_ int, line string) error {
		if strings.HasPrefix(line, "#") {
			return nil
		}
		return r.next(strings.Fields(line))
	})
	switch {
	case r.unopened != nil:
		return nil, r.unopened
	case err != nil:
		return nil, fault.BadInput.Errorf("%v", err)
	case !r.ended:
		return nil, fault.BadInput.Errorf("%s is cut short: it lacks the line `end`", path)
	}
	return &r.File, nil
}

type reader struct {
	File
	ctx      context.Context
	target   Target
	next     func(words []string) error
	unopened error // the design's fault, and not the file's
	ended    bool
}

func (r *reader) readMagic(words []string) error {
	if !slices.Equal(words, []string{Magic, version}) {
		return fmt.Errorf("want `%s %s`: this is no replay, or one from a later hwsim", Magic, version)
	}
	r.next = r.readSettings
	return nil
}

func (r *reader) readSettings(words []string) error {
	if words[0] != "set" {
		return errors.New("want `set` and the keys of a scenario")
	}
	r.settings, r.next = words[1:], r.readShape
	known := settingsOf(&scenario.Scenario{})
	for _, setting := range r.settings {
		key, _, _ := strings.Cut(setting, "=")
		if !slices.ContainsFunc(known, func(k string) bool { return strings.HasPrefix(k, key+"=") }) {
			return fmt.Errorf("a replay has no use for the key %.40q", key)
		}
	}
	s, err := scenario.ParseContext(r.ctx, "set", "", r.settings...)
	if err != nil {
		return err
	}
	r.Stimulus, r.unopened = r.target.NewStimulus(r.ctx, s)
	return r.unopened
}

func (r *reader) readShape(words []string) error {
	if found := strings.Join(words, " "); found != "ports "+r.Shape() {
		return fmt.Errorf("the file has `%.200s`, and the design `ports %s`", found, r.Shape())
	}
	r.next = r.readStimulus
	return nil
}

func (r *reader) readStimulus(words []string) error {
	switch {
	case r.ended:
		return errors.New("there is more after `end`")
	case words[0] == "end":
		r.ended = true
		return r.Close()
	}
	return r.Add(words)
}

// Field is a word NAME=VALUE of a line, with its place in memory. One that a line leaves out stays as it is.
type Field struct {
	Name  string
	Bits  int
	Words []uint64
}

// ReadFields takes values in any of Verilog's or C's spellings.
func ReadFields(words []string, fields ...Field) error {
	for _, word := range words {
		name, text, _ := strings.Cut(word, "=")
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Name == name })
		if i < 0 {
			return fmt.Errorf("there is no field %.40q on this line", name)
		}
		value, err := literal.Parse(text, fields[i].Bits)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		copy(fields[i].Words, literal.Words(value, len(fields[i].Words)))
	}
	return nil
}

// String gives the word, in hex.
func (f Field) String() string {
	pin := pins.Pin{Count: 1, Bits: f.Bits}
	return f.Name + "=" + pin.Hex(append(slices.Clone(f.Words), 0), 0)
}

// Line joins a first word and fields.
func Line(first string, fields ...Field) string {
	for _, f := range fields {
		first += " " + f.String()
	}
	return first + "\n"
}

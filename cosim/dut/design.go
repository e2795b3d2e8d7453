// Package dut checks a user's own RTL, which a design file describes: cycle by cycle
// in place of a unit, or packet by packet as a stream switch.
// docs/designs.md describes every key.
package dut

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"hwsim/fault"
	"hwsim/internal/tomlfile"
)

// Design is a design file.
type Design struct {
	Top        string                    `toml:"top"`
	Files      []string                  `toml:"files" path:""`
	Includes   []string                  `toml:"includes" path:""`
	Libraries  []string                  `toml:"libraries" path:""`
	Defines    any                       `toml:"defines"`
	Parameters map[string]any            `toml:"parameters"`
	Interfaces map[string]map[string]any `toml:"interfaces"`
	Clock      []string                  `toml:"clock"`
	Reset      []string                  `toml:"reset"`
	Tie        map[string]any            `toml:"tie"`

	Check      string       `toml:"check" choices:"exact properties"`
	Properties propertyKeys `toml:"properties"`

	Latency int                 `toml:"latency" range:"0 32"`
	Pins    map[string][]string `toml:"pins"`
	Reverse []string            `toml:"reverse"`
	Glue    map[string]string   `toml:"glue"`
	Hold    map[string]any      `toml:"hold"`
	Ignore  []string            `toml:"ignore"`

	AXIS   axisKeys   `toml:"axis"`
	Stream streamKeys `toml:"stream"`

	file        *tomlfile.File
	table       string     // "axis" or "stream", if the file has one
	packets     packetKeys // of that table
	sources     sourceList
	synthesized bool
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Load reads a design file, and the file lists that it names.
func Load(path string) (*Design, error) {
	file, err := tomlfile.Load(path)
	if err != nil {
		return nil, err
	}
	return decode(file)
}

func decode(file *tomlfile.File) (*Design, error) {
	d := &Design{file: file}
	if err := file.Decode(d); err != nil {
		return nil, err
	} else if !identifier.MatchString(d.Top) {
		return nil, d.file.Blame("top", "want the name of the design's top module")
	}
	if err := d.chooseTable(); err != nil {
		return nil, err
	}
	if err := cmp.Or(lowerKeys(d.Pins), lowerKeys(d.Hold)); err != nil {
		return nil, fault.BadInput.Errorf("%s: %w", file.Name, err)
	}
	for _, names := range [][]string{d.Reverse, d.Ignore} {
		for i := range names {
			names[i] = pinName(names[i])
		}
	}
	if err := d.checkProperties(); err != nil {
		return nil, err
	}
	return d, d.listSources()
}

// pinName forgives capitals. A pin's name never begins with one, though a port's may.
func pinName(typed string) string {
	if typed != "" && unicode.IsUpper(rune(typed[0])) {
		return strings.ToLower(typed)
	}
	return typed
}

func lowerKeys[T any](byPin map[string]T) error {
	for _, typed := range slices.Sorted(maps.Keys(byPin)) {
		if name := pinName(typed); name != typed {
			if _, twice := byPin[name]; twice {
				return fmt.Errorf("the pin %.80s is given twice in one table", name)
			}
			byPin[name] = byPin[typed]
			delete(byPin, typed)
		}
	}
	return nil
}

func (d *Design) folder() string { return filepath.Dir(d.file.Name) }

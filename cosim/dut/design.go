// Package dut checks a user's own RTL, which a design file describes: cycle by cycle
// in place of a unit, or packet by packet as an AXI4-Stream switch.
// docs/designs.md describes every key.
package dut

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hwsim/cosim/pins"
	"hwsim/fault"
	"hwsim/internal/literal"
	"hwsim/internal/suggest"
	"hwsim/internal/tomlfile"
)

// Design is a design file.
type Design struct {
	Top        string         `toml:"top"`
	Files      []string       `toml:"files" path:""`
	Includes   []string       `toml:"includes" path:""`
	Libraries  []string       `toml:"libraries" path:""`
	Defines    any            `toml:"defines"`
	Parameters map[string]any `toml:"parameters"`
	Clock      []string       `toml:"clock"`
	Reset      []string       `toml:"reset"`
	Tie        map[string]any `toml:"tie"`

	Latency int                 `toml:"latency" range:"0 32"`
	Pins    map[string][]string `toml:"pins"`
	Reverse []string            `toml:"reverse"`
	Glue    map[string]string   `toml:"glue"`
	Hold    map[string]any      `toml:"hold"`
	Ignore  []string            `toml:"ignore"`

	AXIS axisKeys `toml:"axis"`

	file        *tomlfile.File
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
	d := &Design{file: file, AXIS: defaultAXIS}
	if err := file.Decode(d); err != nil {
		return nil, err
	} else if !identifier.MatchString(d.Top) {
		return nil, d.file.Blame("top", "want the name of the design's top module")
	}
	for _, key := range []string{"latency", "pins", "reverse", "glue", "hold"} {
		if d.file.Has("axis") && d.file.Has(key) {
			return nil, d.file.Blame(key, "it is for a cycle-exact check, and [axis] asks for one of packets")
		}
	}
	if err := cmp.Or(lowerKeys(d.Pins), lowerKeys(d.Hold)); err != nil {
		return nil, fault.BadInput.Errorf("%s: %w", path, err)
	}
	for _, names := range [][]string{d.Reverse, d.Ignore} {
		for i := range names {
			names[i] = pinName(names[i])
		}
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

// parameters returns the design's, as Verilog. They may take their values from a unit's.
func (d *Design) parameters(of []pins.Param) (params []pins.Param, err error) {
	for _, name := range slices.Sorted(maps.Keys(d.Parameters)) {
		value := d.Parameters[name]
		if text, ok := value.(string); ok && strings.HasPrefix(text, "$") {
			value, err = lookUp(text[1:], of)
		}
		p := pins.Param{Name: name}
		if err == nil {
			p.Value, err = spell(value)
		}
		if err != nil {
			return nil, d.file.Blame("parameters."+name, "%w", err)
		} else if !identifier.MatchString(name) {
			return nil, d.file.Blame("parameters."+name, "want a plain name")
		}
		params = append(params, p)
	}
	return params, nil
}

func lookUp(name string, params []pins.Param) (any, error) {
	values := map[string]string{}
	for _, p := range params {
		values[p.Name] = p.Value
	}
	if len(values) == 0 {
		return nil, errors.New("the unit has no parameters")
	}
	name, err := suggest.Find("parameter of the unit", name, slices.Sorted(maps.Keys(values)))
	if number, notNumber := strconv.ParseInt(values[name], 10, 64); notNumber == nil {
		return number, err
	}
	return values[name], err
}

var quotedNumber = regexp.MustCompile(`^(?i)([-+]?\d[\d_]*(\.\d+)?|0x[\da-f_]+|0b[01_]+)$`)

// spell writes a TOML value in Verilog. Text stays text, unless it is a number such as 8'hff.
func spell(value any) (string, error) {
	switch v := value.(type) {
	case bool:
		return map[bool]string{false: "0", true: "1"}[v], nil
	case int64:
		if v < math.MinInt32 || v > math.MaxInt32 {
			return fmt.Sprintf("64'sh%x", uint64(v)), nil
		} else if v < 0 {
			return fmt.Sprintf("32'sh%x", uint32(v)), nil
		}
		return fmt.Sprint(v), nil
	case float64:
		if !math.IsNaN(v - v) {
			return fmt.Sprintf("%.17e", v), nil
		}
	case string:
		if literal.IsVerilog(v) {
			return v, nil
		} else if quotedNumber.MatchString(v) {
			const text = "%.80q is text, which Verilog reads as its characters' codes; write the number without quotes"
			return "", fmt.Errorf(text, v)
		} else if !strings.ContainsAny(v, `"\`) && !strings.ContainsFunc(v, unicode.IsControl) {
			return `"` + v + `"`, nil
		}
	}
	const text = "want a number, true, false, or text without quotes, backslashes and line ends, not %.80q"
	return "", fmt.Errorf(text, fmt.Sprint(value))
}

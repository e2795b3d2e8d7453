package dut

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"hwsim/cosim/pins"
	"hwsim/internal/literal"
	"hwsim/internal/suggest"
)

// settings holds parameters, with their values in the design's language.
type settings []pins.Param

var typeOrConstant = regexp.MustCompile(`^[A-Za-z_]|::`)

// useNames tells whether a value may use a name that the design declares.
func (s settings) useNames() bool {
	return slices.ContainsFunc(s, func(p pins.Param) bool { return typeOrConstant.MatchString(p.Value) })
}

// speller writes the value of a parameter.
type speller func(name string, value any) (string, error)

// settings spells a table of the design file, whose values may be those of a unit's parameters.
func (d *Design) settings(key string, table map[string]any, of []pins.Param, spell speller) (all settings, err error) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if !identifier.MatchString(name) {
			return nil, d.file.Blame(key+"."+name, "want a plain name")
		}
		value := table[name]
		if text, ok := value.(string); ok && strings.HasPrefix(text, "$") {
			value, err = lookUp(text[1:], of)
		}
		p := pins.Param{Name: name}
		if err == nil {
			p.Value, err = spell(name, value)
		}
		if err != nil {
			return nil, d.file.Blame(key+"."+name, "%w", err)
		}
		all = append(all, p)
	}
	return all, nil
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

// spell is the speller of a module's or an interface's parameters.
func (h *header) spell(name string, value any) (string, error) {
	if !slices.Contains(h.types, name) {
		return spell(value)
	}
	text, _ := value.(string)
	if !isType(text) {
		const want = `it is a type: want one such as "logic [7:0]" or "my_pkg::flit_t", not %.80q`
		return "", fmt.Errorf(want, fmt.Sprint(value))
	}
	return text, nil
}

var (
	typeSyntax = regexp.MustCompile(`^[A-Za-z_][\w :\[\]+\-*]*$`)
	members    = regexp.MustCompile(`\{[\w :\[\]+\-*,;]*\}`)
)

// isType tells whether a text can be nothing but a type. It may spell out structs.
func isType(text string) bool {
	for members.MatchString(text) {
		text = members.ReplaceAllString(text, " ")
	}
	return typeSyntax.MatchString(text)
}

var (
	quotedNumber  = regexp.MustCompile(`^(?i)([-+]?\d[\d_]*(\.\d+)?|0x[\da-f_]+|0b[01_]+)$`)
	packageMember = regexp.MustCompile(`^[A-Za-z_]\w*::[A-Za-z_]\w*$`)
)

// spell writes a TOML value in Verilog. Text stays text, unless it is a number such as 8'hff, or a package's constant.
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
	case []any:
		return spellArray(v)
	case string:
		if literal.IsVerilog(v) || packageMember.MatchString(v) {
			return v, nil
		} else if quotedNumber.MatchString(v) {
			const text = "%.80q is text, which Verilog reads as its characters' codes; write the number without quotes"
			return "", fmt.Errorf(text, v)
		} else if !strings.ContainsAny(v, `"\`) && !strings.ContainsFunc(v, unicode.IsControl) {
			return `"` + v + `"`, nil
		}
	}
	const text = "want a number, true, false, a list, or text without quotes, backslashes and line ends, not %.80q"
	return "", fmt.Errorf(text, fmt.Sprint(value))
}

func spellArray(elements []any) (string, error) {
	if len(elements) == 0 {
		return "", errors.New("the list is empty")
	}
	var spelt []string
	for _, element := range elements {
		text, err := spell(element)
		if err != nil {
			return "", err
		}
		spelt = append(spelt, text)
	}
	return "'{" + strings.Join(spelt, ", ") + "}", nil
}

package dut

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"hwsim/internal/literal"
)

// What the names of parameters look like, in lower case with underscores.
var (
	likeCount = regexp.MustCompile(`^n$|_count$|` +
		`^((n|num|nr)_?(in|out|inp|oup|input|output|port|req\w*)s?|(in|out)puts|ports)(_[a-z])?$`)
	likeData   = regexp.MustCompile(`(data|flit|payload)_?(w|width|bits)(_[a-z])?$`)
	likeWidth  = regexp.MustCompile(`^(width|dw)(_[a-z])?$`) // of data, or of an arbiter's requests
	likeDepth  = regexp.MustCompile(`depth|credits|buffer|els|slots`)
	likeEnable = regexp.MustCompile(`^(?:[sm]_)?t?(keep|strb|last|id|dest|user)_en(?:able)?$`)
)

// chooseParameters gives values to those whose defaults are missing, or leave nothing to check.
func (d *drafter) chooseParameters(t *Target) {
	c := t.code.Load()
	if t.vhdl != nil {
		d.header = &header{defaults: map[string]string{}}
		for _, generic := range t.vhdl.Entity(d.Top).Generics {
			d.header.names = append(d.header.names, generic.Name)
			d.header.defaults[generic.Name] = generic.Default
		}
	} else {
		d.header = c.header(d.Top)
	}
	d.parameters = chooseValues(d.header, false)
	if d.parameters != nil {
		d.Guesses = append(d.Guesses, "parameters: "+parametersGuess)
	}
	for _, b := range c.findBundles(d.header) {
		if b.kind != "interface" && (d.interfaces[b.kind] == nil || b.declared != "") {
			values := chooseValues(c.header(b.kind), b.declared != "")
			d.interfaces[b.kind] = &values
		}
		d.chooseModport(b, c)
	}
}

const parametersGuess = "their defaults are missing, or too small to check"

// chooseValues does so for a module or an interface. One of several streams needs its destination.
func chooseValues(h *header, routed bool) (values table) {
	for _, name := range h.names {
		plain, written := snakeCase(name), h.defaults[name]
		value, notNumber := literal.Parse(written, 63)
		missing := written == "" || written == "-1" || written == `"inv"`
		below := func(least int64) bool { return missing || notNumber == nil && value.Int64() < least }
		switch {
		case slices.Contains(h.types, name):
			if missing || written == "logic" {
				values.set(name, quote("logic [31:0]"))
			}
		case likeData.MatchString(plain) && below(8):
			values.set(name, "32")
		case likeWidth.MatchString(plain) && below(2):
			values.set(name, "8")
		case likeDepth.MatchString(plain) && missing:
			values.set(name, "16")
		case likeCount.MatchString(plain) && below(2), written == "":
			values.set(name, "4")
		case routed && strings.HasPrefix(plain, "dest_en") && below(1):
			values.set(name, "true")
		}
	}
	return values
}

func snakeCase(name string) string {
	return strings.ToLower(camelHump.ReplaceAllString(name, "${1}_$2"))
}

var (
	modportDeclaration = regexp.MustCompile(`modport\s+(\w+)`)
	likeSink           = regexp.MustCompile(`(?i)^(s|in|i|rx|slv|slave|sub\w*|snk|sink|dst|consumer)(\b|_|\d|put)`)
)

// chooseModport gives one to a port that names none, by the looks of their names.
func (d *drafter) chooseModport(b *bundle, c *code) {
	if b.modport != "" {
		return
	}
	for _, m := range modportDeclaration.FindAllStringSubmatch(c.header(b.kind).body, -1) {
		if likeSink.MatchString(m[1]) == likeSink.MatchString(b.name) && d.interfaces[b.name] == nil {
			d.interfaces[b.name] = &table{"modport = " + quote(m[1])}
		}
	}
}

// disabled returns the signals of AXI4-Stream that a parameter such as ID_ENABLE turns off.
func (d *drafter) disabled() (signals []string) {
	all := []map[string]int{d.values}
	for _, b := range d.bundles {
		all = append(all, b.values)
	}
	enabled := map[string]bool{}
	for _, values := range all {
		for name, value := range values {
			if m := likeEnable.FindStringSubmatch(snakeCase(name)); m != nil {
				enabled["t"+m[1]] = enabled["t"+m[1]] || value != 0
			}
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(enabled)), func(signal string) bool { return enabled[signal] })
}

// parameterLines gives the tables of parameters, after a list of what they may set.
func (d *drafter) parameterLines() (lines []string) {
	if d.header == nil || d.header.names == nil && len(d.interfaces) == 0 {
		return nil
	}
	lines = []string{""}
	if d.header.names != nil {
		lines = append(lines, comment("It has the parameters", strings.Join(d.header.names, ", ")+".")...)
		lines = append(lines, "parameters = "+d.parameters.String())
	}
	if d.parameters != nil {
		lines[len(lines)-1] += "  # CHECK: " + parametersGuess
	}
	for _, name := range slices.Sorted(maps.Keys(d.interfaces)) {
		lines = append(lines, "interfaces."+name+" = "+d.interfaces[name].String()+"  # an interface's parameters go here")
	}
	return lines
}

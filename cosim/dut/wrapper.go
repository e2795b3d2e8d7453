package dut

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/literal"
)

// wrapperName is the module that any target builds in place of a unit.
const wrapperName = "hwsim_dut"

// wrapper writes a module around the design. Inside it, each of the design's ports
// has a flat wire, with an array's lowest element in the low bits.
type wrapper struct {
	*Design
	params  settings
	values  map[string]int   // of all its parameters that are small numbers
	ports   []verilator.Port // with the signals of its interfaces, named as s_axis.tdata
	bundles []*bundle
	driven  map[string]string // the design's inputs, each with the key that drives it
	body    strings.Builder
}

func (w *wrapper) line(format string, args ...any) { fmt.Fprintf(&w.body, "  "+format+"\n", args...) }

// port returns the design's port of that name, or nil.
func (w *wrapper) port(name string) *verilator.Port {
	if i := slices.IndexFunc(w.ports, func(p verilator.Port) bool { return p.Name == name }); i >= 0 {
		return &w.ports[i]
	}
	return nil
}

func (w *wrapper) wire(p *verilator.Port) string {
	return fmt.Sprint("port", slices.IndexFunc(w.ports, func(other verilator.Port) bool { return other.Name == p.Name }))
}

// listing names the ports that exist, to end a message.
func (w *wrapper) listing() (text string) {
	for _, direction := range []string{"input", "output", "inout"} {
		var names []string
		for _, p := range w.ports {
			if p.Direction != direction {
				continue
			}
			name := p.Name
			if p.Width() > 1 {
				name += fmt.Sprintf(" (%d bits)", p.Width())
			}
			names = append(names, name)
		}
		if names != nil {
			text += fmt.Sprintf("\n%s has the %ss %s", w.Top, direction, strings.Join(names, ", "))
		}
	}
	return text
}

// use returns the port that a key names, and "~" if a "!" before the name inverts it.
func (w *wrapper) use(key, name, direction string) (p *verilator.Port, inversion string, err error) {
	name = strings.TrimSpace(name)
	if strings.HasPrefix(name, "!") || strings.HasPrefix(name, "~") {
		name, inversion = strings.TrimSpace(name[1:]), "~"
	}
	p = w.port(name)
	switch {
	case p == nil:
		return nil, "", w.file.Blame(key, "the design has no port %q%s", name, w.listing())
	case p.Direction != direction:
		return nil, "", w.file.Blame(key, "port %s is an %s, want an %s%s", name, p.Direction, direction, w.listing())
	case w.driven[name] != "":
		return nil, "", w.file.Blame(key, "port %s is driven by %s too", name, w.driven[name])
	case direction == "input":
		w.driven[name] = key
	}
	return p, inversion, nil
}

// connectBasics drives the design's clock from an expression, its reset, and the inputs that are tied.
func (w *wrapper) connectBasics(clock string) error {
	for _, basic := range []struct {
		key, from string
		names     []string
	}{
		{"clock", clock, w.inputClocks()},
		{"reset", "rst_i", w.basicPorts(w.Reset, usualResets, likeReset)},
	} {
		if len(basic.names) == 0 {
			return w.file.Blame(basic.key, "name the design's %s%s", basic.key, w.listing())
		}
		for _, name := range basic.names {
			p, inversion, err := w.use(basic.key, name, "input")
			if err != nil {
				return err
			}
			w.line("assign %s = {%d{%s(%s)}};", w.wire(p), p.Width(), inversion, basic.from)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.Tie)) {
		if w.tiesPart(name) {
			continue
		}
		p, inversion, err := w.use("tie."+name, name, "input")
		if err != nil {
			return err
		}
		value, err := literal.Parse(fmt.Sprint(w.Tie[name]), p.Width())
		if err != nil {
			return w.file.Blame("tie."+name, "%w", err)
		}
		w.line("assign %s = %s%d'h%x;", w.wire(p), inversion, p.Width(), value)
	}
	return nil
}

// module returns the whole text, for these pins.
func (w *wrapper) module(spec *pins.Spec) (string, error) { return w.moduleNamed(wrapperName, spec) }

func (w *wrapper) moduleNamed(name string, spec *pins.Spec) (string, error) {
	var text strings.Builder
	fmt.Fprintf(&text, "module %s (\n  input wire clk_i", name)
	for _, p := range spec.Inputs {
		fmt.Fprintf(&text, ",\n  input wire [%d:0] %s_i", p.Width()-1, p.Name)
	}
	for _, p := range spec.Outputs {
		fmt.Fprintf(&text, ",\n  output wire [%d:0] %s_o", p.Width()-1, p.Name)
	}
	text.WriteString("\n);\n")
	var floating []string
	for i := range w.ports {
		p := &w.ports[i]
		if p.Direction == "input" && w.driven[p.Name] == "" {
			floating = append(floating, p.Name)
		}
		fmt.Fprintf(&text, "  wire [%d:0] %s;\n", p.Width()-1, w.wire(p))
	}
	if floating != nil {
		const text = "nothing drives the design's %s; map each input, or tie it to a value%s"
		return "", w.file.Blame("tie", text, strings.Join(floating, ", "), w.listing())
	}
	return text.String() + w.instance() + w.body.String() + "endmodule\n", nil
}

// instance returns the lines that join the design to its wires.
func (w *wrapper) instance() string {
	w = &wrapper{Design: w.Design, params: w.params, ports: w.ports, bundles: w.bundles} // with a body of its own
	var connections []string
	for i := range w.ports {
		if p := &w.ports[i]; !slices.ContainsFunc(w.bundles, func(b *bundle) bool { return b.holds(p) }) {
			connections = append(connections, byName(p.Name, w.shaped(p)))
		}
	}
	for _, b := range w.bundles {
		w.connectBundle(b)
		connections = append(connections, byName(b.name, b.instance))
	}
	w.line("%s", instantiate(w.Top, w.params, "dut", connections))
	return w.body.String()
}

// byName connects a port or sets a parameter. The design's names are escaped, since they may be keywords.
func byName(name, value string) string { return fmt.Sprintf(`.\%s (%s)`, name, value) }

// instantiate returns an instance, whose name may have dimensions. Verilator 5.006 takes no struct that is
// spelt out among its parameters, so each gets a name first.
func instantiate(module string, params settings, instance string, connections []string) string {
	var types, overrides string
	var list []string
	for i, p := range params {
		if isType(p.Value) && strings.Contains(p.Value, "{") {
			name := fmt.Sprintf("%s_type%d", strings.Split(instance, "[")[0], i)
			types += fmt.Sprintf("typedef %s %s;\n  ", p.Value, name)
			p.Value = name
		}
		list = append(list, byName(p.Name, p.Value))
	}
	if list != nil {
		overrides = "#(" + strings.Join(list, ", ") + ")"
	}
	return types + fmt.Sprintf(`\%s %s %s (%s);`, module, overrides, instance, strings.Join(connections, ", "))
}

// beside joins hwsim's own modules to the design. They come first, where its directives cannot reach them,
// unless they use a name that it declares.
func (w *wrapper) beside(own, design string) string {
	if w.params.useNames() || slices.ContainsFunc(w.bundles, func(b *bundle) bool { return b.params.useNames() }) {
		return after(design, own)
	}
	return own + design
}

func after(design, own string) string { return design + "\n`line 1 \"hwsim\" 0\n" + own }

// shaped returns what a port connects to: its wire, or an array that is joined to that.
func (w *wrapper) shaped(p *verilator.Port) string {
	if p.Shape == nil {
		return w.wire(p)
	}
	array := w.wire(p) + "_array"
	w.line("wire [%d:0] %s %s;", p.Bits-1, array, dimensions(p.Shape))
	w.joinElements(p, func(indices []string) string { return array + strings.Join(indices, "") })
	return array
}

func dimensions(shape []verilator.Range) (text string) {
	for _, dimension := range shape {
		text += fmt.Sprintf("[%d:%d]", dimension.Left, dimension.Right)
	}
	return text
}

// joinElements joins each part of a port's wire to the signal that has its indices.
func (w *wrapper) joinElements(p *verilator.Port, signal func(indices []string) string) {
	for element := range p.Width() / p.Bits {
		indices, rest := make([]string, len(p.Shape)), element
		for i, dimension := range slices.Backward(p.Shape) {
			indices[i] = fmt.Sprintf("[%d]", dimension.Low()+rest%dimension.Size())
			rest /= dimension.Size()
		}
		to, from := fmt.Sprintf("%s[%d+:%d]", w.wire(p), element*p.Bits, p.Bits), signal(indices)
		if p.Direction == "input" {
			to, from = from, to
		}
		w.line("assign %s = %s;", to, from)
	}
}

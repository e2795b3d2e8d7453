package dut

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/suggest"
)

// bundle is a port that is a SystemVerilog interface, or an array of them.
type bundle struct {
	name, kind, modport string
	declared            string // its dimensions, as the design has them
	instance            string // its name in the wrapper

	params settings
	values map[string]int // of all its parameters that are small numbers
	reads  []string       // the signals that the design takes, if the design file lists them in place of a modport
	shape  []verilator.Range
	shared []string // the interface's own inputs, such as a clock, which all elements share
}

// bundlePort matches a port that may be one. If it names no type, it has that of the port before it.
var bundlePort = regexp.MustCompile(`(?s)^(?:(\w+)(?:\s*\.\s*(\w+))?\s+)?(\w+)\s*(\[.*\])?$`)

// findBundles returns those among a module's ports.
func (c *code) findBundles(h *header) (bundles []*bundle) {
	kinds := append(defined(uncommented(c.text), "interface"), "interface")
	var kind, modport string
	for _, port := range h.ports {
		m := bundlePort.FindStringSubmatch(port)
		if m == nil {
			kind = ""
		} else if m[1] != "" {
			kind, modport = m[1], m[2]
		}
		if slices.Contains(kinds, kind) {
			b := &bundle{name: m[3], kind: kind, modport: modport, declared: m[4]}
			b.instance = fmt.Sprint("bundle", len(bundles))
			bundles = append(bundles, b)
		}
	}
	return bundles
}

// configure gives the bundles what `interfaces` says of their kinds, and then of themselves.
func (d *Design) configure(bundles []*bundle, c *code, of []pins.Param) (err error) {
	var known []string
	for _, b := range bundles {
		known = append(known, b.name, b.kind)
	}
	for _, name := range slices.Sorted(maps.Keys(d.Interfaces)) {
		if !slices.Contains(known, name) {
			const text = "%s has no port that is an interface of this name or kind; it has %s"
			return d.file.Blame("interfaces."+name, text, d.Top, listOrNone(known))
		}
	}
	for _, b := range bundles {
		table, key := map[string]any{}, "interfaces."+b.kind
		maps.Copy(table, d.Interfaces[b.kind])
		maps.Copy(table, d.Interfaces[b.name])
		if d.Interfaces[b.name] != nil {
			key = "interfaces." + b.name
		}
		if err := b.takeOwnKeys(table); err != nil {
			return d.file.Blame(key, "%w", err)
		}
		h := c.header(b.kind)
		if err := d.checkSettable(key, "interface "+b.kind, h, table); err != nil {
			return err
		}
		b.params, err = d.settings(key, table, of, h.spell)
		if err != nil {
			return err
		}
	}
	return nil
}

// takeOwnKeys removes those that are no parameters from a table.
func (b *bundle) takeOwnKeys(table map[string]any) error {
	kind, _ := table["interface"].(string)
	if b.kind == "interface" {
		if !identifier.MatchString(kind) {
			const text = `port %s takes any interface; say which, as interfaces.%[1]s = { interface = "my_if" }`
			return fmt.Errorf(text, b.name)
		}
		b.kind = kind
		delete(table, "interface")
	}
	modport, _ := table["modport"].(string)
	b.modport = cmp.Or(b.modport, modport)
	reads, _ := table["input"].([]any)
	for _, signal := range reads {
		b.reads = append(b.reads, fmt.Sprint(signal))
	}
	delete(table, "modport")
	delete(table, "input")
	return nil
}

// declaration returns the bundle's instance, with its own ports connected so.
func (b *bundle) declaration(connections []string) string {
	return instantiate(b.kind, b.params, b.instance+dimensions(b.shape), connections)
}

// ports returns the signals that the design sees of an elaborated interface.
func (b *bundle) ports(of verilator.Instance) (ports []verilator.Port, err error) {
	directions, err := b.directions(of)
	if err != nil {
		return nil, err
	}
	for _, p := range slices.Concat(of.Ports, of.Signals) {
		if p.Direction == "input" {
			b.shared = append(b.shared, p.Name)
		} else {
			p.Direction, p.Shape = directions[p.Name], slices.Concat(b.shape, p.Shape)
		}
		p.Name = b.name + "." + p.Name
		if p.Direction != "" {
			ports = append(ports, p)
		}
	}
	return ports, nil
}

// directions returns those of the signals, as the design sees them.
func (b *bundle) directions(of verilator.Instance) (map[string]string, error) {
	modports := slices.Sorted(maps.Keys(of.Modports))
	if b.modport != "" {
		modport, err := suggest.Find("modport", b.modport, modports)
		return of.Modports[modport], err
	}
	directions := map[string]string{}
	for _, p := range of.Signals {
		directions[p.Name] = "output"
	}
	signals := slices.Sorted(maps.Keys(directions))
	if b.reads == nil {
		const text = "port %s has no modport, so its directions are unknown; give `modport` (one of: %s), " +
			"or list under `input` what the design reads (of: %s)"
		return nil, fmt.Errorf(text, b.name, listOrNone(modports), listOrNone(signals))
	}
	for _, typed := range b.reads {
		signal, err := suggest.Find("signal", typed, signals)
		if err != nil {
			return nil, err
		}
		directions[signal] = "input"
	}
	return directions, nil
}

// holds tells whether a port is one of the bundle's signals.
func (b *bundle) holds(p *verilator.Port) bool { return strings.HasPrefix(p.Name, b.name+".") }

// connectBundle declares one, and joins its signals to their wires.
func (w *wrapper) connectBundle(b *bundle) {
	var connections []string
	for _, signal := range b.shared {
		connections = append(connections, byName(signal, w.shaped(w.port(b.name+"."+signal))))
	}
	w.line("%s", b.declaration(connections))
	for i := range w.ports {
		p := &w.ports[i]
		signal := strings.TrimPrefix(p.Name, b.name+".")
		if !b.holds(p) || slices.Contains(b.shared, signal) {
			continue
		}
		w.joinElements(p, func(indices []string) string {
			outer, inner := indices[:len(b.shape)], indices[len(b.shape):]
			return b.instance + strings.Join(outer, "") + "." + signal + strings.Join(inner, "")
		})
	}
}

func listOrNone(names []string) string {
	distinct := slices.Compact(slices.Sorted(slices.Values(names)))
	return cmp.Or(strings.Join(distinct, ", "), "none")
}

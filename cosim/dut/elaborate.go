package dut

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/fault"
)

// elaborate finds the design's ports at the size that a unit's parameters give it.
// It returns the code in the dialect that Verilator accepted.
func (t *Target) elaborate(ctx context.Context, of []pins.Param) (*wrapper, *code, error) {
	if t.vhdl != nil {
		return t.elaborateVHDL(ctx, of)
	}
	d, c := t.design, t.code.Load()
	w, err := d.newWrapper(c, of)
	if err != nil {
		return nil, nil, err
	}
	isSyntax := func(err error) bool { return err != nil && strings.Contains(err.Error(), "syntax error") }
	err = t.findPorts(ctx, w, c)
	if isSyntax(err) {
		older := c.asVerilog()
		if failure := t.findPorts(ctx, w, older); !isSyntax(failure) {
			c, err = older, failure
			t.code.Store(c)
		} else if failure.Error() != err.Error() {
			err = fmt.Errorf("%w\nWith its .v files read as Verilog-2005, %w", err, failure)
		}
	}
	return w, c, err
}

func (t *Target) elaborateVHDL(ctx context.Context, of []pins.Param) (*wrapper, *code, error) {
	c, err := t.translate(ctx, of)
	if err != nil {
		return nil, nil, err
	}
	w := &wrapper{Design: t.design, driven: map[string]string{}}
	return w, c, cmp.Or(w.configure(nil, c, of), t.findPorts(ctx, w, c))
}

// newWrapper returns one that knows the design's parameters and interfaces, but not yet its ports.
func (d *Design) newWrapper(c *code, of []pins.Param) (w *wrapper, err error) {
	h := c.header(d.Top)
	w = &wrapper{Design: d, bundles: c.findBundles(h), driven: map[string]string{}}
	w.params, err = d.settings("parameters", d.Parameters, of, h.spell)
	if err != nil {
		return nil, err
	}
	if err := d.checkSettable("parameters", "module "+d.Top, h, d.Parameters); err != nil {
		return nil, err
	}
	return w, d.configure(w.bundles, c, of)
}

// checkSettable makes sure that a table names only parameters that a module or an interface has.
func (d *Design) checkSettable(key, owner string, h *header, table map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(h.names, name) {
			return d.file.Blame(key, "%s has no parameter %s; it has %s", owner, name, listOrNone(h.names))
		}
	}
	return nil
}

func (t *Target) findPorts(ctx context.Context, w *wrapper, c *code) error {
	if err := t.sizeBundles(ctx, w, c); err != nil {
		return err
	}
	var statements, connections []string
	for _, b := range w.bundles {
		statements = append(statements, b.declaration(nil))
		connections = append(connections, byName(b.name, b.instance))
	}
	statements = append(statements, instantiate(w.Top, w.params, "dut", connections))
	instances, err := t.probe(ctx, c, "", statements...)
	if err != nil {
		return err
	}
	w.values = instances["dut"].Parameters
	ports := instances["dut"].Ports
	for _, b := range w.bundles {
		signals, err := b.ports(instances[b.instance])
		if err != nil {
			return w.file.Blame("interfaces."+b.name, "%w", err)
		}
		ports, b.values = append(ports, signals...), instances[b.instance].Parameters
	}
	for _, p := range ports {
		if p.Bits > 0 {
			w.ports = append(w.ports, p)
		} else if p.Direction == "input" {
			const text = "its input %s is no vector, array or packed struct, and hwsim drives only those"
			return w.file.Blame("top", text, p.Name)
		}
	}
	return nil
}

// sizeBundles finds the dimensions of arrays of interfaces. The design cannot be elaborated without them,
// so they are taken from a module that has its parameters, and a plain array in place of each.
func (t *Target) sizeBundles(ctx context.Context, w *wrapper, c *code) error {
	var arrays []string
	for _, b := range w.bundles {
		if b.declared != "" {
			arrays = append(arrays, "input wire "+b.instance+b.declared)
		}
	}
	if arrays == nil {
		return nil
	}
	module := fmt.Sprintf("module hwsim_sizes %s (%s);\nendmodule\n", c.header(w.Top).settable, strings.Join(arrays, ", "))
	instances, err := t.probe(ctx, c, module, instantiate("hwsim_sizes", w.params, "sizes", nil))
	for _, p := range instances["sizes"].Ports {
		i := slices.IndexFunc(w.bundles, func(b *bundle) bool { return b.instance == p.Name })
		w.bundles[i].shape = p.Shape
	}
	return err
}

// probe elaborates some instances, of the design's modules or of those in the prologue.
func (t *Target) probe(
	ctx context.Context, c *code, prologue string, statements ...string,
) (map[string]verilator.Instance, error) {
	const top = "hwsim_probe"
	module := fmt.Sprintf("module %s;\n  %s\nendmodule\n", top, strings.Join(statements, "\n  "))
	rtl := c.folder(t.design.file.Name, top, after(c.text, prologue+module))
	instances, err := t.tools.Elaborate(ctx, &verilator.Program{RTL: rtl, Top: top, Flags: t.probing})
	if fault.KindOf(err) == fault.BadInput {
		return nil, t.design.file.Blame("parameters", "%w", err)
	}
	return instances, err
}

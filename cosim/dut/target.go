package dut

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/fault"
)

// Target is a design in place of a unit. It is safe for parallel use.
type Target struct {
	// Open returns what runs the design, given RTL that wraps it. At first that is Verilator.
	Open func(context.Context, *verilator.Sources) (cosim.Target, error)

	design *Design
	tools  *verilator.Target
	code   atomic.Pointer[code] // in the dialect that Verilator has accepted
}

// New reads the design's sources. Whatever runs them, Verilator finds their ports.
func New(ctx context.Context, design *Design) (*Target, error) {
	tools, err := verilator.New(ctx, nil)
	if err != nil {
		return nil, err
	}
	t := &Target{design: design, tools: tools}
	t.Open = func(ctx context.Context, rtl *verilator.Sources) (cosim.Target, error) {
		return verilator.New(ctx, rtl)
	}
	c, err := design.read(ctx, tools)
	t.code.Store(c)
	return t, err
}

// Checked returns the target for a cosim.Checker: t, or one for packets if the design file asks for that.
func (t *Target) Checked() cosim.Target {
	if t.design.file.Has("axis") {
		return streamTarget{t}
	}
	return t
}

// RTL returns the design's code, preprocessed, for reports.
func (t *Target) RTL() *verilator.Sources {
	c := t.code.Load()
	return c.folder(t.design.file.Name, t.design.Top, c.built)
}

// Revision returns 0: a user's design declares none.
func (t *Target) Revision(string) int { return 0 }

// Fit tells how the design differs from a unit.
func (t *Target) Fit(ctx context.Context, spec *pins.Spec) (*cosim.Fit, error) {
	if t.design.file.Has("axis") {
		const text = "a switch whose timing is its own cannot follow a vector; check it with a scenario"
		return nil, t.design.file.Blame("axis", text)
	}
	w, _, err := t.elaborate(ctx, spec.Params)
	if err != nil {
		return nil, err
	}
	return w.standIn(spec)
}

// Start runs the design behind a unit's pins.
func (t *Target) Start(ctx context.Context, spec *pins.Spec, seed int64) (cosim.Session, error) {
	w, c, err := t.elaborate(ctx, spec.Params)
	if err == nil {
		_, err = w.standIn(spec)
	}
	if err != nil {
		return nil, err
	}
	return t.start(ctx, w, c, "", spec, seed)
}

// start runs a wrapper that is connected. The prologue holds any modules that it uses.
func (t *Target) start(
	ctx context.Context, w *wrapper, c *code, prologue string, spec *pins.Spec, seed int64,
) (cosim.Session, error) {
	module, err := w.module(spec)
	if err != nil {
		return nil, err
	}
	// The design comes last, so that its directives cannot reach the rest.
	target, err := t.Open(ctx, c.folder(w.file.Name, wrapperName, prologue+module+c.built))
	if err != nil {
		return nil, err
	}
	return target.Start(ctx, &pins.Spec{Unit: wrapperName, Inputs: spec.Inputs, Outputs: spec.Outputs}, seed)
}

var unknownParameters = regexp.MustCompile(`Parameters from the command line were not found in the design: (.*)`)

// elaborate finds the design's ports at the size that a unit's parameters give it.
// It returns the code in the dialect that Verilator accepted.
func (t *Target) elaborate(ctx context.Context, of []pins.Param) (*wrapper, *code, error) {
	d := t.design
	params, err := d.parameters(of)
	if err != nil {
		return nil, nil, err
	}
	portsOf := func(c *code) ([]verilator.Port, error) {
		program := &verilator.Program{RTL: c.folder(d.file.Name, d.Top, c.text), Top: d.Top}
		for _, p := range params {
			program.Flags = append(program.Flags, "-G"+p.Name+"="+p.Value)
		}
		return t.tools.Ports(ctx, program)
	}
	c := t.code.Load()
	ports, err := portsOf(c)
	if err != nil && strings.Contains(err.Error(), "syntax error") {
		if older, failure := portsOf(c.asVerilog()); failure == nil || !strings.Contains(failure.Error(), "syntax error") {
			c, ports, err = c.asVerilog(), older, failure
			t.code.Store(c)
		} else if failure.Error() != err.Error() {
			err = fmt.Errorf("%w\nWith its .v files read as Verilog-2005, %w", err, failure)
		}
	}
	if m := unknownParameters.FindStringSubmatch(fmt.Sprint(err)); m != nil {
		const text = "module %s has no parameter %s; it has %s"
		return nil, nil, d.file.Blame("parameters", text, d.Top, m[1], c.parameters(d.Top))
	} else if fault.KindOf(err) == fault.BadInput {
		return nil, nil, d.file.Blame("parameters", "%w", err)
	} else if err != nil {
		return nil, nil, err
	}
	for i := range ports {
		if p := &ports[i]; p.Direction == "" {
			p.Direction = c.direction(d.Top, p.Name)
		}
	}
	return &wrapper{Design: d, params: params, ports: ports, driven: map[string]string{}}, c, nil
}

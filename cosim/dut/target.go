package dut

import (
	"context"
	"sync"
	"sync/atomic"

	"hwsim/cosim"
	"hwsim/cosim/ghdl"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
)

// Target is a design in place of a unit. It is safe for parallel use.
type Target struct {
	// Open returns what runs the design, given RTL that wraps it. At first that is Verilator.
	Open func(context.Context, *verilator.Sources) (cosim.Target, error)

	design *Design
	tools  *verilator.Target
	vhdl   *ghdl.Design         // nil unless the top is VHDL
	code   atomic.Pointer[code] // in the dialect that Verilator has accepted

	probing []string // more flags for Verilator, when it finds the ports
	remarks sync.Map // by unit and size, a func() string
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
	vhdl, err := design.sources.readVHDL()
	if err != nil {
		return nil, design.file.Blame("files", "%w", err)
	}
	if vhdl.Entity(design.Top) != nil {
		t.vhdl = vhdl
	}
	c, err := design.read(ctx, tools, vhdl)
	t.code.Store(c)
	return t, err
}

// Checked returns the target for a cosim.Checker: t, or one for packets or properties.
func (t *Target) Checked() cosim.Target {
	if t.design.IsStream() {
		return streamTarget{t}
	}
	if t.design.HasProperties() {
		return propertyTarget{t}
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
	if t.design.IsStream() {
		const text = "a switch whose timing is its own cannot follow a vector; check it with a scenario"
		return nil, t.design.blame("", text)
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
	return t.run(ctx, c.folder(w.file.Name, wrapperName, w.beside(prologue+module, c.built)), spec, seed)
}

// run starts RTL whose top module has these pins.
func (t *Target) run(ctx context.Context, rtl *verilator.Sources, spec *pins.Spec, seed int64) (cosim.Session, error) {
	target, err := t.Open(ctx, rtl)
	if err != nil {
		return nil, err
	}
	return target.Start(ctx, &pins.Spec{Unit: wrapperName, Inputs: spec.Inputs, Outputs: spec.Outputs}, seed)
}

package dut

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/property"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/internal/suggest"
	"hwsim/scenario"
)

// propertyKeys is the table [properties].
type propertyKeys struct {
	Waive      []string `toml:"waive"`
	Patience   int      `toml:"patience" range:"1 1e6"`
	ShareRatio float64  `toml:"share_ratio" range:"1 1000"`
	Weights    []int    `toml:"weights" range:"1 1000"`
	Maximal    bool     `toml:"maximal"`
	Inputs     int      `toml:"inputs" range:"2 64"`
}

// HasProperties tells whether the design is an arbiter or a matcher that is checked by its properties.
func (d *Design) HasProperties() bool { return d.Check == "properties" }

// checkProperties refuses keys that do not go with the kind of check.
func (d *Design) checkProperties() (err error) {
	switch {
	case d.Check != "" && (d.file.Has("axis") || d.file.Has("stream")):
		return d.file.Blame("check", "it is for arbiters and matchers; a stream design is checked by its packets")
	case d.file.Has("properties") && !d.HasProperties():
		return d.file.Blame("properties", `put check = "properties" above this table`)
	case d.HasProperties() && d.Ignore != nil:
		return d.file.Blame("ignore", "a check of properties needs the grant; to allow a fault, see `waive` in [properties]")
	}
	for i, name := range d.Properties.Waive {
		d.Properties.Waive[i], err = suggest.Find("rule", name, property.Waivers)
		if err != nil {
			return d.file.Blame("properties.waive", "%w", err)
		}
	}
	return nil
}

// arbiterUnits are those that a design may stand in for, by their properties.
var arbiterUnits = []string{"rr_arbiter", "islip", "pim", "wavefront"}

// propertyTarget is an arbiter or a matcher with a policy of its own.
type propertyTarget struct{ *Target }

func (t propertyTarget) CheckPackets(
	ctx context.Context, s *scenario.Scenario, progress func(int64),
) (cosim.Result, error) {
	a, err := t.Arbiter(ctx, s)
	if err != nil {
		return cosim.Result{}, err
	}
	return a.Check(ctx, s, a.Start, progress)
}

// Fit refuses a vector, which holds the model's own grants.
func (t propertyTarget) Fit(context.Context, *pins.Spec) (*cosim.Fit, error) {
	return nil, t.design.file.Blame("check", "a design with a policy of its own cannot follow a vector of the model's")
}

// Arbiter is a design that is connected to the bench of package property.
type Arbiter struct {
	*property.Arbiter
	RTL   *verilator.Sources // whose top module is the bench
	Top   string
	Start property.Start
}

// Arbiter connects the design. Its size is that of the scenario's unit if that is an arbiter or a matcher,
// and else that of its ports.
func (t *Target) Arbiter(ctx context.Context, s *scenario.Scenario) (*Arbiter, error) {
	if s.Unit == "switch" { // which a scenario has unless it names another
		return t.arbiter(ctx, &pins.Spec{Params: streamSizes(s)}, s.Seed)
	}
	instance, err := unit.For(s)
	if err != nil {
		return nil, err
	}
	if !slices.Contains(arbiterUnits, instance.Unit) {
		return nil, t.design.file.Blame("check", "unit %s has no check of properties; these have: %s",
			instance.Unit, listOrNone(arbiterUnits))
	}
	return t.arbiter(ctx, &instance.Spec, s.Seed)
}

// arbiter connects the design in place of a unit, which may have only parameters.
func (t *Target) arbiter(ctx context.Context, of *pins.Spec, seed int64) (*Arbiter, error) {
	w, c, err := t.elaborate(ctx, of.Params)
	if err != nil {
		return nil, err
	}
	described, module, err := w.asArbiter(of)
	if err != nil {
		return nil, err
	}
	a, design := &Arbiter{Arbiter: described, Top: wrapperName}, c.built
	if w.synthesized {
		design = withoutPrinting(design)
	}
	a.RTL = c.folder(w.file.Name, wrapperName, w.beside(a.Bench(wrapperName)+module, design))
	a.Start = func() (cosim.Session, error) { return t.run(ctx, a.RTL, a.Spec(), seed) }
	return a, nil
}

// Remark says whether a design that differs from the model of an arbiter or a matcher still keeps
// the properties of one. It is "" for any other unit, and if that cannot be checked.
func (t *Target) Remark(ctx context.Context, of *pins.Spec) string {
	if of == nil || !slices.Contains(arbiterUnits, of.Unit) {
		return ""
	}
	remark, _ := t.remarks.LoadOrStore(of.Unit+of.Settings(), sync.OnceValue(func() string { return t.remark(ctx, of) }))
	return remark.(func() string)()
}

func (t *Target) remark(ctx context.Context, of *pins.Spec) string {
	s, err := scenario.Parse("", "")
	if err != nil {
		return ""
	}
	a, err := t.arbiter(ctx, of, s.Seed)
	if err != nil {
		return ""
	}
	result, err := a.Check(ctx, s, a.Start, nil)
	if v, broken := errors.AsType[*cosim.Violation](err); broken {
		return fmt.Sprintf("The design breaks a property too, so more than its policy differs. %s: %s", v.Kind, v.Message)
	} else if err != nil {
		return ""
	}
	const text = "The design keeps the properties of a lawful %s: only its policy differs from the model's.\n" +
		"If that is meant, put check = \"properties\" in %s."
	return fmt.Sprintf(text, result.Spec.Unit, t.design.file.Name)
}

package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"hwsim/cosim"
	"hwsim/internal/fault"
	"hwsim/internal/suggest"
)

// target is what --on or --hil names, ready for use.
type target struct {
	cosim.Target          // nil for the model
	tool, rtl    string   // what runs the design, and where the design comes from
	flags        []string // those that choose it again
	jobs         int      // the most checks that it can run at a time, or 0 for any number
	close        func()
}

// targets holds the way to open each target.
var targets = map[string]func(context.Context, *rtlFlags) (*target, error){"model": openModel, "verilator": openVerilator}

// findTarget returns a target's name as the table spells it.
func findTarget(name string) (string, error) {
	return suggest.Find("target", name, slices.Sorted(maps.Keys(targets)))
}

// Close releases what the target holds.
func (t *target) Close() {
	if t.close != nil {
		t.close()
	}
}

func (t *target) String() string { return fmt.Sprintf("RTL from %s in %s", t.rtl, t.tool) }

func openModel(_ context.Context, f *rtlFlags) (*target, error) {
	if f.rtl != "" {
		return nil, fault.BadInput.Errorf("--on model builds no RTL, so --rtl would go unchecked")
	}
	return &target{flags: []string{"--on", "model"}}, nil
}

func openVerilator(ctx context.Context, f *rtlFlags) (*target, error) {
	simulator, err := f.verilator(ctx)
	if err != nil {
		return nil, err
	}
	opened := &target{Target: simulator, tool: simulator.Tools.Verilator.Short(), rtl: simulator.RTL.String()}
	if f.rtl != "" {
		opened.flags = []string{"--rtl", f.rtl}
	}
	return opened, nil
}

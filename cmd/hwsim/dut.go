package main

import (
	"context"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/dut"
	"hwsim/cosim/verilator"
	"hwsim/internal/fault"
)

// openDesign returns the way to open a user's design on one of the targets.
func openDesign(path, on string) func(context.Context, *rtlFlags) (*target, error) {
	return func(ctx context.Context, f *rtlFlags) (*target, error) {
		if on == "model" || on == "board" {
			return nil, fault.BadInput.Errorf("--on %s builds no RTL, so --dut would go unchecked", on)
		}
		file, err := dut.Load(path)
		if err != nil {
			return nil, err
		} else if on == "netlist" {
			file.ForSynthesis()
		}
		design, err := dut.New(ctx, file)
		if err != nil {
			return nil, err
		}
		open := func(ctx context.Context, rtl *verilator.Sources) (*target, error) {
			flags := *f
			flags.sources = rtl
			return targets[on](ctx, &flags)
		}
		design.Open = func(ctx context.Context, rtl *verilator.Sources) (cosim.Target, error) {
			opened, err := open(ctx, rtl)
			if err != nil {
				return nil, err
			}
			return opened.Target, nil
		}
		opened, err := open(ctx, design.RTL())
		if err == nil {
			opened.Target, opened.flags = design.Checked(), slices.Concat(opened.flags, []string{"--dut", path})
		}
		return opened, err
	}
}

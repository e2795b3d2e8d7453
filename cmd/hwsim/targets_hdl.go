package main

import (
	"context"
	"fmt"
	"os"
	"sync"

	"hwsim/cosim/icarus"
	"hwsim/cosim/netlist"
	"hwsim/internal/fault"
)

func init() { targets["icarus"], targets["netlist"] = openIcarus, openNetlist }

func openIcarus(ctx context.Context, f *rtlFlags) (*target, error) {
	if f.timeout <= 0 {
		return nil, fault.BadInput.Errorf("--timeout must be above 0")
	}
	sources, err := f.findRTL()
	if err != nil {
		return nil, err
	}
	simulator, err := icarus.New(ctx, sources)
	if err != nil {
		return nil, err
	}
	simulator.Timeout = f.timeout
	return &target{Target: simulator, tool: simulator.Tool(), rtl: sources.String(), flags: f.choosing("icarus")}, nil
}

func openNetlist(ctx context.Context, f *rtlFlags) (*target, error) {
	sources, err := f.findRTL()
	if err != nil {
		return nil, err
	}
	yosys, err := netlist.FindYosys(ctx)
	if err != nil {
		return nil, err
	}
	yosys.OnBuild = sync.OnceFunc(func() {
		fmt.Fprintf(os.Stderr, "Synthesizing with %s; later runs reuse the netlists.\n", yosys.Short())
	})
	gates := &netlist.Target{Sources: sources, Yosys: yosys}
	return &target{Target: gates, tool: "the netlist of " + yosys.Short(), rtl: sources.String(), flags: f.choosing("netlist")}, nil
}

// choosing returns the flags that choose a target of this RTL again.
func (f *rtlFlags) choosing(on string) []string {
	if f.rtl == "" {
		return []string{"--on", on}
	}
	return []string{"--on", on, "--rtl", f.rtl}
}

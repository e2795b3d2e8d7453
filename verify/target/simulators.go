package target

import (
	"cmp"
	"context"
	"sync"

	"hwsim/cosim/icarus"
	"hwsim/cosim/netlist"
	"hwsim/cosim/verilator"
	"hwsim/fault"
)

func (o Options) openModel() (*Target, error) {
	if o.RTL != "" {
		return nil, fault.BadInput.Errorf("--on model builds no RTL, so --rtl would go unchecked")
	}
	return &Target{Flags: o.flags(Model)}, nil
}

// Verilator returns that simulator, for those who build programs of their own with it.
func (o Options) Verilator(ctx context.Context) (*verilator.Target, error) {
	sources, err := o.Sources()
	if err != nil {
		return nil, err
	}
	simulator, err := verilator.New(ctx, sources)
	if err != nil {
		return nil, err
	}
	simulator.Timeout = cmp.Or(o.Timeout, verilator.DefaultTimeout)
	simulator.OnBuild = o.sayOnce("Building with %s; later runs reuse the builds.\n", simulator.Tools.Verilator.Short())
	return simulator, nil
}

func (o Options) openVerilator(ctx context.Context) (*Target, error) {
	simulator, err := o.Verilator(ctx)
	if err != nil {
		return nil, err
	}
	name := simulator.Tools.Verilator.Short()
	opened := &Target{Target: simulator, Tool: name, RTL: simulator.RTL.String(), Flags: o.flags(Verilator)}
	if o.window != nil {
		opened.Target = verilator.Traced{Target: simulator, Window: *o.window}
	}
	return opened, nil
}

func (o Options) openIcarus(ctx context.Context) (*Target, error) {
	sources, err := o.Sources()
	if err != nil {
		return nil, err
	}
	simulator, err := icarus.New(ctx, sources)
	if err != nil {
		return nil, err
	}
	simulator.Timeout = cmp.Or(o.Timeout, verilator.DefaultTimeout)
	return &Target{Target: simulator, Tool: simulator.Tool(), RTL: sources.String(), Flags: o.flags(Icarus)}, nil
}

func (o Options) openNetlist(ctx context.Context) (*Target, error) {
	sources, err := o.Sources()
	if err != nil {
		return nil, err
	}
	yosys, err := netlist.FindYosys(ctx)
	if err != nil {
		return nil, err
	}
	yosys.OnBuild = o.sayOnce("Synthesizing with %s; later runs reuse the netlists.\n", yosys.Short())
	gates := &netlist.Target{Sources: sources, Yosys: yosys}
	name := "the netlist of " + yosys.Short()
	return &Target{Target: gates, Tool: name, RTL: sources.String(), Flags: o.flags(Netlist)}, nil
}

func (o Options) sayOnce(format string, args ...any) func() {
	return sync.OnceFunc(func() { o.Logf(format, args...) })
}

// flags returns those that choose a simulator of this RTL again.
func (o Options) flags(on Name) (flags []string) {
	if on != Verilator {
		flags = append(flags, "--on", string(on))
	}
	if o.RTL != "" {
		flags = append(flags, "--rtl", o.RTL)
	}
	return flags
}

package target

import (
	"context"

	"hwsim/cosim"
	"hwsim/cosim/dut"
	"hwsim/cosim/verilator"
	"hwsim/fault"
)

// openDesign opens a user's design on one of the simulators.
func (o Options) openDesign(ctx context.Context, on Name) (*Target, error) {
	if on == Model || on == Board {
		return nil, fault.BadInput.Errorf("--on %s builds no RTL, so --dut would go unchecked", on)
	}
	file, err := dut.Load(o.DUT)
	if err != nil {
		return nil, err
	}
	switch on {
	case Netlist:
		file.ForSynthesis()
	case Icarus:
		file.ForIcarus()
	}
	design, err := dut.New(ctx, file)
	if err != nil {
		return nil, err
	}
	design.Open = func(ctx context.Context, rtl *verilator.Sources) (cosim.Target, error) {
		opened, err := o.wrapping(rtl).open(ctx, on)
		if err != nil {
			return nil, err
		}
		return opened.Target, nil
	}
	opened, err := o.wrapping(design.RTL()).open(ctx, on)
	if err == nil {
		opened.Target = design.Checked()
		opened.Flags = append(opened.Flags, "--dut", o.DUT)
	}
	return opened, err
}

func (o Options) wrapping(rtl *verilator.Sources) Options {
	o.wrapped = rtl
	return o
}

package dut

import (
	"context"

	"hwsim/cosim"
	"hwsim/cosim/axis"
	"hwsim/cosim/pins"
	"hwsim/cosim/replay"
	"hwsim/scenario"
)

// This file has what the tools besides verify ask of a design.

var (
	_ replay.Target       = streamTarget{}
	_ replay.Target       = propertyTarget{}
	_ cosim.CarrierTarget = streamTarget{}
)

func (t streamTarget) NewStimulus(ctx context.Context, s *scenario.Scenario) (replay.Stimulus, error) {
	design, start, err := t.Stream(ctx, s)
	if err != nil {
		return nil, err
	}
	return design.NewTape(s, start), nil
}

func (t propertyTarget) NewStimulus(ctx context.Context, s *scenario.Scenario) (replay.Stimulus, error) {
	a, err := t.Arbiter(ctx, s)
	if err != nil {
		return nil, err
	}
	return &replay.Cycles{
		Spec: a.Spec(), Start: a.Start,
		Check: func(ctx context.Context, start func() (cosim.Session, error)) (cosim.Result, error) {
			return a.Check(ctx, s, start, nil)
		},
		Judge: func(ctx context.Context, inputs pins.Frames) (cosim.Result, error) {
			return a.Replay(ctx, inputs, a.Start)
		},
	}, nil
}

func (t streamTarget) Carrier(ctx context.Context, s *scenario.Scenario, needs cosim.Needs) (cosim.Carrier, error) {
	sized := *s
	sized.Switch.Ports = s.Fabric().Switch.Ports
	design, start, err := t.Stream(ctx, &sized)
	if err != nil {
		return nil, err
	}
	return design.Carrier(ctx, needs, s.Seed, start)
}

// StreamBench returns the modules that stand around a stream design, as Verilog. The top one is hwsim_dut.
// A VHDL design follows them, as it was translated.
func (t *Target) StreamBench(ctx context.Context, s *scenario.Scenario) (string, error) {
	w, c, err := t.elaborate(ctx, streamSizes(s))
	if err != nil {
		return "", err
	}
	design, err := w.inBench()
	if err != nil {
		return "", err
	}
	module, err := w.module(design.Spec())
	if t.vhdl != nil {
		module += c.built
	}
	return axis.Bench + module, err
}

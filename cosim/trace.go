package cosim

import (
	"context"
	"errors"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// coverTraces returns a scenario that lasts until its traces have passed the unit, unless it gives its own cycles
// or has other traffic. It is never shorter than the one that is given. To find the end, the model runs alone.
func (c Checker) coverTraces(
	ctx context.Context, s *scenario.Scenario, instance *unit.Instance,
) (*scenario.Scenario, error) {
	_, open := s.LeftToTraces()
	if !open {
		return s, nil
	}
	find := c.loneTraceEnd
	if s.Tap != "" {
		find = tappedTraceEnd
	}
	end, err := find(ctx, *s, instance)
	if err != nil {
		return nil, err
	}
	covering := *s
	covering.Cycles = max(end, s.End()) - s.Warmup
	return &covering, s.CheckCycles(covering.Cycles)
}

var errEndless = fault.BadInput.Errorf("the traces do not end within the limit of %d cycles", int64(scenario.MaxCycles))

// loneTraceEnd tries longer and longer runs, since resets and stalls depend on a run's length.
func (c Checker) loneTraceEnd(ctx context.Context, s scenario.Scenario, instance *unit.Instance) (int64, error) {
	fit, err := c.fit(ctx, &instance.Spec)
	if err != nil {
		return 0, err
	}
	if !fit.generator(instance, &s).PlaysTrace() {
		return 0, nil
	}
	// The last reset takes a third of the run, and pauses of the clock a little more.
	last := lastMessage(&s)
	s.Cycles = max(s.Cycles, last*8/5)
	in, out := instance.Inputs.Frames(1).At(0), instance.Outputs.Frames(1).At(0)
	for ; s.Cycles <= scenario.MaxCycles; s.Cycles += s.Cycles / 2 {
		generator := fit.generator(instance, &s)
		var workAtHalf int64
		for cycle := range s.End() {
			if cycle == s.End()/2 {
				workAtHalf = generator.Work()
			}
			if ctx.Err() != nil {
				return 0, context.Cause(ctx)
			}
			if endsNow(generator, in, out) {
				return s.End(), nil
			}
		}
		if generator.Work() == workAtHalf && s.End() > 8*last { // it is stuck, as behind a held input
			return s.End(), nil
		}
	}
	return 0, errEndless
}

// endsNow runs a cycle, and tells whether the traces have ended or the run has failed.
// The check itself comes to such a failure too, and reports it.
func endsNow(generator *unit.Generator, in, out pins.Frame) bool {
	return generator.Next(in, out) != nil || generator.TraceEnded()
}

// lastMessage returns the cycle in which a scenario's traces make theirs.
func lastMessage(s *scenario.Scenario) (cycle int64) {
	for _, group := range s.Fabric().Groups {
		for _, messages := range group.Trace {
			for _, m := range messages {
				cycle = max(cycle, m.Created)
			}
		}
	}
	return cycle
}

// tappedTraceEnd counts the cycles of a tapped unit until its fabric has delivered the traces.
func tappedTraceEnd(ctx context.Context, s scenario.Scenario, instance *unit.Instance) (cycles int64, err error) {
	place, err := s.Place(s.Tap)
	if err != nil {
		return 0, err
	}
	config := s.Fabric()
	config.Cycles, config.Window = scenario.MaxCycles, 0
	f, model := fabric.New(config), instance.NewModel()
	in, out := instance.Inputs.Frames(1).At(0), instance.Outputs.Frames(1).At(0)
	instance.Plug(f, &config, place, func(drive func(pins.Frame)) (pins.Frame, error) {
		if unit.TracesEnded(config.Groups, f.Ledger) {
			return nil, errRecorded
		}
		cycles++
		clear(in)
		drive(in)
		return out, model.Step(in, out)
	})
	err = f.Run(ctx, nil)
	switch {
	case errors.Is(err, errRecorded):
		return cycles, nil
	case err == nil:
		return 0, errEndless
	}
	return 0, err
}

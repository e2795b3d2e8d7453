package experiment

import (
	"context"

	"hwsim/hwmodel/fabric"
	"hwsim/internal/fault"
	"hwsim/scenario"
)

// FitTraces makes a scenario of traces alone measure all of them, and no idle time after,
// unless it gives warmup and cycles itself. To find where they end, it runs them once.
func FitTraces(ctx context.Context, s *scenario.Scenario) error {
	warmup, cycles := s.LeftToTraces()
	if warmup {
		s.Warmup = 0
	}
	if !cycles {
		return nil
	}
	config := s.Fabric()
	config.Cycles, config.Window = scenario.MaxCycles, 0
	f := fabric.New(config)
	var last *int64
	for more := true; more && last == nil; last = completion(config.Groups, f.Ledger) {
		var err error
		if more, err = f.Advance(f.Moment()); err != nil {
			return fault.Wrong.Errorf("%w", err)
		} else if ctx.Err() != nil {
			return context.Cause(ctx)
		}
	}
	if last == nil {
		return fault.BadInput.Errorf("the traces last past the limit of %d cycles", config.Cycles)
	}
	return s.SetCycles(max(*last+1-s.Warmup, 1))
}

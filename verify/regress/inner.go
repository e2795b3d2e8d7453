package regress

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
)

// The cycles around a failure that a waveform of inner signals has.
const innerBefore, innerAfter = 256, 16

// saveInner runs a case that has failed in some cycle once more, for a waveform of every signal.
func (s *Suite) saveInner(ctx context.Context, c Case, r *Result) {
	cycle, ok := r.failingCycle()
	if !ok {
		return
	}
	r.Inner = r.fileIn(s.Out, "-inner.vcd")
	window := verilator.Window{Path: r.Inner, First: max(cycle-innerBefore, 0), Last: cycle + innerAfter}
	if err := s.trace(ctx, c, window, cycle); err != nil {
		r.Inner = "not written: " + err.Error()
	}
}

func (s *Suite) trace(ctx context.Context, c Case, window verilator.Window, cycle int64) error {
	if err := os.MkdirAll(filepath.Dir(window.Path), 0o777); err != nil {
		return err
	}
	target, err := s.Traced(ctx, window)
	if err != nil {
		return err
	}
	checked, err := c.Check(ctx, cosim.Checker{Target: target})
	again := newResult(c.Name, checked, err, nil)
	if again.Status == Error {
		return err
	}
	if other, _ := again.failingCycle(); again.Status != Fail || other != cycle {
		_ = os.Remove(window.Path) // it would show another run
		return fmt.Errorf("the build with tracing does not fail at cycle %d, so the fault depends on the state at "+
			"power-up, which differs between builds; look for a register without a reset, or try --seeds", cycle)
	}
	return nil
}

func (r *Result) failingCycle() (cycle int64, ok bool) {
	switch {
	case r.Violation != nil:
		return r.Violation.Cycle, true
	case r.Mismatch != nil && r.Mismatch.Side == cosim.TargetSide:
		return r.Mismatch.Cycle, true
	}
	return 0, false
}

package regress

import (
	"context"

	"hwsim/cosim"
	"hwsim/cosim/replay"
	"hwsim/fault"
	"hwsim/internal/atomicfile"
	"hwsim/scenario"
)

// LoadReplay reads a saved stimulus for a target.
func LoadReplay(ctx context.Context, target cosim.Target, name string) (*replay.File, error) {
	design, ok := target.(replay.Target)
	if !ok {
		const text = "%s is the stimulus of a check of packets or of properties; name its design with --dut"
		return nil, fault.BadInput.Errorf(text, name)
	}
	return replay.Load(ctx, design, name)
}

func checkReplay(ctx context.Context, checker cosim.Checker, name string) (cosim.Result, error) {
	file, err := LoadReplay(ctx, checker.Target, name)
	if err != nil {
		return cosim.Result{}, err
	}
	return file.Play(ctx)
}

// saveReplay keeps the stimulus that led to a violation, and offers to shrink it.
func (s *Suite) saveReplay(ctx context.Context, design replay.Target, from *scenario.Scenario, r *Result) {
	r.Vector = r.fileIn(s.Out, replay.Extension)
	file, err := replay.Capture(ctx, design, from, r.Violation.Kind)
	if err == nil {
		err = atomicfile.Write(r.Vector, file.Write)
	}
	s.offerShrink(r, err)
}

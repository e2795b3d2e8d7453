package strength

import (
	"context"
	"os"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/parallel"
	"hwsim/internal/verilog"
)

// rebuild tries structural mutants in one design. Each needs a build of its own.
type rebuild struct {
	target  *verilator.Target
	design  *verilog.Design
	vectors []*cosim.Recording
}

// run plays the vectors on the mutants, that many at a time.
func (b rebuild) run(ctx context.Context, mutants []*Outcome, jobs int) error {
	if len(mutants) == 0 {
		return nil
	}
	sound, err := b.compile(ctx, nil)
	if err != nil {
		return err
	}
	for _, r := range b.vectors {
		if err := b.replay(ctx, sound, r); err != nil {
			return fails(r, err)
		}
	}
	_, err = parallel.Map(ctx, jobs, mutants, func(ctx context.Context, o *Outcome) (any, error) {
		b.try(ctx, o, sound)
		return nil, context.Cause(ctx)
	})
	return err
}

// try builds a mutant and plays the vectors on it, unless that gives the sound program again.
func (b rebuild) try(ctx context.Context, o *Outcome, sound string) {
	program, err := b.compile(ctx, b.design.WithMutant(o.Mutant))
	if err != nil {
		o.KilledBy, o.Unbuilt = b.vectors[0].Name, true
		return
	}
	if sameFile(program, sound) {
		return
	}
	o.Reached = true
	for _, r := range b.vectors {
		switch fault.KindOf(b.replay(ctx, program, r)) {
		case fault.Wrong, fault.BadInput: // the second if it refuses its parameters
			o.KilledBy = r.Name
			return
		case fault.Unchecked:
			o.Crashed = true
		}
	}
}

func (b rebuild) compile(ctx context.Context, changed map[string][]byte) (string, error) {
	return b.target.Compile(ctx, unoptimized(programOf(b.target, b.vectors[0], changed)))
}

func (b rebuild) replay(ctx context.Context, program string, r *cosim.Recording) error {
	session, err := b.target.Launch(ctx, program, &r.Spec, r.Seed)
	if err != nil {
		return err
	}
	defer session.Close()
	return r.Replay(ctx, session)
}

// sameFile tells whether two programs are one. The cache keeps one for all RTL that gives the same C++.
func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

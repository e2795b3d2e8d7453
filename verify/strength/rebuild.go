package strength

import (
	"context"
	"os"
	"regexp"
	"strings"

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
	switch {
	case isRefusal(err):
		o.KilledBy, o.Unbuilt = b.vectors[0].Name, true
		return
	case err != nil:
		o.Crashed = true
		return
	case sameFile(program, sound):
		return
	}
	o.Reached = true
	for _, r := range b.vectors {
		err := b.replay(ctx, program, r)
		if isKill(err) {
			o.KilledBy = r.Name
			return
		}
		o.Crashed = o.Crashed || err != nil
	}
}

// blamesRTL matches Verilator's complaint about a line, and ours about a module's ports.
var blamesRTL = regexp.MustCompile(`\.s?vh?(:\d+| in )`)

// isRefusal tells whether a build failed by the design's fault, and not for a full disk or a tool that died.
func isRefusal(err error) bool {
	return err != nil && (fault.KindOf(err) == fault.BadInput || blamesRTL.MatchString(err.Error()))
}

// isKill tells whether a run failed by the design's fault: it is wrong, refuses its parameters, or never settles.
func isKill(err error) bool {
	return err != nil && (fault.KindOf(err) != fault.Unchecked || strings.Contains(err.Error(), "did not converge"))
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

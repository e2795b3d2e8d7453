// Package regress runs many checks, of vectors or of fresh stimulus, and reports on them.
package regress

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/replay"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/atomicfile"
	"hwsim/internal/parallel"
	"hwsim/internal/tool"
	"hwsim/scenario"
)

// Case is one check.
type Case struct {
	Name      string
	Arguments []string               // of `hwsim verify`, that run this case alone
	Cycles    int64                  // if known beforehand
	scenario  *scenario.Scenario     // if its stimulus is fresh
	digest    func() (string, error) // of what it reads
	Check     func(context.Context, cosim.Checker) (cosim.Result, error)
}

// Suite says how to run cases.
type Suite struct {
	Checker   cosim.Checker
	Jobs      int
	FailFast  bool
	Out       string        // the folder for waveforms
	NoReplays bool          // a violation is not saved, which would take two more runs
	Flags     []string      // for the command that repeats a case
	OnResult  func(*Result) // if not nil, gets each result, in the order of the cases

	// If not nil, Traced returns the target once more, and each failure gets a waveform of its inner signals.
	Traced func(context.Context, verilator.Window) (cosim.Target, error)
}

// Run runs the cases, several at a time. It returns an error only if ctx ends.
func (s *Suite) Run(ctx context.Context, cases []Case) (*Report, error) {
	var workers sync.WaitGroup
	defer workers.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	type pending struct {
		Case
		result chan *Result
	}
	queue := make([]pending, len(cases))
	for i, c := range cases {
		queue[i] = pending{c, make(chan *Result, 1)}
	}
	workers.Go(func() {
		// It fails only if ctx ends, which the loop below sees too.
		_, _ = parallel.Map(ctx, s.Jobs, queue, func(ctx context.Context, p pending) (none struct{}, _ error) {
			p.result <- s.run(ctx, p.Case)
			return none, nil
		})
	})
	report := &Report{NotRun: len(cases)}
	for _, p := range queue {
		var result *Result
		select {
		case result = <-p.result:
		case <-ctx.Done():
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		result.saveWaveform(s.Out)
		if !s.take(report, result) {
			break
		}
	}
	return report, nil
}

// take adds the next result to a report, and tells whether to go on.
func (s *Suite) take(report *Report, result *Result) bool {
	report.add(result)
	if s.OnResult != nil {
		s.OnResult(result)
	}
	return !s.FailFast || result.kind == fault.None
}

func (s *Suite) run(ctx context.Context, c Case) *Result {
	start := time.Now()
	checked, err := c.Check(ctx, s.Checker)
	r := newResult(c.Name, checked, err, slices.Concat([]string{"hwsim", "verify"}, c.Arguments, s.Flags))
	r.ofVector = c.scenario == nil
	if absent, ok := errors.AsType[*cosim.AbsentError](err); ok {
		source := slices.DeleteFunc(slices.Clone(c.Arguments), func(argument string) bool { return argument == "--vectors" })
		r.Status, r.Rerun, r.kind = NotRun, shellescape.QuoteCommand(slices.Concat(absent.Build, source)), fault.None
		r.Message = absent.Reason + "\nbuild it: " + r.Rerun
	}
	if r.Mismatch != nil && c.scenario != nil {
		s.saveVector(ctx, c.scenario, r)
	}
	if design, ok := s.Checker.Target.(replay.Target); ok && r.Violation != nil && c.scenario != nil && !s.NoReplays {
		s.saveReplay(ctx, design, c.scenario, r)
	}
	if design, ok := s.Checker.Target.(remarker); ok && r.Mismatch != nil {
		r.Remark = design.Remark(ctx, checked.Spec)
	}
	if s.Traced != nil {
		s.saveInner(ctx, c, r)
	}
	r.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	return r
}

// remarker is a target that can say more of a design which differs from the model.
type remarker interface {
	Remark(ctx context.Context, unit *pins.Spec) string
}

// saveVector keeps the stimulus that led to a mismatch, and offers to shrink it.
func (s *Suite) saveVector(ctx context.Context, from *scenario.Scenario, r *Result) {
	r.Vector = r.fileIn(s.Out, ".hwv")
	recording, err := s.Checker.Record(ctx, from, r.Mismatch.Cycle+1)
	if err == nil {
		err = atomicfile.Write(r.Vector, recording.Write)
	}
	s.offerShrink(r, err)
}

// offerShrink follows the saving of a failure's stimulus.
func (s *Suite) offerShrink(r *Result, err error) {
	if err != nil {
		r.Vector = "not written: " + err.Error()
	} else {
		r.Shrink = shellescape.QuoteCommand(slices.Concat([]string{"hwsim", "shrink", tool.Operand(r.Vector)}, s.Flags))
	}
}

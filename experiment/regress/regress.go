// Package regress runs many checks, of vectors or of fresh stimulus, and reports on them.
package regress

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/cespare/xxhash/v2"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/internal/atomicfile"
	"hwsim/internal/fault"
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
	check     func(context.Context, cosim.Checker) (cosim.Result, error)
}

// Suite says how to run cases.
type Suite struct {
	Checker  cosim.Checker
	Jobs     int
	FailFast bool
	Out      string        // the folder for waveforms
	Flags    []string      // for the command that repeats a case
	OnResult func(*Result) // if not nil, gets each result, in the order of the cases
}

// Status is the verdict on a case.
type Status string

// The verdicts.
const (
	Pass  Status = "pass"
	Fail  Status = "fail"  // the design or the model is wrong
	Error Status = "error" // the input is bad, or the check could not be made

	NotRun Status = "not_run" // the target holds another design
)

// Result is the outcome of a case.
type Result struct {
	Name        string             `json:"name"`
	Status      Status             `json:"status"`
	Unit        string             `json:"unit,omitempty"`
	Parameters  string             `json:"parameters,omitempty"`
	Cycles      int64              `json:"cycles"`
	Bits        int64              `json:"bits"`
	Seconds     float64            `json:"seconds"`
	Events      *unit.Events       `json:"events,omitempty"`
	Message     string             `json:"message,omitempty"`
	Mismatch    *cosim.Mismatch    `json:"mismatch,omitempty"`
	Violation   *cosim.Violation   `json:"violation,omitempty"` // in a check of packets
	Performance *cosim.Performance `json:"performance,omitempty"`
	Waveform    string             `json:"waveform,omitempty"`
	Vector      string             `json:"vector,omitempty"` // of a failure with fresh stimulus
	Shrink      string             `json:"shrink,omitempty"` // the command that cuts it down
	Rerun       string             `json:"rerun,omitempty"`

	kind    fault.Kind
	details string // if they were written on another machine
}

// Report is the outcome of a suite. The caller fills in what it ran on.
type Report struct {
	Passed  int       `json:"passed"`
	Failed  int       `json:"failed"`
	Errors  int       `json:"errors"`
	NotRun  int       `json:"not_run"` // with that status, or after the first failure with FailFast
	Cycles  int64     `json:"cycles"`
	Bits    int64     `json:"bits"`
	Target  string    `json:"target"`
	Tool    string    `json:"tool,omitempty"`
	RTL     string    `json:"rtl,omitempty"`
	Results []*Result `json:"results"`
}

// Kind sums up the report.
func (r *Report) Kind() (kind fault.Kind) {
	if r.Passed+r.Failed+r.Errors == 0 {
		return fault.Unchecked
	}
	for _, result := range r.Results {
		kind = kind.And(result.kind)
	}
	return kind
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
		_, _ = parallel.Map(ctx, s.Jobs, queue, func(ctx context.Context, p pending) (none struct{}, _ error) { // it fails only if ctx ends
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
		if result.saveWaveform(s.Out); !s.take(report, result) {
			break
		}
	}
	return report, nil
}

// take adds the next result to a report, and tells whether to go on.
func (s *Suite) take(report *Report, result *Result) bool {
	if report.add(result); s.OnResult != nil {
		s.OnResult(result)
	}
	return !s.FailFast || result.kind == fault.None
}

func (r *Report) add(result *Result) {
	*map[Status]*int{Pass: &r.Passed, Fail: &r.Failed, Error: &r.Errors, NotRun: &r.NotRun}[result.Status]++
	r.NotRun--
	r.Cycles += result.Cycles
	r.Bits += result.Bits
	r.Results = append(r.Results, result)
}

func (s *Suite) run(ctx context.Context, c Case) *Result {
	start := time.Now()
	checked, err := c.check(ctx, s.Checker)
	r := newResult(c.Name, checked, err, slices.Concat([]string{"hwsim", "verify"}, c.Arguments, s.Flags))
	if absent, ok := errors.AsType[*cosim.AbsentError](err); ok {
		source := slices.DeleteFunc(slices.Clone(c.Arguments), func(argument string) bool { return argument == "--vectors" })
		r.Status, r.Rerun, r.kind = NotRun, shellescape.QuoteCommand(slices.Concat(absent.Build, source)), fault.None
		r.Message = absent.Reason + "\nbuild it: " + r.Rerun
	}
	if r.Mismatch != nil && c.scenario != nil {
		s.saveVector(ctx, c.scenario, r)
	}
	r.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	return r
}

// InLoopFailure describes a unit that diverged inside a fabric, and saves its waveform in a folder.
func InLoopFailure(failure *cosim.InLoopError, out string, rerun []string) *Result {
	name := fmt.Sprintf("%s, whose cycle %d is the fabric's cycle 0", failure.Unit, failure.Lead)
	r := newResult(failure.Unit, cosim.Result{Spec: failure.Spec}, failure.Err, rerun)
	r.saveWaveform(out)
	r.Name = name
	return r
}

func newResult(name string, checked cosim.Result, err error, rerun []string) *Result {
	r := &Result{Name: name, Status: Pass, Cycles: checked.Cycles, Bits: checked.Bits, Events: checked.Events, Performance: checked.Performance, kind: fault.KindOf(err)}
	if checked.Spec != nil {
		r.Unit, r.Parameters = checked.Spec.Unit, checked.Spec.Settings()
	}
	if r.kind == fault.Wrong {
		r.Status, r.Message, r.Rerun = Fail, err.Error(), shellescape.QuoteCommand(rerun)
		r.Mismatch, _ = errors.AsType[*cosim.Mismatch](err)
		r.Violation, _ = errors.AsType[*cosim.Violation](err)
	} else if err != nil {
		r.Status, r.Message, r.Cycles, r.Bits = Error, err.Error(), 0, 0
	}
	return r
}

var unsafeInFileName = regexp.MustCompile(`[^\w=.-]+`)

// fileIn names a file after the case. The hash keeps apart the cases whose names differ only in what is cut or replaced.
func (r *Result) fileIn(folder, extension string) string {
	readable := unsafeInFileName.ReplaceAllString(r.Name, "_")
	return filepath.Join(folder, fmt.Sprintf("%s-%06x%s", readable[max(len(readable)-100, 0):], xxhash.Sum64String(r.Name)>>40, extension))
}

// saveVector keeps the stimulus that led to a mismatch, and offers to shrink it.
func (s *Suite) saveVector(ctx context.Context, from *scenario.Scenario, r *Result) {
	r.Vector = r.fileIn(s.Out, ".hwv")
	recording, err := s.Checker.Record(ctx, from, r.Mismatch.Cycle+1)
	if err == nil {
		err = atomicfile.Write(r.Vector, recording.Write)
	}
	if err != nil {
		r.Vector = "not written: " + err.Error()
	} else {
		r.Shrink = shellescape.QuoteCommand(slices.Concat([]string{"hwsim", "shrink", tool.Operand(r.Vector)}, s.Flags))
	}
}

func (r *Result) saveWaveform(folder string) {
	write := r.Mismatch.WriteVCD
	if r.Violation != nil {
		write = r.Violation.WriteVCD
	} else if r.Mismatch == nil {
		return
	}
	path := r.fileIn(folder, ".vcd")
	if err := atomicfile.Write(path, write); err != nil {
		r.Waveform = "not written: " + err.Error()
	} else {
		r.Waveform = path
	}
}

// Aborted returns the report of a suite that could not run.
func Aborted(target string, err error) *Report {
	report := &Report{Target: target, NotRun: 1}
	report.add(&Result{Name: "hwsim verify", Status: Error, Message: err.Error(), kind: fault.KindOf(err)})
	return report
}

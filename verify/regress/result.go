package regress

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/internal/atomicfile"
	"hwsim/internal/cache"
)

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
	Reached     map[string]int64   `json:"reached"`
	NotReached  []string           `json:"not_reached"`
	Waived      []string           `json:"waived"`
	Warnings    []string           `json:"warnings,omitempty"` // the design's own
	Message     string             `json:"message,omitempty"`
	Mismatch    *cosim.Mismatch    `json:"mismatch,omitempty"`
	Violation   *cosim.Violation   `json:"violation,omitempty"` // in a check of packets
	Performance *cosim.Performance `json:"performance,omitempty"`
	Arbitration *cosim.Arbitration `json:"arbitration,omitempty"`
	Remark      string             `json:"remark,omitempty"` // on a mismatch
	Waveform    string             `json:"waveform,omitempty"`
	Inner       string             `json:"inner,omitempty"`  // a waveform of every signal
	Vector      string             `json:"vector,omitempty"` // of a failure with fresh stimulus
	Shrink      string             `json:"shrink,omitempty"` // the command that cuts it down
	Rerun       string             `json:"rerun,omitempty"`

	kind     fault.Kind
	ofVector bool   // its goals are summed up with those of the others
	details  string // if they were written on another machine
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
	r := &Result{
		Name: name, Status: Pass, kind: fault.KindOf(err),
		Cycles: checked.Cycles, Bits: checked.Bits, Events: checked.Events, Performance: checked.Performance,
	}
	r.setGoals(checked)
	r.Warnings, r.Arbitration = checked.Warnings, checked.Arbitration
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

// fileIn names a file after the case. A digest of the command that repeats it, and of where that runs,
// keeps apart the failures of different designs, targets and settings.
func (r *Result) fileIn(folder, extension string) string {
	here, _ := os.Getwd()
	there, _ := filepath.Abs(folder)
	way, _ := filepath.Rel(there, here) // which stays the same when a project moves
	digest := cache.Digest(r.Name, r.Rerun, way)
	readable := unsafeInFileName.ReplaceAllString(r.Name, "_")
	readable = strings.TrimLeft(readable[max(len(readable)-100, 0):], ".") // which would hide the file
	return filepath.Join(folder, fmt.Sprintf("%s-%.6s%s", readable, digest, extension))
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

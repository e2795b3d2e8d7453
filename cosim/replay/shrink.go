package replay

import (
	"context"
	"slices"
	"time"

	"hwsim/cosim"
	"hwsim/fault"
)

// Shrunk is a failure that was cut down.
type Shrunk struct {
	Before    string           `json:"before"` // the stimulus's size
	After     string           `json:"after"`
	Tries     int              `json:"tries"`
	Finished  bool             `json:"finished"` // it tried every cut before its time ran out
	Violation *cosim.Violation `json:"violation"`
}

// Shrink cuts the stimulus to a short one that the design fails with the same kind of fault. Once it has seen
// the failure, it searches for at most the given time.
func (f *File) Shrink(ctx context.Context, limit time.Duration) (*Shrunk, error) {
	_, err := f.Play(ctx)
	s := &Shrunk{Before: f.String(), Violation: violationOf(err)}
	if err == nil {
		return nil, fault.BadInput.Errorf("it passes, so there is nothing to shrink; name the design that fails it")
	}
	if s.Violation == nil {
		return nil, err
	}
	deadline, changed := time.Now().Add(limit), true
	over := func() bool { return ctx.Err() != nil || time.Now().After(deadline) }
	fails := func() bool {
		if over() {
			return false
		}
		s.Tries++
		_, err := f.Play(ctx)
		v := violationOf(err)
		if v == nil || v.Kind != s.Violation.Kind {
			return false
		}
		s.Violation, changed = v, true
		return true
	}
	for changed && !over() {
		changed = false
		f.Simplify(s.Violation.Kind, fails)
	}
	s.After, s.Finished = f.String(), !over()
	return s, context.Cause(ctx)
}

// KeepEnd tries ever longer ends of a list, that start at one of the given places, from the last to the first.
func KeepEnd[T any](list *[]T, starts []int, fails func() bool) {
	for back := 1; back <= len(starts); back *= 2 {
		if start := starts[len(starts)-back]; start > 0 && Try(list, (*list)[start:], fails) {
			return
		}
	}
}

// DropRuns takes runs of the items that may go out of a list, long ones first.
func DropRuns[T any](list *[]T, mayGo func(T) bool, fails func() bool) {
	for size := len(*list); size > 0; size /= 2 {
		for end := len(*list); end > 0; end -= size {
			first := max(end-size, 0)
			kept := slices.DeleteFunc(slices.Clone((*list)[first:end]), mayGo)
			if len(kept) < end-first {
				Try(list, slices.Concat((*list)[:first], kept, (*list)[end:]), fails)
			}
		}
	}
}

// Try gives a variable a simpler value, and takes that back unless the design still fails.
func Try[T any](variable *T, simpler T, fails func() bool) bool {
	before := *variable
	*variable = simpler
	if fails() {
		return true
	}
	*variable = before
	return false
}

// Lower makes a count as small as it can by halves, and no smaller than the least.
func Lower(count *int, least int, fails func() bool) {
	for cut := *count - least; cut > 0; cut /= 2 {
		if *count-cut >= least {
			Try(count, *count-cut, fails)
		}
	}
}

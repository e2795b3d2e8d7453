package engine

import "fmt"

// Failure is the first thing that went wrong. Of several in one cycle it keeps the same, in whatever order they come.
type Failure struct {
	Err error // names the cycle

	cycle int64
	cause error
}

// Fail notes a cause, unless that is nil.
func (f *Failure) Fail(cycle int64, cause error) {
	if cause != nil && f.follows(cycle, cause) {
		*f = Failure{Err: fmt.Errorf("cycle %d: %w", cycle-1, cause), cycle: cycle, cause: cause}
	}
}

func (f *Failure) follows(cycle int64, cause error) bool {
	return f.cause == nil || cycle < f.cycle || cycle == f.cycle && cause.Error() < f.cause.Error()
}

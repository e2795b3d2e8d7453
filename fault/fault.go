// Package fault sorts errors by whose they are, which decides the exit status.
package fault

import (
	"errors"
	"fmt"
)

// Kind is an exit status.
type Kind int

// The kinds of outcome.
const (
	None      Kind = iota // all is well
	Wrong                 // the design, model or claim is wrong
	BadInput              // bad usage or bad input
	Unchecked             // could not check: a tool is missing, a build failed, a link was lost
)

// And sums up two outcomes: a wrong design counts before bad input, and that
// before a check that could not be made.
func (k Kind) And(other Kind) Kind {
	if k == None || other == None {
		return max(k, other)
	}
	return min(k, other)
}

type kindError struct {
	error
	kind Kind
}

func (e kindError) Unwrap() error { return e.error }

// Errorf is fmt.Errorf for an error of this kind.
func (k Kind) Errorf(format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), k}
}

// KindOf returns an error's kind. An error that has none is Unchecked.
func KindOf(err error) Kind {
	if err == nil {
		return None
	}
	if e, ok := errors.AsType[kindError](err); ok {
		return e.kind
	}
	return Unchecked
}

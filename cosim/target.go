package cosim

import (
	"context"
	"slices"

	"hwsim/cosim/pins"
)

// Target runs a design under test.
type Target interface {
	// Revision returns the revision that its design of a unit declares, or 0.
	Revision(unit string) int
	// Start returns the design as after a cycle of reset with every other input
	// low. The seed draws whatever state reset leaves undefined.
	Start(ctx context.Context, spec *pins.Spec, seed int64) (Session, error)
}

// Session is a running design. One goroutine may send while another receives.
type Session interface {
	// Send queues a batch of inputs, without waiting: at most BatchCycles, and at
	// most Batches ahead of Receive.
	Send(inputs pins.Frames) error
	// Receive fills outputs with the answer to the oldest batch. It returns fewer
	// cycles only with an error. That is of the kind fault.Wrong if an assertion
	// failed in the last cycle.
	Receive(ctx context.Context, outputs pins.Frames) (cycles int, err error)
	// Close stops the design, once nothing else is being called.
	Close()
}

// Finisher is a Session whose design can run final blocks and print warnings, as it can in a simulator.
type Finisher interface {
	// Finish lets the design end by itself, once all batches are received, and so runs its final blocks.
	// An error from those is of the kind fault.Wrong. Close must still follow.
	Finish() error
	// Warnings returns the design's, after Close.
	Warnings() []string
}

// Finish closes the session of a check, notes the design's warnings, and returns the check's verdict.
// If the check has passed so far, an error in the design's final blocks still fails it.
func (r *Result) Finish(session Session, verdict error) error {
	design, ok := session.(Finisher)
	if ok && verdict == nil {
		verdict = design.Finish()
	}
	session.Close()
	if ok {
		r.Warnings = design.Warnings()
	}
	return verdict
}

// AbsentError is what a Target's Start returns if it holds a fixed design, such as a
// bitstream, and not the one that is asked for. The check is not run.
type AbsentError struct {
	Reason string
	Build  []string // the command that builds the design, but for the vector or scenario
}

func (e *AbsentError) Error() string { return e.Reason }

// Queue is the Send of a Session that runs each batch only when Receive asks for it.
type Queue chan pins.Frames

// NewQueue returns one with room for all that a check may send ahead.
func NewQueue() Queue { return make(Queue, Batches) }

// Send queues a copy of the batch.
func (q Queue) Send(inputs pins.Frames) error {
	q <- pins.Frames{Words: slices.Clone(inputs.Words), Stride: inputs.Stride}
	return nil
}

// FirstReset returns the inputs of the cycle before cycle 0: reset, and all others low.
func FirstReset(spec *pins.Spec) pins.Frame {
	in := make(pins.Frame, spec.Inputs.Words())
	in[0] = 1
	return in
}

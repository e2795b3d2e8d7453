package cosim

import (
	"slices"

	"hwsim/cosim/pins"
)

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

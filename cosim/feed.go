package cosim

import (
	"context"
	"io"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
)

// feed is a check whose cycles come from a fabric that runs the model in a unit's
// place. The fabric runs ahead, and the check follows in batches.
type feed struct {
	model *unit.Model
	batch *batch // being filled, or nil
	next  int    // its cycle

	lend    chan *batch
	handed  chan struct{}
	ended   chan struct{}
	result  Result
	verdict error
}

// newFeed starts the check. Its stages follow the fabric's.
func (c Checker) newFeed(ctx context.Context, instance *unit.Instance, seed int64, stages ...stage) *feed {
	f := &feed{
		model: instance.NewModel(),
		lend:  make(chan *batch), handed: make(chan struct{}), ended: make(chan struct{}),
	}
	fill := func(ctx context.Context, b *batch) {
		select {
		case f.lend <- b:
			<-f.handed
		case <-ctx.Done():
			b.cut(0, context.Cause(ctx))
		}
	}
	go func() {
		defer close(f.ended)
		f.result, f.verdict = c.stream(ctx, &instance.Spec, seed, append([]stage{fill}, stages...)...)
	}()
	return f
}

// borrow makes sure that there is a batch with room, unless the check has ended.
func (f *feed) borrow() bool {
	if f.batch != nil && f.next == f.batch.in.Len() {
		f.batch = nil
		f.handed <- struct{}{}
	}
	if f.batch == nil {
		select {
		case f.batch = <-f.lend:
			f.next = 0
		case <-f.ended:
		}
	}
	return f.batch != nil
}

// step is a unit.Stepper.
func (f *feed) step(drive func(pins.Frame)) (pins.Frame, error) {
	if !f.borrow() {
		return nil, f.verdict
	}
	in, out := f.batch.in.At(f.next), f.batch.want.At(f.next)
	clear(in)
	drive(in)
	if err := f.model.Step(in, out); err != nil {
		return nil, err
	}
	f.next++
	return out, nil
}

// close waits for the check to catch up, and returns its verdict.
func (f *feed) close() (Result, error) {
	if f.borrow() {
		f.batch.cut(f.next, io.EOF)
		f.handed <- struct{}{}
	}
	<-f.ended
	if f.verdict == nil {
		f.result.noteGoals(f.model)
	}
	return f.result, f.verdict
}

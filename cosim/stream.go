package cosim

import (
	"context"
	"errors"
	"io"
	"sync"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
)

// Batches is how many batches of cycles a check has. They pass through its stages,
// each on its own goroutine, and come round again. So memory does not grow with
// the cycles, and the model and the target run at the same time.
const Batches = 12

// batchWords sizes a batch's larger half: long enough that handing it over costs
// little, and short enough to stay in a core's cache.
const batchWords = 1 << 16

// batch is a run of cycles.
type batch struct {
	first    int64
	in, want pins.Frames
	lines    []int // in the vector, if there is one
	extra    int   // cycles added at the end, for a Fitted design to answer
	hidden   []int // those in which a Fitted design is not compared
	err      error // what follows these cycles: io.EOF, or the first thing that went wrong
}

// BatchCycles returns the cycles in a unit's batches.
func BatchCycles(spec *pins.Spec) int {
	return max(batchWords/max(spec.Inputs.Words(), spec.Outputs.Words()), traceBefore)
}

// cut ends the stream after that many of the batch's cycles.
func (b *batch) cut(cycles int, err error) {
	b.in, b.want, b.err = b.in.Slice(0, cycles), b.want.Slice(0, cycles), err
	b.extra = 0
}

// stage works on each batch in turn, and may cut it.
type stage func(context.Context, *batch)

// flow runs the stages until the last has seen a batch that ends the stream.
func flow(ctx context.Context, spec *pins.Spec, stages ...stage) error {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	defer running.Wait()
	defer cancel()

	empty := make(chan *batch, Batches)
	from := empty
	for _, work := range stages {
		source, sink := from, make(chan *batch, Batches)
		running.Go(func() {
			for more := true; more; {
				select {
				case b := <-source:
					work(ctx, b)
					more = b.err == nil
					sink <- b
				case <-ctx.Done():
					return
				}
			}
		})
		from = sink
	}
	size := BatchCycles(spec)
	for issued := int64(0); ; issued++ {
		var b *batch
		if issued < Batches {
			b = &batch{in: spec.Inputs.Frames(size), want: spec.Outputs.Frames(size), lines: make([]int, size)}
		} else {
			select {
			case b = <-from:
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if b.err == io.EOF {
			return nil
		} else if b.err != nil {
			return b.err
		}
		b.first = issued * int64(size)
		empty <- b
	}
}

// stream runs the stages that make expected cycles, and compares the target with them.
func (c Checker) stream(ctx context.Context, spec *pins.Spec, seed int64, stages ...stage) (Result, error) {
	result := Result{Spec: spec}
	fit, err := c.fit(ctx, spec)
	if err != nil {
		return result, err
	}
	var checking []stage
	var session Session
	if c.Target != nil {
		session, err = c.Target.Start(ctx, spec, seed)
		if err != nil {
			return result, err
		}
		// If sending fails, receiving finds out why.
		checking = []stage{func(_ context.Context, b *batch) { _ = session.Send(b.in) }, receive(spec, session)}
	}
	err = fit.flow(ctx, spec, stages, append(checking, func(_ context.Context, b *batch) {
		result.Cycles += int64(b.in.Len() - b.extra)
		result.Bits += fit.comparedBits(spec.Outputs, b)
		if c.Progress != nil {
			c.Progress(int64(b.in.Len()))
		}
	}))
	if mismatch, ok := errors.AsType[*Mismatch](err); ok {
		result.Cycles = mismatch.Cycle + 1
	} else if err == nil && fit != nil && result.Bits == 0 {
		err = fault.BadInput.Errorf("nothing was compared: the run ends before the design is out of reset")
	}
	if session != nil {
		err = result.Finish(session, err)
	}
	if err == nil {
		result.noteFit(fit)
	}
	return result, err
}

// generate fills batches with fresh stimulus and the model's outputs.
func generate(g *unit.Generator, cycles int64) stage {
	return func(_ context.Context, b *batch) {
		if left := cycles - b.first; left <= int64(b.in.Len()) {
			b.cut(int(left), io.EOF)
		}
		for i := range b.in.Len() {
			if err := g.Next(b.in.At(i), b.want.At(i)); err != nil {
				b.cut(i, fault.Wrong.Errorf("cycle %d: %w", b.first+int64(i), err))
				return
			}
		}
	}
}

// read fills batches from a vector.
func read(r *vector.Reader) stage {
	return func(_ context.Context, b *batch) { b.cut(r.Read(b.in, b.want, b.lines)) }
}

// recompute holds a vector's inputs to the protocol, and its outputs to the model.
func recompute(name string, spec *pins.Spec, model *unit.Model) stage {
	c := newComparer(spec, ModelSide)
	return func(_ context.Context, b *batch) {
		got := c.buffer(b)
		for i := range b.in.Len() {
			if err := model.Step(b.in.At(i), got.At(i)); err != nil {
				b.cut(i, fault.KindOf(err).Errorf("%s:%d: cycle %d: %w", name, b.lines[i], b.first+int64(i), err))
				break
			}
		}
		c.compare(b, got)
	}
}

// receive holds a target's outputs to the expected ones.
func receive(spec *pins.Spec, session Session) stage {
	c := newComparer(spec, TargetSide)
	return func(ctx context.Context, b *batch) {
		got := c.buffer(b)
		cycles, err := session.Receive(ctx, got)
		if fault.KindOf(err) == fault.BadInput { // the design refuses to start
			b.cut(cycles, err)
		} else if err != nil {
			b.cut(cycles, fault.KindOf(err).Errorf("after %d cycles: %w", b.first+int64(cycles), err))
		}
		if fault.KindOf(err) == fault.Wrong && cycles > 0 {
			m := c.mismatch(b, got, cycles-1)
			m.stoppedBy(err, got.At(cycles-1))
			b.err = fault.Wrong.Errorf("%w", m)
		}
		c.compare(b, got)
	}
}

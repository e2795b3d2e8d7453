package cosim

import (
	"bytes"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/fault"
)

// The cycles that a Trace keeps around a divergence.
const (
	traceBefore = 64
	traceAfter  = 8
)

// comparer finds the first cycle in which one side differs from what is expected.
type comparer struct {
	spec     *pins.Spec
	side     Side
	got      pins.Frames
	earlier  Trace // the end of the last batch
	one, two []uint64
}

func newComparer(spec *pins.Spec, side Side) *comparer {
	return &comparer{spec: spec, side: side, got: spec.Outputs.Frames(BatchCycles(spec))}
}

// buffer returns room for the side's answer to a batch.
func (c *comparer) buffer(b *batch) pins.Frames { return c.got.Slice(0, b.in.Len()) }

// compare cuts the batch at its first divergence.
func (c *comparer) compare(b *batch, got pins.Frames) {
	cycles := b.in.Len()
	// Equal bytes settle it. Otherwise the difference may lie in data that means nothing.
	if !bytes.Equal(b.want.Bytes(), got.Slice(0, cycles).Bytes()) {
		for i := range cycles {
			if differences := c.differences(b.want.At(i), got.At(i)); len(differences) > 0 {
				m := c.mismatch(b, got, i)
				m.describe(differences)
				b.cut(i, fault.Wrong.Errorf("%w", m))
				return
			}
		}
	}
	keep := func(to *pins.Frames, from pins.Frames) {
		to.Words = append(to.Words[:0], from.Slice(max(cycles-traceBefore, 0), cycles).Words...)
	}
	keep(&c.earlier.In, b.in)
	keep(&c.earlier.Want, b.want)
	keep(&c.earlier.Got, got)
}

// element is one element of an output pin.
type element struct {
	pin   *pins.Pin
	index int
}

func (c *comparer) differences(want, got pins.Frame) (found []element) {
	for i := range c.spec.Outputs {
		p := &c.spec.Outputs[i]
		if slices.Equal(p.Of(want), p.Of(got)) {
			continue
		}
		for index := range p.Count {
			c.one, c.two = p.Append(c.one[:0], want, index), p.Append(c.two[:0], got, index)
			if !slices.Equal(c.one, c.two) && c.spec.Outputs.Meaningful(want, p, index) {
				found = append(found, element{p, index})
			}
		}
	}
	return found
}

// mismatch returns one at a cycle of the batch, with the cycles around it.
func (c *comparer) mismatch(b *batch, got pins.Frames, cycle int) *Mismatch {
	before := int(min(b.first+int64(cycle), traceBefore))
	window := func(earlier, current pins.Frames) pins.Frames {
		end := min(cycle+1+traceAfter, b.in.Len())
		joined := slices.Concat(earlier.Words, current.Slice(0, end).Words)
		return pins.Frames{Words: joined[len(earlier.Words)+(cycle-before)*current.Stride:], Stride: current.Stride}
	}
	return &Mismatch{
		Side: c.side, Cycle: b.first + int64(cycle), Line: b.lines[cycle],
		Trace: Trace{
			Spec: c.spec, First: b.first + int64(cycle-before),
			In: window(c.earlier.In, b.in), Want: window(c.earlier.Want, b.want), Got: window(c.earlier.Got, got),
		},
	}
}

// Mismatch returns the first divergence of a target in the trace, or nil.
func (t Trace) Mismatch() *Mismatch {
	c := comparer{spec: t.Spec}
	for i := range t.Want.Len() {
		if differences := c.differences(t.Want.At(i), t.Got.At(i)); len(differences) > 0 {
			m := &Mismatch{Side: TargetSide, Cycle: t.First + int64(i), Trace: t}
			m.describe(differences)
			return m
		}
	}
	return nil
}

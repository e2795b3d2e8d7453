package cosim

import (
	"context"
	"io"
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/scenario"
)

// Fitted is a Target whose design stands in for a unit without being quite like it.
type Fitted interface {
	Target
	Fit(ctx context.Context, spec *pins.Spec) (*Fit, error)
}

// Fit says how a design differs from a unit. The design is not compared in a cycle
// of reset, nor within Latency cycles after one of reset or with the clock disabled.
// Its session gives zero for whatever is not compared.
type Fit struct {
	Latency  int         // cycles by which its outputs follow the model's
	Held     []unit.Held // inputs that it lacks
	Ignored  []string    // outputs that it lacks
	NoEnable bool        // it has no clock enable, so fresh stimulus need not pause
}

// fit returns nil for a design that is just like the unit.
func (c Checker) fit(ctx context.Context, spec *pins.Spec) (*Fit, error) {
	if target, ok := c.Target.(Fitted); ok {
		return target.Fit(ctx, spec)
	}
	return nil, nil
}

// generator makes stimulus that the design can take. A nil Fit takes any.
func (f *Fit) generator(instance *unit.Instance, s *scenario.Scenario) *unit.Generator {
	if f == nil {
		return instance.NewGenerator(s)
	}
	holdsEnable := slices.ContainsFunc(f.Held, func(h unit.Held) bool { return h.Pin.Name == "enable" })
	suited := *s
	suited.Stimulus.Pauses = s.Stimulus.Pauses && !f.NoEnable && !holdsEnable
	g := instance.NewGenerator(&suited)
	g.Held = f.Held
	return g
}

// stage turns the model's outputs into those expected of the design. At the end of the
// stream it adds the cycles in which the design still answers, as far as the batch has room.
func (f *Fit) stage(spec *pins.Spec) stage {
	rst, enable := spec.Inputs.Find("rst").Word, spec.Inputs.Find("enable").Word
	earlier, last := spec.Outputs.Frames(f.Latency), spec.Inputs.Frames(1).Words
	due, unsettled, unanswered := spec.Outputs.Frames(1).Words, f.Latency, f.Latency
	return func(_ context.Context, b *batch) {
		cycles := b.in.Len()
		if cycles > 0 {
			copy(last, b.in.At(cycles-1))
		}
		if b.err == io.EOF { // the last inputs stay on until the design has answered them
			b.cut(min(cycles+unanswered, len(b.lines)), io.EOF)
			b.extra = b.in.Len() - cycles
			unanswered -= b.extra
		}
		b.hidden = b.hidden[:0]
		for i := range b.in.Len() {
			in, want := b.in.At(i), b.want.At(i)
			if i >= cycles {
				copy(in, last)
				b.lines[i] = 0
			}
			for _, h := range f.Held {
				if in[rst] == 0 && !slices.Equal(h.Pin.Of(in), h.Value) {
					const text = "at cycle %d, %s leaves the value at which the design file holds it; " +
						"check this design with a scenario"
					b.cut(i, fault.BadInput.Errorf(text, b.first+int64(i), h.Pin.Name))
					return
				}
			}
			if f.Latency > 0 {
				slot := earlier.At(int((b.first + int64(i)) % int64(f.Latency)))
				copy(due, slot)
				copy(slot, want)
				copy(want, due)
			}
			for _, name := range f.Ignored {
				clear(spec.Outputs.Find(name).Of(want))
			}
			if in[rst] != 0 || unsettled > 0 {
				clear(want)
				b.hidden = append(b.hidden, i)
			}
			unsettled--
			if in[rst] != 0 || in[enable] == 0 {
				unsettled = f.Latency
			}
		}
	}
}

// flow runs the stages that make cycles, and then those that check them. If the last
// answers of a design do not fit in the last batch, one more follows for those alone.
func (f *Fit) flow(ctx context.Context, spec *pins.Spec, making, checking []stage) error {
	if f == nil {
		return flow(ctx, spec, slices.Concat(making, checking)...)
	}
	var next int64
	var answered bool
	note := func(_ context.Context, b *batch) { next, answered = b.first+int64(b.in.Len()), b.extra == f.Latency }
	checking = slices.Concat([]stage{f.stage(spec), note}, checking)
	if err := flow(ctx, spec, slices.Concat(making, checking)...); err != nil || answered {
		return err
	}
	first := next
	empty := func(_ context.Context, b *batch) {
		b.first = first
		b.cut(0, io.EOF)
	}
	return flow(ctx, spec, append([]stage{empty}, checking...)...)
}

// comparedBits counts those of a batch. A nil Fit leaves none out.
func (f *Fit) comparedBits(bus pins.Bus, b *batch) (count int64) {
	hidden, _ := slices.BinarySearch(b.hidden, b.want.Len())
	for i := range bus {
		if p := &bus[i]; f != nil && slices.Contains(f.Ignored, p.Name) {
			continue
		} else if p.When == "" {
			count += int64(p.Width() * (b.want.Len() - hidden))
		} else {
			count += int64(p.Bits) * highBits(bus.Find(p.When), b.want)
		}
	}
	return count
}

// highBits counts those of a pin of up to 64 bits.
func highBits(p *pins.Pin, frames pins.Frames) (count int64) {
	for at := p.Word; at < len(frames.Words); at += frames.Stride {
		count += int64(bits.OnesCount64(frames.Words[at]))
	}
	return count
}

package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/fault"
)

// Cycles is the Stimulus of a bench for which any inputs are legal, in any order.
type Cycles struct {
	Spec  *pins.Spec
	Start func() (cosim.Session, error)
	Check func(ctx context.Context, start func() (cosim.Session, error)) (cosim.Result, error) // that Record runs
	Judge func(ctx context.Context, inputs pins.Frames) (cosim.Result, error)

	holds  []hold
	budget Budget
}

// hold is inputs that stay the same for some cycles.
type hold struct {
	cycles int
	in     pins.Frame
}

// listener is a session that tells what it is sent.
type listener struct {
	cosim.Session
	hear func(pins.Frames)
}

func (l listener) Send(inputs pins.Frames) error {
	l.hear(inputs)
	return l.Session.Send(inputs)
}

// Record implements Stimulus.
func (c *Cycles) Record(ctx context.Context) error {
	all := c.Spec.Inputs.Frames(0)
	hear := func(inputs pins.Frames) {
		if c.budget.Spend(len(inputs.Words)) {
			all.Words = append(all.Words, inputs.Words...)
		}
	}
	result, _ := c.Check(ctx, func() (cosim.Session, error) {
		session, err := c.Start()
		return listener{session, hear}, err
	})
	if !c.budget.Spend(0) {
		return ErrTooLong
	}
	for cycle := range min(all.Len(), int(result.Cycles)+1) {
		last := len(c.holds) - 1
		if last >= 0 && slices.Equal(c.holds[last].in, all.At(cycle)) {
			c.holds[last].cycles++
		} else {
			c.holds = append(c.holds, hold{1, all.At(cycle)})
		}
	}
	return context.Cause(ctx)
}

// Play implements Stimulus.
func (c *Cycles) Play(ctx context.Context) (cosim.Result, error) {
	inputs := c.Spec.Inputs.Frames(0)
	for _, h := range c.holds {
		inputs.Words = append(inputs.Words, slices.Repeat(h.in, h.cycles)...)
	}
	if inputs.Len() == 0 {
		return cosim.Result{Spec: c.Spec}, fault.BadInput.Errorf("the replay has no cycle, so there is nothing to check")
	}
	return c.Judge(ctx, inputs)
}

// Simplify implements Stimulus. The first reset stays, since a design may need a long one.
func (c *Cycles) Simplify(_ string, fails func() bool) {
	first := slices.IndexFunc(c.holds, func(h hold) bool { return !h.isReset() })
	if first < 0 {
		return
	}
	reset, rest := slices.Clone(c.holds[:first]), c.holds[first:]
	failsAfterReset := func() bool {
		c.holds = slices.Concat(reset, rest)
		return fails()
	}
	var starts []int
	for i, h := range rest {
		if h.isReset() {
			starts = append(starts, i)
		}
	}
	KeepEnd(&rest, starts, failsAfterReset)
	DropRuns(&rest, func(hold) bool { return true }, failsAfterReset)
	for i := range rest {
		Lower(&rest[i].cycles, 1, failsAfterReset)
		c.quieten(&rest[i].in, failsAfterReset)
	}
	c.holds = slices.Concat(reset, rest)
}

func (h hold) isReset() bool { return h.in[0] != 0 }

// quieten drives low each pin that does not matter, or else each bit of it.
func (c *Cycles) quieten(in *pins.Frame, fails func() bool) {
	const mostBits = 256
	low := make(pins.Frame, len(*in))
	lower := func(at, bits int) bool {
		simpler := slices.Clone(*in)
		simpler.Copy(at, low, at, bits)
		return slices.Equal(simpler, *in) || Try(in, simpler, fails)
	}
	for _, p := range c.Spec.Inputs {
		if lower(p.At(0), p.Width()) || p.Width() == 1 || p.Width() > mostBits {
			continue
		}
		for bit := range p.Width() {
			lower(p.At(0)+bit, 1)
		}
	}
}

// Shape implements Stimulus.
func (c *Cycles) Shape() string { return c.Spec.Unit + " " + c.Spec.Settings() }

func (c *Cycles) fields(in pins.Frame) (fields []Field) {
	for _, p := range c.Spec.Inputs {
		fields = append(fields, Field{p.Name, p.Width(), p.Of(in)})
	}
	return fields
}

// Add implements Stimulus.
func (c *Cycles) Add(words []string) error {
	if words[0] != "run" {
		return errors.New("want `run CYCLES PIN=VALUE...`")
	}
	cycles, err := Count(words, 1)
	if err != nil {
		return err
	}
	in := make(pins.Frame, c.Spec.Inputs.Words())
	if !c.budget.Spend(cycles * len(in)) {
		return ErrTooLong
	}
	c.holds = append(c.holds, hold{cycles, in})
	return ReadFields(words[2:], c.fields(in)...)
}

// Close implements Stimulus.
func (c *Cycles) Close() error { return nil }

// Count reads the number that is a line's word at that index.
func Count(words []string, index int) (int, error) {
	const most = 1 << 30
	if index < len(words) {
		count, err := strconv.Atoi(words[index])
		if err == nil && 0 <= count && count <= most {
			return count, nil
		}
	}
	return 0, fmt.Errorf("want a number up to %d as word %d of `%s`", most, index+1, words[0])
}

// Write implements Stimulus. It leaves out the pins that are low.
func (c *Cycles) Write(to io.Writer) error {
	isLow := func(f Field) bool { return slices.Max(f.Words) == 0 }
	for _, h := range c.holds {
		line := Line(fmt.Sprint("run ", h.cycles), slices.DeleteFunc(c.fields(h.in), isLow)...)
		if _, err := io.WriteString(to, line); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cycles) String() string {
	cycles := 0
	for _, h := range c.holds {
		cycles += h.cycles
	}
	return fmt.Sprint(cycles, " cycles")
}

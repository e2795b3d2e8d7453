package board

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"hwsim/cosim"
	"hwsim/cosim/board/soak"
	"hwsim/cosim/pins"
	"hwsim/cosim/vector"
	"hwsim/fault"
)

// Divergence is where a soak test found the board wrong.
type Divergence struct {
	Seed       int64           `json:"seed"` // of the round
	From, UpTo int64           `json:"-"`    // the round's cycles whose signature differs
	Mismatch   *cosim.Mismatch `json:"mismatch,omitempty"`
	Unlocated  string          `json:"unlocated,omitempty"` // why there is no Mismatch

	test  *soak.Test
	model error // the model's own, if that is what ended the round
}

func (d *Divergence) Error() string {
	if d.Mismatch != nil {
		return fmt.Sprintf("round with seed %d: %v", d.Seed, d.Mismatch)
	}
	const text = "round with seed %d: the signature of cycles %d to %d differs from the model's; %s"
	return fmt.Sprintf(text, d.Seed, d.From, d.UpTo-1, d.Unlocated)
}

// Spec describes the unit that diverged.
func (d *Divergence) Spec() *pins.Spec { return &d.test.Instance.Spec }

func (d *Divergence) start() *soak.Engine { return d.test.Start((&round{seed: d.Seed}).noise()) }

// closeStride is the cycles between the checkpoints of the first replay.
const closeStride = 256

// locate replays the round twice: with closer checkpoints, and then with each cycle's outputs.
func (b *Board) locate(ctx context.Context, d *Divergence) error {
	if d.model != nil {
		return fault.Wrong.Errorf("round with seed %d: %v", d.Seed, d.model)
	}
	d.Unlocated = "a replay showed no difference, so suspect timing, power, or state that reset leaves undefined"
	closer, err := b.replay(ctx, d, append(cut(d.From, b.checkpoint()), cut(d.UpTo-d.From, closeStride)...))
	if err == nil && closer != nil {
		d.Mismatch, err = b.trace(ctx, closer)
	}
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		d.Unlocated = "the replay failed: " + err.Error()
	} else if d.Mismatch != nil {
		d.Unlocated = ""
	}
	return fault.Wrong.Errorf("%w", d)
}

// replay runs the start of the round, and returns the first of these lengths that differs.
func (b *Board) replay(ctx context.Context, d *Divergence, lengths []int64) (first *Divergence, err error) {
	plan := func(int64) *round { return &round{seed: d.Seed, lengths: lengths} }
	err = b.runRounds(ctx, 1, plan, func(r *round) { _, first = compare(ctx, d.test, r, nil) })
	return first, err
}

func (b *Board) trace(ctx context.Context, d *Divergence) (*cosim.Mismatch, error) {
	spec, first := d.Spec(), max(d.From-closeStride/4, 0)
	cycles := int(d.UpTo - first)
	t := cosim.Trace{Spec: spec, First: first, Got: spec.Outputs.Frames(cycles)}
	if _, err := b.replay(ctx, d, cut(first, b.checkpoint())); err != nil {
		return nil, err
	} else if _, err := b.step(ctx, spec, nil, t.Got); err != nil {
		return nil, err
	}
	engine := d.start()
	if _, err := engine.Run(first); err != nil {
		return nil, err
	}
	var err error
	t.In, t.Want, err = engine.Record(cycles)
	return t.Mismatch(), err
}

// WriteVector writes the round from its reset to the Mismatch, or else to the checkpoint that differed.
func (d *Divergence) WriteVector(to io.Writer) error {
	end := d.UpTo
	if d.Mismatch != nil {
		end = d.Mismatch.Cycle + 1
	}
	engine, writer := d.start(), vector.NewWriter(to, &vector.Header{Spec: *d.Spec(), Seed: d.Seed})
	for _, length := range cut(end, 4096) {
		if in, out, err := engine.Record(int(length)); err != nil {
			return err
		} else if err := writer.Write(in, out); err != nil {
			return err
		}
	}
	return writer.Close()
}

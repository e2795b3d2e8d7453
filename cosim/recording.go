package cosim

import (
	"context"
	"errors"
	"fmt"
	"io"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/scenario"
)

// maxLoadedBytes bounds the frames that Load keeps.
const maxLoadedBytes = 1 << 30

// Recording is a whole vector in memory, for work that plays it many times.
type Recording struct {
	Name string
	vector.Header
	Instance *unit.Instance
	In, Want pins.Frames
}

// Load reads a vector that is sound, agrees with the model, and suits the target.
func (c Checker) Load(ctx context.Context, name string, from io.Reader) (*Recording, error) {
	reader, err := vector.NewReader(name, from)
	if err != nil {
		return nil, err
	}
	spec := &reader.Spec
	r := &Recording{Name: name, Header: reader.Header, In: spec.Inputs.Frames(0), Want: spec.Outputs.Frames(0)}
	r.Instance, err = c.instanceFor(name, spec)
	if err != nil {
		return nil, fault.BadInput.Errorf("%s: %w", name, err)
	}
	if r.Instance == nil {
		const text = "%s is for revision %d of %s, which this hwsim does not model"
		return nil, fault.BadInput.Errorf(text, name, spec.Revision, spec.Unit)
	}
	err = flow(ctx, spec, read(reader), recompute(name, spec, r.Instance.NewModel()), func(_ context.Context, b *batch) {
		r.In.Words = append(r.In.Words, b.in.Words...)
		r.Want.Words = append(r.Want.Words, b.want.Words...)
		if 8*(len(r.In.Words)+len(r.Want.Words)) > maxLoadedBytes {
			const text = "%s is past the limit of %d MiB for a vector that is held in memory"
			b.cut(0, fault.BadInput.Errorf(text, name, maxLoadedBytes>>20))
		}
	})
	if fault.KindOf(err) == fault.Wrong {
		if damage := reader.Finish(ctx); damage != nil {
			return nil, damage
		}
		return nil, fault.Wrong.Errorf("%s: %w", name, err)
	}
	return r, err
}

// Write writes the recording as a vector.
func (r *Recording) Write(to io.Writer) error {
	writer := vector.NewWriter(to, &r.Header)
	if err := writer.Write(r.In, r.Want); err != nil {
		return err
	}
	return writer.Close()
}

// Replay compares a running design with the recording. A divergence is a *Mismatch.
func (r *Recording) Replay(ctx context.Context, session Session) error {
	size := BatchCycles(&r.Spec)
	compare, lines := receive(&r.Spec, session), make([]int, min(size, r.In.Len()))
	for first := 0; first < r.In.Len(); first += size {
		end := min(first+size, r.In.Len())
		b := &batch{first: int64(first), in: r.In.Slice(first, end), want: r.Want.Slice(first, end), lines: lines}
		_ = session.Send(b.in) // if sending fails, receiving finds out why
		compare(ctx, b)
		if b.err != nil {
			return b.err
		}
	}
	return nil
}

// expect fills in the outputs that the model gives for the inputs.
func (r *Recording) expect() error {
	model := r.Instance.NewModel()
	r.Want = r.Outputs.Frames(r.In.Len())
	for cycle := range r.In.Len() {
		if err := model.Step(r.In.At(cycle), r.Want.At(cycle)); err != nil {
			return fmt.Errorf("cycle %d: %w", cycle, err)
		}
	}
	return nil
}

// maxRecordedBytes bounds the frames that Record keeps.
const maxRecordedBytes = 1 << 27

// Record returns the first cycles of the stimulus that Scenario checks. Of more than
// it can hold, it returns those from the last reset on.
func (c Checker) Record(ctx context.Context, s *scenario.Scenario, cycles int64) (*Recording, error) {
	s, err := s.Build()
	if err != nil {
		return nil, err
	}
	instance, err := unit.For(s)
	if err != nil {
		return nil, err
	}
	s, err = c.coverTraces(ctx, s, instance)
	if err != nil {
		return nil, err
	}
	spec := &instance.Spec
	fit, err := c.fit(ctx, spec)
	if err != nil {
		return nil, err
	}
	r := &Recording{Header: vector.Header{Spec: *spec, Seed: s.Seed}, Instance: instance, In: spec.Inputs.Frames(0)}
	room, rst := maxRecordedBytes/8/(spec.Inputs.Words()+spec.Outputs.Words()), spec.Inputs.Find("rst").Word
	enough := errors.New("enough")
	keep := func(_ context.Context, b *batch) {
		if left := cycles - b.first; left <= int64(b.in.Len()) {
			b.cut(int(left), enough)
		}
		for i := range b.in.Len() {
			if cycles > int64(room) && b.in.At(i)[rst] != 0 && b.first+int64(i) < cycles-1 {
				r.In.Words = r.In.Words[:0]
			}
			if r.In.Len() <= room {
				r.In.Words = append(r.In.Words, b.in.At(i)...)
			}
		}
	}
	if s.Tap != "" {
		_, err = Checker{}.tap(ctx, s, instance, unwatched, keep)
	} else {
		err = flow(ctx, spec, generate(fit.generator(instance, s), s.End()), keep)
	}
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	} else if r.In.Len() > room {
		return nil, fmt.Errorf("the cycles since the last reset take over %d MiB", maxRecordedBytes>>20)
	}
	return r, r.expect()
}

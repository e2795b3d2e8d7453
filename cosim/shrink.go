package cosim

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"hwsim/cosim/pins"
	"hwsim/fault"
)

// Shrunk is a failure that was cut down.
type Shrunk struct {
	*Recording `json:"-"`
	From       int64     `json:"from"` // the cycles up to the failure, before
	Cycles     int       `json:"cycles"`
	Tries      int       `json:"tries"`
	Finished   bool      `json:"finished"` // it tried every cut before its time ran out
	Mismatch   *Mismatch `json:"mismatch"`
}

// shrinker holds the simplest inputs so far that fail the same way.
type shrinker struct {
	Checker
	Shrunk
	ctx      context.Context
	deadline time.Time
}

// Shrink cuts a vector that the target fails to a short and legal one that it fails
// at the same pin, or in the same assertion. Once it has seen the failure, it searches for
// at most the given time. The expected outputs are the model's throughout.
func (c Checker) Shrink(ctx context.Context, r *Recording, limit time.Duration) (*Shrunk, error) {
	s := &shrinker{Checker: Checker{Target: c.Target}, ctx: ctx}
	s.Recording = &Recording{Name: r.Name, Header: r.Header, Instance: r.Instance}
	s.Header.Scenario = "" // which no longer makes it
	if _, err := s.check(r.In); err != nil {
		return nil, err
	}
	if s.Mismatch == nil {
		const text = "%s passes, so there is nothing to shrink; name the design that fails it with --rtl or --dut"
		return nil, fault.BadInput.Errorf(text, r.Name)
	}
	s.From, s.deadline = s.Mismatch.Cycle+1, time.Now().Add(limit)
	s.dropPast()
	for length := 0; length != s.In.Len() && !s.over(); {
		s.keepEnds()
		s.dropRuns()
		length = s.In.Len()
		s.quieten()
		s.dropRuns()
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	s.Cycles, s.Finished = s.In.Len(), !s.over()
	return &s.Shrunk, s.expect()
}

func (s *shrinker) over() bool { return s.ctx.Err() != nil || time.Now().After(s.deadline) }

// way names how a design fails.
func (m *Mismatch) way() string {
	if m.Signal == Assertion {
		return m.Got
	}
	pin, _, _ := strings.Cut(m.Signal, "[")
	return pin
}

// check mends the inputs and runs them. If they fail the same way, it keeps them up to that cycle.
func (s *shrinker) check(wished pins.Frames) (kept bool, err error) {
	s.Tries++
	model, mended := s.Instance.NewModel(), s.Inputs.Frames(0)
	_, err = s.stream(s.ctx, &s.Spec, s.Seed, func(_ context.Context, b *batch) {
		if left := wished.Len() - int(b.first); left <= b.in.Len() {
			b.cut(left, io.EOF)
		}
		for i := range b.in.Len() {
			copy(b.in.At(i), wished.At(int(b.first)+i))
			if err := model.Mend(b.in.At(i), b.want.At(i)); err != nil {
				b.cut(i, err)
				break
			}
		}
		mended.Words = append(mended.Words, b.in.Words...)
	})
	m, failed := errors.AsType[*Mismatch](err)
	if !failed {
		return false, err
	} else if s.Mismatch != nil && m.way() != s.Mismatch.way() {
		return false, nil
	}
	s.Mismatch, s.In = m, mended.Slice(0, min(int(m.Cycle)+1, mended.Len()))
	return true, nil
}

// try joins the parts, and keeps them if they fail the same way. A different failure counts as a pass.
func (s *shrinker) try(parts ...[]uint64) (kept bool) {
	if wished := (pins.Frames{Words: slices.Concat(parts...), Stride: s.In.Stride}); !s.over() && wished.Len() > 0 {
		kept, _ = s.check(wished)
	}
	return kept
}

// drop tries the inputs without the cycles from first until before end.
func (s *shrinker) drop(first, end int) bool {
	return s.try(s.In.Slice(0, first).Words, s.In.Slice(end, s.In.Len()).Words)
}

// dropPast drops what cannot matter to a sound design: all up to the last reset, and the pauses.
func (s *shrinker) dropPast() {
	rst, enable := s.Inputs.Find("rst").Word, s.Inputs.Find("enable").Word
	last := s.In.Len() - 2
	for last > 0 && s.In.At(last)[rst] == 0 {
		last--
	}
	if last > 0 {
		s.drop(0, last)
	}
	var enabled [][]uint64
	for cycle := range s.In.Len() {
		if in := s.In.At(cycle); in[rst]|in[enable] != 0 || cycle == s.In.Len()-1 {
			enabled = append(enabled, in)
		}
	}
	s.try(enabled...)
}

// keepEnds tries the first few cycles, which may load tables, joined to the last few.
// Short tries are cheap, so it makes many of them before any long one.
func (s *shrinker) keepEnds() {
	for end := 4; end < s.In.Len()/4; end += end/4 + 1 {
		for start := 0; start <= min(4*end, 256); start = 2*start + 16 {
			if start+end < s.In.Len() && s.drop(start, s.In.Len()-end) {
				return
			}
		}
	}
}

// dropRuns drops runs of cycles, long ones first.
func (s *shrinker) dropRuns() {
	for size := s.In.Len() / 2; size > 0; size = min(size*2/3, s.In.Len()/2) {
		for end := s.In.Len() - 1; end > 0 && !s.over(); end = min(end-size, s.In.Len()-1) {
			s.drop(max(end-size, 0), end)
		}
	}
}

// quieten drives inputs low for ever shorter stretches: a whole pin if it can, and else port by port.
func (s *shrinker) quieten() {
	const mostStretches = 8
	for stretches := 1; stretches <= mostStretches; stretches *= 2 {
		for _, p := range s.Inputs {
			if p.Count == 1 && slices.ContainsFunc(s.Inputs, func(other pins.Pin) bool { return other.When == p.Name }) {
				p.Count, p.Bits = p.Bits, 1 // a bit for each port
			}
			for i := 0; i < stretches && p.Name != "enable"; i++ {
				first, end := s.In.Len()*i/stretches, s.In.Len()*(i+1)/stretches
				if s.lower(p.At(0), p.Width(), first, end) || p.Count == 1 {
					continue
				}
				for element := range p.Count {
					s.lower(p.At(element), p.Bits, first, end)
				}
			}
		}
	}
}

// lower tries to drive some bits low from cycle first until before end. It tells whether they are low now.
func (s *shrinker) lower(at, bits, first, end int) bool {
	if s.over() {
		return true
	}
	wished, zero := pins.Frames{Words: slices.Clone(s.In.Words), Stride: s.In.Stride}, make(pins.Frame, s.In.Stride)
	for cycle := first; cycle < min(end, wished.Len()); cycle++ {
		wished.At(cycle).Copy(at, zero, at, bits)
	}
	return slices.Equal(wished.Words, s.In.Words) || s.try(wished.Words)
}

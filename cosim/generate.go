package cosim

import (
	"context"
	"io"
	"os"

	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/internal/behind"
	"hwsim/scenario"
)

// Generate writes a scenario's vector. It calls progress, if not nil, with the
// cycles written since the last call.
func Generate(ctx context.Context, s *scenario.Scenario, to io.Writer, progress func(cycles int64)) (Result, error) {
	s, err := s.Build()
	if err != nil {
		return Result{}, err
	}
	instance, err := unit.For(s)
	if err != nil {
		return Result{}, err
	}
	s, err = Checker{}.coverTraces(ctx, s, instance)
	if err != nil {
		return Result{}, err
	}
	text, err := s.Encode()
	if err != nil {
		return Result{}, err
	}
	var result Result
	err = behind.Write(to, func(out *behind.Buffer) (err error) {
		var encoder *vector.Encoder
		encoder, out.Text = vector.NewEncoder(&vector.Header{Spec: instance.Spec, Seed: s.Seed, Scenario: text})
		result, err = Checker{Progress: progress}.fresh(ctx, s, instance, unwatched, func(_ context.Context, b *batch) {
			const rows = 64 // at a time, so that their text stays in the cache
			for first := 0; first < b.in.Len(); first += rows {
				end := min(first+rows, b.in.Len())
				out.Text = encoder.Append(out.Text, b.in.Slice(first, end), b.want.Slice(first, end))
				if err := out.Pass(); err != nil {
					b.cut(0, err)
				}
			}
		})
		if err == nil {
			out.Text = encoder.AppendEnd(out.Text)
		}
		return err
	})
	return result, err
}

// ScenarioOf returns the scenario that a sound vector file embeds, with overrides applied.
func ScenarioOf(ctx context.Context, path string, overrides ...string) (*scenario.Scenario, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fault.BadInput.Errorf("%w", err)
	}
	defer file.Close()
	reader, err := vector.NewReader(path, file)
	if err != nil {
		return nil, err
	}
	if err := reader.Finish(ctx); err != nil {
		return nil, err
	}
	if reader.Scenario == "" {
		return nil, fault.BadInput.Errorf("%s embeds no scenario to make it from", path)
	}
	return scenario.ParseContext(ctx, path+" (its scenario)", reader.Scenario, overrides...)
}

// Corners counts those that a scenario's vector reaches, without writing it.
func Corners(ctx context.Context, s *scenario.Scenario) ([]unit.Corner, error) {
	s, err := s.Build()
	if err != nil {
		return nil, err
	}
	instance, err := unit.For(s)
	if err != nil {
		return nil, err
	}
	s, err = Checker{}.coverTraces(ctx, s, instance)
	if err != nil {
		return nil, err
	}
	coverage := instance.NewCoverage()
	_, err = Checker{}.fresh(ctx, s, instance, unwatched, func(_ context.Context, b *batch) {
		for i := 0; i < b.in.Len(); i++ {
			if err := coverage.Step(b.in.At(i)); err != nil {
				b.cut(i, err)
			}
		}
	})
	return coverage.Corners, err
}

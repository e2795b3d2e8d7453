package main

import (
	"context"
	"io"
	"os"

	"hwsim/cosim"
	"hwsim/cosim/directed"
	"hwsim/internal/fault"
	"hwsim/scenario"
)

// generator writes a scenario's vector, as cosim.Generate does.
type generator func(ctx context.Context, s *scenario.Scenario, to io.Writer, progress func(cycles int64)) (cosim.Result, error)

// generatorFor returns the one for a file that is to be written: of a directed test's inputs, if any are named.
func generatorFor(inputs, out string) (generator, error) {
	if inputs == "" {
		return cosim.Generate, nil
	}
	typed, _ := os.Stat(inputs)
	if existing, _ := os.Stat(out); os.SameFile(typed, existing) {
		return nil, fault.BadInput.Errorf("-o %s would overwrite the test itself", out)
	}
	return func(ctx context.Context, s *scenario.Scenario, to io.Writer, _ func(int64)) (cosim.Result, error) {
		return directed.Write(ctx, s, inputs, to)
	}, nil
}

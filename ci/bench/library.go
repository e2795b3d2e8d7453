package main

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"hwsim/cosim"
	"hwsim/cosim/export"
	"hwsim/cosim/unit"
	"hwsim/cosim/vector"
	"hwsim/experiment"
	"hwsim/internal/must"
	"hwsim/scenario"
	"hwsim/verify/regress"
)

// libraryTable times the Go packages' entry points.
func (b *bench) libraryTable() {
	const few, many = 1000, 100000
	small, large := b.calls(few), b.calls(many)
	header("16 ports, from Go", whole(few)+" cycles", whole(many)+" cycles")
	for i := range small {
		best := race(0.3, call(small[i].work), call(large[i].work))
		row(small[i].name, duration(best[0].seconds), duration(best[1].seconds))
	}
}

type entryPoint struct {
	name string
	work func()
}

func (b *bench) calls(cycles int) []entryPoint {
	ctx, checker := context.Background(), cosim.Checker{Target: simulator()}
	load := func() *scenario.Scenario {
		return must.Get(scenario.Load("examples/uniform.toml", "warmup=0", fmt.Sprint("cycles=", cycles)))
	}
	s := load()
	var text bytes.Buffer
	must.Get(cosim.Generate(ctx, s, &text, nil))
	must.Get(checker.Scenario(ctx, s)) // may have to build
	path := b.file(fmt.Sprint(cycles, ".hwv"), text.String())
	return []entryPoint{
		{"`scenario.Load`", func() { load() }},
		{"`experiment.Run`", func() { must.Get(experiment.Run(ctx, s, experiment.Options{})) }},
		{"`unit.Generator.Next`", func() {
			instance := must.Get(unit.For(s))
			generator, in, out := instance.NewGenerator(s), instance.Inputs.Frames(1), instance.Outputs.Frames(1)
			for range cycles {
				must.Succeed(generator.Next(in.At(0), out.At(0)))
			}
		}},
		{"`cosim.Generate`", func() { must.Get(cosim.Generate(ctx, s, io.Discard, nil)) }},
		{"`vector.Reader`", func() {
			must.Succeed(must.Get(vector.NewReader(path, bytes.NewReader(text.Bytes()))).Finish(ctx))
		}},
		{"`cosim.Checker.Vector`, on the model", func() {
			must.Get(cosim.Checker{}.Vector(ctx, path, bytes.NewReader(text.Bytes())))
		}},
		{"`cosim.Checker.Vector`, on Verilator", func() {
			must.Get(checker.Vector(ctx, path, bytes.NewReader(text.Bytes())))
		}},
		{"`cosim.Checker.Scenario`, on Verilator", func() { must.Get(checker.Scenario(ctx, s)) }},
		{"`export.Source.Write`, as a test bench", func() {
			must.Get(must.Get(export.Open(ctx, path, nil, regress.OpenVector)).Write(ctx, b.path("exported"), export.Bench))
		}},
	}
}

// Package experiment runs scenarios and reports what they measured.
package experiment

import (
	"context"
	"errors"
	"io"

	"hwsim/cosim"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/host"
	"hwsim/scenario"
)

// Options holds what a run may do besides.
type Options struct {
	Progress func(cycles int64) // gets the cycles done since its last call
	Messages io.Writer          // gets a CSV row for every message that is delivered
	Links    io.Writer          // gets a CSV row for every link
	Packets  io.Writer          // gets a log of packets, hop by hop; see docs/diagnosis.md
	Follow   []string           // chooses them, as in "source=3"
	InLoop   []cosim.InLoop     // units that a target runs
	Free     bool               // the fabric consumes the targets' own outputs
	Threads  int                // above 1: a large fabric runs on up to that many, with the same results
	Samples  int                // above 0: record Usage in up to that many spans
	Watch    []string           // with Samples: the NICs whose flows are noted, and the switches whose queues are shown
	// OnFlow is told of every flow when its phase ends.
	OnFlow func(phase int, flow *host.Flow)
}

// Run simulates a scenario. It finds the warm-up and the length that the scenario leaves out.
func Run(ctx context.Context, s *scenario.Scenario, options Options) (*Result, error) {
	s, err := s.Build()
	if err != nil {
		return nil, err
	}
	p := newPilot(s)
	f := fabric.New(p.config)
	f.UseThreads(options.Threads)
	if options.Samples > 0 {
		f.Sample(options.Samples)
	}
	p.steer(f)
	watched, err := startWatch(&options, s, f)
	if err != nil {
		return nil, err
	}
	f.Ledger.OnFlow = options.OnFlow
	flush := logMessages(options.Messages, s, f.Ledger)
	slowdowns := watchSlowdowns(f, p.config.Groups)
	flushPackets, err := logPackets(&options, s, f)
	if err != nil {
		return nil, err
	}
	checked, err := runToEnd(ctx, s, f, &options)
	err = errors.Join(err, p.err, flush(), flushPackets())
	if err == nil {
		err = checkJobs(s, f.Ledger)
	}
	if err != nil {
		return nil, err
	}
	ran := *s
	ran.Warmup, ran.Cycles = f.Measured()
	links := f.Links()
	r := newResult(&ran, f, links, p.bounds, slowdowns)
	watched.addTo(r.Usage, s, f)
	r.InLoop, r.BudgetSpent = checked, p.spent
	r.givenLength = !p.findWarmup || !p.findCycles
	return r, writeLinks(options.Links, &ran, links)
}

// runToEnd needs co-simulation only if units are in the loop.
func runToEnd(ctx context.Context, s *scenario.Scenario, f *fabric.Fabric, o *Options) ([]cosim.InLoopResult, error) {
	if len(o.InLoop) == 0 {
		return nil, f.Run(ctx, o.Progress)
	}
	return cosim.Run(ctx, s, f, o.InLoop, o.Free, o.Progress)
}

// Package experiment runs scenarios and reports what they measured.
package experiment

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"hwsim/cosim"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/internal/hugepages"
	"hwsim/scenario"
)

// Result is what a run measured. docs/results.md defines every figure.
type Result struct {
	Nodes        int                  `json:"nodes"`
	Switches     int                  `json:"switches"`
	Lanes        int                  `json:"lanes"`
	Twin         bool                 `json:"rtl_twin"`
	Seed         int64                `json:"seed"`
	Warmup       int64                `json:"warmup"`
	Cycles       int64                `json:"cycles"`
	Digest       string               `json:"digest"`
	Saturated    bool                 `json:"saturated"`
	Completion   *int64               `json:"completion"`
	Unfinished   bool                 `json:"unfinished,omitzero"` // the run ended before its traces and phases
	Flits        Flits                `json:"flits"`
	Traffic      []GroupResult        `json:"traffic"`
	Phases       []Phase              `json:"phases,omitempty"`
	Justitia     []Sender             `json:"justitia,omitempty"`
	Packets      Packets              `json:"packets"`
	BusiestLinks []Link               `json:"busiest_links"`
	InLoop       []cosim.InLoopResult `json:"hil,omitempty"`
	Usage        *Usage               `json:"-"` // with Options.Samples

	timed  bool   // the scenario gives its NICs times
	finite string // what Completion is of
}

// Flits counts data flits from reset.
type Flits struct {
	Injected  int64 `json:"injected"`
	Delivered int64 `json:"delivered"`
	Dropped   int64 `json:"dropped"`
	InFlight  int64 `json:"in_flight"`
}

// Packets counts those that NICs sent, from reset.
type Packets struct {
	Data    int64 `json:"data"`
	Control int64 `json:"control"`
	Hops    int64 `json:"hops"` // switches of the model that they have reached
}

// GroupResult covers one traffic group. Rates are flits per source per measured cycle.
type GroupResult struct {
	Name           string   `json:"name"`
	Offered        float64  `json:"offered"`
	Accepted       float64  `json:"accepted"`
	Dropped        float64  `json:"dropped"`
	Gbps           float64  `json:"gbps"` // accepted, per source
	Fairness       float64  `json:"fairness"`
	Hops           float64  `json:"hops"` // switches that a packet crosses, on average
	Saturated      bool     `json:"saturated"`
	Latency        *Latency `json:"latency"`         // nil if saturated, or if nothing was delivered
	NetworkLatency *Latency `json:"network_latency"` // nil if nothing was delivered

	MessagesPerSecond float64       `json:"messages_per_second"` // delivered, per source
	LatencyUs         *Microseconds `json:"latency_us"`

	Series       []Point      `json:"series,omitempty"`
	Recovery     *Recovery    `json:"recovery,omitempty"` // with a window
	Distribution []fabric.Bin `json:"-"`                  // of what Latency sums up
}

// Latency sums up a distribution, in cycles.
type Latency struct {
	Min  int64   `json:"min"`
	Mean float64 `json:"mean"`
	P50  int64   `json:"p50"`
	P99  int64   `json:"p99"`
	Max  int64   `json:"max"`
}

// Point covers the deliveries in the window that begins at Cycle.
type Point struct {
	Cycle    int64    `json:"cycle"`
	Accepted float64  `json:"accepted"`
	Latency  *float64 `json:"latency"` // nil if no message was completed
}

// Options holds what a run may do besides.
type Options struct {
	Progress func(cycles int64) // gets the cycles done since its last call
	Messages io.Writer          // gets a CSV row for every message that is delivered
	Links    io.Writer          // gets a CSV row for every link
	InLoop   []cosim.InLoop     // units that a target runs
	Free     bool               // the fabric consumes the targets' own outputs
	Threads  int                // above 1: a large fabric runs on up to that many, with the same results
	Samples  int                // above 0: record Usage in up to that many spans
	// OnFlow is told of every flow when its phase ends.
	OnFlow func(phase int, flow *fabric.Flow)
}

// Run simulates a scenario.
func Run(ctx context.Context, s *scenario.Scenario, options Options) (*Result, error) {
	config := s.Fabric()
	hugepages.Prepare(config.Bytes())
	f := fabric.New(config)
	f.UseThreads(options.Threads)
	var bounds []int64
	if options.Samples > 0 {
		bounds = f.Sample(options.Samples)
	}
	f.Ledger.OnFlow = options.OnFlow
	flush := logMessages(options.Messages, s, f.Ledger)
	checked, err := cosim.Run(ctx, s, f, options.InLoop, options.Free, options.Progress)
	if err = errors.Join(err, flush()); err != nil {
		return nil, err
	}
	ledger := f.Ledger
	r := &Result{
		Nodes: s.Nodes(), Switches: len(config.Network.Switches), Lanes: config.Switch.Lanes.Count, Twin: config.Switch.HasTwin(),
		Seed: s.Seed, Warmup: s.Warmup, Cycles: s.Cycles, Digest: fmt.Sprintf("%016x", ledger.Digest),
		Flits:      Flits{ledger.Injected, ledger.Delivered, ledger.Dropped, ledger.InFlight},
		Packets:    Packets{ledger.Packets, ledger.Control, ledger.Hops},
		Completion: completion(config.Groups, ledger), InLoop: checked,
		Phases: newPhases(&config, ledger.Phases), Justitia: newSenders(s, f.Senders()), timed: s.NIC.Profile == "rdma" || config.Justitia != nil, finite: "trace",
	}
	links := f.Links()
	r.BusiestLinks, r.Usage = busiest(s, links), newUsage(s, links, bounds)
	for i := range config.Groups {
		g := measure(&config, ledger, i, r.BusiestLinks[0].Busy > 0.999)
		g.Name = s.Traffic[i].Name
		g.addTimes(s, len(config.Groups[i].Sources), &ledger.Groups[i])
		if config.Groups[i].Phases > 0 {
			r.finite = "phases"
		}
		r.Unfinished = r.Unfinished || finite(&config.Groups[i]) && r.Completion == nil
		r.Traffic, r.Saturated = append(r.Traffic, g), r.Saturated || g.Saturated
	}
	return r, writeLinks(options.Links, s, links)
}

// completion returns the cycle in which the last message of all traces and phases ended, if it has.
func completion(groups []traffic.Group, ledger *fabric.Ledger) (cycle *int64) {
	for i := range groups {
		if g := &ledger.Groups[i]; !finite(&groups[i]) {
			continue
		} else if !finished(&groups[i], g) {
			return nil
		} else if cycle == nil || g.LastEnded > *cycle {
			cycle = &g.LastEnded
		}
	}
	return cycle
}

func finite(group *traffic.Group) bool { return group.Trace != nil || group.Phases > 0 }

func finished(group *traffic.Group, ledger *fabric.GroupLedger) bool {
	left := -ledger.Ended
	for _, messages := range group.Trace {
		left += int64(len(messages))
	}
	if group.Trace == nil {
		left += int64(group.Phases) * int64(group.Flows) * int64(len(group.Sources))
	}
	return finite(group) && left == 0
}

func measure(config *fabric.Config, books *fabric.Ledger, place int, bottleneck bool) GroupResult {
	group, ledger := &config.Groups[place], &books.Groups[place]
	sources := float64(len(group.Sources))
	var accepted, squares float64
	for _, flits := range ledger.Accepted {
		accepted += float64(flits)
		squares += float64(float64(flits) * float64(flits)) // never fused, so the same everywhere
	}
	slots := sources * float64(config.Cycles)
	g := GroupResult{
		Offered: float64(ledger.Offered) / slots, Accepted: accepted / slots, Dropped: float64(ledger.Dropped) / slots,
		Fairness: 1, NetworkLatency: summarize(&ledger.NetworkLatency),
	}
	if accepted > 0 {
		g.Fairness = accepted * accepted / (sources * squares)
		g.Hops = float64(ledger.Hops) / float64(ledger.NetworkLatency.Count())
	}
	backlog := float64(ledger.Offered) - accepted
	if books.Lossy(place) {
		backlog -= float64(ledger.Dropped)
	}
	if g.Saturated = saturated(config, group, ledger, backlog, bottleneck); !g.Saturated {
		g.Latency, g.Distribution = summarize(&ledger.Latency), ledger.Latency.Bins()
	}
	for i, w := range ledger.Series {
		start := int64(i) * config.Window
		p := Point{Cycle: config.Warmup + start, Accepted: float64(w.Accepted) / sources / float64(min(config.Window, config.Cycles-start))}
		if w.Messages > 0 {
			p.Latency = new(w.MeanLatency())
		}
		g.Series = append(g.Series, p)
	}
	g.Recovery = recovery(config, place, &g)
	return g
}

// saturated tells whether a group's backlog, which grew by that many flits in the
// measured cycles, shows that it is offered more than gets through. There is a
// bottleneck if some link never idled.
func saturated(config *fabric.Config, group *traffic.Group, ledger *fabric.GroupLedger, growth float64, bottleneck bool) bool {
	if group.Outstanding > 0 || group.Phases > 0 || finished(group, ledger) {
		return false
	}
	// At full load nothing is left to drain a queue with, so latency that climbs at all has no bound.
	first, second, third := ledger.Thirds[0], ledger.Thirds[1], ledger.Thirds[2]
	if group.Load >= 1 && first < second && second < third && third > 1.25*first {
		return true
	}
	// Even a network that keeps up has packets under way, and had none if it started cold.
	const usualTransit = 500
	transit := int64(usualTransit)
	if network := &ledger.NetworkLatency; network.Count() > 0 {
		if group.Trace == nil {
			transit = min(transit, max(transit, int64(2*network.Mean()))-max(config.Warmup-group.Start, 0))
		}
		transit = max(min(config.Cycles/2, transit), 2*network.Percentile(0))
	}
	offered, largest := float64(ledger.Offered), float64(group.Largest())
	rate := offered / float64(config.Cycles)
	if growth -= rate * (float64(transit) + largest); growth <= offered/200 {
		return false
	}
	return growth > 2*math.Sqrt(offered*clump(group)) || // beyond the chance in what was offered
		first < second && second < third && third > 2*first || // latency keeps climbing
		bottleneck && growth > 3*math.Sqrt(rate*third*clump(group)) // beyond the chance in a steady backlog
}

// clump returns the flits that a group makes at one throw, which sets the chance in what it offers.
func clump(group *traffic.Group) float64 { return float64(group.Largest()) * max(2*group.Burst, 1) }

func summarize(h *fabric.Histogram) *Latency {
	if h.Count() == 0 {
		return nil
	}
	return &Latency{h.Percentile(0), h.Mean(), h.Percentile(50), h.Percentile(99), h.Percentile(100)}
}

// Package experiment runs scenarios and reports what they measured.
package experiment

import (
	"context"
	"fmt"
	"math"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// Result is what a run measured. docs/results.md defines every figure.
type Result struct {
	Nodes      int           `json:"nodes"`
	Seed       int64         `json:"seed"`
	Warmup     int64         `json:"warmup"`
	Cycles     int64         `json:"cycles"`
	Digest     string        `json:"digest"`
	Saturated  bool          `json:"saturated"`
	Completion *int64        `json:"completion"`
	Flits      Flits         `json:"flits"`
	Traffic    []GroupResult `json:"traffic"`
}

// Flits counts data flits from reset.
type Flits struct {
	Injected  int64 `json:"injected"`
	Delivered int64 `json:"delivered"`
	Dropped   int64 `json:"dropped"`
	InFlight  int64 `json:"in_flight"`
}

// GroupResult covers one traffic group. Rates are flits per source per measured cycle.
type GroupResult struct {
	Name           string   `json:"name"`
	Offered        float64  `json:"offered"`
	Accepted       float64  `json:"accepted"`
	Dropped        float64  `json:"dropped"`
	Gbps           float64  `json:"gbps"` // accepted, per source
	Fairness       float64  `json:"fairness"`
	Saturated      bool     `json:"saturated"`
	Latency        *Latency `json:"latency"`         // nil if saturated, or if nothing was delivered
	NetworkLatency *Latency `json:"network_latency"` // nil if nothing was delivered
	Series         []Point  `json:"series,omitempty"`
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

// Run simulates a scenario. It calls progress, if not nil, with the cycles done
// since the last call.
func Run(ctx context.Context, s *scenario.Scenario, progress func(cycles int64)) (*Result, error) {
	const stride = 1 << 16
	config := s.Fabric()
	f := fabric.New(config)
	for f.Advance(stride) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if progress != nil {
			progress(stride)
		}
	}
	ledger := f.Finish()
	r := &Result{
		Nodes: s.Nodes(), Seed: s.Seed, Warmup: s.Warmup, Cycles: s.Cycles, Digest: fmt.Sprintf("%016x", ledger.Digest),
		Flits: Flits{ledger.Injected, ledger.Delivered, ledger.Dropped, ledger.InFlight},
	}
	for i := range config.Groups {
		g := measure(&config, &config.Groups[i], &ledger.Groups[i])
		g.Name, g.Gbps = s.Traffic[i].Name, g.Accepted*float64(s.Switch.Width)*s.ClockMHz/1000
		r.Traffic, r.Saturated = append(r.Traffic, g), r.Saturated || g.Saturated
	}
	return r, nil
}

func measure(config *fabric.Config, group *traffic.Group, ledger *fabric.GroupLedger) GroupResult {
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
	}
	backlog := float64(ledger.Offered-ledger.Dropped) - accepted
	if g.Saturated = backlog > ordinaryBacklog(config, group, float64(ledger.Offered)); !g.Saturated {
		g.Latency = summarize(&ledger.Latency)
	}
	for i, w := range ledger.Series {
		start := int64(i) * config.Window
		p := Point{Cycle: config.Warmup + start, Accepted: float64(w.Accepted) / sources / float64(min(config.Window, config.Cycles-start))}
		if w.Messages > 0 {
			p.Latency = new(float64(w.Latency) / float64(w.Messages))
		}
		g.Series = append(g.Series, p)
	}
	return g
}

// ordinaryBacklog returns the most flits by which a group's backlog can grow in
// a run that keeps up: twice the standard deviation of what is offered, plus
// what is on its way when nothing waits.
func ordinaryBacklog(config *fabric.Config, group *traffic.Group, offered float64) float64 {
	clump := float64(group.Message) * max(2*group.Burst, 1)
	underWay := float64(len(group.Sources)) * group.Load * float64(config.ZeroLoadLatency(group.Message))
	return 2*math.Sqrt(offered*clump) + underWay
}

func summarize(h *fabric.Histogram) *Latency {
	if h.Count() == 0 {
		return nil
	}
	return &Latency{h.Percentile(0), h.Mean(), h.Percentile(50), h.Percentile(99), h.Percentile(100)}
}

package experiment

import (
	"fmt"

	"hwsim/cosim"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// Result is what a run measured. docs/results.md defines every figure.
type Result struct {
	Nodes        int                  `json:"nodes"`
	Switches     int                  `json:"switches"`
	Lanes        int                  `json:"lanes"`
	Twin         bool                 `json:"rtl_twin"`
	LogicDepth   int                  `json:"logic_depth,omitzero"` // of the switch, by EstimateDepth
	Seed         int64                `json:"seed"`
	Warmup       int64                `json:"warmup"`
	Cycles       int64                `json:"cycles"`
	Digest       string               `json:"digest"`
	Saturated    bool                 `json:"saturated"`
	Steady       bool                 `json:"steady"`                // every group is
	BudgetSpent  bool                 `json:"budget_spent,omitzero"` // which ended a run that was finding its length
	Completion   *int64               `json:"completion"`
	CompletionUs *float64             `json:"completion_us,omitempty"`
	Unfinished   bool                 `json:"unfinished,omitzero"` // the run ended before its traces and phases
	Flits        Flits                `json:"flits"`
	Traffic      []GroupResult        `json:"traffic"`
	ByLane       []LaneResult         `json:"by_lane,omitempty"`
	Phases       []Phase              `json:"phases,omitempty"`
	Justitia     []Sender             `json:"justitia,omitempty"`
	Packets      Packets              `json:"packets"`
	BusiestLinks []Link               `json:"busiest_links"`
	InLoop       []cosim.InLoopResult `json:"hil,omitempty"`
	Notes        []string             `json:"notes,omitempty"` // on how the scenario was read
	BatchCycles  int64                `json:"-"`               // the length of the groups' Batches
	Usage        *Usage               `json:"-"`               // with Options.Samples

	givenLength bool   // the scenario gives warmup or cycles
	rated       bool   // the scenario gives a link rate
	timed       bool   // the scenario gives its NICs times
	finite      string // what Completion is of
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

	Steady     bool      `json:"steady"`
	Doubt      string    `json:"doubt,omitempty"`                      // why the figures cannot be trusted yet
	Interval   *Interval `json:"interval"`                             // nil for finite work, which is exact
	Unfinished int64     `json:"unfinished" csv:"unfinished_messages"` // messages that had not ended with the run
	Bound      *Bound    `json:"bound,omitempty"`
	LimitedBy  *Limit    `json:"limited_by"`        // nil if it got what it offered
	Starved    []string  `json:"starved,omitempty"` // sources that got next to nothing through

	Completion   *int64      `json:"completion,omitempty" csv:"own_completion,omitempty"` // of finite work that has ended
	CompletionUs *float64    `json:"completion_us,omitempty" csv:"own_completion_us,omitempty"`
	AlgbwGbps    float64     `json:"algbw_gbps,omitzero"` // of a collective that has ended
	BusbwGbps    float64     `json:"busbw_gbps,omitzero"`
	Collective   *Collective `json:"collective,omitempty"`
	HeldUpBy     *Holdup     `json:"held_up_by,omitempty"`
	Slowdown     []Slowdown  `json:"slowdown,omitempty"` // by size, of a trace or of sizes that vary

	Series       []Point      `json:"series,omitempty"`
	Recovery     *Recovery    `json:"recovery,omitempty"` // with a window
	Distribution []fabric.Bin `json:"-"`                  // of what Latency sums up
	Batches      []Point      `json:"-"`                  // the measured cycles in up to 100 windows

	offeredGbps float64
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

// newResult takes the scenario with the lengths that its fabric ran.
func newResult(
	s *scenario.Scenario, f *fabric.Fabric, links []fabric.LinkUse, bounds []*Bound, slowdowns *slowdowns,
) *Result {
	config, ledger := s.Fabric(), f.Ledger
	r := &Result{
		Nodes: s.Nodes(), Switches: len(config.Network.Switches), Lanes: config.Switch.Lanes.Count,
		Twin: config.Switch.HasTwin() && config.NIC.HasTwin(), Seed: s.Seed, Warmup: s.Warmup, Cycles: s.Cycles,
		LogicDepth:   EstimateDepth(&config.Switch),
		Digest:       fmt.Sprintf("%016x", ledger.Digest),
		Steady:       true,
		Completion:   completion(config.Groups, ledger),
		Flits:        Flits{ledger.Injected, ledger.Delivered, ledger.Dropped, ledger.InFlight},
		ByLane:       newLanes(s, &config, ledger),
		Phases:       newPhases(&config, ledger.Phases),
		Justitia:     newSenders(s, f.Senders()),
		Packets:      Packets{ledger.Packets, ledger.Control, ledger.Hops},
		BusiestLinks: busiest(s, links),
		Notes:        s.Notes(),
		Usage:        newUsage(s, links, f.SampleBounds()),
		BatchCycles:  ledger.BatchCycles,

		rated:  s.Network.LinkRate > 0,
		timed:  s.NIC.Profile == "rdma" || config.Justitia != nil,
		finite: "trace",
	}
	if r.Completion != nil {
		r.CompletionUs = new(float64(*r.Completion) / s.ClockMHz)
	}
	for i, v := range judge(&config, bounds, f, tolerated) {
		group := &config.Groups[i]
		g := measure(&config, ledger, i, v)
		g.Name, g.Bound = s.Traffic[i].Name, bounds[i]
		g.LimitedBy = findLimit(s, f, &config, i, &g)
		g.Starved = starvedSources(s, group, &ledger.Groups[i])
		g.addTimes(s, len(group.Sources), &ledger.Groups[i])
		if !g.Saturated {
			g.Slowdown = slowdowns.table(s, i)
		}
		if finite(group) && g.Unfinished == 0 {
			g.Completion = new(lastEnded(&ledger.Groups[i]))
			g.CompletionUs = new(float64(*g.Completion) / s.ClockMHz)
			g.addCollective(&diagnosis{scenario: s, fabric: f, config: &config, place: i})
		}
		if group.Phases > 0 {
			r.finite = "phases"
		}
		if group.Workload != "" {
			r.finite = "workload"
		}
		r.Unfinished = r.Unfinished || finite(group) && r.Completion == nil
		r.Saturated = r.Saturated || g.Saturated
		r.Steady = r.Steady && g.Steady
		r.Traffic = append(r.Traffic, g)
	}
	return r
}

func measure(config *fabric.Config, all *fabric.Ledger, place int, v verdict) GroupResult {
	group, ledger := &config.Groups[place], &all.Groups[place]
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
		Saturated: v.saturated, Steady: !v.saturated && v.doubt == "", Doubt: v.doubt, Interval: v.interval,
		Unfinished: unfinished(group, ledger),
		Series:     points(config, sources, ledger.Series, config.Window),
		Batches:    points(config, sources, ledger.Batches, all.BatchCycles),
	}
	if group.Outstanding > 0 { // it makes a flit for each one that ends
		g.Offered = g.Accepted
		if all.Lossy(place) {
			g.Offered += g.Dropped
		}
	}
	if accepted > 0 {
		g.Fairness = accepted * accepted / (sources * squares)
		g.Hops = float64(ledger.Hops) / float64(ledger.NetworkLatency.Count())
	}
	if !g.Saturated {
		g.Latency, g.Distribution = summarize(&ledger.Latency), ledger.Latency.Bins()
	}
	g.Recovery = recovery(config, place, &g)
	return g
}

// points takes windows of that length, which cover the measured cycles.
func points(config *fabric.Config, sources float64, windows []fabric.Window, length int64) (series []Point) {
	for i, w := range windows {
		start := int64(i) * length
		cycles := min(length, config.Cycles-start)
		p := Point{Cycle: config.Warmup + start, Accepted: float64(w.Accepted) / sources / float64(cycles)}
		if w.Messages > 0 {
			p.Latency = new(w.MeanLatency())
		}
		series = append(series, p)
	}
	return series
}

func summarize(h *fabric.Histogram) *Latency {
	if h.Count() == 0 {
		return nil
	}
	return &Latency{h.Percentile(0), h.Mean(), h.Percentile(50), h.Percentile(99), h.Percentile(100)}
}

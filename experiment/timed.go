package experiment

import (
	"fmt"
	"io"
	"strings"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/host"
	"hwsim/scenario"
)

// Microseconds is a Latency at the scenario's clock.
type Microseconds struct {
	Min  float64 `json:"min"`
	Mean float64 `json:"mean"`
	P50  float64 `json:"p50"`
	P99  float64 `json:"p99"`
	Max  float64 `json:"max"`
}

// Sender is the state of Justitia at a node with paced applications, when the run ends.
type Sender struct {
	Node         int      `json:"node"`
	SafeGbps     float64  `json:"safe_gbps"`
	FloorGbps    float64  `json:"floor_gbps"`
	ReferenceP99 *float64 `json:"reference_p99_us"` // nil without a reference flow
}

// Gbps converts flits per cycle.
func Gbps(s *scenario.Scenario, flits float64) float64 {
	return flits * float64(s.Switch.Width) * s.ClockMHz / 1000
}

// addTimes gives a group's results in seconds and bits.
func (g *GroupResult) addTimes(s *scenario.Scenario, sources int, ledger *fabric.GroupLedger) {
	mhz := s.ClockMHz
	g.Gbps, g.offeredGbps = Gbps(s, g.Accepted), Gbps(s, g.Offered)
	g.MessagesPerSecond = float64(ledger.Latency.Count()) / float64(sources) / float64(s.Cycles) * mhz * 1e6
	if l := g.Latency; l != nil {
		us := func(cycles int64) float64 { return float64(cycles) / mhz }
		g.LatencyUs = &Microseconds{us(l.Min), l.Mean / mhz, us(l.P50), us(l.P99), us(l.Max)}
	}
	if interval := g.Interval; interval != nil {
		interval.Gbps = Gbps(s, interval.Accepted)
		if interval.Latency != nil {
			interval.LatencyUs = new(*interval.Latency / mhz)
		}
	}
}

func newSenders(s *scenario.Scenario, daemons []*host.Sender) (senders []Sender) {
	for _, d := range daemons {
		sender := Sender{Node: s.NodeNumber(d.Node), SafeGbps: Gbps(s, d.Rate), FloorGbps: Gbps(s, d.Floor)}
		if cycles, ok := d.P99(); ok {
			sender.ReferenceP99 = new(float64(cycles) / s.ClockMHz)
		}
		senders = append(senders, sender)
	}
	return senders
}

// writeTimes repeats the groups in seconds and bits.
func (r *Result) writeTimes(w io.Writer) {
	fmt.Fprintln(w, "\nper source\tGb/s\tmessages/s\tlatency in µs: min\tmean\tp50\tp99\tmax")
	for _, g := range r.Traffic {
		fmt.Fprintf(w, "%s\t%.4g\t%.0f\t%s\n", g.Name, g.Gbps, g.MessagesPerSecond, g.microseconds("%.2f"))
	}
}

// writeRated is the first table of a run that has a link rate.
func (r *Result) writeRated(w io.Writer) {
	fmt.Fprintln(w, "\nper source\tGb/s: offered\taccepted\tmessages/s\tlatency in µs: min\tmean\tp50\tp99\tmax")
	for _, g := range r.Traffic {
		fmt.Fprintf(w, "%s\t%.2f\t%.2f\t%.0f\t", g.Name, g.offeredGbps, g.Gbps, g.MessagesPerSecond)
		fmt.Fprintln(w, g.microseconds("%.3f"))
	}
}

// microseconds returns the five cells of a group's latency.
func (g *GroupResult) microseconds(format string) string {
	l := g.LatencyUs
	if l == nil {
		return g.noLatency()
	}
	return fmt.Sprintf(format+strings.Repeat("\t"+format, 4), l.Min, l.Mean, l.P50, l.P99, l.Max)
}

// writeSenders lists Justitia's first few.
func (r *Result) writeSenders(w io.Writer) {
	const few = 8
	for _, s := range r.Justitia[:min(len(r.Justitia), few)] {
		fmt.Fprintf(w, "Justitia ends at node %d with a safe rate of %.4g Gb/s", s.Node, s.SafeGbps)
		if s.ReferenceP99 != nil {
			fmt.Fprintf(w, ", a floor of %.4g, and a reference p99 of %.2f µs", s.FloorGbps, *s.ReferenceP99)
		}
		fmt.Fprintln(w, ".")
	}
}

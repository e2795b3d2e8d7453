package experiment

import (
	"fmt"
	"io"
	"math/bits"
	"slices"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
	"hwsim/hwmodel/workload"
	"hwsim/scenario"
)

// Slowdown covers a group's messages of some sizes. That of a message is its latency over that on an idle network.
type Slowdown struct {
	MinBytes int64   `json:"min_bytes"` // of those that were delivered, in whole flits
	MaxBytes int64   `json:"max_bytes"`
	Messages int64   `json:"messages"`
	Mean     float64 `json:"mean"`
	P50      float64 `json:"p50"`
	P95      float64 `json:"p95"`
	P99      float64 `json:"p99"`
	Max      float64 `json:"max"`
}

// slowdownUnit is what a histogram holds for a slowdown of 1.
const slowdownUnit = 1000

// sizeClass gathers the messages from above one power of two of flits up to the next.
type sizeClass struct {
	least, most int
	slowdowns   fabric.Histogram
}

// slowdowns gathers those of the measured cycles.
type slowdowns struct {
	fabric  *fabric.Fabric
	warmup  int64         // that the classes are for
	classes [][]sizeClass // by group; nil for one that has no such table
}

// hasFlows tells whether a group's messages have sizes of their own. The others would only repeat their latency.
func hasFlows(g *traffic.Group) bool {
	_, collective := g.Plan.(*workload.Collective)
	return !collective && (g.Trace != nil || g.Plan != nil || g.Varied())
}

// watchSlowdowns adds itself to what the fabric tells of each message, if any group needs that.
func watchSlowdowns(f *fabric.Fabric, groups []traffic.Group) *slowdowns {
	s, needed := &slowdowns{fabric: f, classes: make([][]sizeClass, len(groups))}, false
	for i := range groups {
		if hasFlows(&groups[i]) {
			s.classes[i], needed = make([]sizeClass, classOf(groups[i].Largest())+1), true
		}
	}
	if other := f.Ledger.OnMessage; needed {
		f.Ledger.OnMessage = func(d fabric.Delivery) {
			s.add(d)
			if other != nil {
				other(d)
			}
		}
	}
	return s
}

func classOf(flits int) int { return bits.Len(uint(flits - 1)) }

// followWarmup forgets all if the run has begun to measure anew.
func (s *slowdowns) followWarmup() {
	if warmup, _ := s.fabric.Measured(); warmup != s.warmup {
		s.warmup = warmup
		for _, classes := range s.classes {
			clear(classes)
		}
	}
}

func (s *slowdowns) add(d fabric.Delivery) {
	s.followWarmup()
	if s.classes[d.Group] == nil || d.Delivered < s.warmup {
		return
	}
	class := &s.classes[d.Group][classOf(d.Flits)]
	if class.least == 0 || d.Flits < class.least {
		class.least = d.Flits
	}
	class.most = max(class.most, d.Flits)
	idle := s.fabric.Ledger.Groups[d.Group].Software().IdleLatency(d.Source, d.Destination) + int64(d.Flits)
	class.slowdowns.Add(((d.Delivered-d.Created)*slowdownUnit + idle/2) / idle)
}

// filled returns the classes that have messages. The smallest sizes share one, as far as they are a 50th of all:
// a distribution that begins at 0 would else give rows of one or two messages.
func filled(classes []sizeClass) []sizeClass {
	classes = slices.DeleteFunc(slices.Clone(classes), func(c sizeClass) bool { return c.most == 0 })
	var messages int64
	for _, class := range classes {
		messages += class.slowdowns.Count()
	}
	for len(classes) > 1 && classes[0].slowdowns.Count()+classes[1].slowdowns.Count() <= messages/50 {
		both := sizeClass{least: classes[0].least, most: classes[1].most}
		both.slowdowns.Merge(&classes[0].slowdowns)
		both.slowdowns.Merge(&classes[1].slowdowns)
		classes[1] = both
		classes = classes[1:]
	}
	return classes
}

// table returns a group's, in ascending order of size.
func (s *slowdowns) table(sc *scenario.Scenario, group int) (rows []Slowdown) {
	s.followWarmup()
	bytes := func(flits int) int64 { return int64(flits) * int64(sc.Switch.Width) / 8 }
	for _, class := range filled(s.classes[group]) {
		h := &class.slowdowns
		at := func(percent int64) float64 { return float64(h.Percentile(percent)) / slowdownUnit }
		rows = append(rows, Slowdown{
			MinBytes: bytes(class.least), MaxBytes: bytes(class.most), Messages: h.Count(),
			Mean: h.Mean() / slowdownUnit, P50: at(50), P95: at(95), P99: at(99), Max: at(100),
		})
	}
	return rows
}

func (g *GroupResult) writeSlowdown(w io.Writer) {
	if len(g.Slowdown) > 0 {
		fmt.Fprintf(w, "\n%s: bytes from\tto\tmessages\tslowdown: mean\tp50\tp95\tp99\tmax\n", g.Name)
	}
	for _, row := range g.Slowdown {
		fmt.Fprintf(w, "%d\t%d\t%d\t", row.MinBytes, row.MaxBytes, row.Messages)
		fmt.Fprintf(w, "%.2f\t%.2f\t%.2f\t%.2f\t%.2f\n", row.Mean, row.P50, row.P95, row.P99, row.Max)
	}
}

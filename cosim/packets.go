package cosim

import (
	"context"
	"fmt"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/scenario"
)

// PacketTarget is a Target whose timing is its own, so that it is checked packet by packet.
type PacketTarget interface {
	Target
	// CheckPackets returns a *Violation if the design is wrong. Progress may be nil.
	CheckPackets(ctx context.Context, s *scenario.Scenario, progress func(cycles int64)) (Result, error)
}

// Violation is the first fault that a check of packets finds.
type Violation struct {
	Kind    string `json:"kind"` // such as "loss"
	Cycle   int64  `json:"cycle"`
	Message string `json:"message"`

	Bus    pins.Bus    `json:"-"` // the design's ports
	Frames pins.Frames `json:"-"` // of the cycles up to Cycle
}

func (v *Violation) Error() string {
	return fmt.Sprintf("%s at cycle %d: %s", v.Kind, v.Cycle, v.Message)
}

// Performance sets a design beside the golden switch, under the same messages.
type Performance struct {
	Offered float64 `json:"offered"` // flits per input and measured cycle
	Design  Figures `json:"design"`
	Golden  Figures `json:"golden"`
}

// Figures describes one switch. Latency runs from a message's creation until its
// last flit leaves the switch, in cycles.
type Figures struct {
	Accepted float64 `json:"accepted"`
	Latency  struct {
		Min  int64   `json:"min"`
		Mean float64 `json:"mean"`
		P50  int64   `json:"p50"`
		P99  int64   `json:"p99"`
		Max  int64   `json:"max"`
	} `json:"latency"`
}

// String gives a table.
func (p *Performance) String() string {
	rows := [][]string{{"", "offered", "accepted", "latency: min", "mean", "p99", "max"}}
	for i, f := range []*Figures{&p.Design, &p.Golden} {
		l := &f.Latency
		rows = append(rows, strings.Fields(fmt.Sprintf("%s %.3f %.3f %d %.1f %d %d", []string{"design", "golden"}[i], p.Offered, f.Accepted, l.Min, l.Mean, l.P99, l.Max)))
	}
	return strings.TrimRight(table(rows), "\n")
}

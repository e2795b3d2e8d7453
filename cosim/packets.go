package cosim

import (
	"cmp"
	"context"
	"fmt"
	"slices"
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
	Waive   string `json:"waive,omitempty"` // the name under which a design file would allow it
	Advice  string `json:"-"`               // says so in words

	Bus    pins.Bus    `json:"-"` // the design's ports
	First  int64       `json:"-"` // the cycle of the first frame
	Frames pins.Frames `json:"-"` // of the cycles around Cycle
}

func (v *Violation) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s at cycle %d: %s\n%s", v.Kind, v.Cycle, v.Message, v.Advice))
}

// Performance sets a design beside the golden switch, under the same messages.
type Performance struct {
	Offered float64 `json:"offered"` // flits per input and measured cycle
	Design  Figures `json:"design"`
	Golden  Figures `json:"golden,omitzero"` // zero if the design copies, resizes or does not join all ports

	Shares []Shares `json:"shares,omitempty"` // of each output that several inputs send to
}

// Shares says how a design divides an output that all inputs overload with packets of one length.
type Shares struct {
	Output   int       `json:"output"`
	Inputs   []float64 `json:"inputs"`
	Fairness float64   `json:"fairness"` // Jain's index: 1 if the shares are equal
}

func (s Shares) String() string {
	shares := strings.Trim(fmt.Sprintf("%.3f", s.Inputs), "[]")
	return fmt.Sprintf("the inputs' shares of overloaded output %d are %s: fairness %.3f", s.Output, shares, s.Fairness)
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

// String gives a table, and the shares of the output that is least fair.
func (p *Performance) String() string {
	rows := [][]string{{"", "offered", "accepted", "latency: min", "mean", "p99", "max"}}
	for i, f := range []*Figures{&p.Design, &p.Golden} {
		if f == &p.Golden && *f == (Figures{}) {
			continue
		}
		l := &f.Latency
		name := []string{"design", "golden"}[i]
		row := fmt.Sprintf("%s %.3f %.3f %d %.1f %d %d", name, p.Offered, f.Accepted, l.Min, l.Mean, l.P99, l.Max)
		rows = append(rows, strings.Fields(row))
	}
	if len(p.Shares) == 0 {
		return strings.TrimRight(table(rows), "\n")
	}
	least := slices.MinFunc(p.Shares, func(a, b Shares) int { return cmp.Compare(a.Fairness, b.Fairness) })
	return table(rows) + "  " + least.String()
}

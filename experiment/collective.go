package experiment

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/workload"
	"hwsim/scenario"
)

// Collective describes one that has ended. Its times are those of one repeat, on average and without the pauses.
type Collective struct {
	Operation string  `json:"operation"`
	Algorithm string  `json:"algorithm"`
	Ranks     int     `json:"ranks"`
	Time      float64 `json:"time"` // cycles
	TimeUs    float64 `json:"time_us"`

	// Bound is the cycles that the algorithm's busiest rank needs its link for. The others follow from it.
	Bound          int64   `json:"bound"`
	BoundUs        float64 `json:"bound_us"`
	BoundAlgbwGbps float64 `json:"bound_algbw_gbps"`
	BoundBusbwGbps float64 `json:"bound_busbw_gbps"`
}

// Holdup names the rank of a collective whose messages lost the most time.
type Holdup struct {
	Rank   int    `json:"rank"`
	Node   string `json:"node"`
	Peer   int    `json:"peer"`   // the rank to which they lost the most
	Link   string `json:"link"`   // at which they waited
	Cycles int64  `json:"cycles"` // lost, over all repeats
}

// addCollective takes any group that has ended.
func (g *GroupResult) addCollective(d *diagnosis) {
	group := d.fabric.Ledger.Groups[d.place].Software()
	run, ok := group.Running().(*workload.CollectiveRun)
	if !ok {
		return
	}
	s := d.scenario
	active := *g.Completion - group.Start - int64(run.Repeats-1)*run.Pause
	time, bound := float64(active)/float64(run.Repeats), run.Bound()
	algbw := func(cycles float64) float64 { return Gbps(s, float64(run.Flits)/cycles) }
	g.AlgbwGbps = algbw(time)
	g.BusbwGbps = g.AlgbwGbps * run.BusFactor()
	g.Collective = &Collective{
		Operation: run.Operation, Algorithm: run.Algorithm, Ranks: run.Ranks, Time: time, TimeUs: time / s.ClockMHz,
		Bound: bound, BoundUs: float64(bound) / s.ClockMHz,
		BoundAlgbwGbps: algbw(float64(bound)), BoundBusbwGbps: algbw(float64(bound)) * run.BusFactor(),
	}
	const leastLost = 0.05 // of its time, by that rank and against the bound
	rank := run.Straggler()
	lost, peer := run.Delay(rank)
	if float64(lost) > leastLost*float64(active) && time-float64(bound) > leastLost*time {
		source, destination := group.Sources[rank], group.Sources[peer]
		link := linkName(s, d.fabric.Link(d.slowestLink(source, destination)))
		g.HeldUpBy = &Holdup{Rank: rank, Node: s.NodeName(source), Peer: peer, Link: link, Cycles: lost}
	}
}

// slowestLink returns the link for which a source was seen to wait most. If it never was, that is the busiest on its
// way to a destination.
func (d *diagnosis) slowestLink(source, destination int) int {
	path, waits := d.fabric.Path(source, destination), evidence{}
	for _, o := range d.fabric.Observations(d.place) {
		if o.Path[0] == path[0] && (o.Reason == fabric.BusyLink || o.Reason == fabric.Credits || o.Reason == fabric.Booking) {
			waits[o.Root.Link] += o.Weight
		}
	}
	if len(waits) > 0 {
		return waits.strongest()
	}
	return slices.MaxFunc(path, func(a, b int) int { return cmp.Compare(d.busy(a), d.busy(b)) })
}

func linkName(s *scenario.Scenario, link fabric.LinkUse) string {
	return s.Name(link.From) + " to " + s.Name(link.To)
}

func (r *Result) writeCollectives(w io.Writer) {
	jobs := slices.DeleteFunc(slices.Clone(r.Traffic), func(g GroupResult) bool { return g.Collective == nil })
	if len(jobs) == 0 {
		return
	}
	fmt.Fprintln(w, "\ncollective\toperation\talgorithm\tranks\tµs: time\tbound\tGb/s: algbw\tbound\tbusbw\tbound")
	for _, g := range jobs {
		c := g.Collective
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\t%.3f\t%.3f\t", g.Name, c.Operation, c.Algorithm, c.Ranks, c.TimeUs, c.BoundUs)
		fmt.Fprintf(w, "%.2f\t%.2f\t%.2f\t%.2f\n", g.AlgbwGbps, c.BoundAlgbwGbps, g.BusbwGbps, c.BoundBusbwGbps)
	}
	for _, g := range jobs {
		if h := g.HeldUpBy; h != nil {
			const text = "%s was held up most by rank %d (%s), which lost %d cycles, most on the way to rank %d; " +
				"its waits began at the link from %s.\n"
			fmt.Fprintf(w, text, g.Name, h.Rank, h.Node, h.Cycles, h.Peer, h.Link)
		}
	}
}

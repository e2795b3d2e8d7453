package experiment

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"text/tabwriter"
)

// WriteText writes the result as tables for people.
func (r *Result) WriteText(to io.Writer) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d nodes, %d switches, %d lanes; %d cycles after %d of warm-up, seed %d, digest %s\n",
		r.Nodes, r.Switches, r.Lanes, r.Cycles, r.Warmup, r.Seed, r.Digest)
	if r.rated {
		r.writeRated(w)
	}
	r.writeGroups(w)
	fmt.Fprintln(w, "\nRates are flits per source per cycle; latencies are cycles.")
	fmt.Fprintf(w, "Flits from reset: %d injected = %d delivered + %d dropped + %d in flight.\n",
		r.Flits.Injected, r.Flits.Delivered, r.Flits.Dropped, r.Flits.InFlight)
	r.writeBounds(w)
	r.writeTrust(w)
	r.writeLimits(w)
	r.writeStarved(w)
	r.writeRemarks(w)
	if r.timed && !r.rated {
		r.writeTimes(w)
	}
	writeLanes(w, r.ByLane)
	r.writeSenders(w)
	r.writeCollectives(w)
	writePhases(w, r.Phases)
	for _, g := range r.Traffic {
		g.writeSlowdown(w)
		g.writeSeries(w)
	}
	return w.Flush()
}

func (r *Result) writeGroups(w io.Writer) {
	fmt.Fprintln(w, "\ntraffic\toffered\taccepted\tdropped\tGb/s\tfairness\thops\tlatency: min\tmean\tp50\tp99\tmax")
	for _, g := range r.Traffic {
		fmt.Fprintf(w, "%s\t%.4f\t%.4f\t%.4f\t", g.Name, g.Offered, g.Accepted, g.Dropped)
		fmt.Fprintf(w, "%.4g\t%.4f\t%.2f\t", g.Gbps, g.Fairness, g.Hops)
		if l := g.Latency; l != nil {
			fmt.Fprintf(w, "%d\t%.2f\t%d\t%d\t%d\n", l.Min, l.Mean, l.P50, l.P99, l.Max)
		} else {
			fmt.Fprintln(w, g.noLatency())
		}
	}
}

// noLatency returns five cells that say why a group has none.
func (g *GroupResult) noLatency() string {
	if g.Saturated {
		return "saturated\t\t\t\t"
	}
	return "no messages\t\t\t\t"
}

// writeBounds leaves out those of a lone switch that say nothing.
func (r *Result) writeBounds(w io.Writer) {
	for _, g := range r.Traffic {
		b := g.Bound
		if b == nil || b.Load == 1 && r.Switches == 1 {
			continue
		}
		fmt.Fprintf(w, "%s accepted %.4f, and its channel-load bound is %.4f", g.Name, g.Accepted, b.Load)
		if r.rated {
			fmt.Fprintf(w, " (%.2f Gb/s)", b.Gbps)
		}
		if b.Load < 1 {
			fmt.Fprintf(w, ", on the link from %s", b.Where)
		}
		fmt.Fprintln(w, ".")
	}
}

// writeTrust says how far each group's figures can be trusted.
func (r *Result) writeTrust(w io.Writer) {
	doubted := false
	for _, g := range r.Traffic {
		if g.Interval != nil {
			fmt.Fprintf(w, "%s, at 95%%: %s. ", g.Name, g.Interval.text(r.rated))
			fmt.Fprintf(w, "Unfinished messages: %d.\n", g.Unfinished)
		}
	}
	if r.Saturated {
		fmt.Fprintln(w, "SATURATED: more was offered than carried, so latency did not settle and has no figure.")
	}
	for _, g := range r.Traffic {
		if g.Doubt != "" {
			doubted = true
			fmt.Fprintf(w, "NOT STEADY: %s: %s.\n", g.Name, g.Doubt)
		}
	}
	switch {
	case doubted && r.BudgetSpent:
		fmt.Fprintf(w, "The run spent its budget of %d million packets, 10^9 cycles or %d windows; ",
			budgetPackets/1_000_000, budgetWindows)
		fmt.Fprintln(w, "give warmup and cycles for more.")
	case doubted && r.givenLength:
		fmt.Fprintln(w, "Give more warmup or cycles, or leave them out for the run to find.")
	case doubted:
		fmt.Fprintln(w, "Give warmup and cycles for a longer run.")
	}
}

func (i *Interval) text(rated bool) string {
	text := "accepted ± " + Brief(i.Accepted, 2)
	if rated {
		text = "accepted ± " + Brief(i.Gbps, 2) + " Gb/s"
	}
	switch {
	case i.Latency == nil:
		return text
	case rated:
		return text + ", mean latency ± " + Brief(*i.LatencyUs, 2) + " µs"
	}
	return text + ", mean latency ± " + Brief(*i.Latency, 2)
}

func (r *Result) writeRemarks(w io.Writer) {
	if len(r.BusiestLinks) > 0 {
		l := r.BusiestLinks[0]
		fmt.Fprintf(w, "The busiest link, from %s to %s, was %.1f%% busy.\n", l.From, l.To, 100*l.Busy)
	}
	if r.Completion != nil {
		what := "last message of the " + r.finite + " was delivered"
		if r.finite == "workload" { // which may end with something else
			what = "workload ended"
		}
		fmt.Fprintf(w, "The %s in cycle %d", what, *r.Completion)
		if r.rated {
			fmt.Fprintf(w, ", after %.3f µs", *r.CompletionUs)
		}
		fmt.Fprintln(w, ".")
	} else if r.Unfinished {
		fmt.Fprintf(w, "The run ended before the %s did; raise cycles.\n", r.finite)
	}
	if note := DepthNote(r); note != "" {
		fmt.Fprintln(w, note)
	}
	if !r.Twin {
		fmt.Fprintln(w, "This matcher, routing or protocol has no RTL twin.")
	}
	for _, unit := range r.InLoop {
		fmt.Fprintln(w, unit)
	}
	for _, g := range r.Traffic {
		if g.Recovery != nil {
			fmt.Fprintf(w, "The throughput of %s %s.\n", g.Name, g.Recovery)
		}
	}
}

func (g *GroupResult) writeSeries(w io.Writer) {
	if len(g.Series) > 0 {
		fmt.Fprintf(w, "\n%s: cycle\taccepted\tlatency\n", g.Name)
	}
	for _, p := range g.Series {
		latency := "-"
		if p.Latency != nil {
			latency = fmt.Sprintf("%.2f", *p.Latency)
		}
		fmt.Fprintf(w, "%d\t%.4f\t%s\n", p.Cycle, p.Accepted, latency)
	}
}

// Brief writes a number for people: its fraction cut to that many digits in all, and with no exponent.
func Brief(number float64, digits int) string {
	if math.Abs(number) >= math.Pow10(digits) {
		return fmt.Sprintf("%.0f", number)
	}
	number, _ = strconv.ParseFloat(fmt.Sprintf("%.*g", digits, number), 64)
	return strconv.FormatFloat(number, 'f', -1, 64)
}

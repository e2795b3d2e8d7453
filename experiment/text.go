package experiment

import (
	"fmt"
	"io"
	"text/tabwriter"
)

// WriteText writes the result as tables for people.
func (r *Result) WriteText(to io.Writer) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d nodes, %d switches, %d lanes; %d cycles after %d of warm-up, seed %d, digest %s\n\n", r.Nodes, r.Switches, r.Lanes, r.Cycles, r.Warmup, r.Seed, r.Digest)
	fmt.Fprintln(w, "traffic\toffered\taccepted\tdropped\tGb/s\tfairness\thops\tlatency: min\tmean\tp50\tp99\tmax")
	for _, g := range r.Traffic {
		fmt.Fprintf(w, "%s\t%.4f\t%.4f\t%.4f\t%.4g\t%.4f\t%.2f\t", g.Name, g.Offered, g.Accepted, g.Dropped, g.Gbps, g.Fairness, g.Hops)
		switch l := g.Latency; {
		case g.Saturated:
			fmt.Fprintln(w, "saturated\t\t\t\t")
		case l == nil:
			fmt.Fprintln(w, "no messages\t\t\t\t")
		default:
			fmt.Fprintf(w, "%d\t%.2f\t%d\t%d\t%d\n", l.Min, l.Mean, l.P50, l.P99, l.Max)
		}
	}
	fmt.Fprintln(w, "\nRates are flits per source per cycle; latencies are cycles.")
	fmt.Fprintf(w, "Flits from reset: %d injected = %d delivered + %d dropped + %d in flight.\n",
		r.Flits.Injected, r.Flits.Delivered, r.Flits.Dropped, r.Flits.InFlight)
	if r.Saturated {
		fmt.Fprintln(w, "SATURATED: more was offered than carried, so latency did not settle and has no figure.")
	}
	if len(r.BusiestLinks) > 0 {
		l := r.BusiestLinks[0]
		fmt.Fprintf(w, "The busiest link, from %s to %s, was %.1f%% busy.\n", l.From, l.To, 100*l.Busy)
	}
	if r.Completion != nil {
		fmt.Fprintf(w, "The last message of the %s was delivered in cycle %d.\n", r.finite, *r.Completion)
	} else if r.Unfinished {
		fmt.Fprintf(w, "The run ended before the %s did; raise cycles.\n", r.finite)
	}
	if !r.Twin {
		fmt.Fprintln(w, "This matcher or routing has no RTL twin.")
	}
	for _, unit := range r.InLoop {
		fmt.Fprintln(w, unit)
	}
	for _, g := range r.Traffic {
		if g.Recovery != nil {
			fmt.Fprintf(w, "The throughput of %s %s.\n", g.Name, g.Recovery)
		}
	}
	if r.timed {
		r.writeTimes(w)
	}
	writePhases(w, r.Phases)
	for _, g := range r.Traffic {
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
	return w.Flush()
}

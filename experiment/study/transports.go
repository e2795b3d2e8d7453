package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

func init() {
	register(Study{
		Name: "transports", Title: "No control, ECN, DCQCN, NSCC and SRP, each tuned alike",
		Text: "Five congestion controls meet a sudden hot spot, web-search flows and an all-reduce, on the same Clos " +
			"with the same buffers. Each gets six tries on each workload: three settings, with ECMP and with spraying. " +
			"No paper is repeated here: the targets are hwsim's own. " +
			"As `hwsim synth` counts LUTs, a NIC with ECN is 2.0 times one without a protocol, " +
			"with DCQCN 3.0, with SRP 4.2 and with NSCC 5.5.",
		experiments: []func(*lab) error{transportsAtAHotSpot, transportsOnWebSearch, transportsOnAnAllReduce},
	})
}

// transport is a protocol, and the two settings that it gets to try besides its defaults.
type transport struct {
	name, protocol  string
	gentler, firmer string
}

// The places of the transports.
const (
	noControl = iota
	underECN
	underDCQCN
	underNSCC
	underSRP
)

var transports = []transport{
	{"no control", "none", "switch.iterations=8", "switch.arbiter=pim"}, // it has no keys of its own
	{"ECN", "ecn", "nic.ecn.queue=8192", "nic.ecn.queue=768"},
	{"DCQCN", "dcqcn", "nic.dcqcn.queue=4096", "nic.dcqcn.queue=256 nic.dcqcn.period=4000"},
	{"NSCC", "nscc", "nic.nscc.queue=1024 nic.nscc.target=2400", "nic.nscc.queue=192 nic.nscc.target=500"},
	{"SRP", "srp", "nic.srp.epsilon=0 switch.ttw=1024", "nic.srp.epsilon=0.1 switch.ttw=128"},
}

// tuned is a transport's best try on a workload.
type tuned struct {
	*experiment.Result
	setting string
}

// tune returns each transport's run of the least cost.
func tune(l *lab, file string, cost metric) ([]tuned, error) {
	return each(l, transports, func(t transport) (tuned, error) {
		var tries []string
		for _, routing := range set("network.routing", "ecmp", "random") {
			tries = append(tries, with([]string{"", t.gentler, t.firmer}, routing)...)
		}
		runs, err := each(l, tries, func(try string) (tuned, error) {
			r, err := l.run(file, "nic.protocol="+t.protocol, try)
			return tuned{r, strings.TrimSpace(try)}, err
		})
		if err != nil {
			return tuned{}, err
		}
		return slices.MinFunc(runs, func(a, b tuned) int {
			return cmp.Compare(orWorst(cost(a.Result)), orWorst(cost(b.Result)))
		}), nil
	})
}

// orWorst ranks a run that has no figure last.
func orWorst(cost float64) float64 {
	if math.IsNaN(cost) {
		return math.Inf(1)
	}
	return cost
}

// measure is a column of a workload's table.
type measure struct {
	name, format string
	read         metric
}

// compete tunes the transports for the first measure, shows them all, and returns the figures by measure.
func compete(l *lab, title, text, file string, measures ...measure) ([][]float64, error) {
	best, err := tune(l, file, measures[0].read)
	if err != nil {
		return nil, err
	}
	figures := values(measures, func(m measure) []float64 {
		return values(best, func(t tuned) float64 { return m.read(t.Result) })
	})
	names := values(transports, func(t transport) string { return t.name })
	heading := values(measures, func(m measure) string { return m.name })
	table := [][]string{slices.Concat([]string{"protocol"}, heading, []string{"its best try"})}
	for i, t := range best {
		row := []string{names[i]}
		for column, m := range measures {
			row = append(row, spell(m.format, figures[column][i]))
		}
		table = append(table, append(row, t.setting))
	}
	bars := figure.Bars{
		X: figure.Named("Protocol", names...), Y: figure.Axis{Label: measures[0].name},
		Series: []figure.Series{curve("", nil, figures[0])},
	}
	panel := figure.Panel{File: strings.TrimSuffix(file, "toml") + "svg", Caption: "Lower is better.", Figure: bars}
	l.show(figure.Section{Title: title, Text: text, Table: table, Panels: []figure.Panel{panel}})
	return figures, nil
}

// completionUs returns when a run's finite work ended.
func completionUs(r *experiment.Result) float64 {
	const clockMHz = 100e3 / 512 // of the study's links
	return optional(r.Completion) / clockMHz
}

// tailUs returns the latency that all but a hundredth of the first group's messages keep to.
func tailUs(r *experiment.Result) float64 {
	if us := r.Traffic[0].LatencyUs; us != nil {
		return us.P99
	}
	return latency(r.Traffic[0])
}

func transportsAtAHotSpot(l *lab) error {
	const bound = 16 * 24576 * 512 / 100e3 // microseconds, for the hot node's link
	const longest = 1.25 * bound
	drainUs := func(r *experiment.Result) float64 {
		if hot := r.Traffic[1]; hot.Unfinished == 0 && hot.LatencyUs != nil {
			return hot.LatencyUs.Max
		}
		return math.NaN()
	}
	figures, err := compete(l, "A sudden hot spot",
		"The best try gives the bystanders the shortest tail, among those that drain the hot spot within 1.25 of its bound.",
		"hotspot.toml",
		measure{"Bystanders' 99th percentile (us)", "%.1f", func(r *experiment.Result) float64 {
			if drainUs(r) <= longest {
				return tailUs(r)
			}
			return math.NaN()
		}},
		measure{"Hot spot drained (us)", "%.0f", drainUs},
	)
	if err != nil {
		return err
	}
	tails, drained := figures[0], figures[1]
	l.target("Hot spot: no protocol drains it before its bound", fmt.Sprintf("%.0f us", bound), spell("%.0f", drained...),
		slices.Min(drained) >= bound)
	l.target("Hot spot: NSCC and SRP cut the bystanders' tail to a third", ownGoal,
		spell("%.1f", tails[noControl], tails[underNSCC], tails[underSRP]),
		max(tails[underNSCC], tails[underSRP]) < tails[noControl]/3)
	return nil
}

// meanSlowdown returns that of the flows whose sizes, in bytes, are in a range.
func meanSlowdown(least, most int64) metric {
	return func(r *experiment.Result) float64 {
		var sum, flows float64
		for _, class := range r.Traffic[0].Slowdown {
			if least <= class.MinBytes && class.MaxBytes <= most {
				sum += class.Mean * float64(class.Messages)
				flows += float64(class.Messages)
			}
		}
		return sum / flows
	}
}

func transportsOnWebSearch(l *lab) error {
	figures, err := compete(l, "Web-search flows", "The best try has the least mean slowdown.", "search.toml",
		measure{"Mean slowdown", "%.2f", meanSlowdown(0, math.MaxInt64)},
		measure{"Up to 128 KiB", "%.2f", meanSlowdown(0, 128<<10)},
		measure{"Over 1 MiB", "%.2f", meanSlowdown(1<<20, math.MaxInt64)},
	)
	if err != nil {
		return err
	}
	short := figures[1]
	l.target("Web search: DCQCN, NSCC and SRP each speed the short flows up", ownGoal, spell("%.2f", short...),
		slices.Max(short[underDCQCN:]) < short[noControl])
	return nil
}

func transportsOnAnAllReduce(l *lab) error {
	figures, err := compete(l, "An all-reduce", "A ring, with 8 MiB. The best try ends first.", "allreduce.toml",
		measure{"Completion (us)", "%.0f", completionUs},
		measure{"Share of the bound", "%.2f", busShare},
	)
	if err != nil {
		return err
	}
	times := figures[0]
	l.target("All-reduce: ECN, DCQCN and NSCC each cost under a tenth", ownGoal, spell("%.0f", times...),
		slices.Max(times[underECN:underSRP]) < 1.1*times[noControl])
	return nil
}

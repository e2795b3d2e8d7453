package study

import (
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

func init() {
	register(Study{
		Name: "pipeline", Title: "What the pipeline costs in cycles, and wins in nanoseconds",
		Text: "The pipelined switch takes more cycles for a packet, and matches on older news, but its cycles are far " +
			"shorter. This sets it beside the single-cycle switch, and asks whether SRP's results survive it. " +
			"No paper is repeated here: the targets are hwsim's own.",
		experiments: []func(*lab) error{pipelineThroughput, pipelineLatency, pipelineWithSRP},
	})
}

// The places of the two switches.
const (
	singleCycle = iota
	pipelined
)

var (
	switchKinds     = set("switch.pipelined", false, true)
	switchKindNames = []string{"single-cycle", "pipelined"}
	// switchMHz are inputs to the study, from `hwsim synth examples/timing.toml --board hx8k`; see docs/measurements.md.
	switchMHz = []float64{28.9, 137.6}
)

func pipelineThroughput(l *lab) error {
	sizes := []float64{1, 2, 3, 4, 8, 16, 32}
	var panels []figure.Panel
	for _, ports := range []float64{4, 16} {
		rows := with(switchKinds, spell("switch.ports=%g", ports))
		runs, err := l.grid("switch.toml", rows, set("traffic.main.message", sizes...))
		if err != nil {
			return err
		}
		before, after := values(runs[singleCycle], accepted), values(runs[pipelined], accepted)
		l.target(spell("%g ports: pipelined, it carries 0.85 or more with packets of any of these sizes", ports), ownGoal,
			spell("%.2f", after...), slices.Min(after) >= 0.85)
		kept := average(after) / average(before)
		l.target(spell("%g ports: that is 0.95 or more of the single-cycle switch's, in each cycle", ports), ownGoal,
			spell("%.3f", kept), kept >= 0.95)
		panels = append(panels, figure.Panel{
			File: spell("saturation-%g.svg", ports), Caption: spell("%g ports, with uniform traffic at full load.", ports),
			Figure: figure.Lines{
				X: figure.Axis{Label: "Packet (flits)", Log: true, Ticks: ticks(1, 2, 4, 8, 16, 32)}, Y: throughputAxis,
				Series: curves(switchKindNames, sizes, runs, accepted),
			},
		})
	}
	l.show(figure.Section{Title: "Throughput in each cycle", Panels: panels})
	return nil
}

func pipelineLatency(l *lab) error {
	loads := []float64{0.02, 0.2, 0.4, 0.6, 0.7, 0.8, 0.9}
	runs, err := l.grid("switch.toml", switchKinds, set("traffic.main.load", loads...))
	if err != nil {
		return err
	}
	var idleNs []float64
	inTime := figure.Lines{
		X: figure.Axis{Label: "Offered (million flits per second and port)"},
		Y: figure.Axis{Label: "Mean latency (ns)", Log: true},
	}
	for kind, mhz := range switchMHz {
		rates := values(loads, func(load float64) float64 { return load * mhz })
		ns := values(runs[kind], func(r *experiment.Result) float64 { return firstLatency(r) * 1e3 / mhz })
		inTime.Series = append(inTime.Series, curve(switchKindNames[kind], rates, ns))
		idleNs = append(idleNs, ns[0])
	}
	idle := values(column(runs, 0), firstLatency)
	l.target("Nearly idle, a hop costs 8 more cycles", "11 against 3", spell("%.1f", idle...),
		idle[pipelined]-idle[singleCycle] > 7.5 && idle[pipelined]-idle[singleCycle] < 8.5)
	l.target("On the HX8K that is under half the nanoseconds, NICs included", ownGoal, spell("%.0f", idleNs...),
		idleNs[pipelined] < idleNs[singleCycle]/2)
	l.show(figure.Section{Title: "Latency", Panels: []figure.Panel{{
		File: "cycles.svg", Caption: "4 ports and packets of 4 flits, from host to host.",
		Figure: figure.Lines{
			X: loadAxis, Y: figure.Axis{Label: "Mean latency (cycles)", Log: true},
			Series: curves(switchKindNames, loads, runs, firstLatency),
		},
	}, {
		File: "nanoseconds.svg", Figure: inTime,
		Caption: "The same at " + spell("%g", switchMHz...) + " MHz, if the NICs keep up with their switch's clock.",
	}}})
	return nil
}

func pipelineWithSRP(l *lab) error {
	runs, err := l.grid("hotspot.toml", switchKinds, protocols)
	if err != nil {
		return err
	}
	none, srp := runs[pipelined][withNone], runs[pipelined][withSRP]
	l.target("Pipelined, a fourfold hot spot with no control leaves bystanders under half", ownGoal,
		spell("%.3f", kept(none)), kept(none) > 0 && kept(none) < 0.5)
	l.target("With SRP they keep 0.97 or more", ownGoal, spell("%.3f", kept(srp)), kept(srp) >= 0.97)
	l.target("The hot node stays 0.9 busy or more", ownGoal, spell("%.3f", hotBusy(srp)), hotBusy(srp) >= 0.9)
	l.target("Its senders' Jain index is 0.95 or more", ownGoal,
		spell("%.3f", hot(srp).Fairness), hot(srp).Fairness >= 0.95 && hotBusy(srp) > 0)
	table := [][]string{{"switch", "protocol", "bystanders keep", "their latency", "hot node busy", "Jain index"}}
	for kind, row := range runs {
		for p, r := range row {
			table = append(table, []string{
				switchKindNames[kind], protocolNames[p], spell("%.3f", kept(r)), spell("%.0f", firstLatency(r)),
				spell("%.3f", hotBusy(r)), spell("%.3f", hot(r).Fairness),
			})
		}
	}
	l.show(figure.Section{Title: "SRP at a hot spot", Text: "256 nodes, with each protocol's defaults.", Table: table})
	return nil
}

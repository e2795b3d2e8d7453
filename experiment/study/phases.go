package study

import (
	"fmt"
	"math"
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/hwmodel/host"
)

func init() {
	register(Study{
		Name: "phases", Title: "Phase completion time",
		Text: "A communication phase ends with its slowest flow. Birk and Zdornov (SYSTOR 2009) route flows on " +
			"adaptive circuits through a slightly enriched fat tree, and give each an explicit rate. " +
			"They report up to half the contention, and phases shorter by tens of percent.",
		experiments: []func(*lab) error{phasesOnOneSwitch, phasesRates, phasesLoads, phasesOnTheTree, phasesPatterns},
	})
}

var (
	phasesRouting = set("network.routing", "minimal", "circuit")
	phasesRated   = set("nic.rates", "none", "phase")
)

// perPhase applies a measure to the phases of some runs. It is not a number for a run that did not finish.
func perPhase(measure func(experiment.Phase) float64, runs ...*experiment.Result) (measured []float64) {
	for _, r := range runs {
		measured = append(measured, values(r.Phases, measure)...)
		if r.Completion == nil {
			measured = append(measured, math.NaN())
		}
	}
	return measured
}

func phaseTime(p experiment.Phase) float64 { return float64(p.Completion) }

func worstFlits(p experiment.Phase) float64 { return optional(p.WorstFlits) }

func worstFlows(p experiment.Phase) float64 { return optional(p.WorstFlows) }

func rateError(p experiment.Phase) float64 { return optional(p.RateError) }

// overBound returns the percentage by which a phase took longer than its worst link needs.
func overBound(p experiment.Phase) float64 { return 100 * (phaseTime(p)/worstFlits(p) - 1) }

// meanOf returns the mean of a measure over a run's phases.
func meanOf(measure func(experiment.Phase) float64) metric {
	return func(r *experiment.Result) float64 { return average(perPhase(measure, r)) }
}

func phasesOnOneSwitch(l *lab) error {
	patterns := set("traffic.main.pattern", "uniform", "permutation")
	switches := []string{"", "switch.speedup=1", "nic.rates=none", "nic.rates=none switch.speedup=1"}
	runs, err := l.grid("switch.toml", switches, patterns)
	if err != nil {
		return err
	}
	worst, plain := slices.Max(perPhase(overBound, runs[0]...)), average(perPhase(overBound, runs[1]...))
	l.target("One switch, speedup 2: every phase ends within 2% of its bound", ownGoal,
		spell("%.2f%%", worst), worst <= 2)
	l.target("One switch, no speedup: phases end within 5% on average", ownGoal, spell("%.2f%%", plain), plain <= 5)
	for i, name := range []string{"flows to random nodes", "four permutations at once"} {
		own := meanOf(overBound)(runs[1][i])
		l.compare("The same for "+name+" alone", ownGoal, spell("%.2f%%", own), own <= 5)
	}
	unrated := average(perPhase(overBound, runs[3]...))
	l.compare("One switch, no speedup: that average is lower than without rates", ownGoal,
		spell("%.2f%%", plain, unrated), plain < unrated)
	off := 100 * slices.Max(perPhase(rateError, runs[0]...))
	l.target("One switch, speedup 2: every flow's rate is within 2% of the one assigned", ownGoal,
		spell("%.2f%%", off), off <= 2)
	bars := func(name string, rows ...int) figure.Series {
		return curve(name, nil, values(slices.Concat(runs[rows[0]], runs[rows[1]]), meanOf(overBound)))
	}
	l.show(figure.Section{Title: "One switch", Panels: []figure.Panel{{
		File: "switch.svg",
		Caption: "Each node sends four flows of unequal size, to random nodes or by four permutations. " +
			"Buffers hold two packets.",
		Figure: figure.Bars{
			X:      figure.Named("Destinations, and speedup", "random, 2", "permuted, 2", "random, 1", "permuted, 1"),
			Y:      figure.Axis{Label: "Mean time beyond the bound (%)"},
			Series: []figure.Series{bars("Without rates", 2, 3), bars("With rates", 0, 1)},
		},
	}}})
	return nil
}

func phasesRates(l *lab) error {
	flows := figure.Series{Name: "A flow", NoLine: true}
	addFlow := func(_ int, flow *host.Flow) {
		flows.Points = append(flows.Points, figure.Point{X: flow.Rate, Y: flow.Measured})
	}
	_, err := l.simulate(trial{"switch.toml", "traffic.main.phases=1"}, experiment.Options{OnFlow: addFlow})
	l.show(figure.Section{Title: "Rates", Panels: []figure.Panel{{
		File: "rates.svg", Caption: "The flows of the first phase on one switch, with speedup 2.",
		Figure: figure.Lines{
			X:      figure.Axis{Label: "Assigned rate (flits per cycle)", Max: 0.7},
			Y:      figure.Axis{Label: "Measured rate (flits per cycle)", Max: 0.7},
			Series: []figure.Series{flows, theory(curve("Equal", []float64{0, 0.7}, []float64{0, 0.7}))},
		},
	}}})
	return err
}

// phasesLoads needs only the routes, which flows of one flit find as well as long ones.
func phasesLoads(l *lab) error {
	names := []string{"Static", "Circuits, plain tree", "Circuits, enriched tree"}
	runs, err := l.grid("tree.toml", []string{"traffic.main.message=1 traffic.main.phases=200"},
		[]string{phasesRouting[0], "network.circuit.horizontal=0", phasesRouting[1]})
	if err != nil {
		return err
	}
	loads := values(runs[0], meanOf(worstFlows))
	measured := spell("%.2f", loads[0], loads[2]) + " flows: " + spell("%.1f%%", 100*loads[2]/loads[0])
	l.target("Circuits on the enriched tree cut the mean worst link load to 55% or less", "down to 50%",
		measured, loads[2] <= 0.55*loads[0])
	l.compare("Circuits on the plain tree fall short of that", "enriches the tree",
		spell("%.2f", loads[1])+" flows", loads[1] > 0.55*loads[0])
	const fewest, most = 2, 8
	var counts []string
	series := make([]figure.Series, len(names))
	for flows := fewest; flows <= most; flows++ {
		counts = append(counts, fmt.Sprint(flows))
		for i, r := range runs[0] {
			share := meanOf(func(p experiment.Phase) float64 {
				if min(max(worstFlows(p), fewest), most) == float64(flows) {
					return 100
				}
				return 0
			})
			series[i].Name = names[i]
			series[i].Points = append(series[i].Points, figure.Point{X: float64(flows - fewest), Y: share(r)})
		}
	}
	counts[len(counts)-1] += " or more"
	l.show(figure.Section{Title: "The worst link", Panels: []figure.Panel{{
		File: "loads.svg", Caption: "200 random permutations of 4,096 nodes.",
		Figure: figure.Bars{
			X:      figure.Named("Flows on the worst link", counts...),
			Y:      figure.Axis{Label: "Permutations (%)", Max: 100},
			Series: series,
		},
	}}})
	return nil
}

var phasesWays = []string{"Static", "Static, rates", "Circuits", "Circuits, rates"}

// fourWays runs the tree as phasesWays says.
func (l *lab) fourWays(settings string) ([]*experiment.Result, error) {
	runs, err := l.grid("tree.toml", with(phasesRouting, settings), phasesRated)
	return slices.Concat(runs...), err
}

func phasesOnTheTree(l *lab) error {
	names := []string{"Equal flows", "Unequal flows"}
	const unequal = "traffic.main.message=1 traffic.main.sizes=[1024,2048,3072] traffic.main.phases=4"
	runs, err := each(l, []string{"", unequal}, l.fourWays)
	if err != nil {
		return err
	}
	columns := []string{
		"flows", "routing and rates", "cycles", "shorter than static",
		"worst link (flits)", "beyond that", "times the bound of any routing",
	}
	section := figure.Section{Title: "Random permutations of 4,096 nodes", Table: [][]string{columns}}
	for i, name := range names {
		times := values(runs[i], meanOf(phaseTime))
		cuts := values(times, func(t float64) float64 { return 100 * (1 - t/times[0]) })
		l.target(name+": circuits and rates shorten the phase by 30% or more", "tens of percent",
			spell("%.1f%%", cuts[3]), cuts[3] >= 30)
		l.compare(name+": rates alone help only a little (under 15%)", "a little",
			spell("%.1f%%", cuts[1]), cuts[1] < 15)
		l.compare(name+": circuits alone do not shorten the phase (under 5%)", "no gain",
			spell("%.1f%%", cuts[2]), cuts[2] < 5)
		beyond := meanOf(overBound)(runs[i][3])
		l.target(name+": with both, phases end within 10% of what their worst link needs", ownGoal,
			spell("%.1f%%", beyond), beyond <= 10)
		for way, r := range runs[i] {
			section.Table = append(section.Table, []string{
				name, phasesWays[way], spell("%.0f", times[way]), spell("%.1f%%", cuts[way]),
				spell("%.0f", meanOf(worstFlits)(r)), spell("%.1f%%", meanOf(overBound)(r)),
				spell("%.2f", meanOf(timesBound)(r)),
			})
		}
	}
	section.Panels = []figure.Panel{{
		File: "tree.svg", Caption: "Equal flows of 2,048 flits. No routing could take fewer cycles than that.",
		Figure: figure.Bars{
			X: figure.Named("", phasesWays...), Y: figure.Axis{Label: "Mean over the phases (cycles)"},
			Series: []figure.Series{
				curve("Completion time", nil, values(runs[0], meanOf(phaseTime))),
				curve("What the worst link needs", nil, values(runs[0], meanOf(worstFlits))),
			},
		},
	}}
	l.show(section)
	return nil
}

func timesBound(p experiment.Phase) float64 { return phaseTime(p) / float64(p.Bound) }

func phasesPatterns(l *lab) error {
	runs, err := each(l, []string{
		"network.k=8",
		"network.k=8 traffic.main.flows=4 traffic.main.phases=2",
		"network.k=8 traffic.main.pattern=stencil traffic.main.phases=1",
		"network.k=4 traffic.main.pattern=all-to-all traffic.main.phases=1",
	}, l.fourWays)
	if err != nil {
		return err
	}
	var series []figure.Series
	for way, name := range phasesWays {
		series = append(series, curve(name, nil, values(column(runs, way), meanOf(timesBound))))
	}
	l.show(figure.Section{Title: "Other phases", Panels: []figure.Panel{{
		File: "patterns.svg", Caption: "On 512 nodes; all-to-all on 64. The stencil is 32 by 16.",
		Figure: figure.Bars{
			X:      figure.Named("", "Permutation", "Four at once", "Stencil", "All-to-all"),
			Y:      figure.Axis{Label: "Time over the bound of any routing"},
			Series: series,
		},
	}}})
	return nil
}

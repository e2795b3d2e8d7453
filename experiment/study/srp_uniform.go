package study

import (
	"fmt"
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

// What SRP costs where there is no hot spot.

// srpDefaults turns the authors' rules into hwsim's.
const srpDefaults = "nic.protocol=srp nic.srp.n_min=64 nic.srp.overtaking=accept"

var (
	dropAxis    = figure.Axis{Label: "Flits dropped (% of those delivered)"}
	latencyAxis = figure.Axis{Label: "Mean latency (cycles)"}
)

// slowdown returns the latency of each run over that of its baseline.
func slowdown(runs, baselines []*experiment.Result) (ratios []float64) {
	for i, r := range runs {
		ratios = append(ratios, firstLatency(r)/firstLatency(baselines[i]))
	}
	return ratios
}

func srpUniform(l *lab) error {
	loads := []float64{0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 1}
	runs, err := contest(l, "uniform.toml", set("traffic.main.load", loads...))
	if err != nil {
		return err
	}
	ratios := slowdown(runs[withSRP], runs[withNone])
	l.target("Uniform, loads 0.1 and 0.3: SRP's latency within 15%", ownGoal,
		spell("%.3fx", ratios[:2]...), ratios[0] <= 1.15 && ratios[1] <= 1.15)
	l.target("At load 0.5, within 30%", ownGoal, spell("%.3fx", ratios[2]), ratios[2] <= 1.3)

	full := values(column(runs, len(loads)-1), accepted)
	srp, ecn, tuned := full[withSRP], full[withECN], full[withTunedECN]
	l.target("At full load SRP accepts 0.85 or more", ownGoal, spell("%.3f", srp), srp >= 0.85)
	l.compare("Uniform 8-packet messages, full load: SRP, ECN accept", "SRP more, if bursty",
		spell("%.3f", srp, ecn), srp > ecn)
	l.compare("The same: SRP, tuned ECN", "SRP more, if bursty", spell("%.3f", srp, tuned), srp > tuned)
	l.compare("Load 0.5, 256 flits: latency within 10% of no control", "it matches",
		spell("%.3fx", ratios[2]), ratios[2] <= 1.1)

	high := runs[withSRP][slices.Index(loads, 0.8)]
	dropped, control := float64(high.Flits.Dropped), float64(high.Packets.Control)
	l.compare("Load 0.8: dropped flits over control flits", "drops cost most",
		spell("%.1fx", dropped/control), dropped > control)

	drops := curve("", loads, values(runs[withSRP], dropRate))
	l.show(figure.Section{Title: "Uniform", Panels: []figure.Panel{{
		File: "uniform.svg", Caption: "Messages of 8 packets.",
		Figure: figure.Lines{X: loadAxis, Y: latencyAxis, Series: curves(protocolNames, loads, runs, firstLatency)},
	}, {
		File:    "drops.svg",
		Caption: "SRP's drops. Under heavy load a NIC is busy with lossless packets, and speculates less.",
		Figure:  figure.Lines{X: loadAxis, Y: dropAxis, Series: []figure.Series{drops}},
	}}})
	return nil
}

func srpByMessage(l *lab) error {
	sizes := []float64{32, 64, 128, 256, 1024}
	names := append(slices.Clip(protocolNames[:withTunedECN]), "SRP, hwsim's defaults")
	const withDefaults = withSRP + 1
	rows := with(append(slices.Clip(protocols), srpDefaults), "traffic.main.load=0.3")
	runs, err := l.grid("uniform.toml", rows, set("traffic.main.message", sizes...))
	if err != nil {
		return err
	}
	single := slowdown(runs[withDefaults], runs[withNone])[0]
	l.target("With hwsim's defaults, one-packet messages pay nothing", ownGoal, spell("%.3fx", single), single == 1)
	ratios := slowdown(runs[withSRP], runs[withNone])
	for _, size := range []float64{256, 128, 32} {
		ratio := ratios[slices.Index(sizes, size)]
		l.compare(fmt.Sprintf("Load 0.3, %g flits: latency within 10%% of no control", size), "it matches",
			spell("%.3fx", ratio), ratio <= 1.1)
	}
	axis := figure.Axis{Label: "Message (flits)", Log: true, Min: 28, Max: 1200, Ticks: ticks(sizes...)}
	slower := figure.Axis{Label: "Mean latency over that with no control", Min: 0.9, Max: 2.2}
	latencies := figure.Lines{X: axis, Y: slower}
	drops := figure.Lines{X: axis, Y: dropAxis}
	for _, i := range []int{withDefaults, withECN, withSRP} { // the last two keep their colours
		drops.Series = append(drops.Series, curve(names[i], sizes, values(runs[i], dropRate)))
		latencies.Series = append(latencies.Series, curve(names[i], sizes, slowdown(runs[i], runs[withNone])))
	}
	l.show(figure.Section{Title: "By message size", Panels: []figure.Panel{{
		File: "message.svg", Figure: latencies,
		Caption: "Uniform traffic at 0.3. The defaults reserve nothing below 64 flits, " +
			"and accept a packet that overtook its reservation.",
	}, {
		File: "message-drops.svg", Figure: drops, Caption: "The drops of those runs.",
	}}})
	return nil
}

func srpByBudget(l *lab) error {
	budgets := []float64{10, 50, 100, 200, 400, 1000, 4000}
	names := []string{"Uniform at 0.4", "Beside a hot spot"}
	rows := with(set("traffic.hot.load", 0, 0.1), "warmup=10000 cycles=30000 traffic.rest.load=0.4")
	runs, err := l.grid("combined.toml", rows, set("switch.ttw", budgets...))
	if err != nil {
		return err
	}
	axis := figure.Axis{Label: "Budget of waiting (cycles)", Log: true, Min: 8, Max: 5000, Ticks: ticks(budgets...)}
	l.show(figure.Section{Title: "By budget", Panels: []figure.Panel{{
		File: "budget.svg",
		Caption: "The bystanders of the combined experiment, with and without a fourfold hot spot. " +
			"The authors' budget is 200.",
		Figure: figure.Lines{X: axis, Y: latencyAxis, Series: curves(names, budgets, runs, firstLatency)},
	}, {
		File: "budget-drops.svg", Caption: "Their drops.",
		Figure: figure.Lines{X: axis, Y: dropAxis, Series: curves(names, budgets, runs, dropRate)},
	}}})
	return nil
}

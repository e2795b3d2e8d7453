package study

import (
	"fmt"
	"math"
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

func init() {
	register(Study{
		Name: "islip", Title: "Crossbar matchers: iSLIP, PIM and wavefront",
		Text: "A switch with virtual output queues must match inputs to outputs in every cycle. " +
			"PIM chooses at random, and needs several iterations. " +
			"iSLIP (McKeown, 1999) takes turns, and reaches full throughput on uniform traffic with one. " +
			"A wavefront sweeps the requests diagonally. PIM's throughputs are published; " +
			"the other reference values are from independent simulations of an ideal slotted switch.",
		experiments: []func(*lab) error{islipByIterations, islipReferenceWaits, islipByLoad, islipByPattern},
	})
}

var (
	matchers     = set("switch.arbiter", "islip", "pim", "wavefront")
	matcherNames = []string{"iSLIP", "PIM", "Wavefront"}
)

func islipByIterations(l *lab) error {
	iterations := []float64{1, 2, 3, 4, 8, 16}
	byIterations := set("switch.iterations", iterations...)
	full, err := l.grid("switch.toml", matchers[:2], byIterations)
	if err != nil {
		return err
	}
	busy, err := l.grid("switch.toml", with(matchers[:2], "traffic.main.load=0.9"), byIterations)
	if err != nil {
		return err
	}
	l.saturates("iSLIP throughput, 16 ports, 1 iteration", 0.997, accepted(full[0][0]))
	l.saturates("PIM throughput, 1 iteration: 1 - (1 - 1/N)^N", 1-math.Pow(15.0/16, 16), accepted(full[1][0]))
	l.saturates("PIM throughput, N iterations", 1, accepted(full[1][len(iterations)-1]))
	axis := figure.Axis{Label: "Iterations", Log: true, Min: 0.9, Max: 18, Ticks: ticks(iterations...)}
	throughput := figure.Axis{Label: throughputAxis.Label, Min: 0.6, Max: 1.02}
	l.show(figure.Section{Title: "By iterations", Panels: []figure.Panel{{
		File: "iterations.svg", Caption: "16 ports, uniform traffic at full load.",
		Figure: figure.Lines{X: axis, Y: throughput, Series: curves(matcherNames, iterations, full, accepted)},
	}, {
		File: "iterations-wait.svg", Caption: "The same at load 0.9.",
		Figure: figure.Lines{X: axis, Y: waitAxis, Series: curves(matcherNames, iterations, busy, wait)},
	}}})
	return nil
}

// islipReferenceWaits checks against independent simulations of an ideal slotted switch.
func islipReferenceWaits(l *lab) error {
	type reference struct {
		ports, iterations int
		load, wait        float64
	}
	references := []reference{
		{16, 1, 0.5, 1.30}, {16, 1, 0.9, 113}, {16, 2, 0.8, 4.59}, {16, 4, 0.9, 9.76},
		{64, 7, 0.5, 0.756}, {64, 7, 0.7, 2.08}, {64, 7, 0.8, 3.88}, {64, 7, 0.9, 9.61}, {64, 7, 0.95, 22.0},
	}
	runs, err := each(l, references, func(r reference) (*experiment.Result, error) {
		const flits = 6_400_000 // that the sources could send
		const settings = "switch.ports=%d switch.iterations=%d traffic.main.load=%g cycles=%d"
		return l.run("switch.toml", fmt.Sprintf(settings, r.ports, r.iterations, r.load, flits/r.ports))
	})
	if err != nil {
		return err
	}
	for i, r := range references {
		got := wait(runs[i])
		claim := fmt.Sprintf("iSLIP x%d wait, %d ports, load %g", r.iterations, r.ports, r.load)
		l.target(claim, fmt.Sprint(r.wait), spell("%.4g", got), math.Abs(got/r.wait-1) <= 0.03)
	}
	return nil
}

func islipByLoad(l *lab) error {
	loads := []float64{0.2, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95}
	names := []string{"iSLIP x1", "iSLIP x4", "PIM x1", "PIM x4", "Wavefront"}
	iterations := set("switch.iterations", 1, 4)
	rows := slices.Concat(with(iterations, matchers[0]), with(iterations, matchers[1]), matchers[2:])
	runs, err := l.grid("switch.toml", rows, set("traffic.main.load", loads...))
	if err != nil {
		return err
	}
	bound, least := outputQueueing(16, loads), math.Inf(1)
	for _, row := range runs {
		for i, r := range row {
			least = min(least, wait(r)/bound.Points[i].Y)
		}
	}
	l.target("No matcher's wait is below that of output queueing", "ratio 1 or more",
		spell("%.2f", least), least >= 1 && !math.IsInf(least, 1))
	l.show(figure.Section{Title: "By load", Panels: []figure.Panel{{
		File: "load.svg", Caption: "16 ports, uniform traffic. x4 is four iterations.",
		Figure: figure.Lines{X: loadAxis, Y: waitAxis, Series: append(curves(names, loads, runs, wait), bound)},
	}}})
	return nil
}

func islipByPattern(l *lab) error {
	patterns := []string{"uniform", "diagonal", "log-diagonal", "quasi-diagonal"}
	runs, err := l.grid("switch.toml", matchers, set("traffic.main.pattern", patterns...))
	if err != nil {
		return err
	}
	wide, err := l.run("switch.toml", "switch.ports=64 switch.iterations=6 traffic.main.pattern=diagonal")
	if err != nil {
		return err
	}
	l.saturates("iSLIP x6 throughput, 64 ports, diagonal", 0.830, accepted(wide))
	skewed := values(runs[0][1:], accepted)
	l.compare("iSLIP x4 falls short on the three diagonal patterns", "below 1 (unconfirmed)",
		spell("%.3f", skewed...), slices.Min(skewed) > 0 && slices.Max(skewed) < 1-saturationTolerance)
	series := curves(matcherNames, nil, runs, accepted)
	l.show(figure.Section{Title: "By pattern", Panels: []figure.Panel{{
		File: "patterns.svg", Caption: "16 ports at full load, with four iterations.",
		Figure: figure.Bars{X: figure.Named("Pattern", patterns...), Y: throughputAxis, Series: series},
	}}})
	return nil
}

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
		Name: "hol", Title: "Head-of-line blocking",
		Text: "With one FIFO at each input, a packet that waits for a busy output holds up those behind it. " +
			"Karol, Hluchyj and Morgan (1987) worked out the throughput that is left. " +
			"Virtual output queues (VOQs) remove the limit.",
		experiments: []func(*lab) error{holSaturation, holWaits},
	})
}

var holQueues = set("switch.queues", "fifo", "voq")

func holSaturation(l *lab) error {
	ports := []float64{2, 3, 4, 5, 6, 7, 8, 16, 32, 64}
	karol, limit := []float64{0.7500, 0.6825, 0.6552, 0.6399, 0.6302, 0.6234, 0.6184}, 0.586
	runs, err := l.grid("switch.toml", holQueues, set("switch.ports", ports...))
	if err != nil {
		return err
	}
	fifo, voq := values(runs[0], accepted), values(runs[1], accepted)
	for i, want := range karol {
		l.saturates(fmt.Sprintf("FIFO throughput, %g ports", ports[i]), want, fifo[i])
	}
	l.saturates("FIFO throughput nears its limit at 64 ports", limit, fifo[len(fifo)-1])
	l.saturates("VOQs carry full load, at the worst of 2 to 64 ports", 1, slices.Min(voq))
	l.show(figure.Section{Title: "Throughput at full load", Panels: []figure.Panel{{
		File: "saturation.svg", Caption: "Uniform one-flit traffic. The VOQ switch runs four iterations of iSLIP.",
		Figure: figure.Lines{
			X: figure.Axis{Label: "Ports", Log: true, Min: 1.8, Max: 70, Ticks: ticks(2, 4, 8, 16, 32, 64)},
			Y: figure.Axis{Label: throughputAxis.Label, Min: 0.5, Max: 1.02},
			Series: []figure.Series{
				markers(curve("FIFO", ports, fifo)),
				markers(curve("VOQ", ports, voq)),
				theory(curve("Karol et al.", ports, karol)),
				theory(curve("Their limit", []float64{1.8, 70}, []float64{limit, limit})),
			},
		},
	}}})
	return nil
}

func holWaits(l *lab) error {
	loads := []float64{0.1, 0.2, 0.3, 0.4, 0.5, 0.55, 0.58, 0.65, 0.7, 0.8, 0.9, 0.95}
	runs, err := l.grid("switch.toml", holQueues, set("traffic.main.load", loads...))
	if err != nil {
		return err
	}
	fifo, voq, bound := values(runs[0], wait), values(runs[1], wait), outputQueueing(16, loads)
	below, above := fifo[slices.Index(loads, 0.58)], fifo[slices.Index(loads, 0.65)]
	l.target("16 FIFOs: the wait is finite at load 0.58, not at 0.65", "limit 0.586 to 0.618",
		spell("%.3g", below, above), below < above && math.IsInf(above, 1))
	series := []figure.Series{curve("FIFO", loads, fifo), curve("VOQ", loads, voq), bound}
	l.show(figure.Section{Title: "Waiting time", Panels: []figure.Panel{{
		File: "wait.svg", Caption: "16 ports. A wait is mean latency less that of an empty switch.",
		Figure: figure.Lines{X: loadAxis, Y: waitAxis, Series: series},
	}}})
	return nil
}

var waitAxis = figure.Axis{Label: "Mean wait (cycles)", Log: true}

// wait returns how long a flit queues in one switch and its NICs.
func wait(r *experiment.Result) float64 {
	g := r.Traffic[0]
	if g.Latency == nil {
		return latency(g)
	}
	return g.Latency.Mean - float64(g.Latency.Min)
}

// outputQueueing is the least wait that any switch can have under uniform traffic.
func outputQueueing(ports float64, loads []float64) figure.Series {
	waits := values(loads, func(load float64) float64 { return (ports - 1) / ports * load / (2 * (1 - load)) })
	return theory(curve("Output queueing", loads, waits))
}

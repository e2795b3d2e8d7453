package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/figure"
)

func init() {
	register(Study{
		Name: "justitia", Title: "Justitia: isolation on an RDMA NIC",
		Text: "Applications on one RDMA NIC hurt each other: small messages wait behind large ones, " +
			"and bandwidth goes by message size and queue pair. Zhang, Tan, Stephens and Chowdhury (NSDI 2022) " +
			"measured that on InfiniBand, and cure it with tokens and message splitting. " +
			"L is a latency application, T a throughput application and B a bandwidth application.",
		experiments: []func(*lab) error{
			justitiaTable, justitiaIsolation, justitiaShares, justitiaCompetitors, justitiaArrivals,
		},
	})
}

const (
	shared, isolated = "nic.isolation=none", "nic.isolation=justitia"

	withoutB      = "traffic.bandwidth.start=2e12"
	fourPairs     = "traffic.bandwidth.queue_pairs=4 nic.justitia.target_us=10"
	largerSecond  = "traffic.second.message=62500000"
	sixteenPairs  = "traffic.second.queue_pairs=16"
	onTreeWithSRP = "nic.protocol=srp network.topology=fattree network.k=3"

	fitTolerance = 0.25
)

// reading takes one figure from a run.
type reading struct {
	name, unit string
	of         metric
}

// across applies a measure to the groups whose names begin alike, or do not.
func across(r *experiment.Result, prefix string, has bool, measure func(experiment.GroupResult) float64) []float64 {
	others := func(g experiment.GroupResult) bool { return strings.HasPrefix(g.Name, prefix) != has }
	return values(slices.DeleteFunc(slices.Clone(r.Traffic), others), measure)
}

func gbps(g experiment.GroupResult) float64 { return g.Gbps }

func millionsPerSecond(g experiment.GroupResult) float64 { return g.MessagesPerSecond / 1e6 }

// microseconds reads the worst of a run's latency applications.
func microseconds(name string, pick func(*experiment.Microseconds) float64) reading {
	return reading{name, " µs", func(r *experiment.Result) float64 {
		return slices.Max(across(r, "latency", true, func(g experiment.GroupResult) float64 {
			if g.LatencyUs == nil {
				return math.NaN()
			}
			return pick(g.LatencyUs)
		}))
	}}
}

var (
	medianL = microseconds("L median", func(l *experiment.Microseconds) float64 { return l.P50 })
	tailL   = microseconds("L p99", func(l *experiment.Microseconds) float64 { return l.P99 })
	rateT   = reading{"T", " M msg/s", func(r *experiment.Result) float64 {
		return total(across(r, "throughput", true, millionsPerSecond))
	}}
	rateB = reading{"B", " Gb/s", func(r *experiment.Result) float64 {
		return total(across(r, "latency", false, gbps))
	}}
	lastB       = reading{"B", " Gb/s", func(r *experiment.Result) float64 { return r.Traffic[1].Gbps }}
	firstB      = reading{"first", " Gb/s", func(r *experiment.Result) float64 { return r.Traffic[0].Gbps }}
	secondB     = reading{"second", " Gb/s", lastB.of}
	secondShare = reading{"second over first", "", func(r *experiment.Result) float64 {
		return secondB.of(r) / firstB.of(r)
	}}
)

// paperCell is one of the paper's table: a run, and the published values of its readings.
type paperCell struct {
	row, file, settings string
	readings            []reading
	published           []float64
}

// The scenarios of two applications.
const (
	fileLB = "latency_bandwidth.toml"
	fileTB = "throughput_bandwidth.toml"
	fileLT = "latency_throughput.toml"
	fileBB = "two_bandwidth.toml"
)

var (
	onlyL  = []reading{medianL, tailL}
	bothLB = []reading{medianL, tailL, rateB}
	bothLT = []reading{medianL, tailL, rateT}
	bothTB = []reading{rateT, lastB}
	bothBB = []reading{firstB, secondB}

	// The NIC's constants were fitted to these.
	fittedCells = []paperCell{
		{"L alone", fileLB, shared + " " + withoutB, onlyL, []float64{1.3, 1.4}},
		{"T alone", fileTB, shared + " " + withoutB, []reading{rateT}, []float64{10.7}},
		{"L + B, shared", fileLB, shared, bothLB, []float64{2.4, 2.9, 45.3}},
		{"L + B, Justitia", fileLB, isolated, bothLB, []float64{1.3, 2.1, 22.4}},
		{"L + B on 4 QPs, shared", fileLB, shared + " " + fourPairs, bothLB, []float64{10.8, 14.1, 47.7}},
		{"L + B on 4 QPs, Justitia", fileLB, isolated + " " + fourPairs, bothLB, []float64{2.2, 3.2, 41.3}},
		{"T + B, shared", fileTB, shared, bothTB, []float64{3.2, 43.2}},
		{"T + B, Justitia", fileTB, isolated, bothTB, []float64{5.4, 22.4}},
		{"L + T, shared", fileLT, shared, bothLT, []float64{1.3, 1.7, 10.4}},
		{"L + T, Justitia", fileLT, isolated, bothLT, []float64{1.4, 1.7, 10.3}},
		{"B of 1 MB + B of 1 GB, shared", fileBB, shared + " " + largerSecond, []reading{secondShare}, []float64{1.42}},
		{"B of 1 MB + B of 1 GB, Justitia", fileBB, isolated + " " + largerSecond, bothBB, []float64{22.3, 22.5}},
		{"B on 1 QP + B on 16, shared", fileBB, shared + " " + sixteenPairs, []reading{secondShare}, []float64{16}},
		{"B on 1 QP + B on 16, Justitia", fileBB, isolated + " " + sixteenPairs, bothBB, []float64{22.3, 22.4}},
	}
	predictedCells = []paperCell{
		{"8 L + 8 B, shared", "crowd.toml", shared, bothLB, []float64{92.8, 111.7, 47.8}},
		{"8 L + 8 B, Justitia", "crowd.toml", isolated, bothLB, []float64{3.5, 8.8, 42.7}},
	}
)

func justitiaTable(l *lab) error {
	cells := slices.Concat(fittedCells, predictedCells)
	runs, err := each(l, cells, func(c paperCell) (*experiment.Result, error) { return l.run(c.file, c.settings) })
	if err != nil {
		return err
	}
	fitted, predicted := figure.Series{Name: "Fitted", NoLine: true}, figure.Series{Name: "Predicted", NoLine: true}
	for i, c := range cells {
		note, kind, points := l.calibrate, "Fit", &fitted.Points
		if i >= len(fittedCells) {
			note, kind, points = l.compare, "Prediction", &predicted.Points
		}
		var names, published, measured []string
		holds := true
		for j, r := range c.readings {
			want, got := c.published[j], r.of(runs[i])
			names = append(names, r.name)
			published = append(published, fmt.Sprint(want, r.unit))
			measured = append(measured, spell("%#.3g", got)+r.unit)
			holds = holds && math.Abs(got/want-1) <= fitTolerance
			*points = append(*points, figure.Point{X: want, Y: got})
		}
		claim := fmt.Sprintf("%s: %s (%s)", kind, c.row, strings.Join(names, ", "))
		note(claim, strings.Join(published, ", "), strings.Join(measured, ", "), holds)
	}
	axis := func(label string) figure.Axis {
		return figure.Axis{Label: label, Log: true, Min: 0.9, Max: 150, Ticks: ticks(1, 3, 10, 30, 100)}
	}
	edge := func(name string, factor float64) figure.Series {
		return theory(curve(name, []float64{1.2, 120}, []float64{1.2 * factor, 120 * factor}))
	}
	series := []figure.Series{fitted, predicted, edge("25% above", 1+fitTolerance), edge("25% below", 1-fitTolerance)}
	l.show(figure.Section{Title: "The paper's table", Panels: []figure.Panel{{
		File:    "table.svg",
		Caption: "Every figure of the table, each in its own unit. A row holds if all of its figures are within 25%.",
		Figure:  figure.Lines{X: axis("Published"), Y: axis("hwsim"), Series: series},
	}}})
	return nil
}

func justitiaIsolation(l *lab) error {
	const acrossTree = onTreeWithSRP +
		" traffic.1MB_b.destinations=8 traffic.10MB_b.destinations=8 traffic.latency1.destinations=8 cycles=15000000"
	for _, c := range []struct {
		name, file, settings string
		apps                 float64 // bandwidth applications of each sender
	}{
		{"8 L + 8 B", "crowd.toml", "", 8},
		{"8 L + 8 B on a fat tree with SRP", "crowd.toml", acrossTree, 8},
		{"L + B", fileLB, "", 1},
		{"Incast of 4 B and a distant L", "incast.toml", "", 1},
	} {
		runs, err := l.grid(c.file, []string{c.settings}, []string{shared, isolated})
		if err != nil {
			return err
		}
		before, after := tailL.of(runs[0][0]), tailL.of(runs[0][1])
		if c.apps > 1 {
			l.target(c.name+": Justitia at least halves L's p99", ownGoal,
				spell("%.3g µs", before, after), after <= before/2)
		}
		floor := math.NaN()
		if senders := runs[0][1].Justitia; len(senders) > 0 {
			floor = senders[0].FloorGbps / c.apps
		}
		kept := slices.Min(across(runs[0][1], "latency", false, gbps)) / floor
		measured := spell("%.1f%%", 100*kept) + " of " + spell("%.3g Gb/s", floor)
		l.target(c.name+": each B keeps 90% of its floor", ownGoal, measured, kept >= 0.9)
	}
	return nil
}

func justitiaShares(l *lab) error {
	const weighted = "traffic.second.weight=3 traffic.first.outstanding=2 traffic.second.outstanding=2"
	names := []string{"1 MB and 1 GB messages", "1 and 16 QPs", "1 and 16 QPs with SRP", "Weights 1 and 3"}
	differences := []string{largerSecond, sixteenPairs, sixteenPairs + " nic.protocol=srp", weighted}
	runs, err := l.grid(fileBB, []string{shared, isolated}, differences)
	if err != nil {
		return err
	}
	for i, want := range []float64{1, 1, 1, 3} {
		with := runs[1][i]
		share := secondShare.of(with) / want
		cost := 1 - rateB.of(with)/rateB.of(runs[0][i])
		measured := spell("%.3g", firstB.of(with), secondB.of(with)) + " Gb/s; cost " + spell("%.1f%%", 100*cost)
		l.target(names[i]+": shares are within 5% of fair, at a cost under 6%", ownGoal,
			measured, math.Max(share, 1/share) <= 1.05 && cost < 0.06)
	}
	second := func(r *experiment.Result) float64 { return 100 * secondB.of(r) / rateB.of(r) }
	l.show(figure.Section{Title: "Two bandwidth applications", Panels: []figure.Panel{{
		File:    "shares.svg",
		Caption: "The first sends 1 MB messages on one queue pair. Without Justitia a weight has no effect.",
		Figure: figure.Bars{
			X:      figure.Named("The second has", "1 GB messages", "16 QPs", "16 QPs, SRP", "weight 3"),
			Y:      figure.Axis{Label: "The second's share (%)", Max: 100},
			Series: curves([]string{"Shared", "Justitia"}, nil, runs, second),
		},
	}}})
	return nil
}

func justitiaCompetitors(l *lab) error {
	pairs := []float64{1, 2, 4, 8, 16}
	runs, err := l.grid(fileLB, []string{shared, isolated}, set("traffic.bandwidth.queue_pairs", pairs...))
	if err != nil {
		return err
	}
	l.show(figure.Section{Title: "Latency beside more queue pairs", Panels: []figure.Panel{{
		File: "latency.svg", Caption: "One latency application beside one bandwidth application. The target is 2 µs.",
		Figure: figure.Lines{
			X: figure.Axis{
				Label: "Queue pairs of the bandwidth application", Log: true, Min: 0.9, Max: 18, Ticks: ticks(pairs...),
			},
			Y: figure.Axis{Label: "p99 latency (µs)", Log: true, Min: 1, Max: 60, Ticks: ticks(1, 2, 5, 10, 20, 50)},
			Series: []figure.Series{
				curve("Shared", pairs, values(runs[0], tailL.of)), curve("Justitia", pairs, values(runs[1], tailL.of)),
				markers(curve("Published, shared", []float64{1, 4}, []float64{2.9, 14.1})),
			},
		},
	}}})
	return nil
}

func justitiaArrivals(l *lab) error {
	s, err := l.load(trial{file: "arrivals.toml"})
	if err != nil {
		return err
	}
	r, err := l.run("arrivals.toml")
	if err != nil {
		return err
	}
	milliseconds := func(cycle int64) float64 { return float64(cycle) / s.ClockMHz / 1000 }
	bandwidth := func(p experiment.Point) float64 { return experiment.Gbps(s, p.Accepted) }
	var lines []figure.Series
	var beside []float64 // what each B gets while all three run
	apart := func(p experiment.Point) bool { return p.Cycle < s.Traffic[0].Start || p.Cycle >= s.Traffic[2].Stop }
	for _, g := range r.Traffic[1:] {
		together := slices.DeleteFunc(slices.Clone(g.Series), apart)
		beside = append(beside, average(values(together, bandwidth)))
		lines = append(lines, curve("The "+g.Name+" B",
			values(g.Series, func(p experiment.Point) float64 { return milliseconds(p.Cycle + s.Window/2) }),
			values(g.Series, bandwidth)))
	}
	l.target("1 and 4 QPs beside L: shares are within 5% of fair", ownGoal,
		spell("%.3g", beside...)+" Gb/s", slices.Max(beside) <= 1.05*slices.Min(beside))
	running := figure.Span{Name: "L runs", From: milliseconds(s.Traffic[0].Start), To: milliseconds(s.Traffic[0].Stop)}
	l.show(figure.Section{Title: "Applications that arrive and leave", Panels: []figure.Panel{{
		File: "arrivals.svg",
		Caption: "With Justitia. The second bandwidth application has four queue pairs. " +
			"Alone, the first loses the time in which it sleeps.",
		Figure: figure.Lines{
			X: figure.Axis{Label: "Time (ms)"}, Y: figure.Axis{Label: "Bandwidth (Gb/s)", Max: 50}, Series: lines,
			Spans: []figure.Span{running},
		},
	}}})
	return nil
}

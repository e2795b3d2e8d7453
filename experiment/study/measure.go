package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/experiment/report"
)

// latency returns a group's mean. It is infinite if the group is saturated, and not a
// number if nothing was delivered.
func latency(g experiment.GroupResult) float64 {
	switch {
	case g.Saturated:
		return math.Inf(1)
	case g.Latency == nil:
		return math.NaN()
	}
	return g.Latency.Mean
}

// accepted returns the throughput of a run's first group.
func accepted(r *experiment.Result) float64 { return r.Traffic[0].Accepted }

// values applies a measure to each item.
func values[T, V any](items []T, measure func(T) V) (measured []V) {
	for _, item := range items {
		measured = append(measured, measure(item))
	}
	return measured
}

func total(numbers []float64) (sum float64) {
	for _, n := range numbers {
		sum += n
	}
	return sum
}

func average(numbers []float64) float64 { return total(numbers) / float64(len(numbers)) }

// optional reads a result that a run may lack.
func optional[T int | int64 | float64](number *T) float64 {
	if number == nil {
		return math.NaN()
	}
	return float64(*number)
}

// curve pairs places with values, and marks an infinite value as saturated.
// With no places they count from 0, as for bars.
func curve(name string, xs, ys []float64) figure.Series {
	s := figure.Series{Name: name}
	for i, y := range ys {
		p := figure.Point{X: float64(i), Y: y, Saturated: math.IsInf(y, 1)}
		if xs != nil {
			p.X = xs[i]
		}
		s.Points = append(s.Points, p)
	}
	return s
}

// theory draws a curve as a bound or a formula.
func theory(s figure.Series) figure.Series {
	s.Dashed = true
	return s
}

// markers draws a curve without its line.
func markers(s figure.Series) figure.Series {
	s.NoLine = true
	return s
}

// spell writes values in one format, separated by commas.
func spell(format string, numbers ...float64) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		switch {
		case math.IsInf(n, 1):
			words[i] = "saturated"
		case math.IsNaN(n):
			words[i] = "none"
		default:
			words[i] = fmt.Sprintf(format, n)
		}
	}
	return strings.Join(words, ", ")
}

// ticks marks an axis at these places.
func ticks(places ...float64) (marks []figure.Tick) {
	for _, at := range places {
		marks = append(marks, figure.Tick{At: at, Label: fmt.Sprint(at)})
	}
	return marks
}

// Axes that several studies have.
var (
	loadAxis       = figure.Axis{Label: "Offered load " + report.Rate, Max: 1}
	throughputAxis = figure.Axis{Label: "Throughput " + report.Rate, Max: 1}
)

// ownGoal stands for the published value of a target that has none.
const ownGoal = "own goal"

// all tells whether every item passes a test.
func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

// metric reads a figure from a run.
type metric = func(*experiment.Result) float64

// curves returns one for each row of results.
func curves(names []string, xs []float64, rows [][]*experiment.Result, measure metric) (series []figure.Series) {
	for i, row := range rows {
		series = append(series, curve(names[i], xs, values(row, measure)))
	}
	return series
}

// column returns one result of each row.
func column(rows [][]*experiment.Result, i int) []*experiment.Result {
	return values(rows, func(row []*experiment.Result) *experiment.Result { return row[i] })
}

// history draws a measure of a group's windows, against the cycles since origin.
func history(name string, g experiment.GroupResult, origin int64, read func(experiment.Point) float64) figure.Series {
	times := values(g.Series, func(p experiment.Point) float64 { return float64(p.Cycle - origin) })
	return curve(name, times, values(g.Series, read))
}

// onsetAxis spans the cycles around the start of a hot spot.
func onsetAxis(from, to float64) figure.Axis {
	return figure.Axis{Label: "Time from the onset (cycles)", Min: from, Max: to}
}

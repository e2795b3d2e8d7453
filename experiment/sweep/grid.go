package sweep

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/experiment/report"
	"hwsim/internal/quantity"
	"hwsim/scenario"
)

// grid holds every combination of some axes' values. Figures have one axis along x,
// and a curve for each combination of the others.
type grid struct {
	axes   []scenario.Axis
	points [][]string
	x      int // a load before other numbers before names, and of equals the longest; -1 if there is no axis
}

func newGrid(axes []scenario.Axis) grid {
	g := grid{axes, scenario.Combine(axes), -1}
	best := 0
	for i, a := range axes {
		rank := len(a.Values)
		if values, _ := numbers(a); len(values) > 1 {
			rank += scenario.MaxPoints
			if leaf(a.Key) == "load" {
				rank += scenario.MaxPoints
			}
		}
		if rank >= best {
			g.x, best = i, rank
		}
	}
	return g
}

// leaf returns a key's last part.
func leaf(key string) string { return strings.ToLower(key[strings.LastIndex(key, ".")+1:]) }

// numbers returns an axis's values, if all are plain numbers, or all are times, sizes or rates.
// The latter are given in the unit of the first, which it returns too.
func numbers(a scenario.Axis) (values []float64, unit string) {
	plain := func(text string) (float64, error) { return strconv.ParseFloat(text, 64) }
	_, unit = quantity.Split(unquoted(a.Values[0]))
	for _, read := range []func(string) (float64, error){plain, quantity.Nanoseconds, quantity.Bytes, quantity.Gbps} {
		one, err := read("1" + unit)
		if err != nil {
			continue
		}
		for _, text := range a.Values {
			value, err := read(unquoted(text))
			if err != nil || math.IsNaN(value-value) {
				return nil, ""
			}
			values = append(values, value/one)
		}
		return values, unit
	}
	return nil, ""
}

func unquoted(text string) string { return strings.Trim(text, `"'`) }

// stride returns the points between two values of an axis.
func (g grid) stride(axis int) int {
	stride := 1
	for _, a := range g.axes[axis+1:] {
		stride *= len(a.Values)
	}
	return stride
}

// value returns which of an axis's values a point has.
func (g grid) value(point, axis int) int { return point / g.stride(axis) % len(g.axes[axis].Values) }

// curve returns the curve that a point lies on.
func (g grid) curve(point int) int {
	if g.x < 0 {
		return 0
	}
	stride := g.stride(g.x)
	return point/(stride*len(g.axes[g.x].Values))*stride + point%stride
}

// detailed picks the few points that are shown over time: all, or else the ends of the first curves.
func (g grid) detailed(point int) bool {
	const few = 4
	return len(g.points) <= few || g.curve(point) < few && g.value(point, g.x) == len(g.axes[g.x].Values)-1
}

// label names a point in few words, by the axes that tell it from others. It may leave out x.
func (g grid) label(point int, withX bool) string {
	var words []string
	for i, a := range g.axes {
		if len(a.Values) == 1 || i == g.x && !withX {
			continue
		}
		key := leaf(a.Key)
		endsAlike := func(other scenario.Axis) bool { return other.Key != a.Key && leaf(other.Key) == key }
		if slices.ContainsFunc(g.axes, endsAlike) {
			key = strings.TrimPrefix(a.Key, "traffic.")
		}
		words = append(words, key+" = "+a.Values[g.value(point, i)])
	}
	return strings.Join(words, ", ")
}

// units holds the unit of each key that has one: by the whole key, or else by its last part.
var units = map[string]string{
	"buffer": "flits", "output_buffer": "flits", "packet": "flits", "message": "flits", "ugal_threshold": "flits",
	"n_max": "flits", "n_min": "flits", "nic.srp.window": "flits", "queue": "flits", "low": "flits", "high": "flits",

	"warmup": "cycles", "window": "cycles", "ttw": "cycles", "link_latency": "cycles", "global_latency": "cycles",
	"start": "cycles", "stop": "cycles", "halt": "cycles", "protocol_start": "cycles",
	"period": "cycles", "step": "cycles", "cap": "cycles",

	"width": "bits", "burst": "messages", "outstanding": "messages",
}

// xAxis returns the figures' x axis, and where on it each point lies. Values that
// grow by factors, such as 16, 32, 64, 128, get a logarithmic one.
func (g grid) xAxis() (axis figure.Axis, at func(point int) float64) {
	if g.x < 0 {
		return figure.Named("", "as given"), func(int) float64 { return 0 }
	}
	a := g.axes[g.x]
	values, unit := numbers(a)
	unit = cmp.Or(unit, units[a.Key], units[leaf(a.Key)])
	axis.Label = a.Key
	if leaf(a.Key) == "load" {
		axis.Label = "Load of " + strings.TrimSuffix(strings.TrimPrefix(a.Key, "traffic."), ".load") + " " + report.Rate
	} else if unit != "" && values != nil {
		axis.Label += " (" + unit + ")"
	}
	if len(values) < 2 {
		return figure.Named(axis.Label, a.Values...), func(point int) float64 { return float64(g.value(point, g.x)) }
	}
	sorted := slices.Sorted(slices.Values(values))
	low, middle, high := sorted[0], sorted[(len(sorted)-1)/2], sorted[len(sorted)-1]
	axis.Log = len(sorted) > 2 && low > 0 && high >= 8*low && middle < high/3
	fractional := slices.ContainsFunc(sorted, func(v float64) bool { return v != math.Trunc(v) })
	if len(sorted) <= 10 && !fractional && (axis.Log || high-low < 16) {
		for _, value := range sorted {
			axis.Ticks = append(axis.Ticks, figure.Tick{At: value, Label: experiment.Brief(value, 4)})
		}
		margin := (high - low) / 20
		axis.Min, axis.Max = low-margin, high+margin
		if axis.Log {
			axis.Min, axis.Max = low/1.2, high*1.2
		}
	}
	return axis, func(point int) float64 { return values[g.value(point, g.x)] }
}

// cells returns a point's settings as columns. A seed has its own.
func (g grid) cells(point int, withSeed bool) (row report.Row) {
	for i, a := range g.axes {
		if withSeed || !a.Is("seed") {
			row = append(row, report.Cell{Column: a.Key, Value: a.Values[g.value(point, i)]})
		}
	}
	return row
}

package figure

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Axis describes one direction of a figure.
type Axis struct {
	Label    string  // with the unit, such as "Latency (cycles)"
	Log      bool    // values of 0 and below are left out
	Min, Max float64 // if Max is above Min, these are its ends; else it fits the data
	Ticks    []Tick  // in place of round numbers
	Beyond   string  // names the band for points that have no bound; by default "saturated"
}

// Tick names a place on an axis.
type Tick struct {
	At    float64
	Label string
}

// Named returns an axis that has these names at 0, 1, 2 and so on.
func Named(label string, names ...string) Axis {
	a := Axis{Label: label, Min: -0.5, Max: float64(len(names)) - 0.5}
	for i, name := range names {
		a.Ticks = append(a.Ticks, Tick{float64(i), name})
	}
	return a
}

// IsNamed tells whether the axis is as Named makes it.
func (a Axis) IsNamed() bool { return a.Ticks != nil && a.Min == -0.5 }

// shows tells whether a value has a place on the axis, if that is long enough.
func (a Axis) shows(value float64) bool {
	return !math.IsNaN(value) && !math.IsInf(value, 0) && (!a.Log || value > 0)
}

// fitted gives the axis round ends that take in the values, unless it has ends.
func (a Axis) fitted(values []float64) Axis {
	if a.Max > a.Min && a.shows(a.Min) {
		return a
	}
	values = slices.DeleteFunc(values, func(v float64) bool { return !a.shows(v) })
	if len(values) == 0 {
		values = []float64{1}
	}
	low, high := slices.Min(values), slices.Max(values)
	flat := high-low <= 1e-6*math.Abs(high)
	if a.Log {
		if flat {
			low, high = low/2, high*2
		}
		a.Min, a.Max = 1/roundUp(1/low), roundUp(high)
		return a
	}
	if flat {
		low, high = min(0, 2*low), max(1, 2*high)
	}
	step := tickStep(low, high)
	a.Min, a.Max = step*math.Floor(low/step+slack), step*math.Ceil(high/step-slack)
	return a
}

// slack forgives the rounding of floats.
const slack = 1e-9

// roundUp returns the next of ... 0.5, 1, 2, 5, 10, 20 ...
func roundUp(value float64) float64 {
	decade := math.Pow(10, math.Floor(math.Log10(value)))
	for _, factor := range []float64{1, 2, 5} {
		if value <= factor*decade*(1+slack) {
			return factor * decade
		}
	}
	return 10 * decade
}

func tickStep(low, high float64) float64 { return roundUp((high - low) / 8) }

func (a Axis) roundTicks() (ticks []Tick) {
	if !a.Log {
		step := tickStep(a.Min, a.Max)
		for i := range 10 {
			at := step * (math.Ceil(a.Min/step-slack) + float64(i))
			ticks = append(ticks, Tick{at, a.spell(at)})
		}
		return ticks
	}
	for decade := math.Pow(10, math.Floor(math.Log10(a.Min))); decade <= a.Max*(1+slack); decade *= 10 {
		for _, factor := range []float64{1, 2, 3, 4, 5, 6, 7, 8, 9} {
			tick := Tick{At: factor * decade}
			if factor == 1 || (factor == 2 || factor == 5) && a.Max/a.Min < 1000 {
				tick.Label = a.spell(tick.At)
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

// spell writes 20000 as 20k. A linear axis keeps to one such unit.
func (a Axis) spell(value float64) string {
	size, unit := max(-a.Min, a.Max), ""
	if a.Log {
		size = value
	}
	switch {
	case value == 0:
		return "0"
	case size >= 1e6:
		value, unit = value/1e6, "M"
	case size >= 1e4:
		value, unit = value/1e3, "k"
	}
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', 10, 64), 64)
	return strconv.FormatFloat(value, 'f', -1, 64) + unit
}

// setUp styles one of a plot's axes. A tick's label gets at most that much room.
func (a Axis) setUp(axis *plot.Axis, room vg.Length) {
	axis.Min, axis.Max, axis.Padding = a.Min, a.Max, 0
	axis.Tick.Label.Font, axis.Tick.Length = lettering(9, 0, 0).Font, 4
	if a.Log {
		axis.Scale = plot.LogScale{}
	}
	ticks := a.Ticks
	if ticks == nil {
		ticks = a.roundTicks()
	}
	var marks plot.ConstantTicks
	for _, tick := range ticks {
		if !a.shows(tick.At) {
			continue
		}
		if place := axis.Norm(tick.At); place > -slack && place < 1+slack {
			label := fit(tick.Label, axis.Tick.Label, room)
			marks = append(marks, plot.Tick{Value: min(max(tick.At, a.Min), a.Max), Label: label})
		}
	}
	axis.Tick.Marker = marks
}

// newPlot returns a plot with these fitted axes. Names along x are slanted if they would collide.
func newPlot(x, y Axis) *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	x.setUp(&p.X, width/4)
	y.setUp(&p.Y, width/3)
	style := &p.X.Tick.Label
	crowds := func(t Tick) bool { return style.Width(t.Label)*vg.Length(len(x.Ticks)) > 0.8*width }
	if slices.ContainsFunc(x.Ticks, crowds) {
		style.Rotation, style.XAlign, style.YAlign = math.Pi/5, text.XRight, text.YTop
	}
	return p
}

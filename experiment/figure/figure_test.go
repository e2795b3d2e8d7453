package figure

import (
	"bytes"
	"encoding/xml"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestASaturatedValueIsNeverDrawn(t *testing.T) {
	draw := func(p Point) []byte {
		series := []Series{{Points: []Point{{X: 0, Y: 5}, p}}}
		return append(Lines{Series: series}.SVG(), Bars{X: Named("", "a", "b"), Series: series}.SVG()...)
	}
	low, high := draw(Point{X: 1, Y: 3, Saturated: true}), draw(Point{X: 1, Y: 900, Margin: 9, Saturated: true})
	stable := draw(Point{X: 1, Y: 3})
	marked := bytes.Count(low, []byte(">saturated<")) == 2
	if !bytes.Equal(low, high) || !marked || bytes.Contains(stable, []byte("saturated")) {
		t.Error("a saturated point must show as a mark, and by nothing else")
	}
}

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct {
		axis   Axis
		values []float64
		want   []string
	}{
		{Axis{}, []float64{0, 0.29}, []string{"0", "0.05", "0.1", "0.15", "0.2", "0.25", "0.3"}},
		{Axis{}, []float64{0, 110000}, []string{"0", "20k", "40k", "60k", "80k", "100k", "120k"}},
		{Axis{Log: true}, []float64{0, 8, 70}, []string{"5", "10", "20", "50", "100"}},
	} {
		var got []string
		for _, tick := range newPlot(c.axis.fitted(c.values), Axis{Max: 1}).X.Tick.Marker.Ticks(0, 0) {
			if !tick.IsMinor() {
				got = append(got, tick.Label)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%v: got %q", c.values, got)
		}
	}
}

func TestAnyDataGivesSoundSVG(t *testing.T) {
	numbers := []float64{0, 1, -3, 1e-9, 0.5, 0.5 + 1e-15, 7e12, 9e18, math.NaN(), math.Inf(1)}
	names := []string{"", "a", "<b>&\x00\n\xff\uffff", strings.Repeat("long ", 200)}
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float64 { return numbers[random.IntN(len(numbers))] }
	name := func() string { return names[random.IntN(len(names))] }
	axis := func() Axis { return Axis{Label: name(), Log: random.IntN(2) == 0} }
	for round := range 60 {
		series := make([]Series, random.IntN(4))
		for i := range series {
			series[i].Name = name()
			for range random.IntN(4) {
				series[i].Points = append(series[i].Points, Point{number(), number(), number(), random.IntN(4) == 0})
			}
		}
		for _, f := range []Figure{
			Lines{name(), axis(), axis(), series, []Span{{name(), 0, 1}}},
			Bars{name(), Named(name(), name(), name()), axis(), series},
			HeatMap{Title: name(), Scale: axis(), Rows: [][]float64{{number(), number()}}},
		} {
			svg := f.SVG()
			if err := xml.Unmarshal(svg, new(struct{})); err != nil || notANumber.Match(svg) {
				t.Fatalf("round %d, %T: %v %s", round, f, err, notANumber.Find(svg))
			}
		}
	}
}

var notANumber = regexp.MustCompile(`["ML, ][+-]?(NaN|Inf)\b`)

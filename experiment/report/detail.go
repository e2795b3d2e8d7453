package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

// spans is the number of steps in which a report shows time.
const spans = 100

// Detail is how a run went over time.
type Detail struct {
	Window int64                `json:"window"`
	Series [][]experiment.Point `json:"series"` // of each group
	Tree   *Tree                `json:"tree"`
}

// Measure is experiment.Run for a run that will be reported on. The result gains Usage, and is otherwise the same.
func Measure(ctx context.Context, s *scenario.Scenario, options experiment.Options) (
	*experiment.Result, *Detail, error,
) {
	s, err := s.Build()
	if err != nil {
		return nil, nil, err
	}
	options.Samples = spans
	r, err := experiment.Run(ctx, s, options)
	if err != nil {
		return nil, nil, err
	}
	d := &Detail{Window: cmp.Or(s.Window, r.BatchCycles), Tree: NewTree(r.Usage)}
	for _, g := range r.Traffic {
		series := g.Series
		if s.Window == 0 {
			series = g.Batches
		}
		d.Series = append(d.Series, series)
	}
	return r, d, nil
}

// Panels draws the run over time. The title and the files' prefix tell it from others on the page.
func (d *Detail) Panels(r *experiment.Result, title, prefix string) []figure.Panel {
	time := figure.Axis{Label: "Time (cycles)", Max: float64(d.Tree.End)}
	throughput := figure.Lines{Title: title, X: time, Y: figure.Axis{Label: "Accepted " + Rate}}
	if r.Warmup > 0 {
		throughput.Spans = []figure.Span{{Name: "warm-up", To: float64(r.Warmup)}}
	}
	latency := throughput
	together := (len(d.Series[0]) + 4*spans - 1) / (4 * spans)
	for i, g := range r.Traffic {
		accepted, delay := overTime(d.Series[i], together, d.Window)
		throughput.Series = append(throughput.Series, figure.Series{Name: g.Name, Points: accepted})
		if g.Saturated {
			g.Name += " (saturated)"
		}
		latency.Series = append(latency.Series, figure.Series{Name: g.Name, Points: delay})
	}
	latency.Y = LatencyAxis("Mean latency", latency.Series)
	buffers, links := d.Tree.Buffers(), d.Tree.Links()
	buffers.Title, links.Title = title, title
	window := fmt.Sprintf("in windows of %d cycles.", d.Window*int64(together))
	return slices.Concat(
		Split(prefix+"throughput-series", "What each group got through, "+window, throughput),
		Split(prefix+"latency-series", "The latency of the messages that were completed, "+window, latency),
		[]figure.Panel{{
			File: prefix + "buffer-use.svg", Figure: buffers,
			Caption: "How full the buffer at the end of each link is. The root is the link from " + d.Tree.Root +
				". A congestion tree shows as dark that climbs from band to band, and widens within each.",
		}, {
			File: prefix + "link-use.svg", Figure: links,
			Caption: "How busy the same links are. Those that do not lead to the root stand aside.",
		}},
	)
}

// overTime draws that many windows as one point, in the middle of their time.
func overTime(series []experiment.Point, together int, window int64) (accepted, latency []figure.Point) {
	for windows := range slices.Chunk(series, max(together, 1)) {
		var flits, weights, delays float64
		for _, w := range windows {
			flits += w.Accepted
			if w.Latency != nil {
				weights += w.Accepted
				delays += w.Accepted * *w.Latency
			}
		}
		middle := float64(windows[0].Cycle) + float64(window)*float64(len(windows))/2
		accepted = append(accepted, figure.Point{X: middle, Y: flits / float64(len(windows))})
		latency = append(latency, figure.Point{X: middle, Y: delays / weights}) // NaN, a gap, if nothing was completed
	}
	return accepted, latency
}

// Tail is a latency distribution in few points: a latency, and the share of the messages that took that long or longer.
type Tail [][2]float64

// TailOf keeps a point wherever the share, or the rest, has changed by a tenth.
func TailOf(bins []fabric.Bin) (tail Tail) {
	var total, faster int64
	for _, bin := range bins {
		total += bin.Count
	}
	last := math.Inf(-1)
	for i, bin := range bins {
		odds := math.Log(float64(faster+1) / float64(total-faster))
		if step := odds - last; step > 0.1 && (odds > -4 || step > 1) || i == len(bins)-1 {
			tail, last = append(tail, [2]float64{float64(bin.Latency), float64(total-faster) / float64(total)}), odds
		}
		faster += bin.Count
	}
	return tail
}

// Series returns the tail as a line.
func (t Tail) Series(name string) figure.Series {
	s := figure.Series{Name: name, NoMarkers: len(t) > 1}
	for _, point := range t {
		s.Points = append(s.Points, figure.Point{X: point[0], Y: point[1]})
	}
	return s
}

// Distribution draws tails, on a scale that shows the rare slow messages.
func Distribution(caption string, tails []figure.Series) []figure.Panel {
	var latencies []figure.Point
	for _, tail := range tails {
		for _, point := range tail.Points {
			latencies = append(latencies, figure.Point{Y: point.X})
		}
	}
	x := LatencyAxis("Latency", []figure.Series{{Points: latencies}})
	y := figure.Axis{Label: "Share of messages at least this slow", Log: true}
	return Split("latency-distribution", caption, figure.Lines{X: x, Y: y, Series: tails})
}

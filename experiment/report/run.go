package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/scenario"
)

// WriteRun writes the report of one run, from what Measure returned.
func WriteRun(folder, title string, origin Origin, s *scenario.Scenario, r *experiment.Result, d *Detail) error {
	s, err := s.Build()
	if err != nil {
		return err
	}
	ran := *s
	ran.Warmup, ran.Cycles = r.Warmup, r.Cycles
	made, err := origin.Section(&ran, "This scenario repeats the run.")
	if err != nil {
		return err
	}
	var text strings.Builder
	brief := *r
	brief.Traffic = slices.Clone(r.Traffic)
	var rows, series []Row
	var names []string
	var tails []figure.Series
	rates := []figure.Series{{Name: "offered"}, {Name: "accepted"}}
	for i, g := range r.Traffic {
		brief.Traffic[i].Series = nil
		rows, names = append(rows, append(Row{{Column: "seed", Value: r.Seed}}, RowOf(r, i)...)), append(names, g.Name)
		series = append(series, SeriesRows(nil, g.Name, d.Series[i])...)
		rates[0].Points = append(rates[0].Points, figure.Point{X: float64(i), Y: g.Offered})
		rates[1].Points = append(rates[1].Points, figure.Point{X: float64(i), Y: g.Accepted})
		if g.Distribution != nil {
			tails = append(tails, TailOf(g.Distribution).Series(g.Name))
		}
	}
	_ = brief.WriteText(&text) // a builder takes everything
	throughput := figure.Lines{
		X: figure.Named("Traffic group", names...), Y: figure.Axis{Label: "Rate " + Rate}, Series: rates,
	}
	panels := slices.Concat(
		Split("throughput", "What each group offered and got through.", throughput),
		Distribution("The latency of messages. A saturated group has no line, since its latency does not settle.", tails),
		slowdownPanels(r),
	)
	page := figure.Page{Title: title, Sections: []figure.Section{
		{Title: "Results", Code: text.String()},
		{Title: "Throughput and latency", Panels: panels},
		{Title: "Over time", Panels: slices.Concat(d.Panels(r, "", ""), watchPanels(r.Usage))},
		made,
	}}
	files := Files{
		"results.csv":      Table(rows),
		"series.csv":       Table(series),
		"distribution.csv": distributionTable(r),
		"usage.csv":        usageTable(r.Usage),
		"queue-series.csv": queueTable(r.Usage),
		"flow-series.csv":  flowTable(r.Usage),
	}
	if r.ByLane != nil {
		files["lanes.csv"] = Table(LaneRows(nil, r))
	}
	if table := slowdownTable(r); table != nil {
		files["slowdown.csv"] = table
	}
	return Write(folder, page, files)
}

func distributionTable(r *experiment.Result) [][]string {
	table := [][]string{{"traffic", "latency", "messages"}}
	for _, g := range r.Traffic {
		for _, bin := range g.Distribution {
			table = append(table, []string{g.Name, fmt.Sprint(bin.Latency), fmt.Sprint(bin.Count)})
		}
	}
	return table
}

// mostLinks bounds usage.csv, which keeps the most congested.
const mostLinks = 2048

func usageTable(u *experiment.Usage) [][]string {
	var links []*experiment.LinkUsage
	for i := range u.Links {
		links = append(links, &u.Links[i])
	}
	if len(links) > mostLinks {
		sortByCongestion(links)
		links = links[:mostLinks]
	}
	share := func(values []float32, span int) string {
		if values == nil {
			return ""
		}
		return strconv.FormatFloat(float64(values[span]), 'f', -1, 32)
	}
	table := [][]string{{"from", "port", "to", "cycle", "busy", "buffer"}}
	for _, l := range links {
		for span := range l.Busy {
			port, cycle := strconv.Itoa(l.Port), strconv.FormatInt(u.Cycles[span], 10)
			table = append(table, []string{l.From, port, l.To, cycle, share(l.Busy, span), share(l.Buffer, span)})
		}
	}
	return table
}

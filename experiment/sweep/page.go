package sweep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"hwsim/experiment/figure"
	"hwsim/experiment/report"
)

// mostRows bounds the table on the page.
const mostRows = 2000

// metric is a figure of a run that is drawn against x.
type metric struct{ column, file, label, caption string }

// metrics returns throughput and latency, and those others that some point has.
func (r *Results) metrics() []metric {
	const band = " A saturated point has no finite latency, and is marked above the scale."
	metrics := []metric{
		{"accepted", "throughput", "Accepted " + report.Rate, "What got through."},
		{"latency_mean", "latency", "Mean latency", "From a message's creation to its delivery." + band},
		{"latency_p99", "latency-p99", "99th percentile of latency", "One message in a hundred took longer." + band},
	}
	if r.rated() {
		mean, tail := metrics[1], metrics[2]
		mean.column, tail.column = "latency_us_mean", "latency_us_p99"
		metrics = []metric{{"gbps", "throughput", "Accepted (Gb/s per source)", "What got through."}, mean, tail}
	}
	for _, m := range []metric{
		{"dropped", "dropped", "Dropped " + report.Rate, "Speculative flits that outwaited their budget."},
		{
			"completion", "completion", "Completion (cycles)",
			"When the last message of the traces and phases was delivered. " +
				"A run that ended sooner is marked above the scale.",
		},
		{"recovery_depth", "depth", "Drop in throughput (share)", "How far throughput fell in its worst window."},
		{
			"recovery_time", "recovery", "Time to recover (cycles)",
			"From the onset. A point that had not recovered by the run's end is marked above the scale.",
		},
	} {
		has := func(s Summary) bool { return s.Figures[m.column].Mean > 0 || s.beyond(m.column) != "" }
		if slices.ContainsFunc(r.Points, has) {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// rated tells whether the scenario has a link rate, so that results lead with Gb/s and microseconds.
func (r *Results) rated() bool { return r.plan.first.Network.LinkRate > 0 }

// Write puts the report in a folder.
func (r *Results) Write(folder string, origin report.Origin) error {
	s := r.plan.sweep
	first := *r.plan.first
	if run := r.records[r.plan.firstPoint*s.Seeds].Result; run != nil { // it may have found these
		first.Warmup, first.Cycles = run.Warmup, run.Cycles
	}
	made, err := origin.Section(&first, "This is the first point's scenario. "+
		"The others differ in the keys that the command varies, and in any warmup and cycles that their runs found.")
	if err != nil {
		return err
	}
	failures := [][]string{{"run", "cause"}}
	for _, f := range r.Failures {
		failures = append(failures, []string{f.Name, f.Message})
	}
	page := figure.Page{Title: "Sweep of " + s.file, Text: r.legend()}
	if len(r.Failures) > 0 {
		page.Sections = append(page.Sections, figure.Section{
			Title: "Failures", Text: "These have no results, and are left out below.", Table: failures,
		})
	}
	if doubts := r.doubts(); doubts != nil {
		page.Sections = append(page.Sections, figure.Section{
			Title: "Not steady", Text: "The figures of these points cannot be trusted yet.",
			Code: strings.Join(doubts, "\n"),
		})
	}
	var panels []figure.Panel
	for _, m := range r.metrics() {
		panels = append(panels, r.draw(s.runs, r.Points, m)...)
	}
	panels = append(panels, r.distribution()...)
	page.Sections = append(page.Sections, figure.Section{Title: "Throughput and latency", Panels: panels})
	if r.Saturation != nil {
		m := metric{
			"saturation_load", "saturation", "Saturation load " + report.Rate,
			"The highest load that the group can keep up; 1 if none saturates it.",
		}
		page.Sections = append(page.Sections, figure.Section{
			Title: "Saturation", Panels: r.draw(s.searches, r.Saturation, m), Table: r.saturationTable(),
		})
	}
	points := figure.Section{Title: "Points", Table: r.pointTable()}
	if len(points.Table) > mostRows+1 {
		points.Text, points.Table = fmt.Sprintf("The first %d; summary.csv has all.", mostRows), points.Table[:mostRows+1]
	}
	page.Sections = slices.Concat(page.Sections, []figure.Section{points}, r.details(), []figure.Section{made})
	return report.Write(folder, page, r.tables())
}

// draw has a curve for each combination of the axes besides x, and for each group.
func (r *Results) draw(g grid, summaries []Summary, m metric) []figure.Panel {
	x, at := g.xAxis()
	lines := figure.Lines{X: x, Y: figure.Axis{Label: m.label}}
	// A completion is that of the whole run, and a group that never has the figure gets no curve.
	has := map[int]bool{}
	for _, s := range summaries {
		if _, known := s.Figures[m.column]; known || s.beyond(m.column) != "" {
			has[s.group] = m.column != "completion" || s.group == 0
		}
	}
	summaries = slices.DeleteFunc(slices.Clone(summaries), func(s Summary) bool { return !has[s.group] })
	slices.SortStableFunc(summaries, func(a, b Summary) int {
		return cmp.Or(a.group-b.group, g.curve(a.point)-g.curve(b.point), cmp.Compare(at(a.point), at(b.point)))
	})
	groups := len(r.plan.first.Traffic) > 1 && m.column != "completion"
	for i, s := range summaries {
		if i == 0 || s.group != summaries[i-1].group || g.curve(s.point) != g.curve(summaries[i-1].point) {
			lines.Series = append(lines.Series, figure.Series{Name: name(s.Traffic, groups, g.label(s.point, false))})
		}
		p := figure.Point{X: at(s.point), Y: math.NaN(), Saturated: s.beyond(m.column) != ""}
		lines.Y.Beyond = cmp.Or(lines.Y.Beyond, s.beyond(m.column))
		if estimate, known := s.Figures[m.column]; known {
			p.Y, p.Margin = estimate.Mean, estimate.Margin
		}
		line := &lines.Series[len(lines.Series)-1]
		line.Points = append(line.Points, p)
	}
	if strings.HasPrefix(m.column, "latency_") {
		lines.Y = report.LatencyAxis(m.label, lines.Series)
		if r.rated() {
			lines.Y.Label = m.label + " (µs)"
		}
	} else if m.column == "recovery_depth" {
		lines.Y.Max = 1
	}
	if slices.ContainsFunc(summaries, func(s Summary) bool { return s.Doubt != "" }) {
		m.caption += " Some points are not steady, and are named above."
	}
	return report.Split(m.file, m.caption, lines)
}

// name joins a label to its group's name, if there are several groups.
func name(group string, groups bool, label string) string {
	if !groups {
		return label
	}
	return strings.TrimSuffix(group+": "+label, ": ")
}

// distribution draws the first seed's tails. If they are many, it draws each curve's last that is not saturated.
func (r *Results) distribution() []figure.Panel {
	s := r.plan.sweep
	tail := func(p Summary) report.Tail {
		if run := r.records[p.point*s.Seeds]; run.Result != nil && !p.Saturated {
			return run.Tails[p.group]
		}
		return nil
	}
	shown := slices.DeleteFunc(slices.Clone(r.Points), func(p Summary) bool { return len(tail(p)) == 0 })
	if len(shown) > report.MostLines {
		last := map[[2]int]int{}
		for _, p := range shown {
			last[[2]int{p.group, s.runs.curve(p.point)}] = p.point
		}
		// A lone curve shows more of its points, evenly spaced.
		every, end := len(shown)/report.MostLines+1, shown[len(shown)-1].point
		shown = slices.DeleteFunc(shown, func(p Summary) bool {
			return last[[2]int{p.group, s.runs.curve(p.point)}] != p.point && (len(last) > 1 || (end-p.point)%every != 0)
		})
	}
	var tails []figure.Series
	for _, p := range shown {
		tails = append(tails, tail(p).Series(name(p.Traffic, len(r.plan.first.Traffic) > 1, s.runs.label(p.point, true))))
	}
	return report.Distribution("The latency of messages with the first seed, at points that are not saturated.", tails)
}

// details shows a few runs over time.
func (r *Results) details() (sections []figure.Section) {
	s := r.plan.sweep
	for task, run := range r.records {
		if run.Detail != nil {
			label := s.runs.label(task/s.Seeds, true)
			panels := run.Detail.Panels(run.Result, label, fmt.Sprintf("point-%d-", task/s.Seeds+1))
			sections = append(sections, figure.Section{
				Title:  strings.TrimSuffix("Over time: "+label, ": "),
				Text:   fmt.Sprintf("With seed %d.", run.Result.Seed),
				Panels: panels,
			})
		}
	}
	return sections
}

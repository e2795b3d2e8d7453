package sweep

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"hwsim/experiment"
	"hwsim/experiment/report"
)

// tables returns the CSV files. They depend on the results alone, not on where or in which order those were made.
func (r *Results) tables() report.Files {
	s := r.plan.sweep
	settings := func(g grid, task, offset int) report.Row {
		return append(g.cells(task/s.Seeds, false), report.Cell{Column: "seed", Value: r.plan.seed(offset + task)})
	}
	var runs, series, lanes, summaries, searches []report.Row
	for task, run := range r.records {
		if run.Result == nil {
			continue
		}
		lanes = append(lanes, report.LaneRows(settings(s.runs, task, 0), run.Result)...)
		for i, g := range run.Result.Traffic {
			runs = append(runs, append(settings(s.runs, task, 0), report.RowOf(run.Result, i)...))
			series = append(series, report.SeriesRows(settings(s.runs, task, 0), g.Name, g.Series)...)
		}
	}
	for _, summary := range r.Points {
		summaries = append(summaries, append(s.runs.cells(summary.point, true), summary.row()...))
	}
	for task, found := range r.searches {
		if found != nil {
			row := append(settings(s.searches, task, len(r.records)), report.Cell{Column: "traffic", Value: s.Saturation})
			searches = append(searches, append(row, report.Cells(found)...))
		}
	}
	files := report.Files{"results.csv": report.Table(runs), "summary.csv": report.Table(summaries)}
	if runs == nil {
		files["results.csv"] = report.Table([]report.Row{append(settings(s.runs, 0, 0), columns...)})[:1]
	}
	if series != nil {
		files["series.csv"] = report.Table(series)
	}
	if lanes != nil {
		files["lanes.csv"] = report.Table(lanes)
	}
	if searches != nil {
		files["saturation.csv"] = report.Table(searches)
	}
	return files
}

// columns has the columns of a run's row, and no values.
var columns = report.RowOf(&experiment.Result{Traffic: make([]experiment.GroupResult, 1)}, 0)

// row has two columns for each figure: its mean, and half its confidence interval.
func (s Summary) row() report.Row {
	row := report.Row{
		{Column: "traffic", Value: s.Traffic}, {Column: "seeds", Value: s.Seeds},
		{Column: "saturated", Value: s.Saturated},
	}
	for _, column := range columns {
		estimate, known := s.Figures[column.Column]
		mean := report.Cell{Column: column.Column, Optional: !strings.HasPrefix(column.Column, "latency_")}
		margin := report.Cell{Column: column.Column + "_ci95", Optional: true}
		if known {
			mean.Value = estimate.Mean
		}
		if known && (s.Seeds > 1 || estimate.Margin > 0) {
			margin.Value = estimate.Margin
		}
		row = append(row, mean, margin)
	}
	return append(row, report.Cell{Column: "steady", Value: s.Steady})
}

// brief gives a figure for people.
func (s Summary) brief(column string) string {
	estimate, known := s.Figures[column]
	switch {
	case !known:
		return cmp.Or(s.beyond(column), "-")
	case estimate.Margin < 1e-9*estimate.Mean || estimate.Margin == 0:
		return experiment.Brief(estimate.Mean, 4)
	}
	return experiment.Brief(estimate.Mean, 4) + " ± " + experiment.Brief(estimate.Margin, 2)
}

// briefTable shows summaries to people.
func briefTable(g grid, summaries []Summary, columns ...string) [][]string {
	var rows []report.Row
	for _, s := range summaries {
		row := append(g.cells(s.point, true), report.Cell{Column: "traffic", Value: s.Traffic})
		for _, column := range columns {
			row = append(row, report.Cell{Column: column, Value: s.brief(column)})
		}
		rows = append(rows, row)
	}
	return report.Table(rows)
}

func (r *Results) pointTable() [][]string {
	var shown []string
	for _, m := range r.metrics() {
		shown = append(shown, m.column)
	}
	if r.rated() {
		shown = append(shown, "accepted")
	}
	shown = slices.Insert(shown, slices.Index(shown, "accepted"), "offered")
	bounded := func(s Summary) bool {
		bound, known := s.Figures["bound_load"]
		return known && bound.Mean < 1
	}
	if slices.ContainsFunc(r.Points, bounded) {
		shown = slices.Insert(shown, slices.Index(shown, "accepted")+1, "bound_load")
	}
	return briefTable(r.plan.sweep.runs, r.Points, shown...)
}

func (r *Results) saturationTable() [][]string {
	return briefTable(r.plan.sweep.searches, r.Saturation, "saturation_load", "accepted_at_full_load")
}

func (r *Results) legend() string {
	text := "Rates are flits per source per cycle; latencies are cycles."
	if r.rated() {
		text = "gbps is Gb/s accepted per source, and latency_us is in microseconds. " +
			"Other rates are flits per source per cycle."
	}
	if seeds := r.plan.sweep.Seeds; seeds > 1 {
		text += fmt.Sprintf(" Figures are means over %d seeds, with 95%% confidence intervals.", seeds)
	} else {
		text += " Margins are each run's own 95% confidence intervals."
	}
	if slices.ContainsFunc(r.Points, func(s Summary) bool { return s.Unfinished }) {
		text += " An unfinished run ended before its traces or phases did, " +
			"and its latencies leave out what was not delivered; raise cycles."
	}
	if r.rated() {
		text = strings.TrimSpace(text + " " + r.depthNote())
	}
	return text
}

func (r *Results) depthNote() string {
	var runs []*experiment.Result
	for _, run := range r.records {
		runs = append(runs, run.Result)
	}
	return experiment.DepthNote(runs...)
}

// doubts returns a line for each of the first few points whose figures cannot be trusted yet.
func (r *Results) doubts() (lines []string) {
	const few = 20
	for _, s := range r.Points {
		if s.Doubt != "" {
			where := strings.TrimSpace(r.plan.sweep.point(s.point).String() + " " + s.Traffic)
			lines = append(lines, fmt.Sprintf("NOT STEADY: %s: %s.", where, s.Doubt))
		}
	}
	if len(lines) > few {
		return append(lines[:few], fmt.Sprintf("%d more are not steady; summary.csv marks all.", len(lines)-few))
	}
	return lines
}

// WriteText writes the results as tables for people.
func (r *Results) WriteText(to io.Writer) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	for _, table := range [][][]string{r.pointTable(), r.saturationTable()} {
		for _, row := range table {
			fmt.Fprintln(w, strings.Join(row, "\t"))
		}
		if table != nil {
			fmt.Fprintln(w)
		}
	}
	fmt.Fprintln(w, r.legend())
	for _, line := range r.doubts() {
		fmt.Fprintln(w, line)
	}
	if len(r.Failures) > 0 {
		fmt.Fprintf(w, "FAILED: %d, and left out; %d runs have results.\n", len(r.Failures), r.Runs)
	}
	return w.Flush()
}

package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/report"
	"hwsim/fault"
	"hwsim/internal/batch"
)

// Results is what a sweep found.
type Results struct {
	Runs       int       `json:"runs"` // and searches, that have a result
	Points     []Summary `json:"points"`
	Saturation []Summary `json:"saturation,omitempty"`
	Failures   []Failure `json:"failures"`
	Notes      []string  `json:"notes,omitempty"` // on how the scenario was read

	plan     *Plan
	records  []record      // of the runs, by their tasks' indexes
	searches []*saturation // likewise
}

// Summary sums up the seeds of a point, for one traffic group.
type Summary struct {
	Settings  map[string]any `json:"settings"`
	Traffic   string         `json:"traffic"`
	Seeds     int            `json:"seeds"`
	Saturated bool           `json:"saturated"`       // with any of them
	Steady    bool           `json:"steady"`          // with all of them
	Doubt     string         `json:"doubt,omitempty"` // of the first that has one
	// Interval repeats the margins of accepted and of the mean latency. With one seed they are those of its run.
	Interval *experiment.Interval `json:"interval,omitempty"`
	// With any of them, the run ended before its traces and phases did, or before the group's throughput was back.
	Unfinished  bool `json:"unfinished,omitzero"`
	Unrecovered bool `json:"unrecovered,omitzero"`
	// Figures holds those that every seed has, by their columns' names. So a point
	// that saturates with one seed has no latency, since the others would flatter it.
	Figures map[string]experiment.Estimate `json:"figures"`

	point, group int
}

// Run does the tasks in a batch that the sweep made, and calls failed, if not nil, for each run that fails.
func (p *Plan) Run(ctx context.Context, b *batch.Batch, failed func(Failure)) (*Results, error) {
	s := p.sweep
	r := &Results{plan: p, Failures: append([]Failure{}, p.Failures...), Notes: p.Notes}
	r.records = make([]record, len(s.runs.points)*s.Seeds)
	r.searches = make([]*saturation, len(s.searches.points)*s.Seeds)
	err := b.Run(ctx, p.Tasks, func(task batch.Task, outcome *batch.Outcome) bool {
		if err := r.take(task.Index, outcome); err != nil {
			name := strings.TrimSpace(fmt.Sprint(s.point(task.Index/s.Seeds), " seed=", p.seed(task.Index)))
			failure := Failure{name, err.Error(), fault.KindOf(err)}
			r.Failures = append(r.Failures, failure)
			if failed != nil {
				failed(failure)
			}
		} else {
			r.Runs++
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	r.summarize()
	return r, nil
}

func (p *Plan) seed(task int) int64 {
	return p.points[task/p.sweep.Seeds].seed + int64(task%p.sweep.Seeds)
}

func (r *Results) take(task int, outcome *batch.Outcome) error {
	if outcome.Kind != fault.None {
		return outcome.Kind.Errorf("%s", outcome.Message)
	}
	if task < len(r.records) {
		return json.Unmarshal(outcome.Value, &r.records[task])
	}
	return json.Unmarshal(outcome.Value, &r.searches[task-len(r.records)])
}

// Kind sums up the failures.
func (r *Results) Kind() (kind fault.Kind) {
	for _, f := range r.Failures {
		kind = kind.And(f.kind)
	}
	return kind
}

func (r *Results) summarize() {
	s := r.plan.sweep
	r.Points = []Summary{}
	for point := range s.runs.points {
		for group := range r.plan.first.Traffic {
			var rows []report.Row
			for _, run := range r.records[point*s.Seeds:][:s.Seeds] {
				if run.Result != nil {
					rows = append(rows, report.RowOf(run.Result, group))
				}
			}
			if rows != nil {
				r.Points = append(r.Points, newSummary(s.runs, point, group, rows[0].Get("traffic").(string), rows))
			}
		}
	}
	for point := range s.searches.points {
		var rows []report.Row
		for _, found := range r.searches[point*s.Seeds:][:s.Seeds] {
			if found != nil {
				rows = append(rows, report.Cells(found))
			}
		}
		if rows != nil {
			summary := newSummary(s.searches, point, 0, s.Saturation, rows)
			saturates := func(row report.Row) bool { return row.Get("lowest_saturated_load") != nil }
			summary.Saturated = slices.ContainsFunc(rows, saturates)
			r.Saturation = append(r.Saturation, summary)
		}
	}
}

// beyond says why a figure has no bound, or returns "".
func (s Summary) beyond(column string) string {
	switch {
	case s.Saturated && strings.HasPrefix(column, "latency_"):
		return "saturated"
	case s.Unfinished && column == "completion":
		return "unfinished"
	case s.Unrecovered && column == "recovery_time":
		return "unrecovered"
	}
	return ""
}

// newSummary takes a row for each seed.
func newSummary(g grid, point, group int, name string, rows []report.Row) Summary {
	s := Summary{
		Settings: map[string]any{}, Traffic: name, Seeds: len(rows), Steady: true,
		Figures: map[string]experiment.Estimate{}, point: point, group: group,
	}
	for _, cell := range g.cells(point, true) {
		s.Settings[cell.Column] = cell.Value
	}
	for _, row := range rows {
		s.Saturated = s.Saturated || row.Get("saturated") == true
		s.Steady = s.Steady && row.Get("steady") != false
		doubt, _ := row.Get("doubt").(string)
		s.Doubt = cmp.Or(s.Doubt, doubt)
		s.Unfinished = s.Unfinished || row.Get("unfinished") == true
		s.Unrecovered = s.Unrecovered || row.Get("recovery_depth") != nil && row.Get("recovery_time") == nil
	}
	for i, cell := range rows[0] {
		var samples []float64
		for _, row := range rows {
			if sample, ok := row[i].Value.(float64); ok {
				samples = append(samples, sample)
			}
		}
		if len(samples) == len(rows) && !strings.HasPrefix(cell.Column, "interval_") {
			s.Figures[cell.Column] = experiment.EstimateOf(samples)
		}
	}
	if len(rows) == 1 {
		s.takeMargins(rows[0])
	}
	if len(rows) > 1 || rows[0].Get("interval_accepted") != nil {
		s.Interval = s.interval()
	}
	return s
}

// takeMargins gives figures the intervals of their one run.
func (s *Summary) takeMargins(run report.Row) {
	for figure, interval := range map[string]string{
		"accepted": "interval_accepted", "gbps": "interval_gbps",
		"latency_mean": "interval_latency", "latency_us_mean": "interval_latency_us",
	} {
		if margin, ok := run.Get(interval).(float64); ok {
			s.Figures[figure] = experiment.Estimate{Mean: s.Figures[figure].Mean, Margin: margin}
		}
	}
}

// interval returns nil for a search, which has no such figures.
func (s *Summary) interval() *experiment.Interval {
	accepted, ok := s.Figures["accepted"]
	if !ok {
		return nil
	}
	interval := &experiment.Interval{Accepted: accepted.Margin, Gbps: s.Figures["gbps"].Margin}
	if latency, ok := s.Figures["latency_mean"]; ok {
		interval.Latency, interval.LatencyUs = &latency.Margin, new(s.Figures["latency_us_mean"].Margin)
	}
	return interval
}

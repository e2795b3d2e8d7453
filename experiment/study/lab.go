package study

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"sync"

	"hwsim/experiment"
	"hwsim/experiment/figure"
	"hwsim/internal/parallel"
	"hwsim/scenario"
)

// lab runs one study's scenarios, and gathers what it finds.
type lab struct {
	ctx     context.Context
	study   Study
	options Options
	folder  string        // holds its scenarios, and gets its results
	jobs    chan struct{} // has a token for each run in progress, in any study

	claims   []Claim
	sections []figure.Section

	mutex sync.Mutex
	runs  map[trial]outcome
}

// trial is a scenario file, and overrides separated by spaces.
type trial struct{ file, settings string }

// outcome waits for a trial's result.
type outcome func() (*experiment.Result, error)

// run simulates a scenario of the study, unless it already has. Each of the settings
// is any number of overrides, separated by spaces. Any goroutine may call it.
func (l *lab) run(file string, settings ...string) (*experiment.Result, error) {
	t := trial{file, strings.Join(strings.Fields(strings.Join(settings, " ")), " ")}
	l.mutex.Lock()
	result, known := l.runs[t]
	if !known {
		result = sync.OnceValues(func() (*experiment.Result, error) { return l.simulate(t, experiment.Options{}) })
		l.runs[t] = result
	}
	l.mutex.Unlock()
	return result()
}

// simulate is run with options, and without a row in the study's tables.
func (l *lab) simulate(t trial, options experiment.Options) (*experiment.Result, error) {
	l.jobs <- struct{}{}
	defer func() { <-l.jobs }()
	if l.ctx.Err() != nil {
		return nil, context.Cause(l.ctx)
	}
	s, err := l.load(t)
	if err != nil {
		return nil, err
	}
	options.Progress = l.options.Progress
	r, err := experiment.Run(l.ctx, s, options)
	if err != nil && l.ctx.Err() == nil {
		err = fmt.Errorf("%s with %s: %w", filepath.Join(l.folder, t.file), t.settings, err)
	}
	return r, err
}

func (l *lab) load(t trial) (*scenario.Scenario, error) {
	return scenario.Load(filepath.Join(l.folder, t.file), l.overrides(t)...)
}

func (l *lab) overrides(t trial) []string {
	return append(strings.Fields(t.settings), l.options.Overrides...)
}

// grid runs a scenario with each of the rows' settings and each of the columns', all at
// once, and returns the results by row and column.
func (l *lab) grid(file string, rows, columns []string) ([][]*experiment.Result, error) {
	return each(l, rows, func(row string) ([]*experiment.Result, error) {
		return each(l, columns, func(column string) (*experiment.Result, error) { return l.run(file, row, column) })
	})
}

// each does work that calls run for all items at once, and returns the results in order.
func each[T, R any](l *lab, items []T, work func(T) (R, error)) ([]R, error) {
	return parallel.Map(l.ctx, len(items), items, func(_ context.Context, item T) (R, error) { return work(item) })
}

// set returns a setting of one key for each value.
func set[T any](key string, choices ...T) []string {
	return values(choices, func(value T) string { return fmt.Sprint(key, "=", value) })
}

// with adds the same overrides to each of some settings.
func with(settings []string, common string) []string {
	return values(settings, func(s string) string { return common + " " + s })
}

func (l *lab) note(kind Kind, claim, published, measured string, holds bool) {
	c := Claim{Study: l.study.Name, Kind: kind, Claim: claim, Published: published, Measured: measured, Holds: holds}
	l.claims = append(l.claims, c)
}

// target notes something that hwsim promises. Write holds so that NaN makes it false.
func (l *lab) target(claim, published, measured string, holds bool) {
	l.note(Target, claim, published, measured, holds)
}

// unchecked notes a target for which a tool was missing or failed.
func (l *lab) unchecked(claim, published string, cause error) {
	l.target(claim, published, firstLine(cause), false)
	l.claims[len(l.claims)-1].Unchecked = true
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

// saturationTolerance is how far a throughput may be from its reference.
const saturationTolerance = 0.01

// saturates is a target for a throughput.
func (l *lab) saturates(claim string, want, got float64) {
	l.target(claim, fmt.Sprintf("%.4g", want), spell("%.4f", got), math.Abs(got-want) <= saturationTolerance)
}

// compare sets a published result beside ours.
func (l *lab) compare(claim, published, measured string, holds bool) {
	l.note(Comparison, claim, published, measured, holds)
}

// calibrate notes a published result that the model's constants were fitted to.
func (l *lab) calibrate(claim, published, measured string, fits bool) {
	l.note(Calibration, claim, published, measured, fits)
}

// show adds to the study's page.
func (l *lab) show(section figure.Section) { l.sections = append(l.sections, section) }

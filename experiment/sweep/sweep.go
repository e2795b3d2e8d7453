// Package sweep runs a scenario at every combination of some keys' values, with several
// seeds each, and can search for the load at which it saturates.
package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hwsim/experiment"
	"hwsim/experiment/report"
	"hwsim/fault"
	"hwsim/hwmodel/traffic"
	"hwsim/internal/batch"
	"hwsim/internal/cache"
	"hwsim/internal/textfile"
	"hwsim/scenario"
)

// Options says what to run.
type Options struct {
	Overrides  []string // as KEY=VALUE
	Axes       []string // see scenario.ParseAxes
	Seeds      int      // at each point, counting up from the scenario's
	Saturation string   // the traffic group whose saturation load is wanted, or ""
}

// Sweep numbers its tasks by point and then by seed: first the runs, then the searches.
type Sweep struct {
	Options
	file, text     string
	runs, searches grid
}

// New reads a scenario file. It checks the options, and leaves the points to Plan.
func New(file string, options Options) (*Sweep, error) {
	axes, err := scenario.ParseAxes(options.Axes)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Options: options, file: file, runs: newGrid(axes)}
	if err := scenario.CheckSeeds(s.Seeds, len(s.runs.points)); err != nil {
		return nil, err
	} else if s.Seeds > 1 && slices.ContainsFunc(axes, func(a scenario.Axis) bool { return a.Is("seed") }) {
		return nil, fault.BadInput.Errorf("--seeds and --vary seed would run some seeds twice; use one of them")
	}
	if s.Saturation != "" {
		if group, ok := strings.CutPrefix(s.Saturation, "traffic."); ok {
			s.Saturation = strings.TrimSuffix(group, ".load")
		}
		s.searches = newGrid(slices.DeleteFunc(slices.Clone(axes), func(a scenario.Axis) bool { return a.Is(s.loadKey()) }))
	}
	s.text, err = textfile.Read(file)
	return s, err
}

func (s *Sweep) parse(ctx context.Context, settings ...string) (*scenario.Scenario, error) {
	return scenario.ParseContext(ctx, s.file, s.text, slices.Concat(s.Overrides, settings)...)
}

// point is one combination of values, and what is to be done there.
type point struct {
	settings []string
	search   bool
	detailed bool // its first seed is shown over time
}

func (s *Sweep) point(i int) point {
	if i < len(s.runs.points) {
		return point{settings: s.runs.points[i], detailed: s.runs.detailed(i)}
	}
	return point{settings: s.searches.points[i-len(s.runs.points)], search: true}
}

func (p point) String() string {
	name := strings.Join(p.settings, " ")
	if p.search {
		return strings.TrimSpace(name + " (saturation)")
	}
	return name
}

// open returns a point's scenario. A search begins at full load.
func (s *Sweep) open(ctx context.Context, p point) (*scenario.Scenario, error) {
	if p.search {
		return s.atLoad(ctx, p, 1)
	}
	return s.parse(ctx, p.settings...)
}

// key names the task at a point, whose scenario has that digest, and at the nth seed from that scenario's.
func (s *Sweep) key(p point, digest string, seed int64, nth int) string {
	kind := "run"
	if p.search {
		kind = "saturation of " + s.Saturation
	} else if p.detailed && nth == 0 {
		kind = "detailed run"
	}
	return cache.Digest(kind, digest, fmt.Sprint(seed+int64(nth)))
}

// digest is batch.Key, but for the seed and for keys that the traffic has no use for.
func digest(s *scenario.Scenario) (string, error) {
	plain := *s
	plain.Seed, plain.Traffic = 0, slices.Clone(s.Traffic)
	for i, g := range s.Fabric().Groups {
		if !hasLoad(&g) {
			plain.Traffic[i].Load = 0
		}
		if g.Trace != nil {
			plain.Traffic[i].Message = 0
		}
	}
	key, err := batch.Key(&plain)
	return key + fmt.Sprint(s.LeftOut()), err
}

func hasLoad(g *traffic.Group) bool {
	return g.Outstanding == 0 && g.Trace == nil && g.Phases == 0 && g.Workload == ""
}

// record is what a run stores.
type record struct {
	Result *experiment.Result `json:"result"`
	Tails  []report.Tail      `json:"tails"` // of each group
	Detail *report.Detail     `json:"detail,omitempty"`
}

// Batch returns a batch that does this sweep's tasks, and keeps their results in a folder.
func (s *Sweep) Batch(folder string) *batch.Batch {
	b := &batch.Batch{Folder: folder}
	b.Do = func(ctx context.Context, task batch.Task, progress func(int64)) (any, error) {
		p, nth := s.point(task.Index/s.Seeds), task.Index%s.Seeds
		base, err := s.open(ctx, p)
		if err != nil {
			return nil, err
		}
		// The files are summed up after they were read, so that no change slips between.
		unchanged := func() error {
			sum, err := digest(base)
			return cmp.Or(err, task.Check(s.key(p, sum, base.Seed, nth)))
		}
		if err := unchanged(); err != nil {
			return nil, err
		}
		options := experiment.Options{Progress: progress}
		if p.search {
			return s.search(ctx, p, func(probe *scenario.Scenario, load float64) (*experiment.Result, error) {
				return batch.Recall(b.Store(), cache.Digest(task.Key, fmt.Sprint(load)), func() (*experiment.Result, error) {
					if err := unchanged(); err != nil {
						return nil, err
					}
					probe.Seed += int64(nth)
					return experiment.Run(ctx, probe, options)
				})
			})
		}
		base.Seed += int64(nth)
		return measure(ctx, base, options, p.detailed && nth == 0)
	}
	return b
}

func measure(ctx context.Context, s *scenario.Scenario, options experiment.Options, detailed bool) (record, error) {
	var r record
	var err error
	if detailed {
		r.Result, r.Detail, err = report.Measure(ctx, s, options)
	} else {
		r.Result, err = experiment.Run(ctx, s, options)
	}
	if err != nil {
		return r, err
	}
	for _, g := range r.Result.Traffic {
		r.Tails = append(r.Tails, report.TailOf(g.Distribution))
	}
	return r, nil
}

package sweep

import (
	"cmp"
	"context"
	"slices"

	"hwsim/fault"
	"hwsim/internal/batch"
	"hwsim/internal/parallel"
	"hwsim/scenario"
)

// Plan is a sweep whose points have been checked.
type Plan struct {
	Tasks    []batch.Task // the longest first, so that no core is left alone at the end
	Cycles   int64        // of all tasks
	Inputs   []string     // the files that it reads
	Failures []Failure    // points that are impossible
	Notes    []string     // on how the scenario was read

	sweep      *Sweep
	points     []checked
	first      *scenario.Scenario // of the first point that is possible
	firstPoint int
}

// maxRows bounds those of results.csv and series.csv together, which a sweep holds in memory.
const maxRows = 5_000_000

// Failure is a run, or a whole point, that has no result.
type Failure struct {
	Name    string `json:"name"`
	Message string `json:"message"`
	kind    fault.Kind
}

// checked is what a plan keeps of a point's scenario, which may be large.
type checked struct {
	digest         string
	seed, cycles   int64
	rows           int64 // that one seed gives
	cost           float64
	files          []string
	notes, reading []string // all of the scenario's, and those not about unused keys
	lacks          []string // for each axis, what its key would need to have an effect
	err            error
}

func (s *Sweep) check(ctx context.Context, p point) checked {
	base, err := s.open(ctx, p)
	if err == nil && p.search {
		_, err = s.searched(base)
	}
	if err != nil {
		return checked{err: err}
	}
	c := checked{seed: base.Seed, cycles: base.End(), files: base.Files()}
	c.notes, c.reading = base.Notes(), base.NotesOfReading()
	if p.search {
		c.cycles *= probes
	} else {
		c.rows = int64(len(base.Traffic))
		if base.Window > 0 {
			c.rows += c.rows * (base.Cycles / base.Window)
		}
	}
	for _, g := range base.Fabric().Groups {
		c.cost += float64(c.cycles) * float64(len(g.Sources)) * g.Load
	}
	for _, a := range s.runs.axes {
		c.lacks = append(c.lacks, base.Lacks(a.Key))
	}
	c.digest, c.err = digest(base)
	return c
}

// Plan checks every point, that many at a time. An unknown key or a value out of range is an
// error. A combination that is impossible is a failure of that point alone.
func (s *Sweep) Plan(ctx context.Context, jobs int) (*Plan, error) {
	var points []point
	for i := range len(s.runs.points) + len(s.searches.points) {
		points = append(points, s.point(i))
	}
	p := &Plan{sweep: s, Inputs: []string{s.file}}
	check := func(ctx context.Context, at point) (checked, error) { return s.check(ctx, at), nil }
	var err error
	p.points, err = parallel.Map(ctx, jobs, points, check)
	if err != nil {
		return nil, err
	}
	possible := func(c checked) bool { return c.err == nil }
	runs, searches := p.points[:len(s.runs.points)], p.points[len(s.runs.points):]
	p.firstPoint = slices.IndexFunc(runs, possible)
	if p.firstPoint < 0 {
		return nil, runs[0].err
	}
	p.first, err = s.open(ctx, points[p.firstPoint])
	if err != nil {
		return nil, err
	}
	if len(searches) > 0 && !slices.ContainsFunc(searches, possible) {
		_, err := s.searched(p.first)
		return nil, cmp.Or(err, searches[0].err)
	}
	var rows int64
	for i, c := range p.points {
		rows += c.rows * int64(s.Seeds)
		if rows > maxRows {
			const tooMany = "the sweep's tables would be past the limit of %d rows; " +
				"widen window, or run fewer points or seeds"
			return nil, fault.BadInput.Errorf(tooMany, maxRows)
		}
		if c.err == nil {
			p.add(i, points[i])
			continue
		}
		if _, err := s.parse(ctx, slices.Concat(points[i].settings, points[p.firstPoint].settings)...); err != nil {
			return nil, err // good values on top do not mend it, so a value is bad in itself
		}
		p.Failures = append(p.Failures, Failure{points[i].String(), c.err.Error(), fault.KindOf(c.err)})
	}
	slices.SortStableFunc(p.Tasks, func(a, b batch.Task) int {
		return cmp.Compare(p.points[b.Index/s.Seeds].cost, p.points[a.Index/s.Seeds].cost)
	})
	p.Notes = p.notes()
	return p, p.checkEffects()
}

func (p *Plan) add(i int, at point) {
	c := p.points[i]
	p.Cycles += c.cycles * int64(p.sweep.Seeds)
	for nth := range p.sweep.Seeds {
		key := p.sweep.key(at, c.digest, c.seed, nth)
		p.Tasks = append(p.Tasks, batch.Task{Index: i*p.sweep.Seeds + nth, Key: key, Cycles: c.cycles})
	}
	for _, file := range c.files {
		if !slices.Contains(p.Inputs, file) {
			p.Inputs = append(p.Inputs, file)
		}
	}
}

// notes returns those of any point, once. A key that has an effect at some point is in use.
func (p *Plan) notes() (notes []string) {
	for _, c := range p.points {
		for _, note := range c.reading {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	for _, note := range p.points[p.firstPoint].notes {
		lacksIt := func(c checked) bool { return c.err == nil && !slices.Contains(c.notes, note) }
		if !slices.Contains(notes, note) && !slices.ContainsFunc(p.points, lacksIt) {
			notes = append(notes, note)
		}
	}
	return notes
}

// checkEffects refuses an axis that has no effect at any point, as switch.ports has none on a fat tree.
func (p *Plan) checkEffects() error {
	const same = "--vary %s: all its values give the same scenario, since "
	g := p.sweep.runs
	for axis, a := range g.axes {
		if len(a.Values) == 1 {
			continue
		}
		usable := func(c checked) bool { return c.err == nil && c.lacks[axis] == "" }
		if !slices.ContainsFunc(p.points[:len(g.points)], usable) {
			lacks := p.points[p.firstPoint].lacks[axis]
			return fault.BadInput.Errorf(same+"the key has no effect without %s", a.Key, lacks)
		}
		matters := false
		for i := 0; i < len(g.points) && !matters; i++ {
			c, other := p.points[i], p.points[i-g.value(i, axis)*g.stride(axis)]
			matters = c.digest != other.digest || c.seed != other.seed
		}
		if !matters {
			return fault.BadInput.Errorf(same+"they are equal, or the key is decided by another", a.Key)
		}
	}
	return nil
}

package strength

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/cache"
	"hwsim/internal/verilog"
)

// Cover counts the lines and toggles of the design that its checks reach. They must pass.
func (s *Subject) Cover(ctx context.Context) (*Coverage, error) {
	work, remove, err := cache.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	defer remove()
	var runs []countedRun
	launch := func(ctx context.Context, simulator *verilator.Target, spec *pins.Spec, seed int64) (cosim.Session, error) {
		p := simulator.Unit(spec)
		p.Flags = slices.Concat(p.Flags, []string{"--coverage-line", "--coverage-toggle"}, countingFlags)
		program, err := simulator.Compile(ctx, p)
		if err != nil {
			return nil, err
		}
		path := filepath.Join(work, fmt.Sprint(len(runs)))
		runs = append(runs, countedRun{readProgram(p), path})
		return simulator.Launch(ctx, program, spec, seed, "+coverage="+path)
	}
	checker, rtl, tool, err := s.open(ctx, launch)
	if err != nil {
		return nil, err
	}
	if err := s.pass(ctx, checker); err != nil {
		return nil, err
	}
	reached := map[point]bool{}
	for _, run := range runs {
		if err := run.addTo(reached); err != nil {
			return nil, err
		}
	}
	c := &Coverage{Checks: s.names(), RTL: &RTLCoverage{Source: rtl, Tool: tool}}
	c.RTL.sum(reached, nil, runs[0].design.Text)
	return c, nil
}

// countedRun is a run of a simulator that has left its counters in a file.
type countedRun struct {
	design *verilog.Flat
	path   string
}

// addTo takes the points in the user's own code.
func (r countedRun) addTo(reached map[point]bool) error {
	counts, err := os.ReadFile(r.path)
	all := map[point]bool{}
	parseCounts(string(counts), all)
	for p, hit := range all {
		place, isUsers := r.design.Locate(p.File, p.Line)
		if isUsers && !r.design.Elaborates(place) {
			p.Place = place
			reached[p] = reached[p] || hit
		}
	}
	return err
}

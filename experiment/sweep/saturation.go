package sweep

import (
	"context"
	"fmt"
	"slices"

	"hwsim/experiment"
	"hwsim/fault"
	"hwsim/scenario"
)

// A search halves a span of loads until it is this share of the load, or one step, wide.
const (
	precision = 0.01
	steps     = 10_000
	probes    = 9 // that this usually takes
)

// saturation is what a search finds.
type saturation struct {
	Load     float64  `json:"saturation_load"`
	Below    float64  `json:"highest_stable_load"`
	Above    *float64 `json:"lowest_saturated_load"` // nil if not even full load saturates the group
	Accepted float64  `json:"accepted_at_full_load"`
}

func (s *Sweep) loadKey() string { return "traffic." + s.Saturation + ".load" }

func (s *Sweep) atLoad(ctx context.Context, p point, load float64) (*scenario.Scenario, error) {
	return s.parse(ctx, append(slices.Clip(p.settings), fmt.Sprint(s.loadKey(), "=", load))...)
}

// searched returns the place of the group whose load is searched, which must have one.
func (s *Sweep) searched(base *scenario.Scenario) (int, error) {
	group, err := base.Group(s.Saturation)
	if err != nil {
		return 0, fault.BadInput.Errorf("--saturation: %w", err)
	}
	if !hasLoad(&base.Fabric().Groups[group]) {
		const noLoad = "--saturation: %s is a closed loop, a trace or phases, so it has no load to raise"
		return 0, fault.BadInput.Errorf(noLoad, base.Traffic[group].Name)
	}
	return group, nil
}

// prober runs a scenario, whose searched group has that load.
type prober func(s *scenario.Scenario, load float64) (*experiment.Result, error)

// search bisects on the verdicts of runs. A run of finite length misses a slight overload,
// so the answer is what the last saturated run carried, and at most the highest stable load.
func (s *Sweep) search(ctx context.Context, p point, run prober) (found saturation, err error) {
	carried := 1.0
	low, high := 0, steps
	for step := steps; high-low > 1 && float64(high-low) > precision*float64(high); step = (low + high) / 2 {
		load := float64(step) / steps
		probe, err := s.atLoad(ctx, p, load)
		if err != nil {
			return found, err
		}
		group, err := s.searched(probe)
		if err != nil {
			return found, err
		}
		result, err := run(probe, load)
		if err != nil {
			return found, fmt.Errorf("at load %v: %w", load, err)
		}
		g := result.Traffic[group]
		if step == steps {
			found.Accepted = g.Accepted
		}
		if probe.Traffic[group].Speculative {
			// What it drops leaves no backlog, but has not been carried.
			g.Accepted, g.Saturated = g.Accepted+g.Dropped, g.Saturated || g.Dropped > experiment.MostDropped*g.Offered
		}
		if g.Saturated {
			high, found.Above, carried = step, &load, load*g.Accepted/g.Offered
		} else {
			low, found.Below = step, load
		}
	}
	found.Load = min(carried, found.Below)
	return found, nil
}

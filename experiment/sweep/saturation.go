package sweep

import (
	"fmt"
	"slices"

	"hwsim/experiment"
	"hwsim/experiment/report"
	"hwsim/internal/fault"
	"hwsim/internal/suggest"
	"hwsim/scenario"
)

// A search halves a span of loads until it is this share of the load, or one step, wide.
const (
	precision = 0.004
	steps     = 10_000
	probes    = 10 // that this usually takes
)

// saturation is what a search finds.
type saturation struct {
	Load     float64  `json:"load"`     // the highest that did not saturate the group
	Above    *float64 `json:"above"`    // the lowest that did; nil if not even full load does
	Accepted float64  `json:"accepted"` // at full load
}

func (found saturation) row() report.Row {
	row := report.Row{{Column: "saturation_load", Value: found.Load}, {Column: "lowest_saturated_load"}, {Column: "accepted_at_full_load", Value: found.Accepted}}
	if found.Above != nil {
		row[1].Value = *found.Above
	}
	return row
}

func (s *Sweep) loadKey() string { return "traffic." + s.Saturation + ".load" }

func (s *Sweep) atLoad(p point, load float64) (*scenario.Scenario, error) {
	return s.parse(append(slices.Clip(p.settings), fmt.Sprint(s.loadKey(), "=", load))...)
}

// searched returns the place of the group whose load is searched, which must have one.
func (s *Sweep) searched(base *scenario.Scenario) (int, error) {
	var names []string
	for _, g := range base.Traffic {
		names = append(names, g.Name)
	}
	group := slices.Index(names, s.Saturation)
	if group < 0 {
		name, err := suggest.Find("traffic group", s.Saturation, names)
		if err != nil {
			return 0, fault.BadInput.Errorf("--saturation: %w", err)
		}
		group = slices.Index(names, name)
	}
	if g := base.Traffic[group]; g.Outstanding > 0 || g.File != "" {
		return 0, fault.BadInput.Errorf("--saturation: %s is a closed loop or a trace, so it has no load to raise", g.Name)
	}
	return group, nil
}

// search bisects on the verdicts of runs.
func (s *Sweep) search(p point, run func(*scenario.Scenario, float64) (*experiment.Result, error)) (found saturation, err error) {
	for low, high, step := 0, steps, steps; high-low > 1 && float64(high-low) > precision*float64(high); step = (low + high) / 2 {
		load := float64(step) / steps
		probe, err := s.atLoad(p, load)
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
		if step == steps {
			found.Accepted = result.Traffic[group].Accepted
		}
		if result.Traffic[group].Saturated {
			high, found.Above = step, &load
		} else {
			low, found.Load = step, load
		}
	}
	return found, nil
}

package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/internal/fault"
	"hwsim/internal/suggest"
	"hwsim/scenario"
)

// inLoop reads the --hil flags, and opens their targets until release. It finds bad input before it looks for tools.
func (f *runFlags) inLoop(ctx context.Context, s *scenario.Scenario) (units []cosim.InLoop, release func(), err error) {
	if len(f.hil) == 0 && (f.free || f.rtl != "") {
		return nil, nil, fault.BadInput.Errorf("--free and --rtl need --hil")
	}
	for _, text := range f.hil {
		name, on, _ := strings.Cut(text, "=")
		place, err := s.Place(name)
		if err == nil {
			on, err = suggest.Find("target", on, []string{"verilator"})
		}
		if err == nil {
			_, err = unit.ForPlace(s, place)
		}
		if err == nil && slices.ContainsFunc(units, func(u cosim.InLoop) bool { return u.Place == place }) {
			err = errors.New("the unit is named twice")
		}
		if err != nil {
			return nil, nil, fault.BadInput.Errorf("--hil %s: %w", text, err)
		}
		units = append(units, cosim.InLoop{Place: place, On: on})
	}
	opened := map[string]*target{}
	release = func() {
		for _, t := range opened {
			t.Close()
		}
	}
	for i, u := range units {
		if opened[u.On] == nil {
			t, err := targets[u.On](ctx, &f.rtlFlags)
			if err != nil {
				release()
				return nil, nil, err
			}
			opened[u.On] = t
		}
		units[i].Target, units[i].On = opened[u.On].Target, opened[u.On].String()
	}
	return units, release, nil
}

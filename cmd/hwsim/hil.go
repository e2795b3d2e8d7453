package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"hwsim/cosim"
	"hwsim/cosim/board"
	"hwsim/cosim/unit"
	"hwsim/hwmodel/topology"
	"hwsim/internal/fault"
	"hwsim/internal/suggest"
	"hwsim/scenario"
)

// inLoop reads the --hil flags, and opens their targets until release. It finds bad input before it looks for tools.
func (f *runFlags) inLoop(ctx context.Context, s *scenario.Scenario, path string) (units []cosim.InLoop, release func(), err error) {
	if len(f.hil) == 0 && (f.free || f.rtl != "") {
		return nil, nil, fault.BadInput.Errorf("--free and --rtl need --hil")
	}
	for _, text := range f.hil {
		name, on, _ := strings.Cut(text, "=")
		place, err := s.Place(name)
		if err == nil {
			on, err = suggest.Find("target", on, []string{"verilator", "board"})
		}
		if err == nil {
			_, err = unit.ForPlace(s, place)
		}
		if err == nil && slices.ContainsFunc(units, func(u cosim.InLoop) bool { return u.Place == place }) {
			err = errors.New("the unit is named twice")
		} else if err == nil && on == "board" && slices.ContainsFunc(units, func(u cosim.InLoop) bool { return u.On == on }) {
			err = errors.New("a board can be only one unit")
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
		t := opened[u.On]
		if t == nil {
			if t, err = targets[u.On](ctx, &f.rtlFlags); err == nil {
				opened[u.On], err = t, f.checkHeld(t, s, path, u.Place)
			}
		}
		if err != nil {
			release()
			return nil, nil, err
		}
		units[i].Target, units[i].On = t.Target, t.String()
	}
	return units, release, nil
}

// checkHeld refuses a board that holds another unit than the one in that place.
func (f *runFlags) checkHeld(t *target, s *scenario.Scenario, path string, place topology.Peer) error {
	b, isBoard := t.Target.(*board.Board)
	instance, err := unit.ForPlace(s, place)
	if !isBoard || err != nil || b.Lacks(&instance.Spec) == nil {
		return err
	}
	absent := b.Lacks(&instance.Spec)
	build := append(absent.Build, path)
	for _, setting := range append(slices.Clip(f.overrides), "tap="+place.String()) {
		build = append(build, "--set", setting)
	}
	return fmt.Errorf("--hil %s: %w; build it: %s", place, absent, shellescape.QuoteCommand(build))
}

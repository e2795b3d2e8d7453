package target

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
	"hwsim/fault"
	"hwsim/hwmodel/topology"
	"hwsim/scenario"
)

// InLoop lists the targets that can stand in for a unit of a fabric.
var InLoop = []Name{Verilator, Board}

// Loop holds the units of a fabric that targets stand in for.
type Loop struct {
	Units  []cosim.InLoop
	opened map[Name]*Target
}

// OpenLoop opens the targets of choices such as "switch:3=verilator". It finds bad input before it
// looks for tools. The source is the arguments that give the scenario to another command.
func (o Options) OpenLoop(ctx context.Context, s *scenario.Scenario, choices, source []string) (*Loop, error) {
	s, err := s.Build()
	if err != nil {
		return nil, err
	}
	l := &Loop{opened: map[Name]*Target{}}
	var names []Name
	for _, choice := range choices {
		place, on, err := parseChoice(s, choice)
		if err == nil && slices.ContainsFunc(l.Units, func(u cosim.InLoop) bool { return u.Place == place }) {
			err = errors.New("the unit is named twice")
		} else if err == nil && on == Board && slices.Contains(names, Board) {
			err = errors.New("a board can be only one unit")
		}
		if err != nil {
			return nil, fault.BadInput.Errorf("--hil %s: %w", choice, err)
		}
		l.Units = append(l.Units, cosim.InLoop{Place: place})
		names = append(names, on)
	}
	if err := o.checkPort(names...); err != nil {
		return nil, err
	}
	for i, on := range names {
		if l.opened[on] == nil {
			t, err := o.open(ctx, on)
			if err == nil {
				l.opened[on] = t
				err = t.checkHeld(s, l.Units[i].Place, source)
			}
			if err != nil {
				l.Close()
				return nil, err
			}
		}
		l.Units[i].Target, l.Units[i].On = l.opened[on].Target, l.opened[on].String()
	}
	return l, nil
}

// Close releases the targets.
func (l *Loop) Close() {
	for _, t := range l.opened {
		t.Close()
	}
}

func parseChoice(s *scenario.Scenario, choice string) (place topology.Peer, on Name, err error) {
	name, typed, _ := strings.Cut(choice, "=")
	place, err = s.Place(name)
	if err == nil {
		on, err = Find(typed, InLoop...)
	}
	if err == nil {
		_, err = unit.ForPlace(s, place)
	}
	return place, on, err
}

// checkHeld refuses a board that holds another unit than the one in that place.
func (t *Target) checkHeld(s *scenario.Scenario, place topology.Peer, source []string) error {
	b, isBoard := t.Target.(*board.Board)
	if !isBoard {
		return nil
	}
	instance, err := unit.ForPlace(s, place)
	if err != nil {
		return err
	}
	absent := b.Lacks(&instance.Spec)
	if absent == nil {
		return nil
	}
	build := slices.Concat(absent.Build, source, []string{"--set", "tap=" + s.Name(place)})
	return fmt.Errorf("--hil %s: %w; build it: %s", s.Name(place), absent, shellescape.QuoteCommand(build))
}

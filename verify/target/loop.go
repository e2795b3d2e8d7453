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
	"hwsim/verify/regress"
)

// InLoop lists the targets that can stand in for a unit of a fabric.
var InLoop = []Name{Verilator, Board}

// Loop holds the units of a fabric that targets stand in for.
type Loop struct {
	Units  []cosim.InLoop
	opened map[Name]*Target
}

// OpenLoop opens the targets of choices such as "switch:3=verilator" or "switch:3=design.toml". It finds
// bad input before it looks for tools. The source is the arguments that give the scenario to another command.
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
	if o.RTL != "" && !slices.ContainsFunc(names, func(on Name) bool { return !on.isDesign() }) {
		return nil, fault.BadInput.Errorf("--hil names only design files, so --rtl would go unchecked")
	}
	for i, on := range names {
		if l.opened[on] == nil {
			t, err := o.openInLoop(ctx, on)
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

// isDesign tells whether a name in the loop is that of a design file.
func (n Name) isDesign() bool { return regress.IsScenario(string(n)) }

func (o Options) openInLoop(ctx context.Context, on Name) (*Target, error) {
	if !on.isDesign() {
		return o.open(ctx, on)
	}
	o.DUT, o.RTL = string(on), ""
	opened, err := o.openDesign(ctx, Verilator)
	if err != nil {
		return nil, err
	}
	if _, carries := opened.Target.(cosim.CarrierTarget); !carries {
		return nil, fault.BadInput.Errorf("--hil: %s is no stream design: it has neither [axis] nor [stream]", on)
	}
	return opened, nil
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
	on = Name(typed)
	if err == nil && on.isDesign() {
		if place.IsNode {
			err = errors.New("a design can stand in for a switch, and not for a NIC")
		}
		return place, on, err
	}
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

package cosim

import (
	"fmt"
	"slices"

	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/scenario"
)

// CheckWork refuses a result in which the unit did none of its work, since any design would have passed.
func (r *Result) CheckWork() error {
	if !slices.Contains(r.NotReached, unit.AnyWork) {
		return nil
	}
	return fault.BadInput.Errorf("in %d cycles the %s sends no packet and gives no grant, "+
		"so there is nothing to check; raise cycles or the load, or start the traffic earlier", r.Cycles, r.Spec.Unit)
}

// noteGoals takes those of the model that a passed check has run.
func (r *Result) noteGoals(model *unit.Model) {
	reached, notReached := model.Goals()
	r.Events = &model.Events
	r.Reached = reached
	r.NotReached = append(r.NotReached, notReached...)
}

// manyResets is the number from which a register that misses its reset is all but sure to show.
const manyResets = 100

// noteStimulus follows noteGoals, for a unit that is tested alone.
func (r *Result) noteStimulus(s *scenario.Scenario, generator *unit.Generator) {
	if generator.Idle() && !slices.Contains(r.NotReached, unit.AnyWork) {
		r.NotReached = append(r.NotReached, unit.AnyWork)
	}
	if r.Events.Resets < manyResets {
		r.NotReached = append(r.NotReached, fmt.Sprint(manyResets, " resets"))
	}
	r.noteTrace(s, generator.TraceEnded())
	r.noteSilent(s, generator.Silent)
}

// noteSilent lists the groups of traffic that have sent nothing.
func (r *Result) noteSilent(s *scenario.Scenario, silent func(group int) bool) {
	for group := range s.Traffic {
		if silent(group) {
			r.NotReached = append(r.NotReached, "traffic."+s.Traffic[group].Name)
		}
	}
}

// noteTrace follows noteGoals.
func (r *Result) noteTrace(s *scenario.Scenario, ended bool) {
	const goal = "end of the trace"
	switch {
	case !slices.ContainsFunc(s.Fabric().Groups, unit.IsTrace):
	case ended:
		r.Reached[goal] = 1
	default:
		r.NotReached = append(r.NotReached, goal)
	}
}

// noteFit lists the pins that a design file leaves unchecked.
func (r *Result) noteFit(fit *Fit) {
	if fit == nil {
		return
	}
	for _, held := range fit.Held {
		r.NotReached = append(r.NotReached, held.Pin.Name+" (held)")
	}
	for _, name := range fit.Ignored {
		r.NotReached = append(r.NotReached, name+" (ignored)")
	}
}

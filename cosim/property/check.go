package property

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/scenario"
)

// Start starts a design inside its bench.
type Start = func() (cosim.Session, error)

// Check drives a design until the check's goals are met. Of the scenario it takes the seed, the cycles of
// random requests, and whether there are resets. If the design is wrong, the error is a *cosim.Violation.
// Progress may be nil.
func (a *Arbiter) Check(
	ctx context.Context, s *scenario.Scenario, start Start, progress func(cycles int64),
) (cosim.Result, error) {
	adapted := *a
	if !s.Stimulus.Resets && !a.Waives(resets) {
		adapted.Waived = append(slices.Clip(a.Waived), resets)
	}
	return adapted.drive(ctx, start, progress, func(r *run) { newStimulus(r, s).play() })
}

// Replay is Check for given inputs of the bench.
func (a *Arbiter) Replay(ctx context.Context, inputs pins.Frames, start Start) (cosim.Result, error) {
	return a.drive(ctx, start, nil, func(r *run) {
		for cycle := range inputs.Len() {
			r.send(inputs.At(cycle))
		}
	})
}

// run passes cycles to a design, and its answers to the scoreboard.
type run struct {
	*scoreboard
	ctx      context.Context
	session  cosim.Session
	progress func(cycles int64)
	in, out  pins.Frames // a batch
	queued   int         // cycles in it
	err      error

	newcomer   string // stimulus that the design meets for the first time, or ""
	reached    map[string]int64
	notReached []string
	leastFair  *cosim.Split
}

func (a *Arbiter) drive(ctx context.Context, start Start, progress func(int64), play func(*run)) (cosim.Result, error) {
	spec := a.Spec()
	result := cosim.Result{Spec: spec}
	session, err := start()
	if err != nil {
		return result, err
	}
	cycles := cosim.BatchCycles(spec)
	r := &run{
		scoreboard: newScoreboard(a, spec), ctx: ctx, session: session, progress: progress,
		in: spec.Inputs.Frames(cycles), out: spec.Outputs.Frames(cycles), reached: map[string]int64{},
	}
	play(r)
	r.sync()
	err = result.Finish(session, r.err)
	result.Cycles, result.Bits = r.cycle, r.cycle*int64(a.Inputs*a.Outputs)
	if err == nil {
		r.report(&result)
	}
	return result, err
}

// send queues a cycle.
func (r *run) send(in pins.Frame) {
	queued := r.in.At(r.queued)
	copy(queued, in)
	for _, held := range r.Held {
		copy(held.Pin.Of(queued), held.Value)
	}
	r.queued++
	if r.queued == r.in.Len() {
		r.sync()
	}
}

// sync has the scoreboard see all that was sent, unless the check has failed.
func (r *run) sync() {
	in, out := r.in.Slice(0, r.queued), r.out.Slice(0, r.queued)
	r.queued = 0
	if r.err != nil || in.Len() == 0 {
		return
	}
	sendErr := r.session.Send(in)
	cycles, err := r.session.Receive(r.ctx, out)
	for cycle := range cycles {
		if found := r.observe(in.At(cycle), out.At(cycle)); found != nil {
			r.fail(found)
			return
		}
	}
	if r.progress != nil {
		r.progress(int64(cycles))
	}
	if fault.KindOf(err) == fault.Wrong {
		r.failInside(err)
	} else if err != nil {
		r.err = err
	} else {
		r.err = sendErr
	}
}

func (r *run) fail(found *breach) {
	v := r.violation(found.rule, found.message)
	v.Waive = found.rule
	waive := fmt.Sprintf("add %q to `waive` in [properties]", found.rule)
	switch found.rule {
	case "":
		v.Kind = Idle
	case NotMaximal:
		v.Waive, v.Advice = "", "if that is meant, set `maximal = false` in [properties]"
	case Starvation:
		v.Advice = "if a longer wait is meant, raise `patience`; if priority is, " + waive
	case Shares:
		v.Advice = "if that is meant, set `weights` or `share_ratio`, or " + waive
	default:
		v.Message += r.describe()
		v.Advice = "if that is meant, " + waive
	}
	if r.grants <= 1 && (found.rule == Idle || found.rule == Unrequested) {
		v.Advice = "if its grants are registered, set `latency` to the cycles by which they follow; " + v.Advice
	}
	r.conclude(v)
}

// failInside reports what has stopped the simulator.
func (r *run) failInside(err error) {
	v := r.violation(cosim.Assertion, err.Error())
	if _, unknown := errors.AsType[*cosim.Unknown](err); unknown {
		v.Kind = "unknown value"
	}
	r.conclude(v)
}

func (r *run) conclude(v *cosim.Violation) {
	need := map[string]string{Withdrawals: "requests to stay until they are served", resets: "no reset but the first"}
	if r.newcomer != "" && v.Kind != Starvation && v.Kind != Shares {
		const text = "if the design needs %s, add %q to `waive` in [properties]"
		v.Waive, v.Advice = r.newcomer, fmt.Sprintf(text, need[r.newcomer], r.newcomer)
	}
	r.err = fault.Wrong.Errorf("%w", v)
}

// report fills in what a check that has passed is worth.
func (r *run) report(result *cosim.Result) {
	result.Events = &unit.Events{Resets: 1 + r.resets, Grants: r.grants}
	result.Arbitration = &cosim.Arbitration{LongestWait: r.waits.longest, LeastFair: r.leastFair}
	r.note("contests", r.contests)
	if r.Advances {
		r.note("refusals", r.refusals)
	}
	if !r.Waives(resets) {
		r.note(resets, r.resets)
	}
	if r.IsMatcher() && r.Waives(NotMaximal) {
		r.notReached = append(r.notReached, "maximal (not claimed)")
	}
	result.Reached, result.NotReached = r.reached, slices.Concat(r.notReached, r.Unchecked)
	result.Waived = slices.DeleteFunc(slices.Clone(Waivers), func(name string) bool { return !r.Waives(name) })
}

// note counts how often a goal was met.
func (r *run) note(goal string, count int64) {
	if count == 0 {
		r.notReached = append(r.notReached, goal)
	} else {
		r.reached[goal] = count
	}
}

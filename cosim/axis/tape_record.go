package axis

import (
	"context"
	"slices"

	"hwsim/cosim/replay"
)

// recorder writes down what a bench does.
type recorder struct {
	*Tape
	clocks clocks
	sent   map[*packet]*packet // by the copy on the tape, the one that the scoreboard follows
}

// Record runs the scenario's check, and keeps its stimulus.
func (t *Tape) Record(ctx context.Context) error {
	w, err := t.design.newWorkload(t.scenario)
	if err != nil {
		return err
	}
	session, err := t.start()
	if err != nil {
		return err
	}
	defer session.Close()
	r := t.adapted.newRun(ctx, w, t.adapted.Spec(), session)
	r.recorder = &recorder{Tape: t, sent: map[*packet]*packet{}}
	_ = r.runParts() // its verdict is known
	if !t.budget.Spend(0) {
		return replay.ErrTooLong
	}
	neverOffered := func(s step) bool { return s.verb == sendVerb && r.recorder.sent[s.packet].offered == 0 }
	t.steps = joinRuns(slices.DeleteFunc(t.steps, neverOffered))
	return context.Cause(ctx)
}

// stepWords is about the memory of a step.
const stepWords = 10

// add appends a step, or lengthens the last. It tells whether there was room.
func (t *Tape) add(s step) bool {
	last := len(t.steps) - 1
	if last >= 0 && t.steps[last].continuesAs(s) {
		t.steps[last].cycles += s.cycles
		return true
	}
	words := stepWords
	if s.verb == sendVerb {
		words += len(s.packet.beats.Words)
	}
	if !t.budget.Spend(words) {
		return false
	}
	t.steps = append(t.steps, s)
	return true
}

func (s step) continuesAs(next step) bool {
	return s.verb == runVerb && next.verb == runVerb && s.shakes == next.shakes
}

// joinRuns makes one of neighbours that have the same handshakes.
func joinRuns(steps []step) []step {
	var joined Tape
	for _, s := range steps {
		joined.add(s)
	}
	return joined.steps
}

// record notes a step that begins now. What a drain does is part of the drain.
func (b *bench) record(s step) {
	r := b.recorder
	if r == nil || b.halted || b.stopped() {
		return
	}
	if r.clocks != b.clocks {
		r.clocks = b.clocks
		r.add(step{verb: clocksVerb, clocks: b.clocks})
	}
	if s.verb != sendVerb {
		r.add(s)
		return
	}
	followed := s.packet
	s.packet = r.stimulus.copyOf(followed)
	if r.add(s) {
		r.sent[s.packet] = followed
	}
}

// recordDrain notes one that begins now, and returns what notes its end.
func (b *bench) recordDrain(warySinks bool) (end func()) {
	if b.recorder == nil || b.stopped() {
		return func() {}
	}
	drain := step{verb: drainVerb, shakes: calm()}
	if warySinks {
		drain.shakes = wary()
	}
	b.record(drain)
	start, steps := b.now, b.recorder.steps
	return func() {
		if !b.stopped() {
			steps[len(steps)-1].cycles = int(b.now - start)
		}
	}
}

// checkStarvation is the scoreboard's. It holds only under some traffic, so a tape notes when it is called.
func (b *bench) checkStarvation() {
	b.record(step{verb: patienceVerb})
	b.scoreboard.checkStarvation()
}

package axis

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/replay"
)

// Simplify implements replay.Stimulus. Each change leaves a stimulus that the design file allows.
func (t *Tape) Simplify(kind string, fails func() bool) {
	var starts []int
	for i, s := range t.steps {
		if s.verb == resetVerb {
			starts = append(starts, i)
		} else if s.verb == drainVerb && i+1 < len(t.steps) {
			starts = append(starts, i+1)
		}
	}
	replay.KeepEnd(&t.steps, starts, fails)
	t.calmAll(fails)
	// Patience holds only under the traffic that it came with, which drains keep apart from any other.
	keepsDrains := kind == starvation
	replay.DropRuns(&t.steps, func(s step) bool { return s.verb != drainVerb || !keepsDrains }, fails)
	if joined := joinRuns(t.steps); len(joined) < len(t.steps) {
		replay.Try(&t.steps, joined, fails)
	}
	for i := range t.steps {
		switch s := &t.steps[i]; s.verb {
		case sendVerb:
			t.shorten(s, fails)
		case drainVerb:
			replay.Lower(&s.cycles, 0, fails)
		case runVerb:
			replay.Lower(&s.cycles, 1, fails)
			t.calmRun(&s.shakes, fails)
		}
	}
}

// calmAll tries the packets alone, with no timing at all.
func (t *Tape) calmAll(fails func() bool) {
	untimed := slices.DeleteFunc(slices.Clone(t.steps), func(s step) bool { return s.verb == runVerb })
	if len(untimed) < len(t.steps) {
		replay.Try(&t.steps, untimed, fails)
	}
}

// calmRun takes each kind of disturbance out of a run's handshakes.
func (t *Tape) calmRun(h *handshakes, fails func() bool) {
	if h.pause != 0 {
		replay.Try(&h.pause, 0, fails)
	}
	if h.wary != 0 {
		replay.Try(&h.wary, 0, fails)
	}
	if h.ready != all {
		replay.Try(&h.ready, all, fails)
	}
}

// shorten takes beats out of a packet: from before its last, and from its start. The last stays,
// since only it may be partial or bear a mark.
func (t *Tape) shorten(s *step, fails func() bool) {
	if s.packet.traits.has(oversize) {
		return
	}
	t.cutBeats(s, fails, func(beats pins.Frames, kept int) []uint64 {
		return slices.Concat(beats.Slice(0, kept-1).Words, beats.At(beats.Len()-1))
	})
	t.cutBeats(s, fails, func(beats pins.Frames, kept int) []uint64 {
		return beats.Slice(beats.Len()-kept, beats.Len()).Words
	})
}

// cutBeats keeps as few of a packet's beats as it can, in the way that a function chooses them.
func (t *Tape) cutBeats(s *step, fails func() bool, choose func(beats pins.Frames, kept int) []uint64) {
	whole, grain := t.stimulus.copyOf(s.packet), t.design.Grain()
	grains := whole.length() / grain
	replay.Lower(&grains, 1, func() bool {
		cut := *whole
		cut.beats.Words = choose(whole.beats, grains*grain)
		shorter := t.stimulus.copyOf(&cut)
		emptied := len(shorter.payload) == 0 && len(whole.payload) > 0 // which the design file may not allow
		return !emptied && replay.Try(&s.packet, shorter, fails)
	})
}

package unit

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// briefRun is the most cycles of a run that has no room to spare for many resets. It has two or three, evenly spread.
const briefRun = 3000

// resets plans when a unit is reset. The cycles between two resets are a span, and a run has three parts:
//
//	the first sixth   short spans, so that a register without a reset shows
//	the second sixth  spans that grow, so that resets find buffers full and timers running
//	the rest          one span, so that a longer run gets further
//
// Most spans count their cycles from the unit's first work, since only then is there something to forget.
// Half of the short ones rush at full load, since state such as an arbiter's pointer shows only in a contest,
// and light traffic would overwrite it before the first. All of them rush once the traffic has proved slow to come.
type resets struct {
	from, upTo int64 // the cycles of the latest reset that is planned
	due        int64 // the cycle in which to plan again
	rushes     bool  // the span that follows that reset
	canRush    bool  // the unit has a stimulus for that
	slow       bool  // the traffic has left a short span without work

	end       int64
	spells    *spellTimer
	longSpell int // of the stimulus, in the last span

	length     int64 // of this span
	awaitsWork bool
	workBefore int64
}

// lastSpanShare is the share of a long run that traffic surely has after the last reset, for all the clock's pauses.
const lastSpanShare = 5.0 / 8

// The first reset lasts this many cycles.
const firstReset = 2

func newResets(wanted bool, end int64, spells *spellTimer) resets {
	r := resets{upTo: firstReset, due: firstReset, end: end, spells: spells, longSpell: spells.longest}
	if !wanted {
		r.due = hwmodel.Never
	}
	return r
}

func (r *resets) holds(cycle int64) bool { return r.from <= cycle && cycle < r.upTo }

// plan is called in the cycle that is due, with the work that the unit has done so far.
func (r *resets) plan(cycle, work int64, draws *random.Stream) {
	if r.end <= briefRun {
		mean := max(r.end*2/5, 200)
		r.resetAt(cycle+mean/2+int64(draws.Below(int(mean))), draws)
		return
	}
	if cycle == r.upTo {
		r.beginSpan(cycle, work, draws)
	}
	lastReset := r.end / 3
	waiting := cycle < lastReset && r.awaitsWork && work == r.workBefore
	if waiting && r.outOfPatience(cycle) {
		r.slow, waiting = true, false
	}
	switch {
	case cycle >= lastReset && !r.rushes:
		r.spells.restart(r.longSpell)
		r.due = hwmodel.Never
	case waiting:
		r.due = cycle + 1
	default:
		r.resetAt(max(min(cycle+r.length, lastReset), cycle), draws)
		r.rushes = r.from < r.shortUntil() && (r.slow || work > 0 && draws.OneIn(2))
	}
}

// outOfPatience tells whether a short span has waited so long for work that a rush had better take its place.
func (r *resets) outOfPatience(cycle int64) bool {
	return r.canRush && !r.rushes && cycle < r.shortUntil() && cycle-r.upTo > r.shortUntil()/4
}

// shortUntil returns the cycle from which spans grow.
func (r *resets) shortUntil() int64 { return min(r.end/6, 20_000) }

func (r *resets) beginSpan(cycle, work int64, draws *random.Stream) {
	short := min(r.end/200, 512) >> draws.Below(6)
	growth := max(cycle-r.shortUntil(), 0)
	r.length = 1 + int64(draws.Below(int(1+short+growth)))
	r.awaitsWork = !draws.OneIn(8)
	r.workBefore = work
	// One long spell of the stimulus would make a hundred spans alike.
	r.spells.restart(min(r.longSpell, int(r.length)))
}

// resetAt plans a reset of one cycle, or now and then of two.
func (r *resets) resetAt(cycle int64, draws *random.Stream) {
	r.from = cycle
	r.upTo = cycle + 1 + int64(Bit(draws.OneIn(4)))
	r.due = r.upTo
}

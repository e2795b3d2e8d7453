package axis

import (
	"math/bits"
)

// The parts in this file hold the design up.

// pauseInputs leaves gaps inside packets: brief ones, and then one of longestHold.
func (r *run) pauseInputs() {
	next := r.anywhere(r.upTo(2 * shortBeats))
	r.driveFor(500, next, pausing(&r.draws, all))
	paused := func(inputs uint64) timing {
		return func() handshakes { return handshakes{pause: inputs, ready: all} }
	}
	for input := range r.In.Ports {
		r.driveFor(8, next, calm)
		r.driveFor(briefStall, next, paused(1<<input))
	}
	r.drain()
	if r.longest == 1 {
		return
	}
	r.driveFor(1, r.apart(r.exactly(shortBeats)), calm)
	r.driveFor(longestHold, nobody, paused(all))
	r.goals.attempt(gaps, r.offering != 0)
}

// stallOutputs brings brief stalls, and sinks that wait for tvalid.
func (r *run) stallOutputs() {
	next := r.anywhere(r.upTo(shortBeats))
	for _, t := range []timing{wary, hesitant(&r.draws), rough(&r.draws, briefStall/2)} {
		r.driveFor(500, next, t)
		r.drainInto(true)
	}
}

// A fill gives up on an input that has taken this many beats and its share of sharedDepth,
// or after fillBudget cycles.
const (
	inputDepth  = 65536 + 4096
	sharedDepth = 3 * 65536
	fillBudget  = 1 << 20
)

// briefHold is for how many cycles inputs must be refused before buffers count as full.
const briefHold = 100

// canFill tells whether there is reason to try.
func (r *run) canFill() bool { return !r.waives(longStalls) && r.goals.get(goalFills).met() }

// fill stalls outputs until some inputs are pushed back, and nothing has moved for so many cycles.
// It tells whether that came about.
func (r *run) fill(inputs, outputs uint64, next sender, hold int64) (full bool) {
	if !r.canFill() || inputs == 0 {
		return false
	}
	if r.Out.Bits["tready"] == 0 {
		r.goals.attempt(goalFills, false)
		return false
	}
	before := make([]int64, r.In.Ports)
	for input := range before {
		before[input] = r.inputs[input].taken
	}
	depth := int64(inputDepth + sharedDepth/bits.OnesCount64(inputs))
	var taken, most int64
	for since := r.now; r.going() && !full && most < depth && r.now-since < fillBudget; {
		r.step(max(since, r.lastMove-longestBatch), only(inputs, next), stalling(outputs))
		taken = 0
		for input := range members(inputs) {
			taken += r.inputs[input].taken - before[input]
			most = max(most, r.inputs[input].taken-before[input])
		}
		full = r.refused == inputs && r.quiet(since) >= hold
	}
	r.goals.attempt(goalFills, full)
	deepest := r.goals.get(goalDeepest)
	deepest.count = max(deepest.count, taken)
	return full
}

// activeInputs returns those that send anywhere.
func (r *run) activeInputs() (inputs uint64) {
	for _, senders := range r.senders {
		inputs |= senders
	}
	return inputs
}

// fillAll fills the design with packets for every output.
func (r *run) fillAll(next sender) bool { return r.fill(r.activeInputs(), all, next, briefHold) }

// fillBuffers fills the design in the ways that run out of different things, and keeps it nearly full for a while.
func (r *run) fillBuffers() {
	churn := func(next sender) {
		r.driveFor(500, next, hovering(&r.draws))
		r.driveFor(150, next, hesitant(&r.draws))
		r.driveFor(250, next, rough(&r.draws, briefStall))
		r.drain()
	}
	long := r.upTo(defaultLongest)
	for _, length := range []lengths{r.exactly(1), r.upTo(shortBeats), long, r.exactly(r.longest)} {
		next := r.anywhere(length)
		r.fillAll(next)
		churn(next)
	}
	pairs := r.pairs()
	for _, p := range pairs[:min(len(pairs), max(r.In.Ports, r.Out.Ports))] {
		next := only(1<<p.input, r.towards(p.output, r.upTo(4*shortBeats)))
		r.fill(1<<p.input, 1<<p.output, next, briefHold)
		churn(next)
	}
	if len(pairs) > 1 {
		r.fill(r.activeInputs(), all, r.anywhere(r.upTo(shortBeats)), longestHold)
	}
}

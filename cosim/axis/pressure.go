package axis

import (
	"math/bits"

	"hwsim/hwmodel"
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
		r.driveFor(200, next, hesitant(&r.draws))
		r.driveFor(400, next, rough(&r.draws, briefStall))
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

// overloadOutputs has all inputs send to each output in turn. It holds that output for long,
// and then measures each input's share with the buffers still full.
func (r *run) overloadOutputs() {
	const beats = 3 // so that some packet lies across the end of a buffer
	for output, senders := range r.senders {
		if !r.going() {
			return
		}
		next := r.towards(output, r.exactly(beats))
		if !r.waives(longStalls) {
			r.newcomer = longStalls
		}
		r.fill(senders, 1<<output, next, longestHold)
		if senders&(senders-1) != 0 {
			r.goals.attempt(goalOverloads, r.measureShares(output, next))
		} else {
			r.driveFor(200, next, calm)
		}
		r.drain()
	}
}

// measureShares keeps an output overloaded until what was inside has left, and then for a measurement.
func (r *run) measureShares(output int, next sender) bool {
	out, senders := &r.outputs[output], r.senders[output]
	pass := func(packets int64) bool {
		enough := out.ended + packets
		return r.contend(func() bool { return out.ended >= enough }, unlimited, next, calm)
	}
	if !pass(min(int64(r.inside), 4*inputDepth) + 16*int64(r.In.Ports)) {
		return false
	}
	before := r.deliveries()
	if !pass(max(1000, 50*int64(r.In.Ports))) {
		return false
	}
	served := r.deliveries()
	for input := range served {
		served[input] -= before[input]
	}
	r.measured.addShares(output, senders, served, r.cycle)
	return r.serve(senders, output, next, calm)
}

// deliveries returns the packets of each input that have left.
func (r *run) deliveries() []int64 {
	counts := make([]int64, r.In.Ports)
	for input := range counts {
		counts[input] = r.inputs[input].delivered
	}
	return counts
}

// contend is driveUntil for traffic to one output, in which a packet that waits is being starved.
func (r *run) contend(done func() bool, budget int64, next sender, t timing) bool {
	return r.driveUntil(func() bool {
		r.checkStarvation()
		return done()
	}, budget, next, t)
}

// turns is how many packets of each input must get through a contest.
const turns = 4

// serve goes on until each of some inputs has had its turns at an output. One that is starved
// keeps the contest going until that shows.
func (r *run) serve(inputs uint64, output int, next sender, t timing) (served bool) {
	if !r.judgesStarvation() {
		r.driveFor(200, next, t)
		return true
	}
	before, out := r.deliveries(), &r.outputs[output]
	// Packets that look alike may hide who was served. Patience would have run out by this count.
	enough := out.offered + (turns+2)*(r.Patience+int64(1000+r.In.Ports*(r.Out.Ports+2*defaultLongest)))
	r.contend(func() bool {
		served = true
		for input := range members(inputs) {
			served = served && r.inputs[input].delivered >= before[input]+turns
		}
		return served || out.ended > enough
	}, unlimited, next, t)
	return served
}

// mostContested is the number of pairs, if the ports are fewer, that hold each kind of contest.
const mostContested = 16

// holdContests sets one input against the others, in the ways in which they may differ.
func (r *run) holdContests() {
	pairs := r.pairs()
	for _, p := range pairs[:min(len(pairs), max(r.In.Ports, r.Out.Ports, mostContested))] {
		if senders := r.senders[p.output]; senders&(senders-1) != 0 {
			r.contestOutput(p)
		}
		if len(r.reach[p.input]) > 1 && r.judgesStarvation() {
			r.contestInput(p)
		}
	}
}

// contestOutput has a pair's input and others compete for its output.
func (r *run) contestOutput(p pair) {
	senders, odd := r.senders[p.output], uint64(1)<<p.input
	sending := func(length lengths) sender { return r.towards(p.output, length) }
	short, several := sending(r.exactly(1)), sending(r.exactly(2+r.draws.Below(7)))
	turn := 0
	longer := sending(func() int {
		turn++
		return min([turns]int{defaultLongest, 2, 9, 33}[turn%turns], r.longest)
	})
	var rival uint64
	for rival&senders&^odd == 0 {
		rival = 1 << r.draws.Below(r.In.Ports)
	}
	some := senders & (r.draws.Uint64() | odd | rival)
	for _, c := range []struct {
		inputs      uint64
		its, others sender
		timing      timing
	}{
		{senders, longer, short, calm},
		{senders, short, several, calm},
		{senders, r.sparsely(32, short), choose(r, short, several), calm},
		{odd | rival, r.sparsely(32, several), choose(r, short, several), choose(r, calm, pausing(&r.draws, odd))},
		{some, several, several, choose(r, calm, hesitant(&r.draws))},
	} {
		// The others begin, so that they have the output when the odd one comes.
		r.driveFor(8+r.draws.Below(8), only(c.inputs&^odd, c.others), c.timing)
		served := r.serve(c.inputs, p.output, only(c.inputs, except(p.input, c.its, c.others)), c.timing)
		r.goals.attempt(goalContests, served)
		r.drain()
	}
}

// contestInput has an input send one packet elsewhere, amid a backlog for the pair's output.
func (r *run) contestInput(p pair) {
	elsewhere := p.output
	for elsewhere == p.output {
		elsewhere = choose(r, r.reach[p.input]...)
	}
	steady := only(1<<p.input, r.towards(p.output, r.exactly(1+r.draws.Below(2))))
	r.driveFor(briefStall/2, steady, stalling(hwmodel.Mask(r.Out.Ports)))
	lone := r.stimulus.newPacket(p.input, elsewhere, 1)
	s := make(script, r.In.Ports)
	s.add(p.input, func() *packet { return lone })
	next := func(input int, now int64) *packet {
		if first := s.next(input, now); first != nil {
			return first
		}
		return steady(input, now)
	}
	through := r.driveUntil(func() bool {
		if r.waiting(p.input) == lone {
			passed := int64(len(r.inputs[p.input].inside) - r.inside)
			r.checkPassed(lone, passed, "of its input leave")
		}
		return lone.gone
	}, unlimited, next, calm)
	r.goals.attempt(goalContests, through)
	r.drain()
}

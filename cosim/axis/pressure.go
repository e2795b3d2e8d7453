package axis

import (
	"math/bits"

	"hwsim/cosim/pins"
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
	// The other inputs go on, and so come to wait for the outputs that these hold.
	left := r.activeInputs()
	for left != 0 && r.going() {
		inputs := r.beginPackets(left)
		r.driveFor(longestHold, only(^inputs, r.sparsely(16, next)), paused(inputs))
		r.goals.attempt(gaps, r.offering&inputs != 0)
		r.drain()
		left &^= inputs
	}
}

// beginPackets has some of these inputs begin a packet, and returns them. Each has an output to itself,
// so that its gap comes while it holds that, unless this would take too many rounds.
func (r *run) beginPackets(candidates uint64) (inputs uint64) {
	const mostRounds = 4
	most := max(min(r.In.Ports/2, r.Out.Ports), (r.In.Ports+mostRounds-1)/mostRounds)
	for input := range members(candidates) {
		if bits.OnesCount64(inputs) < most {
			inputs |= 1 << input
		}
	}
	r.driveFor(1, only(inputs, func(input int, _ int64) *packet {
		reach := r.reach[input]
		return r.stimulus.newPacket(input, reach[input%len(reach)], min(shortBeats, r.longest))
	}), calm)
	return inputs
}

// stallOutputs brings brief stalls, and sinks that wait for tvalid.
func (r *run) stallOutputs() {
	next := r.anywhere(r.upTo(shortBeats))
	for _, t := range []timing{wary, hesitant(&r.draws), rough(&r.draws, briefStall/2)} {
		r.driveFor(500, next, t)
		r.drainInto(true)
	}
}

// How much a fill sends before it gives up, in beats.
const (
	queueDepth  = 65536 + 4096 // for each pair of an input and a stalled output
	sharedDepth = 3 * 65536    // besides, for all of them
	mostHeld    = 1 << 21      // in all, unless that is less than one queueDepth for each input
)

// fillBudget is the cycles after which a fill gives up.
const fillBudget = 1 << 21

// briefHold is for how many cycles inputs must be refused before buffers count as full.
const briefHold = 100

// canFill tells whether there is reason to try a fill that stalls these outputs.
func (r *run) canFill(outputs uint64) bool {
	return r.going() && !r.waives(longStalls) && r.countOutputs(outputs) < r.unfillable
}

func (r *run) countOutputs(outputs uint64) int { return min(bits.OnesCount64(outputs), r.Out.Ports) }

// fill stalls outputs until some inputs are pushed back, and nothing has moved for so many cycles.
// It tells whether that came about.
func (r *run) fill(inputs, outputs uint64, next sender, hold int64) (full bool) {
	if !r.canFill(outputs) || inputs == 0 {
		return false
	}
	if r.AnyLane {
		outputs = r.wholeLinks(outputs)
	}
	r.sync() // or beats that have passed would count as held
	before := make([]int64, r.In.Ports)
	for input := range before {
		before[input] = r.inputs[input].taken
	}
	senders := bits.OnesCount64(inputs)
	depth := max(queueDepth, min(queueDepth*r.countOutputs(outputs), mostHeld/senders)) + sharedDepth/senders
	var most int64
	for since := r.now; r.Out.stalls() && r.going() && !full && most < int64(depth) && r.now-since < fillBudget; {
		r.step(since, only(inputs, next), stalling(outputs))
		for input := range members(inputs) {
			most = max(most, r.inputs[input].taken-before[input])
		}
		overflows := r.Drop.WhenHolding > 0 && most > int64(4*r.Drop.WhenHolding+2*r.longest) && r.now-since >= hold
		full = overflows || r.refused == inputs && r.quiet(since) >= hold
	}
	r.goals.attempt(goalFills, full)
	if !full {
		r.unfillable = r.countOutputs(outputs)
	}
	r.filled = most * int64(senders)
	if r.Drop.WhenHolding == 0 { // else it need not hold what it took
		deepest := r.goals.get(goalDeepest)
		deepest.count = max(deepest.count, most)
	}
	return full
}

// wholeLinks adds to some streams the other lanes of their links.
func (r *run) wholeLinks(streams uint64) uint64 {
	for stream := range members(streams) {
		streams |= hwmodel.Mask(r.Channels) << (r.link(stream) * r.Channels)
	}
	return streams
}

// lap follows a fill. It keeps the buffers full until more than they hold has passed through them,
// since a full flag may be wrong at just one address, such as where a pointer wraps.
func (r *run) lap(next sender) {
	since, enough := r.now, r.beatsOut+r.filled+r.filled/4
	dropsAll := func() bool { return r.Drop.WhenHolding > 0 && r.cycle-max(r.lastOut, since) > r.Timeout }
	r.driveUntil(func() bool { return r.beatsOut >= enough || dropsAll() }, 4*fillBudget, next, slowed(3))
	r.goals.attempt(goalLaps, r.beatsOut >= enough)
	if r.going() && dropsAll() && r.refused == 0 && !r.waives(loss) {
		const text = "after it has been full, the design takes packets for %d cycles and none leaves"
		r.found(r.violation(loss, nil, text, r.Timeout))
	}
}

// activeInputs returns those that send anywhere.
func (r *run) activeInputs() (inputs uint64) {
	for _, senders := range r.senders {
		inputs |= senders
	}
	return inputs
}

// activeOutputs returns those that any input sends to.
func (r *run) activeOutputs() (outputs uint64) {
	for _, p := range r.pairs() {
		outputs |= 1 << p.output
	}
	return outputs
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
	for i, length := range []lengths{r.exactly(1), r.upTo(shortBeats), long, r.exactly(r.longest)} {
		next := r.anywhere(length)
		full := r.fillAll(next)
		if full && i == 0 { // it is tiny packets that fill a queue of descriptors
			r.lap(next)
		}
		churn(next)
	}
	pairs := r.pairs()
	for _, p := range pairs[:min(len(pairs), max(r.In.Ports, r.Out.Ports))] {
		next := only(1<<p.input, r.towards(p.output, r.upTo(4*shortBeats)))
		full := r.fill(1<<p.input, 1<<p.output, next, briefHold)
		if full {
			r.lap(next)
		}
		churn(next)
	}
}

// holdInsidePackets stalls each output for long on a middle beat, and on a last one, where a
// watchdog would count. The overloads do so on a first beat.
func (r *run) holdInsidePackets() {
	if !r.Out.stalls() {
		return
	}
	stop := r.stopAt
	if r.Out.Credits > 0 {
		stop = r.stopWithoutCredit
	}
	for _, onLast := range []bool{true, false}[:min((r.longest-1)/r.widening(), 2)] {
		left := r.activeOutputs()
		g := r.goals.want(longStalls, bits.OnesCount64(left))
		for left != 0 && r.going() {
			held := stop(onLast, left)
			if held == 0 {
				break
			}
			r.driveFor(longestHold, r.anywhere(r.upTo(shortBeats)), stalling(all))
			r.drain()
			g.count += int64(bits.OnesCount64(held))
			left &^= held
		}
	}
}

// stopAt lets packets through some outputs beat by beat, until as many as can be wait on a last
// beat, or else on a middle one. It returns those.
func (r *run) stopAt(onLast bool, outputs uint64) (held uint64) {
	next, fed := r.oneEach(outputs, r.exactly(shortBeats*r.widening()))
	var ready uint64
	for since := r.now; r.going() && held != fed; {
		if waited := r.now - since; waited > r.Timeout || held != 0 && waited > longestSpell/4 {
			break
		}
		r.advance(1, next, stalling(^ready))
		r.advance(7, next, stalling(all))
		r.sync()
		held = fed & r.heldInsidePacket(onLast)
		ready = r.held &^ held
	}
	return held
}

// heldInsidePacket returns the outputs that wait on a packet's last beat, or else on a middle one.
func (r *run) heldInsidePacket(onLast bool) (outputs uint64) {
	beat := make(pins.Frame, r.words)
	for port := range members(r.held) {
		r.sample(beat, r.latest(), port)
		if r.outputs[port].inPacket && r.isLast(beat) == onLast {
			outputs |= 1 << port
		}
	}
	return outputs
}

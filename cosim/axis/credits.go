package axis

import (
	"math/bits"

	"hwsim/cosim/pins"
)

// observeCredits counts those that are spent and returned in a cycle. One may come back in the cycle
// of its beat, and be spent in the cycle in which it comes back.
func (b *scoreboard) observeCredits(now pins.Frame) {
	if b.In.Credits > 0 {
		for port := range members(now[b.sReady]) {
			b.inputs[port].spent++
			b.owed++
		}
		for port := range members(now[b.sCredit]) {
			b.inputs[port].spent--
			b.owed--
			b.lastMove = b.cycle
			if b.inputs[port].spent < 0 {
				const text = "input %d returns a credit, though the sender has all its %d"
				b.found(b.unwaivable(credits, text, port, b.In.Credits))
			}
		}
	}
	if b.Out.Credits > 0 {
		for port := range members(now[b.mCredit]) {
			b.outputs[port].spent--
		}
		for port := range members(now[b.mValid]) {
			b.outputs[port].spent++
			if b.outputs[port].spent > b.Out.Credits {
				const text = "output %d sends a beat without a credit: all its %d are spent"
				b.found(b.unwaivable(credits, text, port, b.Out.Credits))
			}
		}
	}
}

// drained tells whether every packet that has begun is through, and its credits are back.
func (b *scoreboard) drained() bool { return b.empty() && (b.owed == 0 || b.waives(creditsBack)) }

// creditsKept describes an input that keeps credits though none of its beats is inside, or returns nil.
func (b *scoreboard) creditsKept() *finding {
	for port := range b.inputs {
		in := &b.inputs[port]
		untouched := len(in.inside) == 0 || b.offering>>port&1 != 0 && in.inside[0].serial == in.offered-1
		if in.spent > 0 && in.beat == 0 && untouched && !b.waives(creditsBack) {
			const text = "input %d keeps %d of the sender's %d credits, though all its beats have left"
			f := b.violation(creditsBack, nil, text, port, in.spent, b.In.Credits)
			f.Cycle, f.Frames = in.lastMove, pins.Frames{}
			return f
		}
	}
	return nil
}

// exhausted returns the outputs that have no credit left.
func (b *scoreboard) exhausted() (outputs uint64) {
	for port := range b.outputs {
		if b.outputs[port].spent == b.Out.Credits {
			outputs |= 1 << port
		}
	}
	return outputs
}

// countCredits makes sure that the outputs have lost none: each can spend as many as after a reset.
func (r *run) countCredits() {
	if r.Out.Credits == 0 || r.waives(backpressure, creditsBack) {
		return
	}
	if r.AnyLane {
		for link := range r.Links(r.Out) {
			r.countCreditsOf(link)
		}
		return
	}
	for left := r.activeOutputs(); left != 0 && r.going(); {
		next, fed := r.oneEach(left, r.exactly(1))
		left &^= fed
		spend := func() []int { return r.spendCredits(fed, next, r.Timeout) }
		spent := spend()
		short := fed &^ r.exhausted()
		r.compareWithFresh(short, spent, spend)
		r.drain()
	}
}

// countCreditsOf is countCredits for a link whose lanes the design chooses. It may leave a lane's credits
// unspent by chance, so each lane counts with the most that it has spent in many tries.
func (r *run) countCreditsOf(link int) {
	const triesPerLane = 24
	lanes := r.wholeLinks(1<<(link*r.Channels)) & r.activeOutputs()
	next := r.towardsLink(link, r.exactly(1))
	spend := func() []int { return r.spendCredits(lanes, next, briefHold) }
	short, most := lanes, make([]int, r.Out.Ports)
	for try := 0; try < triesPerLane*r.Channels && short != 0 && r.going(); try++ {
		r.driveFor(r.draws.Below(briefStall), r.sparsely(4, next), calm) // so that it chooses otherwise
		r.drain()
		for port, spent := range spend() {
			most[port] = max(most[port], spent)
		}
		short &^= r.exhausted()
		r.drain()
	}
	r.compareWithFresh(short, most, spend)
	r.drain()
}

// spendCredits returns none to the outputs until some have spent them all, or have had so many cycles more
// than that should take. It returns each one's count.
func (r *run) spendCredits(outputs uint64, next sender, grace int64) (spent []int) {
	done := func() bool { return outputs&^r.exhausted() == 0 }
	r.driveUntil(done, grace+16*int64(r.Out.Credits*r.channels()), next, stalling(all))
	r.sync()
	for port := range r.outputs {
		spent = append(spent, r.outputs[port].spent)
	}
	return spent
}

// compareWithFresh takes the outputs that have not spent all their credits. It fails the design if a reset
// lets one of them spend more.
func (r *run) compareWithFresh(outputs uint64, spent []int, spend func() []int) {
	r.goals.attempt(goalCredits, outputs == 0)
	if outputs == 0 || r.waives(resets) {
		return
	}
	f := r.violation(creditsBack, nil, "")
	r.fullReset()
	fresh := spend()
	for port := range members(outputs) {
		if fresh[port] > spent[port] && r.going() {
			const text = "output %d has lost credits: after a drain it spends %d, and after a reset %d"
			r.found(f.saying(text, port, spent[port], fresh[port]))
		}
	}
}

// stopWithoutCredit is stopAt for outputs with credits: it sends packets of such a length that those run out there.
func (r *run) stopWithoutCredit(onLast bool, outputs uint64) (held uint64) {
	for length := 2; length <= r.longest; length++ {
		sent := r.Out.Credits % length
		if sent == 0 || (sent == length-1) != onLast {
			continue
		}
		next, fed := r.oneEach(outputs, r.exactly(length))
		r.spendCredits(fed, next, r.Timeout)
		for port := range members(fed & r.exhausted()) {
			if r.outputs[port].inPacket {
				held |= 1 << port
			}
		}
		break
	}
	return held
}

// blockLanes fills each lane in turn, and makes sure that the others still flow.
func (r *run) blockLanes() {
	if r.channels() == 1 || r.AnyLane || r.waives(laneBlocking) {
		return
	}
	for lane := range r.Channels {
		blocked := r.streamsOf(lane)
		backlog := r.anywhere(r.upTo(shortBeats))
		r.fill(r.activeInputs()&blocked, blocked, backlog, briefHold)
		r.passBlocked(blocked, backlog)
		r.drain()
	}
}

// passBlocked sends a packet between each pair of streams that are not blocked.
func (r *run) passBlocked(blocked uint64, backlog sender) {
	s := make(script, r.In.Ports)
	var packets []*packet
	for _, p := range r.pairs() {
		if blocked>>p.input&1 == 0 {
			made := r.stimulus.newPacket(p.input, p.output, min(3, r.longest))
			packets = append(packets, made)
			s.add(p.input, func() *packet { return made })
		}
	}
	done := func() bool {
		packets = withoutGone(packets)
		return len(packets) == 0
	}
	since := r.now
	through := r.driveUntil(done, goalBudget, s.amid(only(blocked, backlog)), stalling(blocked))
	r.goals.attempt(goalBlockedLanes, through)
	if !through && r.going() && r.hung(since) && !r.waives(loss) {
		lane := bits.TrailingZeros64(blocked)
		r.record(step{verb: blockVerb, lane: lane})
		r.found(r.blockedBy(packets[0], lane))
	}
}

func (b *scoreboard) blockedBy(p *packet, lane int) *finding {
	return b.violation(laneBlocking, p, "%v cannot pass while lane %d is stalled", p, lane)
}

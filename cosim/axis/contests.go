package axis

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// The parts in this file have packets compete, and look for one that is starved.

// overloadOutputs has all inputs send to each output in turn. It holds that output for long,
// and then measures each input's share with the buffers still full.
func (r *run) overloadOutputs() {
	const beats = 3 // so that some packet lies across the end of a buffer
	for output, senders := range r.senders {
		if !r.going() {
			return
		}
		if senders == 0 {
			continue
		}
		next := r.towards(output, r.exactly(beats))
		if !r.waives(longStalls) {
			r.newcomer = longStalls // this output has not been held for so long yet
		}
		r.fill(senders, 1<<output, next, longestHold)
		r.driveFor(200, next, hovering(&r.draws))
		if several(senders) {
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
		return r.contend(func() bool { return out.ended >= enough }, next, calm)
	}
	if !pass(min(int64(r.inside), mostHeld) + 16*int64(r.In.Ports)) {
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
// It gives up when nothing leaves, even if the inputs still take packets.
func (r *run) contend(done func() bool, next sender, t timing) bool {
	since := r.now
	r.driveUntil(func() bool {
		r.checkStarvation()
		return done() || r.cycle-max(r.lastOut, since) > r.Timeout+goalBudget/10
	}, unlimited, next, t)
	return done()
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
	r.driveFor(2*shortestBatch, next, t) // until all are under way
	before, out := r.deliveries(), &r.outputs[output]
	// Packets that look alike may hide who was served. Patience would have run out by this count.
	enough := out.offered + (turns+2)*(r.Patience+int64(1000+r.In.Ports*(r.Out.Ports+2*defaultLongest)))
	r.contend(func() bool {
		served = true
		for input := range members(inputs) {
			served = served && r.inputs[input].delivered >= before[input]+turns
		}
		return served || out.ended > enough
	}, next, t)
	return served
}

// contestRounds is how often each kind of contest is held, or once for each port if those are more.
const contestRounds = 16

// holdContests sets one input against the others, in the ways in which they may differ.
func (r *run) holdContests() {
	pairs := r.pairs()
	for round := range max(r.In.Ports, r.Out.Ports, contestRounds) {
		p := pairs[round%len(pairs)]
		if several(r.senders[p.output]) {
			r.contestOutput(p)
		}
		if r.Out.Ports > 1 && r.judgesStarvation() {
			r.contestPaths(p)
			r.contestLanes(p)
			r.contestCopies(p)
		}
	}
	r.contestSubsets()
}

func several(ports uint64) bool { return ports&(ports-1) != 0 }

// contestOutput has a pair's input and others compete for its output.
func (r *run) contestOutput(p pair) {
	senders, odd := r.senders[p.output], uint64(1)<<p.input
	sending := func(length lengths) sender { return r.towards(p.output, length) }
	short, medium := sending(r.exactly(1)), sending(r.exactly(2+r.draws.Below(7)))
	turn := 0
	longer := sending(func() int {
		turn++
		return min([turns]int{defaultLongest, 2, 9, 33}[turn%turns], r.longest)
	})
	var rival uint64
	for rival&senders&^odd == 0 {
		rival = 1 << r.draws.Below(r.In.Ports)
	}
	// A design may rank packets by what they hold, such as their tid.
	holding := func(kind trait) sender {
		return func(input int, _ int64) *packet { return r.stimulus.packetOf(kind, input, p.output, min(2, r.longest)) }
	}
	unlike := choose(r, [2]trait{zeros, ones}, [2]trait{ones, zeros})
	some := senders & (r.draws.Uint64() | odd | rival)
	for _, c := range []struct {
		inputs      uint64
		its, others sender
		timing      timing
	}{
		{senders, longer, short, calm},
		{senders, short, medium, calm},
		{odd | rival, short, sending(r.exactly(70)), calm},
		{senders, r.sparsely(32, short), choose(r, short, medium), calm},
		{odd | rival, r.sparsely(32, medium), choose(r, short, medium), choose(r, calm, pausing(&r.draws, odd))},
		{odd | rival, holding(unlike[0]), holding(unlike[1]), calm},
		{some, medium, medium, choose(r, calm, hesitant(&r.draws))},
		{senders, medium, medium, choose(r, wary, slowed(2), slowed(3), slowed(4))},
	} {
		// The others begin, so that they have the output when the odd one comes.
		r.driveFor(8+r.draws.Below(8), only(c.inputs&^odd, c.others), c.timing)
		served := r.serve(c.inputs, p.output, only(c.inputs, except(p.input, c.its, c.others)), c.timing)
		r.goals.attempt(goalContests, served)
		r.drain()
	}
}

// contestSubsets has only some inputs send, since a pointer may wrap wrongly past those that are silent.
func (r *run) contestSubsets() {
	const most = 256
	subsets := r.subsets()
	random.Shuffle(&r.draws, subsets)
	for i := range min(len(subsets)*r.Out.Ports, max(len(subsets), most/2), most) {
		subset, lap := i%len(subsets), i/len(subsets)
		output := (subset + lap) % r.Out.Ports
		if inputs := subsets[subset] & r.senders[output]; several(inputs) {
			next := only(inputs, r.towards(output, r.exactly(choose(r, 1, 2, 3))))
			r.goals.attempt(goalContests, r.serve(inputs, output, next, calm))
			r.drain()
		}
	}
}

// subsets returns every set of several inputs or, if those are many, every two and some others.
func (r *run) subsets() (subsets []uint64) {
	if r.In.Ports <= 6 {
		for subset := range uint64(1) << r.In.Ports {
			if several(subset) {
				subsets = append(subsets, subset)
			}
		}
		return subsets
	}
	for first := range r.In.Ports {
		for second := range first {
			subsets = append(subsets, 1<<first|1<<second)
		}
		subsets = append(subsets, r.draws.Uint64())
	}
	return subsets
}

// contestPaths sends a pair's packet while other outputs are busy, since paths may share a bus
// or a memory port. The busy ones are fed by the pair's own input, or by the other inputs.
func (r *run) contestPaths(p pair) {
	own := uint64(1) << p.input
	length := func() lengths { return r.exactly(choose(r, 1, 2, shortBeats)) }
	first := r.draws.Below(r.Out.Ports - 1)
	other := func(n int) int { return (p.output + 1 + (first+n)%(r.Out.Ports-1)) % r.Out.Ports }

	backlog := only(own, r.towards(other(0), length()))
	r.driveFor(briefStall/2, backlog, stalling(all))
	r.sendAmid(p, backlog)
	if r.In.Ports == 1 {
		return
	}
	for n := range min(r.Out.Ports-1, 3) {
		r.sendAmid(p, only(^own, r.towards(other(n), length())))
	}
	beats := length()
	r.sendAmid(p, only(^own, func(input int, now int64) *packet { return r.towards(other(input), beats)(input, now) }))
}

// contestLanes sends a pair's packet while the other lanes of its link have a backlog.
func (r *run) contestLanes(p pair) {
	if r.channels() == 1 {
		return
	}
	traffic := r.towardsLink(r.link(p.output), r.exactly(choose(r, 1, 2, shortBeats)))
	otherLanes := only(^r.streamsOf(p.output%r.Channels), traffic)
	r.driveFor(briefStall/2, otherLanes, stalling(all))
	r.sendAmid(p, otherLanes)
}

// contestCopies sets a packet for all outputs against packets for one each, and the other way round.
func (r *run) contestCopies(p pair) {
	if !r.stimulus.enabled.has(multicast) || r.waives(allPairs) {
		return
	}
	others, length := r.activeInputs()&^(1<<p.input), r.exactly(choose(r, 1, 2, shortBeats))
	unicasts := r.apart(length)
	for input := range members(others) { // they begin one by one, so that the outputs are never free together
		r.driveFor(1, only(others&hwmodel.Mask(input+1), unicasts), calm)
	}
	r.sendPacketAmid(r.stimulus.toAll(p.input, p.output, length()), only(others, unicasts))
	r.sendAmid(p, only(others, func(input int, _ int64) *packet {
		return r.stimulus.toAll(input, r.reach[input][0], length())
	}))
}

// sendAmid has one short packet of a pair get through other traffic.
func (r *run) sendAmid(p pair, traffic sender) {
	r.sendPacketAmid(r.stimulus.newPacket(p.input, p.output, min(1+r.draws.Below(2), r.longest)), traffic)
}

// sendPacketAmid does so for any packet, and for each of its copies in turn.
func (r *run) sendPacketAmid(lone *packet, traffic sender) {
	r.driveFor(16, traffic, calm)
	s := make(script, r.In.Ports)
	s.add(lone.from, func() *packet { return lone })
	var timed *packet
	var earlier int64 // packets, of which those that are still inside may be in its way
	through := r.driveUntil(func() bool {
		left := withoutGone(append([]*packet{lone}, lone.copies...))
		switch {
		case len(left) == 0:
			return true
		case left[0] == timed:
			r.checkPassed(timed, r.packets-earlier, "leave other outputs")
			if r.starved != nil {
				r.record(step{verb: passedVerb})
			}
		case r.waits(left[0]):
			timed, earlier = left[0], r.packets+int64(r.inside)
		}
		return false
	}, goalBudget+16*r.Patience, s.amid(traffic), calm)
	r.goals.attempt(goalContests, through)
	r.drain()
}

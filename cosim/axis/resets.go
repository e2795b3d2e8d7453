package axis

import "slices"

// The parts in this file reset the design in every state.

// resetUnderTraffic uses resets that are long enough for any design.
func (r *run) resetUnderTraffic() {
	r.resetInEveryState(24, r.fullReset)
	if r.longest > 1 {
		r.resetInLongest()
	}
}

// resetInLongest resets the design near the end of the longest packet: as that enters, and as it leaves.
func (r *run) resetInLongest() {
	deep := r.goals.want(goalResetsDeep, 1)
	pairs := r.pairs()
	for _, p := range pairs[:min(len(pairs), max(r.In.Ports, r.Out.Ports))] {
		entered := func() int64 { return r.inputs[p.input].taken }
		left := func() int64 { return r.beatsOut }
		for _, beats := range []func() int64{entered, left} {
			if r.sendAllButLastBeat(p, beats) {
				deep.count++
			}
			r.goals.attempt(resets, true)
			r.fullReset()
			r.followReset(p.input)
		}
	}
}

// sendAllButLastBeat sends one longest packet until a count of its beats is one short, and tells whether it got there.
func (r *run) sendAllButLastBeat(p pair, beats func() int64) bool {
	r.sync()
	long := r.stimulus.newPacket(p.input, p.output, r.longest)
	s := make(script, r.In.Ports)
	s.add(p.input, func() *packet { return long })
	end := beats() + int64(r.longest-1)
	for since := r.now; beats() < end && !long.gone && r.going() && r.quiet(since) < r.Timeout; {
		r.advance(int(end-beats()), s.next, calm) // at a beat a cycle, it cannot go too far
		r.sync()
	}
	return beats() == end
}

// resetBriefly uses the shortest that the design allows, and some a little longer.
func (r *run) resetBriefly() {
	r.briefResets = r.ShortestReset < usualReset
	shortest := r.goals.want(goalShortResets, 1)
	r.resetInEveryState(64+2*r.In.Ports, func() {
		cycles := r.ShortestReset + choose(r, 0, 0, 0, 0, 0, 1, 2, r.draws.Below(usualReset))
		r.reset(cycles, r.ShortestReset)
		if cycles == r.ShortestReset {
			shortest.count++
		}
	})
	// What a reset has left in a counter may show only when the buffers fill.
	r.fillAll(r.anywhere(r.upTo(shortBeats)))
	r.drain()
	if r.going() {
		r.briefResets = false
	}
}

// resetInEveryState resets the design at least so many times: when idle, at any moment of any
// traffic, and when full.
func (r *run) resetInEveryState(rounds int, reset func()) {
	idle, inside := r.goals.want(goalResetsIdle, 1), r.goals.get(goalResetsInside)
	if r.longest > 1 {
		inside.wanted += int64(rounds / 4)
	}
	resetNow := func() {
		r.sync()
		if r.empty() {
			idle.count++
		} else if r.insidePacket() {
			inside.count++
		}
		r.goals.attempt(resets, true)
		reset()
	}
	for round := 0; (round < rounds || !inside.met() && round < 8*rounds) && r.going(); round++ {
		r.anyClocks()
		r.prepareReset(round)
		resetNow()
		r.followReset(round)
	}
	r.clocks = clocks{}
	for _, length := range []lengths{r.exactly(1), r.upTo(4 * shortBeats)} {
		if r.canFill(all) {
			r.goals.attempt(goalResetsFull, r.fillAll(r.anywhere(length)))
			resetNow()
			r.followReset(r.draws.Below(rounds))
		}
	}
}

// insidePacket tells whether a packet is partly through an input or an output.
func (r *run) insidePacket() bool {
	return slices.ContainsFunc(r.inputs, func(in inputState) bool { return in.beat > 0 }) ||
		slices.ContainsFunc(r.outputs, func(out outputState) bool { return out.inPacket })
}

// prepareReset brings the design into some state. The first round leaves it idle.
func (r *run) prepareReset(round int) {
	if round == 0 {
		return
	}
	cycles := 1 + r.draws.Below(choose(r, 8, 32, 128))
	next := choose(r, r.anyTraffic(), r.anywhere(r.upTo(2*shortBeats)))
	r.driveFor(cycles, next, choose(r, calm, calm, hesitant(&r.draws), rough(&r.draws, briefStall/2)))
	if r.draws.OneIn(4) {
		r.driveFor(1+r.draws.Below(briefStall/2), next, stalling(all))
	}
}

// followReset looks for what a reset has left behind. Often one input goes on alone, since
// another's packets could undo it.
func (r *run) followReset(round int) {
	next := r.anywhere(r.upTo(shortBeats))
	if r.draws.OneIn(4) {
		r.driveFor(1+r.draws.Below(32), nobody, calm)
	}
	inputs := choose(r, 1<<(round%r.In.Ports), all)
	r.driveFor(32, only(inputs, next), choose(r, calm, calm, hesitant(&r.draws)))
	r.drain()
}

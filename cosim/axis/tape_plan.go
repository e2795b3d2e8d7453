package axis

import (
	"context"
	"errors"

	"hwsim/cosim/replay"
)

// planner fills a tape with the check's kinds of traffic, without a design to watch.
type planner struct {
	*run
	tape   *Tape
	claims claims
	time   int64 // cycles that are planned, drains apart
}

// Plan fills the tape with a stimulus of its own, in which no two inputs' packets can be taken for each other.
// The scenario gives its first part, and its length.
func (t *Tape) Plan(ctx context.Context) error {
	w, err := t.design.newWorkload(t.scenario)
	if err != nil {
		return err
	}
	p := &planner{run: t.adapted.newRun(ctx, w, t.adapted.Spec(), nil), tape: t, claims: claims{}}
	p.err = errors.New("there is no design") // so that the check's parts only choose their stimulus
	p.planReset(max(usualReset, p.ShortestReset), max(usualReset/2, p.ShortestReset))
	p.planTraffic()
	p.planWords()
	p.enableTraits()
	p.planLengths()
	p.planFills()
	p.planSoak()
	p.planResets()
	if !t.budget.Spend(0) {
		return replay.ErrTooLong
	}
	return context.Cause(ctx)
}

// offer sends a packet, unless it looks like another input's. It tells whether it has.
func (p *planner) offer(made *packet) bool {
	return made != nil && p.claims.grant(p.Switch, made) && p.tape.add(step{verb: sendVerb, packet: made})
}

// sketch plans that many cycles of traffic, as if each input took a beat in every one.
func (p *planner) sketch(cycles int, next sender, t timing) {
	busyUntil := make([]int64, p.In.Ports)
	for end := p.time + int64(cycles); p.time < end; p.time++ {
		for input := range busyUntil {
			if busyUntil[input] > p.time {
				continue
			}
			if made := next(input, p.time); p.offer(made) {
				busyUntil[input] = p.time + int64(made.length())
			}
		}
		p.tape.add(step{verb: runVerb, cycles: 1, shakes: p.limits.apply(t(), p.time)})
	}
}

func (p *planner) planDrain(t timing) {
	p.tape.add(step{verb: drainVerb, shakes: p.limits.apply(t(), 1)})
	clear(p.claims)
}

func (p *planner) planReset(cycles, grace int) {
	p.tape.add(step{verb: resetVerb, cycles: cycles, grace: grace})
	clear(p.claims)
}

// plannedCycles returns those of the scenario's traffic, and of the soak.
func (p *planner) plannedCycles() int { return int(min(p.workload.End()/8+1, 1<<24)) }

func (p *planner) planTraffic() {
	player := p.workload.newPlayer(p.stimulus, p.time)
	p.sketch(p.plannedCycles(), player.next, calm)
	p.planDrain(calm)
	p.chooseReach(player.joined)
}

// planWords has one input at a time send special words, since the others' would look the same.
func (p *planner) planWords() {
	for input, outputs := range p.reach {
		for _, output := range outputs {
			for _, kind := range []trait{randomWords, repeats, zeros, ones} {
				p.offer(p.stimulus.packetOf(kind, input, output, 1))
				p.offer(p.stimulus.packetOf(kind, input, output, min(3, p.longest)))
			}
		}
		p.planDrain(calm)
	}
}

// enableTraits brings all that the design file allows.
func (p *planner) enableTraits() {
	for _, part := range []part{
		{(*run).varyUser, userByBeat}, {(*run).varyKeep, sparseKeep}, {(*run).sendNullBeats, nullBeats},
		{(*run).sendEmptyPackets, emptyPackets}, {(*run).varyStrobe, sparseStrobe},
		{run: (*run).sendUnroutable}, {run: (*run).sendMarked}, {run: (*run).sendOversize}, {run: (*run).sendMulticast},
	} {
		if !p.waives(part.stimulus) {
			part.run(p.run)
		}
	}
}

// planLengths sends the short lengths, those at which counters wrap, and the longest; and a long one between each pair.
func (p *planner) planLengths() {
	const short = 40
	pairs := p.pairs()
	for length := 1; length <= p.longest && pairs != nil; length++ {
		if length <= short || nearPowerOfTwo(length) || length == p.longest {
			pair := pairs[length%len(pairs)]
			p.offer(p.stimulus.newPacket(pair.input, pair.output, length))
			p.planDrain(calm)
		}
	}
	const mostPairs = 64
	for _, pair := range pairs[:min(len(pairs), mostPairs)] {
		p.offer(p.stimulus.newPacket(pair.input, pair.output, min(p.longest, defaultLongest)))
		p.planDrain(calm)
	}
}

// planFills stalls every output for long under full load, and then hovers at full.
func (p *planner) planFills() {
	if p.waives(longStalls) {
		return
	}
	next := p.anywhere(p.upTo(shortBeats))
	p.sketch(longestHold, next, stalling(all))
	p.sketch(1000, nobody, hovering(&p.draws))
	p.planDrain(calm)
}

// planSoak has short packets meet under pauses and stalls, and then mixes everything.
func (p *planner) planSoak() {
	for _, t := range []timing{pausing(&p.draws, all), hesitant(&p.draws), rough(&p.draws, briefStall/2)} {
		p.sketch(1000, p.sparsely(4, p.anywhere(p.upTo(shortBeats))), t)
		p.sketch(1000, nobody, t)
		p.planDrain(calm)
	}
	for end := p.time + int64(max(p.plannedCycles(), longestHold)); p.time < end; {
		p.planClocks()
		p.sketch(50+p.draws.Below(300), p.anyTraffic(), p.anyTiming())
		p.planDrain(choose(p.run, calm, calm, calm, wary))
	}
}

func (p *planner) planClocks() {
	if p.TwoClocks {
		p.anyClocks()
		p.tape.add(step{verb: clocksVerb, clocks: p.clocks})
	}
}

// planResets resets the design under traffic and when it is stalled, as briefly as it allows.
func (p *planner) planResets() {
	const rounds = 32
	for round := 0; round < rounds && !p.waives(resets); round++ {
		next := p.anywhere(p.upTo(2 * shortBeats))
		p.sketch(1+p.draws.Below(64), next, choose(p.run, calm, hesitant(&p.draws), stalling(all)))
		p.planReset(p.ShortestReset+choose(p.run, 0, 0, 1, usualReset), p.ShortestReset)
		p.sketch(16, next, calm)
		p.planDrain(calm)
	}
}

// claims holds, since the design was last empty, the one input that has sent each content to each output.
type claims map[claim]int

type claim struct {
	output  int
	content string
}

// grant notes a packet's content, unless another input has sent the same to one of its outputs.
// Where packets may interleave, that holds for each beat.
func (c claims) grant(s *Switch, p *packet) bool {
	if p.to == Dropped || s.OutputID == InputNumber {
		return true
	}
	contents := []string{string(p.payload)}
	if s.waives(interleaving) {
		contents = nil
		for index := range p.length() {
			contents = append(contents, string(p.payload[p.startOf(index):p.ends[index]]))
		}
	}
	var wanted []claim
	for output := range members(1<<p.to | p.also) {
		for _, content := range contents {
			if owner, taken := c[claim{output, content}]; taken && owner != p.from {
				return false
			}
			wanted = append(wanted, claim{output, content})
		}
	}
	for _, w := range wanted {
		c[w] = p.from
	}
	return true
}

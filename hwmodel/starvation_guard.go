package hwmodel

// GuardRound is the number of grants after which an output of a pipelined switch looks after one input.
const GuardRound = 64

// starvationGuard is the twin of rtl/starvation_guard.sv at all outputs. An output passes over an input that is busy,
// and could do so for ever. So after each round it looks at one input, each in turn. If that has a train for it,
// in a class as high as the round's last grant, the output favours it: it grants no other until that one accepts.
type starvationGuard struct {
	favoured Set // the outputs that favour their watched input
	ending   Set // those that have made the last grant of a round, which has yet to settle
	due      Set // those whose round has just ended

	grants    perPort[uint8] // in this round
	endsAt    perPort[int64]
	watched   perPort[uint8]
	lastClass perPort[uint8]
}

// count takes an output's grant in a class.
func (g *starvationGuard) count(now int64, out, class int) {
	*g.grants.at(out)++
	if *g.grants.at(out)%GuardRound == 0 {
		g.ending.Add(out)
		*g.endsAt.at(out) = now + SettleDelay
		*g.lastClass.at(out) = uint8(class)
	}
}

// endRounds turns each output whose round has ended to the next of that many inputs.
func (g *starvationGuard) endRounds(now int64, ports int) {
	for out := range g.ending.All() {
		if g.endsAt[out] > now {
			continue
		}
		g.ending.Remove(out)
		g.watched[out] = uint8((int(g.watched[out]) + 1) % ports)
		if g.endsAt[out] == now { // if that cycle had no Step, then no packet was waiting
			g.due.Add(out)
		}
	}
}

// nextEnd returns the next cycle in which a round ends.
func (g *starvationGuard) nextEnd() (cycle int64) {
	cycle = Never
	for out := range g.ending.All() {
		cycle = min(cycle, g.endsAt[out])
	}
	return cycle
}

// updateFavours decides which outputs favour an input in the next cycle.
func (s *Switch) updateFavours() {
	pl := s.pipeline
	g := &pl.guard
	var next Set
	for out := range (g.favoured | g.due).All() {
		in := int(g.watched[out])
		classes := s.first.classes
		if !g.favoured.Has(out) {
			classes = classes[:g.lastClass[out]+1]
		}
		accepts := pl.last.matched.Has(out) && int(s.first.inputOf[out]) == in
		if s.waitsIn(classes, in, out) && !accepts {
			next.Add(out)
		}
	}
	g.favoured = next
	g.due = 0
}

// waitsIn tells whether an input has a train for an output in some classes. With several lanes it must also have
// credits, or one blocked lane would stop the others.
func (s *Switch) waitsIn(classes []class, in, out int) bool {
	for i := range classes {
		for _, from := range classes[i].sources {
			inputs := *from.requesters.at(out)
			if s.Lanes.Count > 1 {
				inputs = s.sendable(from, out)
			}
			if (inputs &^ from.restingAt(out)).Has(in) {
				return true
			}
		}
	}
	return false
}

// favouredRequest returns the input that an output favours, if that has a train that can go there.
func (s *Switch) favouredRequest(out int) (inputs Set) {
	for i := range s.first.classes {
		inputs |= s.offeredBy(&s.first.classes[i], out)
	}
	return inputs & Only(int(s.pipeline.guard.watched[out]))
}

// favoursMayEnd tells whether they must be looked at in the next cycle. One that waits for the credits of the
// only lane lasts until those come.
func (s *Switch) favoursMayEnd() bool {
	pl := s.pipeline
	return s.Lanes.Count > 1 || pl.guard.favoured&(s.credits[0].ready|pl.last.matched) != 0
}

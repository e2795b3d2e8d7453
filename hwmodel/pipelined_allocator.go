package hwmodel

// grants is what a cycle's matching leaves for the next, in which its grants are answered.
type grants struct {
	answered int64 // that cycle
	matched  Set   // the outputs whose grants are accepted

	// A grant for more than one flit holds its ports while it is answered, even if it is refused.
	heldInputs, heldOutputs Set
	// One for a single flit keeps only its own queue from requesting. These are the outputs that are refused one.
	refused Set
}

// allocatePipelined matches the ports. An output grants in the highest class that requests it, and an input accepts
// in the highest that grants it. It tells whether the next cycle may have more to match, even if no port is released.
func (s *Switch) allocatePipelined(now int64) (again bool) {
	pl := s.pipeline
	if pl.last.answered != now {
		pl.last = grants{}
	}
	inputs := ^s.first.busyInputs &^ pl.last.heldInputs // those that are free
	outputs := ^s.first.busyOutputs &^ pl.last.heldOutputs
	again = pl.last.heldInputs|pl.last.refused != 0
	if s.sharer != nil {
		s.shareLanes(inputs)
	}
	favoured := pl.guard.favoured
	pl.favouring = favoured != 0
	// A favoured train leaves before its own class is matched, and its queue then rests.
	hasSilent := pl.last.refused != 0 || pl.outcomes.unsettled != pl.outcomes.end || pl.favouring
	if favoured|pl.guard.due != 0 {
		s.updateFavours()
	}

	next := grants{answered: now + 1}
	var taken Set // the inputs that have accepted
	for class := range pl.matchers {
		// Grant: each output picks an input that requests it. One that it favours counts as of the first class.
		var granted Set
		c, grantsOf := &s.first.classes[class], &s.pool.requests.grants
		requested := outputs & (c.requested() | favoured)
		if requested|favoured == 0 {
			continue
		}
		for out := range requested.All() {
			var requesters Set
			switch {
			case favoured.Has(out):
				requesters = s.favouredRequest(out) & inputs
			case c.only != nil && !hasSilent:
				requesters = *c.only.requesters.at(out) & inputs
			default:
				requesters = s.offeredBy(c, out) & inputs
			}
			if requesters == 0 {
				continue
			}
			in := pl.matchers[class].Grant(out, uint64(requesters))
			pl.guard.count(now, out, class)
			*grantsOf.at(in) |= Only(out)
			granted |= Only(in)
			outputs &^= Only(out)
		}

		// Accept: each input picks an output that granted it, unless it has one of a higher class.
		for in := range granted.All() {
			offers := *grantsOf.at(in)
			*grantsOf.at(in) = 0
			if taken.Has(in) {
				s.refuse(&next, class, in, offers, favoured)
				continue
			}
			out := pl.matchers[class].Accept(in, uint64(offers))
			if offers != Only(out) {
				s.refuse(&next, class, in, offers&^Only(out), favoured)
			}
			if s.startTrain(now, class, in, out) == 1 { // its ports are free in the next cycle
				again = true
			}
			next.matched |= Only(out)
			if favoured.Has(out) {
				next.hold(in, out)
			}
		}
		taken |= granted
		outputs &^= favoured
		favoured = 0
	}
	pl.last = next
	for out := range next.refused.All() { // until now, those of the last cycle were in use
		*pl.refusals.at(out) = *s.pool.refusals.at(out)
	}
	return again || next.heldInputs|next.refused != 0 || s.sharer != nil && next.matched != 0
}

func (g *grants) hold(in, out int) {
	g.heldInputs.Add(in)
	g.heldOutputs.Add(out)
}

// refusal is the queue that an output has granted in vain.
type refusal struct {
	from *source
	in   int
}

// refuse notes that an input does not take the grants of some outputs.
func (s *Switch) refuse(next *grants, class, in int, outputs, favoured Set) {
	for out := range outputs.All() {
		from, _ := s.sourceInTurn(class, in, out)
		if favoured.Has(out) || s.pipeline.shortestHold > 1 || !s.offersOneFlit(from, in, out) {
			next.hold(in, out)
			continue
		}
		next.refused.Add(out)
		*s.pool.refusals.at(out) = refusal{from, in}
	}
}

// requested returns the outputs that a source of a class has a packet for, and may have credits at.
func (c *class) requested() (outputs Set) {
	if c.only != nil {
		return c.only.requested & c.only.straight.ready
	}
	for _, from := range c.sources {
		outputs |= from.requested
	}
	return outputs
}

// offeredBy returns the inputs at which a class has a train that can go to an output.
func (s *Switch) offeredBy(c *class, out int) (inputs Set) {
	if from := c.only; from != nil {
		if !from.straight.ready.Has(out) {
			return 0
		}
		return *from.requesters.at(out) &^ s.silent(from, out)
	}
	for _, from := range c.sources {
		if from.requested.Has(out) {
			inputs |= s.offered(from, out)
		}
	}
	return inputs
}

// offered is offeredBy for one source.
func (s *Switch) offered(from *source, out int) Set {
	return s.sendable(from, out) &^ s.silent(from, out)
}

// silent returns the inputs whose queue for an output makes no request, because of a recent grant or drop.
func (s *Switch) silent(from *source, out int) Set {
	inputs := from.restingAt(out)
	if s.pipeline.last.refused.Has(out) {
		if r := s.pipeline.refusals.at(out); r.from == from {
			inputs.Add(r.in)
		}
	}
	return inputs
}

// sourceInTurn is the twin of rtl/pipelined_requester.sv. It returns the source that a grant is for: of the first
// class, from this one on, that has an offer, the one whose turn it is. Place is that among its class's sources.
func (s *Switch) sourceInTurn(class, in, out int) (from *source, place int) {
	for ; ; class++ {
		c := &s.first.classes[class]
		if c.only != nil && !s.pipeline.favouring {
			return c.only, 0
		}
		var offers Set
		for i, from := range c.sources {
			if from.requesters.at(out).Has(in) && s.offered(from, out).Has(in) {
				offers.Add(i)
			}
		}
		if offers == 0 {
			continue
		}
		if c.only == nil {
			place = c.turns[out*s.Ports+in].Grant(uint64(offers))
		}
		return c.sources[place], place
	}
}

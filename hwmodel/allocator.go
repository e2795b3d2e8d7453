package hwmodel

// class is the twin of one rtl/allocator.sv: a run of lanes, and the matcher that serves them on one plane.
type class struct {
	matcher Matcher
	only    *source // if it has just one source; otherwise nil
	sources []*source
	turns   []RRArbiter // among several sources, for each input and output
}

func newClasses(config *SwitchConfig, sources []source) []class {
	classes := make([]class, config.Lanes.Classes())
	for i := range sources {
		from := &sources[i]
		c := &classes[0] // which has the NACKs
		if from.lane != NoLane {
			c = &classes[config.Lanes.ClassOf(int(from.lane))]
		}
		c.sources = append(c.sources, from)
	}
	for i := range classes {
		c := &classes[i]
		c.matcher = Matchers[config.Matcher](config.Ports, config.Iterations)
		if len(c.sources) == 1 {
			c.only = c.sources[0]
		} else {
			c.turns = make([]RRArbiter, config.Ports*config.Ports)
		}
		if watcher, ok := c.matcher.(Watcher); ok {
			for _, from := range c.sources {
				from.watchers = append(from.watchers, watcher)
			}
		}
	}
	return classes
}

// allocate matches one plane. Classes go in strict order, and each sees only the ports that those before it left
// free. Other is the other plane, or nil without speedup.
//
// It tells whether the next cycle may have more to match, even if no port is released.
func (s *Switch) allocate(now int64, own, other *plane) (again bool) {
	inputs, outputs := ^own.busyInputs, ^own.busyOutputs // those that are free
	if other != nil {
		outputs &^= s.buffers.full
	}
	for i := range own.classes {
		c := &own.classes[i]

		// Request: free inputs ask for the free outputs at which they have a packet, and credits.
		var requested Set
		switch {
		case c.only != nil && c.only.requested == 0:
			continue
		case c.only != nil && other == nil:
			requested = s.requestFromOne(c.only, inputs, outputs)
		default:
			requested = s.requestFromAll(c, other, inputs, outputs)
		}
		if requested == 0 {
			continue
		}

		// Match: the matcher pairs them.
		matched := Set(c.matcher.Match(&s.pool.requests))
		outputs &^= matched
		again = again || matched != requested

		// Send: each pair starts a packet, from the lane whose turn it is, and is connected until its tail.
		for out := range matched.All() {
			in := int(s.pool.requests.InputOf[out])
			inputs &^= Only(in)
			from := c.only
			if from == nil {
				from = s.takeTurn(c, in, out)
			}
			p := s.send(now, from, own.number, in, out)
			if other != nil {
				own.inputOf[out] = uint8(in)
			} else if p.Length == 1 { // its ports are free in the next cycle, so it needs no connection
				again = true
				continue
			}
			until := now + int64(p.Length)
			own.connect(in, out, until)
			s.nextRelease = min(s.nextRelease, until)
		}
	}
	return again
}

// requestFromAll merges the requests of a class's sources into s.pool.requests, and returns the requested outputs.
func (s *Switch) requestFromAll(c *class, other *plane, inputs, outputs Set) (requested Set) {
	merged := &s.pool.merged
	for _, from := range c.sources {
		withCredits := from.straight.ready | from.stepped.ready | from.fallen.ready
		for out := range (outputs & from.requested & withCredits).All() {
			requesters := s.sendable(from, out) & inputs
			if other != nil && other.busyOutputs.Has(out) { // two ports are joined by one plane at a time
				requesters &^= Only(int(other.inputOf[out]))
			}
			if requesters == 0 {
				continue
			}
			if requested.Has(out) {
				requesters |= *merged.at(out)
			}
			*merged.at(out) = requesters
			requested |= Only(out)
		}
	}
	s.pool.requests.set(merged, inputs, requested)
	return requested
}

// requestFromOne is requestFromAll for one source and one plane, where there is nothing to merge or leave out.
func (s *Switch) requestFromOne(from *source, inputs, outputs Set) (requested Set) {
	requested = outputs & from.requested & from.straight.ready
	if inputs != everything {
		for out := range requested.All() {
			requested = requested.withoutIf(out, *from.requesters.at(out)&inputs == 0)
		}
	}
	s.pool.requests.set(&from.requesters, inputs, requested)
	return requested
}

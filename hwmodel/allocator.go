package hwmodel

// plane is one crossbar. With speedup there are two, and the second is matched
// after the first, so that a port can take part in two transfers at once.
type plane struct {
	classes                 []class
	busyInputs, busyOutputs uint64
	connections             [MaxPorts]connection // by busy output
}

// connection holds an input and output together until a packet's tail.
type connection struct {
	until int64
	input uint64
}

// class is the twin of one rtl/allocator.sv, and of its lanes' turns in rtl/sender.sv.
type class struct {
	matcher Matcher
	first   *source // of sources, nearer to hand
	sources []*source
	turns   []RRArbiter // among the sources, for each input and output
}

func newClasses(config *SwitchConfig, sources []source) []class {
	classes := make([]class, config.Lanes.Classes())
	for i := range classes {
		classes[i].matcher = Matchers[config.Matcher](config.Ports, config.Iterations)
	}
	for i := range sources {
		from, c := &sources[i], &classes[0]
		if from.lane != NoLane {
			c = &classes[config.Lanes.ClassOf(int(from.lane))]
		}
		if c.sources = append(c.sources, from); len(c.sources) == 1 {
			c.first = from
		} else if c.turns == nil {
			c.turns = make([]RRArbiter, config.Ports*config.Ports)
		}
		if w, ok := c.matcher.(Watcher); ok {
			from.watchers = append(from.watchers, w)
		}
	}
	return classes
}

// allocate matches one plane, class by class. A pair of ports that the other plane
// joins is left out. It tells whether any matcher was asked.
func (s *Switch) allocate(now int64, number int) (asked bool) {
	own, other := &s.planes[number], (*plane)(nil)
	inputs, outputs := ^own.busyInputs, ^own.busyOutputs
	if s.buffers != nil {
		other, outputs = &s.planes[1-number], outputs&^s.buffers.full
	}
	for i := range own.classes {
		c := &own.classes[i]
		if c.first.wanted == 0 && len(c.sources) == 1 || !s.request(c, other, inputs, outputs) {
			continue
		}
		matched := c.matcher.Match(&s.requests)
		outputs, asked = outputs&^matched, true
		for ; matched != 0; matched &= matched - 1 {
			out := lowest(matched)
			in := int(s.requests.InputOf[out])
			inputs &^= bit(in)
			from := c.first
			if c.turns != nil {
				from = c.takeTurn(in, out, s.steppers[out], &c.turns[out*s.Ports+in])
			}
			if p := s.send(now, from, number, in, out); p.Length > 1 || other != nil {
				until := now + int64(p.Length)
				own.connections[out] = connection{until, bit(in)}
				own.busyInputs, own.busyOutputs = own.busyInputs|bit(in), own.busyOutputs|bit(out)
				s.nextRelease = min(s.nextRelease, until)
			}
		}
	}
	return asked
}

// allocateSecond matches the second plane. The hardware does not yet know the
// lengths of what the first has just started, and takes them for the largest.
func (s *Switch) allocateSecond(now int64) {
	first := s.Sent
	for i := range first {
		d := &first[i]
		out := int(d.Out)
		tight := s.buffers.startAt(now, out)-now > int64(s.OutputBuffer-2*s.MaxPacket)
		for lane := range s.Lanes.Count {
			if from := &s.sources[lane]; tight || from.speculative || int(from.link.credits[out]) < 2*s.MaxPacket {
				from.link.closed |= bit(out)
			}
		}
		if from := s.sourceOf(d); from.speculative || d.Lane == NoLane {
			from.resting |= bit(int(d.In))
		}
	}
	s.allocate(now, 1)
	for i := 0; len(first) > 0 && i < len(s.sources); i++ {
		s.sources[i].link.closed, s.sources[i].resting = 0, 0
	}
}

// request gathers what a class can send between free ports into s.requests, and
// tells whether its matcher has anything to look at.
func (s *Switch) request(c *class, other *plane, inputs, outputs uint64) bool {
	r := &s.requests
	if len(c.sources) == 1 && other == nil { // there is nothing to merge or leave out
		only := c.first
		r.Askers, r.Inputs, r.Outputs = &only.askers, inputs, outputs&only.wanted&only.link.ready
		for r.Outputs != 0 && only.askers[lowest(r.Outputs)]&inputs == 0 {
			r.Outputs &= r.Outputs - 1
		}
		return r.Outputs != 0
	}
	var asked uint64
	for _, from := range c.sources {
		for rest := outputs & from.wanted & (from.straight.ready | from.stepped.ready); rest != 0; rest &= rest - 1 {
			out := lowest(rest)
			askers := from.sendable(out, s.steppers[out]) & inputs
			if other != nil && other.busyOutputs&bit(out) != 0 {
				askers &^= other.connections[out].input
			}
			if askers != 0 {
				s.merged[out] = s.merged[out]&-(asked>>out&1) | askers
				asked |= bit(out)
			}
		}
	}
	r.Askers, r.Inputs, r.Outputs = &s.merged, inputs, asked
	return asked != 0
}

// takeTurn returns the source whose turn it is at a matched input and output.
func (c *class) takeTurn(in, out int, steppers uint64, turn *RRArbiter) *source {
	var candidates uint64
	for i, from := range c.sources {
		candidates |= from.sendable(out, steppers) >> in & 1 << i
	}
	winner := turn.Grant(candidates)
	turn.Advance(winner)
	return c.sources[winner]
}

// release frees the ports whose packets have passed, and the output buffers that have room again.
func (s *Switch) release(now int64) {
	next := int64(Never)
	for i := range s.planes {
		p := &s.planes[i]
		for rest := p.busyOutputs; rest != 0; rest &= rest - 1 {
			out := lowest(rest)
			if c := &p.connections[out]; c.until <= now {
				p.busyInputs, p.busyOutputs = p.busyInputs&^c.input, p.busyOutputs&^bit(out)
			} else {
				next = min(next, c.until)
			}
		}
	}
	if s.nextRelease = next; s.buffers != nil {
		for rest := s.buffers.full; rest != 0; rest &= rest - 1 {
			s.checkRoom(now, lowest(rest))
		}
	}
}

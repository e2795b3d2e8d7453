package hwmodel

// plane is one crossbar. With speedup there are two, and the second is matched
// after the first, so that a port can take part in two transfers at once.
type plane struct {
	classes                 []class
	busyInputs, busyOutputs uint64
	number                  uint8
	first, end              uint8                // of the connections, counting round
	connections             [MaxPorts]connection // in the order in which they end
	inputOf                 [MaxPorts]uint8      // by busy output, with speedup
}

// connection holds an input and output together until a packet's tail. From the top:
// the cycle in which they are free again, the input and the output.
type connection int64

func (c connection) until() int64 { return int64(c) >> 12 }

func (p *plane) connect(in, out int, until int64) {
	place := p.end
	for ; place != p.first && p.connections[(place-1)%MaxPorts].until() > until; place-- {
		p.connections[place%MaxPorts] = p.connections[(place-1)%MaxPorts]
	}
	p.connections[place%MaxPorts], p.end = connection(until<<12|int64(in<<6|out)), p.end+1
	p.busyInputs, p.busyOutputs = p.busyInputs|bit(in), p.busyOutputs|bit(out)
}

// release frees the ports whose packets have passed, and returns when the next has.
func (p *plane) release(now int64) (next int64) {
	for ; p.first != p.end; p.first++ {
		c := p.connections[p.first%MaxPorts]
		if c.until() > now {
			return c.until()
		}
		p.busyInputs, p.busyOutputs = p.busyInputs&^bit(int(c>>6)), p.busyOutputs&^bit(int(c))
	}
	return Never
}

// class is the twin of one rtl/allocator.sv.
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
// joins is left out. It tells whether the next cycle may have more to match, even if no port is released.
func (s *Switch) allocate(now int64, own, other *plane) (again bool) {
	inputs, outputs := ^own.busyInputs, ^own.busyOutputs
	if other != nil {
		outputs &^= s.buffers.full
	}
	for i := range own.classes {
		c := &own.classes[i]
		if c.first.wanted == 0 && len(c.sources) == 1 || !s.request(c, other, inputs, outputs) {
			continue
		}
		matched := c.matcher.Match(&s.pool.requests)
		outputs, again = outputs&^matched, again || matched != s.pool.requests.Outputs
		for ; matched != 0; matched &= matched - 1 {
			out := lowest(matched)
			in := int(s.pool.requests.InputOf[out])
			inputs &^= bit(in)
			from := c.first
			if c.turns != nil {
				from = c.takeTurn(in, out, s.steppers[out], &c.turns[out*s.Ports+in])
			}
			if p := s.send(now, from, own.number, in, out); p.Length > 1 || other != nil {
				if own.connect(in, out, now+int64(p.Length)); other != nil {
					own.inputOf[out] = uint8(in)
				}
				s.nextRelease = min(s.nextRelease, now+int64(p.Length))
			} else {
				again = true
			}
		}
	}
	return again
}

// allocateSecond matches the second plane. The hardware does not yet know the
// lengths of what the first has just started, and takes them for the largest.
func (s *Switch) allocateSecond(now int64, first []Departure) {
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
	s.allocate(now, s.second, &s.first)
	for i := 0; len(first) > 0 && i < len(s.sources); i++ {
		s.sources[i].link.closed, s.sources[i].resting = 0, 0
	}
}

// request gathers what a class can send between free ports into s.pool.requests, and
// tells whether its matcher has anything to look at.
func (s *Switch) request(c *class, other *plane, inputs, outputs uint64) bool {
	r := &s.pool.requests
	if len(c.sources) == 1 && other == nil { // there is nothing to merge or leave out
		only := c.first
		outputs &= only.wanted & only.link.ready
		for rest := outputs; rest != 0 && ^inputs != 0; rest &= rest - 1 {
			outputs &^= rest & -rest & -none(only.askers[lowest(rest)]&inputs)
		}
		r.Askers, r.Inputs, r.Outputs = &only.askers, inputs, outputs
		return outputs != 0
	}
	var asked uint64
	for _, from := range c.sources {
		for rest := outputs & from.wanted & (from.straight.ready | from.stepped.ready); rest != 0; rest &= rest - 1 {
			out := lowest(rest)
			askers := from.sendable(out, s.steppers[out]) & inputs
			if other != nil && other.busyOutputs&bit(out) != 0 {
				askers &^= bit(int(other.inputOf[out]))
			}
			if askers != 0 {
				s.pool.merged[out] = s.pool.merged[out]&-(asked>>out&1) | askers
				asked |= bit(out)
			}
		}
	}
	r.Askers, r.Inputs, r.Outputs = &s.pool.merged, inputs, asked
	return asked != 0
}

// release frees the ports whose packets have passed, and the output buffers that have room again.
func (s *Switch) release(now int64) {
	if s.nextRelease = s.first.release(now); s.second != nil {
		s.nextRelease = min(s.nextRelease, s.second.release(now))
		for rest := s.buffers.full; rest != 0; rest &= rest - 1 {
			s.checkRoom(now, lowest(rest))
		}
	}
}

package hwmodel

// source is where packets wait for the crossbar: one lane's queues, or the queues of NACKs, at all inputs. It is
// the twin of that slice through every rtl/input_port.sv.
//
// An input has a virtual output queue (VOQ) for each output, or else one FIFO. The front packet of each queue
// requests its output.
type source struct {
	queues      VOQBuffer
	stride      int   // from an input's queue for one output to that for the next: Ports with VOQs, 0 for a FIFO
	lane        uint8 // or NoLane, for the NACKs
	speculative bool
	watchers    []Watcher // the matchers that count its queues

	trains *trainQueues // nil unless the switch is pipelined

	straight *laneCredits // the lane that its packets leave on,
	stepped  *laneCredits // where the table of steps says so,
	fallen   *laneCredits // and where the table of falls does

	resting    Set      // the inputs that may not send again yet, under speedup or in a pipeline
	occupied   Set      // FIFOs: the inputs that hold a packet
	expiry     int64    // speculation: no front packet expires until after this cycle
	requested  Set      // the outputs that have requesters
	requesters portSets // by output, the inputs that request it
}

func newSources(config *SwitchConfig, credits []laneCredits) []source {
	lanes := config.Lanes
	count := lanes.Count
	if lanes.Speculative {
		count++
	}
	sources := make([]source, count)
	for lane := range lanes.Count {
		s := &sources[lane]
		s.lane = uint8(lane)
		s.speculative = lane >= lanes.Lossless()
		if config.VOQ && !s.speculative {
			s.stride = config.Ports
		}
		s.queues = make(VOQBuffer, config.Ports*max(s.stride, 1))
		s.straight = &credits[lane]
		s.stepped = &credits[lanes.Step(lane)]
		s.fallen = s.straight
		if config.CanFall {
			s.fallen = &credits[lanes.Fall(lane)]
		}
	}
	if lanes.Speculative { // NACKs wait in FIFOs, and leave on lane 0
		sources[lanes.Count] = source{
			queues:   make(VOQBuffer, config.Ports),
			lane:     NoLane,
			straight: &credits[0],
			stepped:  &credits[0],
			fallen:   &credits[0],
		}
	}
	return sources
}

// sourceOf returns the source that a packet left: its lane, or the NACKs.
func (s *Switch) sourceOf(d *Departure) *source { return &s.sources[min(int(d.Lane), s.Lanes.Count)] }

// leavesOn returns the lane that a source's packets take from an input to an output.
func (s *Switch) leavesOn(from *source, in, out int) *laneCredits {
	if s.fallers != nil && s.fallers.at(out).Has(in) {
		return from.fallen
	}
	if from.stepped != from.straight && s.steppers.at(out).Has(in) {
		return from.stepped
	}
	return from.straight
}

func (s *source) isFIFO() bool { return s.stride == 0 }

// queue returns the queue that holds an input's packets for an output.
func (s *source) queue(in, out int) *Queue { return &s.queues[out*s.stride+in] }

// push queues a packet. If it is at the front, it requests its output.
func (s *source) push(in, out int, p *Packet) {
	switch {
	case s.isFIFO():
		s.queues[in].Push(p)
		if !s.occupied.Has(in) {
			s.reachFront(in, p)
		}
	case s.requesters.at(out).Has(in):
		s.queue(in, out).Push(p)
	default: // a VOQ that makes no request is empty
		s.queue(in, out).begin(p)
		s.request(in, out)
	}
}

// pop removes a queue's front packet. The packet behind it, if any, makes the next request.
func (s *source) pop(in, out int) *Packet {
	q := s.queue(in, out)
	p := q.Pop()
	switch {
	case q.Empty():
		s.withdraw(in, out)
		s.occupied.Remove(in)
	case s.isFIFO():
		s.withdraw(in, out)
		s.reachFront(in, q.Front())
	}
	return p
}

// reachFront notes that a packet is now at the front of an input's FIFO.
func (s *source) reachFront(in int, p *Packet) {
	s.request(in, int(p.port))
	s.occupied.Add(in)
	s.expiry = min(s.expiry, p.deadline)
}

func (s *source) request(in, out int) {
	s.requesters.at(out).Add(in)
	s.requested.Add(out)
}

func (s *source) withdraw(in, out int) {
	requesters := s.requesters.at(out)
	requesters.Remove(in)
	s.requested = s.requested.withoutIf(out, *requesters == 0)
}

// sendable returns the requesters of an output that have credits there, on the lane that they would leave on.
func (s *Switch) sendable(from *source, out int) Set {
	steppers := *s.steppers.at(out)
	var withCredits Set
	if from.straight.canStart(out) {
		withCredits = ^steppers
	}
	if from.stepped.canStart(out) {
		withCredits |= steppers
	}
	if s.fallers != nil {
		withCredits &^= *s.fallers.at(out)
		if from.fallen.canStart(out) {
			withCredits |= *s.fallers.at(out)
		}
	}
	return *from.requesters.at(out) &^ from.resting & withCredits
}

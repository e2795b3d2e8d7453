package hwmodel

// source holds one lane's packets, or the NACKs, at all inputs: it is the twin
// of that slice through every rtl/input_port.sv.
type source struct {
	queues      VOQBuffer
	stride      int // between the queues of one input: Ports with VOQs, 0 for a FIFO
	lane        uint8
	speculative bool
	watchers    []Watcher

	wanted   uint64 // the outputs that have askers
	occupied uint64 // FIFOs only: the inputs that hold a packet
	resting  uint64 // the inputs that may not send a second packet in this cycle
	expiry   int64  // FIFOs only: no front packet has an earlier deadline

	straight, stepped *laneCredits     // the lane that its packets leave on
	link              laneCredits      // this lane at the outputs
	askers            [MaxPorts]uint64 // by output, the inputs with a packet for it at the front of a queue
}

func newSources(config *SwitchConfig) []source {
	lanes := config.Lanes
	sources := make([]source, lanes.Count, lanes.Count+1)
	for lane := range sources {
		s := &sources[lane]
		s.lane = uint8(lane)
		s.speculative = lane >= lanes.Lossless()
		if config.VOQ && !s.speculative {
			s.stride = config.Ports
		}
		s.queues = make(VOQBuffer, config.Ports*max(s.stride, 1))
		s.link = newLaneCredits(lane, config)
		s.straight, s.stepped = &s.link, &sources[lanes.Step(lane)].link
	}
	if lanes.Speculative {
		first := &sources[0].link
		sources = append(sources, source{
			queues: make(VOQBuffer, config.Ports), lane: NoLane, straight: first, stepped: first,
		})
	}
	return sources
}

func (s *source) push(in, out int, p *Packet) {
	if s.stride == 0 {
		if s.queues[in].Push(p); s.occupied&bit(in) == 0 {
			s.present(in, p)
		}
	} else if q := &s.queues[out*s.stride+in]; s.askers[out&63]&bit(in) != 0 {
		q.Push(p)
	} else { // the masks are in the cache, and the queue need not be read
		q.begin(p)
		s.ask(in, out)
	}
}

func (s *source) pop(in, out int) *Packet {
	q := &s.queues[out*s.stride+in]
	p := q.Pop()
	if q.tail == nil {
		s.withdraw(in, out)
		s.occupied &^= bit(in)
	} else if s.stride == 0 {
		s.withdraw(in, out)
		s.present(in, q.Front())
	}
	return p
}

// present puts a packet at the front of an input's FIFO.
func (s *source) present(in int, p *Packet) {
	s.ask(in, int(p.port))
	s.occupied |= bit(in)
	s.expiry = min(s.expiry, p.deadline)
}

func (s *source) ask(in, out int) {
	s.askers[out&63] |= bit(in)
	s.wanted |= bit(out)
}

func (s *source) withdraw(in, out int) {
	askers := s.askers[out&63] &^ bit(in)
	s.askers[out&63] = askers
	s.wanted &^= none(askers) << (out & 63)
}

// sendable returns the askers of an output whose next lane has credits there.
func (s *source) sendable(out int, steps uint64) uint64 {
	straight, stepped := s.straight.open(out), s.stepped.open(out)
	return s.askers[out&63] &^ s.resting & (straight&^steps | stepped&steps)
}

package hwmodel

// laneCredits counts one lane's credits at all outputs: it is the twin of that
// slice through every rtl/output_port.sv.
type laneCredits struct {
	ready   uint64 // the outputs with credits for the largest packet
	closed  uint64 // those that cannot take a second packet in this cycle
	lane    uint8
	credits [MaxPorts]int32
}

func newLaneCredits(lane int, config *SwitchConfig) laneCredits {
	l := laneCredits{lane: uint8(lane)}
	for out := range config.Ports {
		l.add(out, config.Buffer, config.MaxPacket)
	}
	return l
}

// open returns all ones if the lane can start a packet at an output, else zero.
func (l *laneCredits) open(out int) uint64 { return -(l.ready &^ l.closed >> (out & 63) & 1) }

func (l *laneCredits) add(out, flits, maxPacket int) {
	if l.credits[out&63] += int32(flits); int(l.credits[out&63]) >= maxPacket {
		l.ready |= bit(out)
	}
}

func (l *laneCredits) spend(out, flits, maxPacket int) {
	if l.credits[out&63] -= int32(flits); int(l.credits[out&63]) < maxPacket {
		l.ready &^= bit(out)
	}
}

// outputBuffers hold what two planes deliver faster than a link carries it. Credits
// are paid at the match, so a buffer drains without stopping, and it is enough to
// know when it will be empty.
type outputBuffers struct {
	full    uint64 // the outputs without room for the largest packet
	emptyAt [MaxPorts]int64
}

// startAt returns when a packet matched now reaches the front of its output's buffer.
func (b *outputBuffers) startAt(now int64, out int) int64 {
	if b == nil {
		return now
	}
	return max(now, b.emptyAt[out&63])
}

// buffer puts a packet in its output's buffer, and returns its Departure.Delay.
func (s *Switch) buffer(now int64, out, flits int) uint16 {
	start := s.buffers.startAt(now, out)
	s.buffers.emptyAt[out&63] = start + int64(flits)
	s.checkRoom(now, out)
	return uint16(start-now) + 1
}

func (s *Switch) checkRoom(now int64, out int) {
	if roomAt := s.buffers.emptyAt[out&63] - int64(s.OutputBuffer-s.MaxPacket); roomAt > now {
		s.buffers.full |= bit(out)
		s.nextRelease = min(s.nextRelease, roomAt)
	} else {
		s.buffers.full &^= bit(out)
	}
}

// marker holds ECN's state.
type marker struct {
	queued [MaxPorts]int32  // by output, the data flits that wait for it
	roots  [MaxLanes]uint64 // by lane, the outputs that were the root at their last packet
}

func (s *Switch) mark(now int64, to *laneCredits, out int, p *Packet) {
	roots := &s.marker.roots[to.lane]
	if beyond := int(s.Levels[out]-to.credits[out]) - int(s.buffers.startAt(now, out)-now); beyond < s.Marking.Low {
		*roots |= bit(out)
	} else if beyond >= s.Marking.High {
		*roots &^= bit(out)
	}
	p.Mark = p.Mark || *roots&bit(out) != 0 && int(s.marker.queued[out]) >= s.Marking.Queue
}

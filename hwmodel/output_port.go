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

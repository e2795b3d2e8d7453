package hwmodel

// outputBuffers are the twins of rtl/output_buffer.sv. They hold what two planes deliver faster than a link carries it.
// Credits are paid at the match, so a buffer drains without stopping, and it is enough to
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

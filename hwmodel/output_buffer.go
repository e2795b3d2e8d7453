package hwmodel

// outputBuffers are the twins of rtl/output_buffer.sv. They hold what two planes deliver faster than a link carries
// it. Credits are paid at the match, so a buffer drains without stopping, and it is enough to know when it will be
// empty.
type outputBuffers struct {
	full    Set // the outputs without room for the largest packet
	emptyAt perPort[int64]
}

// startAt returns when a packet matched now reaches the front of its output's buffer. Without buffers, that is now.
func (b *outputBuffers) startAt(now int64, out int) int64 {
	if b == nil {
		return now
	}
	return max(now, *b.emptyAt.at(out))
}

// enterBuffer puts a packet in its output's buffer, and returns its Departure.Delay.
func (s *Switch) enterBuffer(now int64, out, flits int) uint16 {
	start := s.buffers.startAt(now, out)
	*s.buffers.emptyAt.at(out) = start + int64(flits)
	s.checkRoom(now, out)
	return uint16(start-now) + 1
}

// checkRoom notes whether an output's buffer is full, and if so, when it will have room again.
func (s *Switch) checkRoom(now int64, out int) {
	roomAt := *s.buffers.emptyAt.at(out) - int64(s.OutputBuffer-s.MaxPacket)
	if roomAt > now {
		s.buffers.full.Add(out)
		s.nextRelease = min(s.nextRelease, roomAt)
	} else {
		s.buffers.full.Remove(out)
	}
}

package hwmodel

// allocateSecond matches the second plane, given what the first has just sent.
//
// The hardware has not yet read the lengths of those packets, and takes them for the largest. So a second packet
// to the same output needs room and credits for two, and cannot be speculative.
func (s *Switch) allocateSecond(now int64, sentByFirst []Departure) {
	for i := range sentByFirst {
		d := &sentByFirst[i]
		out := int(d.Out)
		buffered := int(s.buffers.startAt(now, out) - now)
		roomForTwo := buffered+2*s.MaxPacket <= s.OutputBuffer
		for lane := range s.Lanes.Count {
			from := &s.sources[lane]
			credits := from.straight
			if !roomForTwo || from.speculative || int(*credits.count.at(out)) < 2*s.MaxPacket {
				credits.closed.Add(out)
			}
		}
		// A speculative lane, and the queue of NACKs, each start one packet a cycle.
		from := s.sourceOf(d)
		if from.speculative || from.lane == NoLane {
			from.resting.Add(int(d.In))
		}
	}

	s.allocate(now, s.second, &s.first)

	if len(sentByFirst) == 0 {
		return
	}
	for i := range s.sources {
		from := &s.sources[i]
		from.straight.closed = 0
		from.resting = 0
	}
}

// releaseSecond frees the second plane's ports whose packets have passed, and the output buffers that have room again.
func (s *Switch) releaseSecond(now int64) {
	s.nextRelease = min(s.nextRelease, s.second.release(now))
	for out := range s.buffers.full.All() {
		s.checkRoom(now, out)
	}
}

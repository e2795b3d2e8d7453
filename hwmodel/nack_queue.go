package hwmodel

// This file is the twin of rtl/nack_queue.sv at all inputs.

// nackQueues returns the source in which NACKs wait. It belongs to the first class, and they leave on lane 0.
func (s *Switch) nackQueues() *source { return &s.sources[s.Lanes.Count] }

func (s *Switch) hasRoomForNack(in int) bool { return int(s.nacksWaiting[in]) < s.Nacks }

// drop removes a packet that expire has picked, and queues its NACK at the same input. It follows the cycle's
// matching, which must see neither the NACK nor the packet behind. The packet is in Dropped, so its credits go back
// as a sent one's do. The NACK takes its place in the count of held packets.
func (s *Switch) drop(now int64, d Departure) {
	back, _ := s.Lookup(d.Packet.Source)
	s.queueNack(int(d.In), s.replaceByNack(now, d, back))
}

// replaceByNack takes a dropped packet off its queue, and returns a NACK for an output.
func (s *Switch) replaceByNack(now int64, d Departure, back int) *Packet {
	in, out := int(d.In), int(d.Packet.port)

	// The packet leaves its queue, whole.
	from := &s.sources[d.Lane]
	p := from.pop(in, out)
	s.countQueued(from, in, out, -int(p.Length))
	s.addLoad(now+1, int(from.lane), out, -int(p.Length))

	// A one-flit NACK with the same tag goes back to the packet's source, by the preferred port. See srp.go for what
	// the source does with it.
	nack := s.pool.Get()
	nack.Answer(p, Nack)
	nack.port = uint8(back)
	s.nacksWaiting[in]++
	return nack
}

func (s *Switch) queueNack(in int, nack *Packet) {
	s.nackQueues().push(in, int(nack.port), nack)
	s.countQueued(s.nackQueues(), in, int(nack.port), 1)
}

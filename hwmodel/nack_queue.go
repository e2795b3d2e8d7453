package hwmodel

// This file is the twin of rtl/nack_queue.sv at all inputs.

// drop removes an expired packet and queues its NACK. It follows the cycle's
// matching, which must see neither the NACK nor the packet behind.
func (s *Switch) drop(now int64, d Departure) {
	in, out, from := int(d.In), int(d.Packet.port), &s.sources[d.Lane]
	p := from.pop(in, out)
	s.watch(from, in, out, -int(p.Length))
	s.load(now+1, from.lane, out, -int(p.Length))

	nack, nacks := s.pool.Get(), &s.sources[s.Lanes.Count]
	nack.Answer(p, Nack)
	back, _ := s.Lookup(p.Source)
	nack.port = uint8(back)
	nacks.push(in, back, nack)
	s.watch(nacks, in, back, 1)
	s.nacksWaiting[in]++
}

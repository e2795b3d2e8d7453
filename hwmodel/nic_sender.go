package hwmodel

// This file makes the packets that rtl/nic_sender.sv puts on the link.

// packetOf starts a slot's next packet, and sends the slot to the back of the line.
func (n *NIC) packetOf(now int64, s *slot, place int) *Packet {
	p := n.pool.Get()
	if s.behind != noSlot {
		n.leave(s)
		n.join(place)
	}
	p.Header = Header{Source: n.Address, Destination: s.Destination, Lane: s.sendLane}
	p.Created, p.Ref, p.Group, p.Hops = s.Created, s.Ref, s.Group, 0
	p.Injected = uint32(now + DepartureDelay)
	if s.reserved {
		n.sendReserved(now, s, place, p)
		return p
	}
	last := n.fill(now, s, p, n.Tags.pack(place, 0, s.base, s.Label), s.base)
	s.base += uint32(p.Length)
	if last {
		s.todo = 0
		n.leave(s)
		if !s.counted {
			n.draining = int16(place)
		}
	}
	if len(n.throttles) > 0 {
		n.throttle(now, p)
	}
	return p
}

// fill makes a packet of a message's flits from an offset on, and tells whether they are its last.
func (n *NIC) fill(now int64, s *slot, p *Packet, tag uint64, offset uint32) (last bool) {
	left := int(s.Flits - offset)
	flits := min(left, n.MaxPacket)
	if s.counted {
		tag |= tagCounted
	}
	if flits == left || s.Lane >= n.lossless { // nobody could put a lossy message together
		tag |= tagLast
	}
	if p.Tag, p.Length = tag, uint16(flits); p.Lane >= n.lossless {
		p.Budget = uint32(n.Budget)
	}
	n.start(now, p.Lane, flits)
	return flits == left
}

// sendReserved makes a packet the next of a reserved chunk, or its Reserve.
func (n *NIC) sendReserved(now int64, s *slot, place int, p *Packet) {
	if s.phase == asking {
		p.Kind, p.Length, p.Tag = Reserve, 1, n.Tags.pack(place, 0, uint32(n.chunkFlits(s)), s.Label)|tagCounted
		s.phase, s.askedAt, s.sendLane = speculating, now, n.lossless
		n.start(now, p.Lane, 1)
		return
	}
	index := lowest(s.todo)
	offset := s.base + uint32(index*n.MaxPacket)
	n.fill(now, s, p, n.Tags.pack(place, index, offset, s.Label), offset)
	if s.todo &^= bit(index); s.phase == speculating {
		s.flying |= bit(index)
	}
	n.settle(place, true)
}

// start takes the link and the credits for a packet.
func (n *NIC) start(now int64, lane uint8, flits int) {
	n.freeAt = now + int64(flits)
	if n.credits[lane&15] -= int32(flits); int(n.credits[lane&15]) < n.MaxPacket {
		n.open &^= 1 << (lane & 15)
	}
}

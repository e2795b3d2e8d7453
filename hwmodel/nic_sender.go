package hwmodel

// This file makes the packets that rtl/nic_sender.sv puts on the link, and keeps its credits.

// DataPacket makes the packet that begins at an offset of a slot's message, and has that index in its chunk.
func (n *NIC) DataPacket(now int64, s *Slot, index int, offset uint32) *Packet {
	p := n.pool.Get()
	n.address(p, now, s)
	left := s.Flits - offset
	flits := min(left, uint32(n.maxPacket))
	p.Length = uint16(flits)
	p.Tag = n.Tags.fields(int(s.Number), index, offset, s.Label)
	if s.Counted {
		p.Tag |= tagCounted
	}
	if flits == left || !n.Lossless(s.Lane) { // each packet of a lossy message completes by itself
		p.Tag |= tagLast
	}
	if !n.Lossless(p.Lane) {
		p.Budget = uint32(n.Budget)
	}
	return p
}

// ReservePacket makes a counted message's request for that many flits of its destination's time.
func (n *NIC) ReservePacket(now int64, s *Slot, flits uint32) *Packet {
	p := n.pool.Get()
	n.address(p, now, s)
	p.Kind = Reserve
	p.Length = 1
	p.Tag = n.Tags.fields(int(s.Number), 0, flits, s.Label) | tagCounted
	return p
}

// address gives a packet what all those of a slot have in common.
func (n *NIC) address(p *Packet, now int64, s *Slot) {
	p.Header = Header{Source: n.Address, Destination: s.Destination, Lane: s.SendLane}
	p.openAccounts(now, &s.Work)
}

// Sends tells whether a packet that it has started has the link in cycle now.
func (n *NIC) Sends(now int64) bool { return now < n.freeAt }

// start takes the link and the credits for a packet.
func (n *NIC) start(now int64, p *Packet) {
	lane, flits := int(p.Lane), int32(p.Length)
	n.freeAt = now + int64(flits)
	credits := n.credits.at(lane)
	*credits -= flits
	if *credits < n.maxPacket {
		n.open.Remove(lane)
	}
}

// Credit returns flits of the next hop's buffer, and tells whether that opens the lane.
func (n *NIC) Credit(lane, flits int) (unblocked bool) {
	before := n.open
	credits := n.credits.at(lane)
	*credits += int32(flits)
	if *credits >= n.maxPacket {
		n.open.Add(lane)
	}
	return n.open != before
}

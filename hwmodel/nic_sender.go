package hwmodel

// This file makes the packets that rtl/nic_sender.sv puts on the link, and keeps its credits.

// DataPacket makes the packet that begins at an offset of a slot's message, and has that index in its chunk.
func (n *NIC) DataPacket(now int64, s *Slot, index int, offset uint32) *Packet {
	left := int(s.Flits - offset)
	flits := min(left, n.MaxPacket)
	p := n.newPacket(now, s)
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
	p := n.newPacket(now, s)
	p.Kind = Reserve
	p.Length = 1
	p.Tag = n.Tags.fields(int(s.Number), 0, flits, s.Label) | tagCounted
	return p
}

func (n *NIC) newPacket(now int64, s *Slot) *Packet {
	p := n.pool.Get()
	p.Header = Header{Source: n.Address, Destination: s.Destination, Lane: s.SendLane}
	p.openAccounts(now, &s.Work)
	return p
}

// Sends tells whether a packet that it has started has the link in cycle now.
func (n *NIC) Sends(now int64) bool { return now < n.freeAt }

// start takes the link and the credits for a packet.
func (n *NIC) start(now int64, p *Packet) {
	n.freeAt = now + int64(p.Length)
	credits := &n.credits[p.Lane]
	*credits -= int32(p.Length)
	if int(*credits) < n.MaxPacket {
		n.open.Remove(int(p.Lane))
	}
}

// Credit returns flits of the next hop's buffer, and tells whether that opens the lane.
func (n *NIC) Credit(lane, flits int) (unblocked bool) {
	before := n.open
	n.credits[lane] += int32(flits)
	if int(n.credits[lane]) >= n.MaxPacket {
		n.open.Add(lane)
	}
	return n.open != before
}

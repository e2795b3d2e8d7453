package hwmodel

import "fmt"

// Assembly is a receiver's state for one slot of one sender. A sender keeps a
// counted message's slot until it hears Done, so the receiver never runs out.
type Assembly struct {
	missing  uint32 // flits, once the last packet has told the total; before that, below zero
	reserved uint32 // the flits that reservations have covered
}

// Receipt says what a NIC did with a packet.
type Receipt struct {
	Credits  int  // returned at once; a packet that gets a reply keeps one until that leaves
	Stored   bool // its payload went to host memory
	Complete bool // and finished a message
}

// Refuses tells whether a data packet's payload is discarded.
func (n *NIC) Refuses(p *Packet, a *Assembly) bool {
	return n.SRP.NackOvertaken && p.Tag&tagCounted != 0 && p.Lane >= n.lossless && n.Tags.Unpack(p.Tag).Value >= a.reserved
}

// Receive is the twin of rtl/nic_receiver.sv: it takes a packet whose last flit was
// on the pins ReceiveDelay before cycle now. The owner keeps the packet, and the
// Assembly for its source and slot. An error means that the sender broke the protocol.
func (n *NIC) Receive(now int64, p *Packet, a *Assembly) (Receipt, error) {
	r, counted := Receipt{Credits: int(p.Length)}, p.Tag&tagCounted != 0
	if p.Kind == Data && !counted && (!p.Mark || n.Protocol != ECN) {
		r.Stored, r.Complete = true, p.Tag&tagLast != 0
		return r, nil
	}
	tag, reply := n.Tags.Unpack(p.Tag), Data
	switch {
	case p.Kind != Data && p.Kind != Reserve:
		return r, n.takeReply(now, p, tag)
	case n.Lanes.ClassOf(int(p.Lane)) == 0 || counted && !n.Counting || p.Kind == Reserve && (n.Protocol != SRP || int(tag.Value) > n.SRP.ChunkPackets*n.MaxPacket):
		return r, fmt.Errorf("a packet of kind %d on lane %d that this NIC cannot answer", p.Kind, p.Lane)
	case p.Kind == Reserve:
		if n.SRP.NackOvertaken {
			a.reserved = (a.reserved + tag.Value) & uint32(Mask(n.Tags.ValueBits))
		}
		reply, tag.Value = Grant, n.book(now-1, int(tag.Value))
	case n.Refuses(p, a):
		reply = Nack
	default:
		r.Stored, r.Complete = true, a.count(tag, p.Length, n.Tags.ValueBits)
		if counted && r.Complete {
			reply = Done
		} else if counted && p.Lane >= n.lossless {
			reply = Ack
		} else if p.Mark && n.Protocol == ECN {
			reply = Notice
		}
	}
	if reply != Data {
		answer := n.pool.Get()
		answer.Answer(p, reply)
		answer.Tag, answer.Source, answer.Mark, answer.port = n.Tags.Pack(tag), n.Address, p.Mark && n.Protocol == ECN, p.Lane
		n.replies.Push(answer)
		r.Credits--
	}
	return r, nil
}

// count adds a packet, in any order, and tells whether its message is complete.
func (a *Assembly) count(tag Tag, flits uint16, bits int) bool {
	if !tag.Counted {
		return tag.Last
	}
	if a.missing -= uint32(flits); tag.Last {
		a.missing += tag.Value + uint32(flits)
	}
	if a.missing &= uint32(Mask(bits)); a.missing == 0 {
		a.reserved = 0
	}
	return a.missing == 0
}

// book returns how long a reservation must wait. One that the arbiter cannot take
// is told the longest wait, and goes unbooked.
func (n *NIC) book(now int64, flits int) (wait uint32) {
	start, booked := n.arbiter.Start(now)
	if !booked {
		return 1 << (n.SRP.TimeBits - 2)
	}
	n.arbiter.Book(start, flits, n.SRP.Epsilon)
	return uint32(start - now)
}

func (n *NIC) takeReply(now int64, p *Packet, tag Tag) error {
	if p.Mark && n.Protocol == ECN {
		n.throttles.notice(&n.ECN, now, p.Source, min(n.Slots, maxThrottles))
	}
	if p.Kind == Notice || !tag.Counted {
		return nil
	}
	return n.answered(p, tag)
}

package hwmodel

// This file is the twin of rtl/nic_scheduler.sv.

// Issue returns the packet that the NIC starts in cycle now, or nil. Replies go
// first, then the lowest class, and within it the slot that has waited longest.
// A reply repays one credit of a lane, on the pins in the next cycle.
func (n *NIC) Issue(now int64) (p *Packet, repaid int) {
	if now < n.freeAt {
		return nil, NoLane
	} else if n.canReply() {
		p = n.replies.Pop()
		n.start(now, p.Lane, int(p.Length))
		return p, int(p.port)
	} else if !n.Busy() {
		return nil, NoLane
	}
	place := int(n.line.front)
	if n.line.front != n.line.back {
		place = n.foremost(now)
	}
	if s := &n.slots[place]; n.readyAt(s) <= now {
		return n.packetOf(now, s, place), NoLane
	}
	return nil, NoLane
}

func (n *NIC) canReply() bool { return n.replies.tail != nil && n.open&1 != 0 }

// foremost returns the active slot whose turn it is, if any of them is ready.
func (n *NIC) foremost(now int64) (place int) {
	place = int(n.line.front)
	best := MaxLanes
	for next := n.line.front; next != noSlot; next = n.slots[next].behind {
		s := &n.slots[next]
		if n.readyAt(s) > now {
			continue
		}
		if class := n.Lanes.ClassOf(int(s.sendLane)); class < best {
			place, best = int(next), class
		}
	}
	return place
}

// readyAt returns the first cycle in which a slot may send, as far as is known.
func (n *NIC) readyAt(s *slot) int64 {
	if s.todo == 0 || n.open>>(s.sendLane&15)&1 == 0 {
		return Never
	}
	return s.sendAt
}

// nextIssue returns when a packet may start or, if one is wanted, a slot gets free.
func (n *NIC) nextIssue(wanted bool) int64 {
	if n.canReply() || wanted && n.draining != noSlot && n.vacant == 0 {
		return n.freeAt
	}
	ready := int64(Never)
	for place := n.line.front; place != noSlot && ready > n.freeAt; place = n.slots[place].behind {
		ready = min(ready, n.readyAt(&n.slots[place]))
	}
	return max(ready, n.freeAt)
}

package hwmodel

// This file is the twin of rtl/nic_scheduler.sv.

// Issue returns the packet that the NIC starts in cycle now, or nil.
// A reply repays one credit of a lane, on the pins in the next cycle.
func (n *NIC) Issue(now int64) (p *Packet, repaid int) {
	if now >= n.timer {
		n.expire(now)
	}
	if n.Sends(now) {
		return nil, NoLane
	}

	// Replies go first.
	if n.canReply() {
		p = n.replies.Pop()
		n.start(now, p)
		return p, int(p.port)
	}

	// Then the slots take turns, a packet at a time.
	if !n.Busy() {
		return nil, NoLane
	}
	s := &n.slots[n.line.front]
	if s.behind != noSlot {
		s = n.takeTurn(now)
	}
	if !n.ready(now, s) {
		return nil, NoLane
	}
	if n.controller == nil {
		p = Plain{}.OnSend(n, now, s)
	} else {
		p = n.controller.OnSend(n, now, s)
	}
	n.start(now, p)
	return p, NoLane
}

// IssueReply is Issue for a cycle in which no slot may send, as when rtl/nic_dma.sv waits for host memory.
func (n *NIC) IssueReply(now int64) (p *Packet, repaid int) {
	if n.canReply() {
		return n.Issue(now)
	}
	if now >= n.timer {
		n.expire(now)
	}
	return nil, NoLane
}

func (n *NIC) expire(now int64) {
	n.timer = Never
	n.controller.OnTimer(n, now)
}

func (n *NIC) canReply() bool { return !n.replies.Empty() && n.open.Has(replyLane) }

// takeTurn chooses among the slots that are ready: the lowest class, and within it the slot that
// has waited longest. That one goes to the back of the line. If none is ready, it returns any.
func (n *NIC) takeTurn(now int64) *Slot {
	winner, lowestClass := &n.slots[n.line.front], MaxLanes
	for s := range n.Active() {
		if !n.ready(now, s) {
			continue
		}
		if class := n.Lanes.ClassOf(int(s.SendLane)); class < lowestClass {
			winner, lowestClass = s, class
		}
	}
	if lowestClass < MaxLanes {
		n.leaveLine(winner)
		n.joinLine(winner)
	}
	return winner
}

// ready tells whether an active slot may send.
func (n *NIC) ready(now int64, s *Slot) bool { return s.SendAt <= now && n.open.Has(int(s.SendLane)) }

// nextIssue returns when a packet may start or, if a slot is wanted, when one gets free.
func (n *NIC) nextIssue(slotWanted bool) int64 {
	if n.canReply() || slotWanted && n.Full() && n.draining != noSlot {
		return n.freeAt
	}
	soonest := int64(Never)
	for s := range n.Active() {
		if n.ready(n.freeAt, s) {
			return n.freeAt
		}
		if n.open.Has(int(s.SendLane)) {
			soonest = min(soonest, s.SendAt)
		}
	}
	return soonest
}

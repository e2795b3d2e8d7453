package hwmodel

// This file is the twin of rtl/nic_admission.sv.

// Choose returns the queue pair whose work request is taken at the clock edge
// before cycle now, and the slot that it gets. Queue pairs take turns.
func (n *NIC) Choose(now int64, queues []Work) (pair, slot int, ok bool) {
	if n.drained(now) {
		n.vacate(int(n.draining))
		n.draining = noSlot
	}
	pairs, _ := offers(now, queues)
	if n.mayDecline() {
		pairs = n.admissible(pairs, queues)
	}
	return n.posting.Grant(uint64(pairs)), n.used.lowestAbsent(), pairs != 0
}

// drained tells whether the draining slot's last packet has been read.
func (n *NIC) drained(now int64) bool { return n.draining != noSlot && now >= n.freeAt }

// mayDecline tells whether a work request might have to wait.
func (n *NIC) mayDecline() bool { return n.Busy() || n.Full() }

// admissible returns those of the queue pairs whose work request may take a slot.
func (n *NIC) admissible(pairs Set, queues []Work) Set {
	switch {
	case pairs == 0 || n.Full():
		return 0
	case n.controller == nil || !n.Busy():
		return Plain{}.Admissible(n, pairs, queues)
	}
	return n.controller.Admissible(n, pairs, queues)
}

// Admit takes the work request that Choose named.
func (n *NIC) Admit(now int64, pair, slot int, w *Work) {
	n.posting.Advance(pair)
	if slot == len(n.slots) {
		n.addSlot()
	}
	s := &n.slots[slot]
	n.used.add(slot)
	n.vacant--
	n.joinLine(s)
	s.active = true

	s.Work = *w
	s.Pair = uint8(pair)
	s.Offset = 0
	s.SendAt = 0
	s.SendLane = w.Lane
	// Where packets may overtake each other, the last one to be sent does not complete its message.
	s.Counted = n.Counting && !n.Ordered && int(w.Flits) > n.MaxPacket && n.Lossless(w.Lane)
	if n.controller != nil {
		n.controller.OnRequest(n, now, s)
	}
}

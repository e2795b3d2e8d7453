package hwmodel

// This file is the twin of rtl/nic_admission.sv.

// Choose returns the queue pair whose work request is taken at the clock edge
// before cycle now, and the slot that it gets. Queue pairs take turns.
func (n *NIC) Choose(now int64, queues []Work) (pair, place int, ok bool) {
	if now >= n.freeAt {
		n.used, n.Completed, n.draining = n.used&^n.draining, n.Completed|n.draining, 0
	}
	takers, _ := offers(now, queues)
	if n.choosy() {
		takers = n.acceptable(takers, queues)
	}
	return n.posting.Grant(takers), lowest(^n.used), takers != 0
}

// choosy tells whether the NIC might refuse a work request.
func (n *NIC) choosy() bool { return n.active != 0 || n.used == n.allSlots }

// offers returns the queue pairs whose work request was offered before cycle now, and the first later cycle with a new one.
func offers(now int64, queues []Work) (pairs uint64, next int64) {
	soonest := uint64(Never - 1 - now)
	for i := len(queues) - 1; i >= 0; i-- {
		wait := uint64(queues[i].Created - now) // huge if it is over
		pairs, soonest = pairs<<1|wait>>63, min(soonest, wait)
	}
	return pairs, now + int64(soonest) + 1
}

// acceptable returns those of the queue pairs whose work request may join the active ones. A queue pair's
// messages go one at a time, unless congestion control may hold one back: then only those
// for one destination do. A destination has one reservation at a time.
func (n *NIC) acceptable(pairs uint64, queues []Work) uint64 {
	if n.used == n.allSlots {
		return 0
	}
	for rest := n.active; rest != 0 && pairs != 0; rest &= rest - 1 {
		s := &n.slots[lowest(rest)]
		if w := &queues[s.pair]; w.Destination == s.Destination || !s.reserved && n.Protocol != ECN && !n.reserves(w) {
			pairs &^= bit(int(s.pair))
		}
		for others := pairs; s.reserved && others != 0; others &= others - 1 {
			if w := &queues[lowest(others)]; w.Destination == s.Destination && n.reserves(w) {
				pairs &^= others & -others
			}
		}
	}
	return pairs
}

func (n *NIC) reserves(w *Work) bool {
	return n.Protocol == SRP && int(w.Flits) >= n.SRP.MinFlits && w.Lane < n.lossless
}

// Admit takes the work request that Choose named.
func (n *NIC) Admit(pair, place int, w *Work) {
	if place >= len(n.slots) {
		n.slots = append(n.slots, slot{})
	}
	s := &n.slots[place]
	n.posting.Advance(pair)
	n.used |= bit(place)
	n.active |= bit(place)
	n.turn++
	s.Work, s.turn, s.todo, s.sendAt = *w, n.turn, 1, 0
	s.progress = progress{pair: uint8(pair), sendLane: w.Lane}
	if n.Counting || len(n.throttles) > 0 {
		n.control(s)
	}
}

// control puts a new message under the protocol.
func (n *NIC) control(s *slot) {
	s.reserved = n.reserves(&s.Work)
	s.counted = s.reserved || !n.Ordered && int(s.Flits) > n.MaxPacket && s.Lane < n.lossless
	if s.reserved {
		n.beginChunk(s)
	} else {
		s.sendAt = n.throttles.idleUntil(s.Destination)
	}
}

package hwmodel

// This file is the twin of rtl/nic_admission.sv.

// Choose returns the queue pair whose work request is taken at the clock edge
// before cycle now, and the slot that it gets. Queue pairs take turns.
func (n *NIC) Choose(now int64, queues []Work) (pair, place int, ok bool) {
	if n.draining != noSlot && now >= n.freeAt {
		n.release(int(n.draining))
		n.draining = noSlot
	}
	takers, _ := offers(now, queues)
	if n.choosy() {
		takers = n.acceptable(takers, queues)
	}
	return n.posting.Grant(takers), n.used.lowestAbsent(), takers != 0
}

// choosy tells whether the NIC might refuse a work request.
func (n *NIC) choosy() bool { return n.Busy() || n.vacant == 0 }

// offers returns the queue pairs whose work request was offered before cycle now,
// and the first later cycle with a new one.
func offers(now int64, queues []Work) (pairs uint64, next int64) {
	soonest := uint64(Never - 1 - now)
	for i := len(queues) - 1; i >= 0; i-- {
		wait := uint64(queues[i].Created - now) // huge if it is over
		pairs, soonest = pairs<<1|wait>>63, min(soonest, wait)
	}
	return pairs, now + int64(soonest) + 1
}

// acceptable returns those of the queue pairs whose work request may join the active ones. A queue pair's
// messages go one at a time, unless congestion control may hold one back: then only those for one
// destination do. With a window of over one flit, reserved messages hold back only those that would pass it.
func (n *NIC) acceptable(pairs uint64, queues []Work) uint64 {
	if n.vacant == 0 {
		return 0
	}
	for place := n.line.front; place != noSlot && pairs != 0; place = n.slots[place].behind {
		s := &n.slots[place]
		w := &queues[s.pair]
		if s.reserved && n.SRP.pipelines() {
			continue
		}
		if w.Destination == s.Destination || !s.reserved && n.Protocol != ECN && !n.reserves(w) {
			pairs &^= bit(int(s.pair))
		}
	}
	for rest := pairs; n.Protocol == SRP && rest != 0; rest &= rest - 1 {
		if w := &queues[lowest(rest)]; n.reserves(w) && n.windowFull(w.Destination) {
			pairs &^= rest & -rest
		}
	}
	return pairs
}

// windowFull tells whether the active reserved messages for a destination leave no room for another.
func (n *NIC) windowFull(destination uint32) bool {
	flits := 0
	for place := n.line.front; place != noSlot; place = n.slots[place].behind {
		if s := &n.slots[place]; s.reserved && s.Destination == destination {
			flits += int(s.Flits)
			if flits >= n.SRP.Window {
				return true
			}
		}
	}
	return false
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
	n.used.flip(place)
	n.vacant--
	n.join(place)
	s.Work, s.todo, s.sendAt = *w, 1, 0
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

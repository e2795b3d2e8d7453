package hwmodel

import "iter"

// This file lets a NIC be observed. Hardware has no part of it.

// Hold says why a message in a slot sends no packet.
type Hold uint8

// The holds.
const (
	Ready         Hold = iota // it waits only for the link, or for its turn
	NoCredits                 // on the lane of its next packet
	AwaitsGrant               // or the answers to its speculative packets
	AwaitsBooking             // the granted time has yet to come
	Throttled                 // by ECN
	AwaitsDone                // all of it is sent
)

// Progress describes a message in a slot.
type Progress struct {
	*Work
	Lane uint8 // of its next packet
	Hold Hold
}

// InProgress yields the message of each slot in use, as it stands in cycle now.
func (n *NIC) InProgress(now int64) iter.Seq[Progress] {
	return func(yield func(Progress) bool) {
		for place := range n.slots {
			drained := place == int(n.draining) && now >= n.freeAt
			if !n.used.has(place) || drained {
				continue
			}
			s := &n.slots[place]
			if !yield(Progress{&s.Work, s.sendLane, n.hold(now, s)}) {
				return
			}
		}
	}
}

func (n *NIC) hold(now int64, s *slot) Hold {
	switch {
	case s.todo|s.flying == 0 && (!s.reserved || n.lastChunk(s)):
		return AwaitsDone
	case s.todo == 0 || s.phase == waiting:
		return AwaitsGrant
	case s.sendAt > now && s.reserved:
		return AwaitsBooking
	case s.sendAt > now:
		return Throttled
	case n.readyAt(s) == Never:
		return NoCredits
	}
	return Ready
}

// Full tells whether every slot is in use.
func (n *NIC) Full() bool { return n.vacant == 0 }

// Sends tells whether a packet that it has started has the link in cycle now.
func (n *NIC) Sends(now int64) bool { return now < n.freeAt }

package hwmodel

import "iter"

// This file lets a NIC and its shaper be observed. Hardware has no part of it.

// Hold says why a message in a slot sends no packet.
type Hold uint8

// The holds.
const (
	Ready         Hold = iota // it waits only for the link, or for its turn
	NoCredits                 // on the lane of its next packet
	AwaitsGrant               // or the answers to its speculative packets
	AwaitsBooking             // the granted time has yet to come
	Throttled                 // the protocol slows its flow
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
		for number := range n.slots {
			s := &n.slots[number]
			if !n.used.has(number) || s.Number == n.draining && n.drained(now) {
				continue
			}
			if !yield(Progress{&s.Work, s.SendLane, n.hold(now, s)}) {
				return
			}
		}
	}
}

func (n *NIC) hold(now int64, s *Slot) Hold {
	hold := Plain{}.Hold(n, now, s)
	if n.controller != nil {
		hold = n.controller.Hold(n, now, s)
	}
	if hold == Ready && !n.open.Has(int(s.SendLane)) {
		return NoCredits
	}
	return hold
}

// Rests tells whether a shaper's execution unit can take no request of a queue pair in cycle now.
func (s *Shaper) Rests(now int64, pair int) bool {
	return s.execution != nil && s.execution.opensAt(now, pair) > now
}

package hwmodel

import (
	"fmt"
	"iter"
)

// Slot is the twin of rtl/nic_slot.sv: one message in progress. A Controller steers it through
// SendAt, Offset, SendLane and Counted. It must not keep the pointer between calls.
type Slot struct {
	Work
	SendAt   int64  // the first cycle in which its next packet may go, or Never
	Offset   uint32 // the flits of the message that are dealt with
	SendLane uint8  // of its next packet
	Counted  bool   // its receiver counts its flits, and answers with Done
	Pair     uint8  // the queue pair that it came from
	active   bool   // it is in the line
	Number   int16

	ahead, behind int16 // its neighbours there
}

const noSlot = -1

// line holds the ends of a list that runs through the active slots, in the order of their turns.
type line struct{ front, back int16 }

// Busy tells whether a message has packets to send or resend.
func (n *NIC) Busy() bool { return n.line.front != noSlot }

// Full tells whether every slot is in use.
func (n *NIC) Full() bool { return n.vacant == 0 }

// Used returns one word of the mask of slots that hold a message.
func (n *NIC) Used(word int) uint64 { return uint64(n.used.word(word)) }

// Active yields the slots that have packets to send or resend, in the order of their turns.
func (n *NIC) Active() iter.Seq[*Slot] {
	return func(yield func(*Slot) bool) {
		for number := n.line.front; number != noSlot; {
			s := &n.slots[number]
			number = s.behind
			if !yield(s) {
				return
			}
		}
	}
}

// addSlot makes the next slot. There may be thousands, and a NIC that uses few pays for no more.
func (n *NIC) addSlot() {
	n.used.makeRoom(len(n.slots))
	n.slots = append(n.slots, Slot{Number: int16(len(n.slots))})
}

// Retire says that a message has nothing more to send or resend. It keeps its slot, and holds no other back.
func (n *NIC) Retire(s *Slot) {
	if s.active {
		s.active = false
		n.leaveLine(s)
	}
}

// Release frees a retired message's slot, once no reply to it can come.
func (n *NIC) Release(s *Slot) { n.vacate(int(s.Number)) }

func (n *NIC) vacate(number int) {
	n.used.remove(number)
	n.vacant++
}

// SlotOf returns the slot that a reply is for. Only a counted message is sure to keep
// its slot until then, so there is none for a reply to any other, nor for a notice.
func (n *NIC) SlotOf(reply *Packet) (*Slot, error) {
	if reply.Kind == Notice || !isCounted(reply.Tag) {
		return nil, nil
	}
	number := n.Tags.Slot(reply.Tag)
	if !n.used.has(number) || !n.slots[number].Counted {
		return nil, fmt.Errorf("a reply for slot %d, which awaits none", number)
	}
	return &n.slots[number], nil
}

// Unawaited returns the error for a reply that the slot cannot have asked for.
func (s *Slot) Unawaited(reply *Packet) error {
	return fmt.Errorf("a reply of kind %d that slot %d does not await", reply.Kind, s.Number)
}

func (n *NIC) joinLine(s *Slot) {
	s.ahead, s.behind = n.line.back, noSlot
	if s.ahead == noSlot {
		n.line.front = s.Number
	} else {
		n.slots[s.ahead].behind = s.Number
	}
	n.line.back = s.Number
}

func (n *NIC) leaveLine(s *Slot) {
	if s.ahead == noSlot {
		n.line.front = s.behind
	} else {
		n.slots[s.ahead].behind = s.behind
	}
	if s.behind == noSlot {
		n.line.back = s.ahead
	} else {
		n.slots[s.behind].ahead = s.ahead
	}
}

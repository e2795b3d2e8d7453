package hwmodel

// This file keeps track of a NIC's slots. There may be thousands, and a NIC that uses few pays for no more.

const noSlot = -1

// slotSet is a mask of slots. Its first word needs no pointer to be followed.
type slotSet struct {
	first uint64
	rest  []uint64
}

func (s *slotSet) word(index int) uint64 {
	switch {
	case index == 0:
		return s.first
	case index > len(s.rest):
		return 0
	}
	return s.rest[index-1]
}

func (s *slotSet) has(place int) bool { return s.word(place>>6)&bit(place) != 0 }

// flip adds the lowest absent slot, or removes one that is present.
func (s *slotSet) flip(place int) {
	if place < 64 {
		s.first ^= bit(place)
		return
	}
	if place>>6 > len(s.rest) {
		s.rest = append(s.rest, 0)
	}
	s.rest[place>>6-1] ^= bit(place)
}

func (s *slotSet) lowestAbsent() int {
	place, word := 0, s.first
	for ^word == 0 {
		place += 64
		word = s.word(place >> 6)
	}
	return place + lowest(^word)
}

// release frees a slot whose message is done.
func (n *NIC) release(place int) {
	n.used.flip(place)
	n.vacant++
}

// line holds the ends of a list that runs through the slots, in the order of their turns.
type line struct{ front, back int16 }

// join puts a slot at the back of the line.
func (n *NIC) join(place int) {
	s := &n.slots[place]
	s.ahead, s.behind = n.line.back, noSlot
	if s.ahead == noSlot {
		n.line.front = int16(place)
	} else {
		n.slots[s.ahead].behind = int16(place)
	}
	n.line.back = int16(place)
}

// leave takes a slot out of the line.
func (n *NIC) leave(s *slot) {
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

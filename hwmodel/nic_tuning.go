package hwmodel

import "math/bits"

// This file holds the compact forms that make the NIC and its shaper fast. None of it decides anything.

// offers returns the queue pairs whose work request was offered before cycle now, and the first later
// cycle with a new one. It takes no branch, which would often be mispredicted.
func offers(now int64, queues []Work) (pairs Set, next int64) {
	soonest := uint64(Never - 1 - now)
	for i := len(queues) - 1; i >= 0; i-- {
		wait := uint64(queues[i].Created - now) // in the past, it has its top bit set
		pairs = pairs<<1 | Set(wait>>63)
		soonest = min(soonest, wait)
	}
	return pairs, now + int64(soonest) + 1
}

// slotSet is a set of slots. It grows as they are used, and its first word needs no pointer to be followed.
type slotSet struct {
	first Set
	rest  []Set
}

func (s *slotSet) word(index int) Set {
	switch {
	case index == 0:
		return s.first
	case index > len(s.rest):
		return 0
	}
	return s.rest[index-1]
}

func (s *slotSet) has(slot int) bool { return s.word(slot >> 6).Has(slot) }

// makeRoom is called for each slot in turn, before it is first added.
func (s *slotSet) makeRoom(slot int) {
	if slot>>6 > len(s.rest) {
		s.rest = append(s.rest, 0)
	}
}

func (s *slotSet) add(slot int) {
	if slot < 64 {
		s.first.Add(slot)
		return
	}
	s.rest[slot>>6-1].Add(slot)
}

func (s *slotSet) remove(slot int) {
	if slot < 64 {
		s.first.Remove(slot)
		return
	}
	s.rest[slot>>6-1].Remove(slot)
}

func (s *slotSet) lowestAbsent() int {
	slot, word := 0, s.first
	for ^word == 0 {
		slot += 64
		word = s.word(slot >> 6)
	}
	return slot + (^word).First()
}

// bitField is a run of bits in a word. Masking its shift spares the check for one of 64 or more.
type bitField struct {
	shift int
	mask  uint64
	unit  uint64 // its lowest bit
}

func newBitField(shift, width int) bitField { return bitField{shift, Mask(width), 1 << shift} }

// next returns the field of that width just above.
func (f *bitField) next(width int) bitField { return newBitField(f.shift+bits.Len64(f.mask), width) }

// of returns a word that holds just the field.
func (f *bitField) of(value uint64) uint64 { return value * f.unit }

// in returns the field of a word.
func (f *bitField) in(word uint64) uint64 { return word >> (f.shift & 63) & f.mask }

// runs groups neighbours: a set bit joins its number to the run of the one before.
type runs uint64

// startOf returns the first of a number's run.
func (r runs) startOf(n int) int { return bits.Len64((^uint64(r)|1)&Mask(n+1)) - 1 }

// from returns the run that begins at start.
func (r runs) from(start int) Set {
	length := 1 + bits.TrailingZeros64(^uint64(r>>start>>1))
	return Set(Mask(length) << start)
}

// perLane holds a value for each lane.
type perLane[T any] [MaxLanes]T

// at is indexing without the check of the range.
func (a *perLane[T]) at(lane int) *T { return &a[lane&(MaxLanes-1)] }

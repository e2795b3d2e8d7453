package switches

import (
	"math/bits"

	"hwsim/hwmodel"
)

// payloadStore keeps the payload that the model's packets leave out. A packet's Ref is
// the place in words where its payload begins, or 0 if it has none.
type payloadStore struct {
	pool  hwmodel.Pool
	words []uint64
	free  [64]uint32 // by size class, a free place; its first word links to the next
}

// sizeClass returns log2 of the room that is kept for that many words.
func sizeClass(words int) int { return bits.Len(uint(words-1)) & 63 }

// reserve returns a place for that many words.
func (s *payloadStore) reserve(words int) uint32 {
	class := sizeClass(words)
	place := s.free[class]
	if place == 0 {
		return s.grow(1 << class)
	}
	s.free[class] = uint32(s.words[place])
	return place
}

func (s *payloadStore) grow(words int) uint32 {
	place := max(len(s.words), 1)
	s.words = append(s.words, make([]uint64, place+words-len(s.words))...)
	return uint32(place)
}

// release takes back a packet, and the words reserved for it.
func (s *payloadStore) release(p *hwmodel.Packet, words int) {
	if p.Ref != 0 {
		class := sizeClass(words)
		s.words[p.Ref] = uint64(s.free[class])
		s.free[class] = p.Ref
	}
	s.pool.Put(p)
}

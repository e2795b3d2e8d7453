package unit

import (
	"math/bits"

	"hwsim/hwmodel"
)

// cargo carries the payload that the model's packets leave out. A packet's Ref is
// the place in words where its payload begins, or 0 if it has none.
type cargo struct {
	pool  hwmodel.Pool
	words []uint64
	free  [64]uint32 // by log2 of its size, a free place; its first word links to the next
}

// reserve returns a place for that many words.
func (c *cargo) reserve(words int) uint32 {
	class := bits.Len(uint(words-1)) & 63
	place := c.free[class]
	if place == 0 {
		return c.grow(1 << class)
	}
	c.free[class] = uint32(c.words[place])
	return place
}

func (c *cargo) grow(words int) uint32 {
	place := max(len(c.words), 1)
	c.words = append(c.words, make([]uint64, place+words-len(c.words))...)
	return uint32(place)
}

// release takes back a packet, and the words reserved for it.
func (c *cargo) release(p *hwmodel.Packet, words int) {
	if class := bits.Len(uint(words-1)) & 63; p.Ref != 0 {
		c.words[p.Ref], c.free[class] = uint64(c.free[class]), p.Ref
	}
	c.pool.Put(p)
}

// Package random gives seeded streams and distributions that use integer
// arithmetic only, so that they draw the same on every machine and Go version.
package random

import "math/bits"

// Stream is a SplitMix64 generator. It is one word, so every source can have its own.
type Stream uint64

// New returns one of a seed's streams. The labels tell them apart: a source's number, say.
func New(seed uint64, labels ...uint64) Stream {
	s := Stream(Mix(seed))
	for _, label := range labels {
		s = Stream(Mix(s.Uint64() ^ label))
	}
	return s
}

// Mix scrambles a word, one to one.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uint64 draws 64 bits.
func (s *Stream) Uint64() uint64 {
	*s = s.After(1)
	return Mix(uint64(*s))
}

// After returns the stream as it will be after that many draws.
func (s Stream) After(draws int) Stream { return s + Stream(draws)*0x9e3779b97f4a7c15 }

// Below draws from 0 to n-1.
func (s *Stream) Below(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// OneIn is true once in n draws, on average.
func (s *Stream) OneIn(n int) bool { return s.Below(n) == 0 }

// Fill draws every word.
func (s *Stream) Fill(words []uint64) {
	local := *s
	for i := range words {
		words[i] = local.Uint64()
	}
	*s = local
}

// Shuffle puts items in a random order.
func Shuffle[T any](s *Stream, items []T) {
	for i := len(items) - 1; i > 0; i-- {
		j := s.Below(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}

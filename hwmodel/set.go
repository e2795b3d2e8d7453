package hwmodel

import (
	"iter"
	"math/bits"
)

// Set is a set of ports, lanes or queue pairs, numbered from 0 to 63. Bit n stands for member n, as in the
// RTL's masks, so & is the intersection, | the union and &^ the difference.
//
// Its methods take their arguments modulo 64. That changes no valid one, and spares a check of its range.
type Set uint64

const everything = ^Set(0)

// Mask returns a word whose n lowest bits are set.
func Mask(n int) uint64 { return 1<<uint(n) - 1 }

// Only returns the set whose only member is n.
func Only(n int) Set { return 1 << (n & 63) }

// Has tells whether n is a member.
func (s Set) Has(n int) bool { return s&Only(n) != 0 }

// Add makes n a member.
func (s *Set) Add(n int) { *s |= Only(n) }

// Remove takes n out, if it is a member.
func (s *Set) Remove(n int) { *s &^= Only(n) }

// withoutIf returns the set without n, if a condition holds. It takes no branch, which would often be mispredicted.
func (s Set) withoutIf(n int, condition bool) Set {
	var member Set
	if condition {
		member = 1
	}
	return s &^ (member << (n & 63))
}

// Len returns the number of members.
func (s Set) Len() int { return bits.OnesCount64(uint64(s)) }

// First returns the lowest member. There must be one.
func (s Set) First() int { return bits.TrailingZeros64(uint64(s)) & 63 }

// FirstFrom returns the first member at or after start, wrapping round. There must be one.
func (s Set) FirstFrom(start int) int {
	return (bits.TrailingZeros64(bits.RotateLeft64(uint64(s), -start)) + start) & 63
}

// Rest returns the set without its lowest member.
func (s Set) Rest() Set { return s & (s - 1) }

// All yields the members that the set has now, from the lowest up.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0; rest = rest.Rest() {
			if !yield(rest.First()) {
				return
			}
		}
	}
}

// allFrom yields the members from start up, wrapping round.
func (s Set) allFrom(start int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := Set(bits.RotateLeft64(uint64(s), -start)); rest != 0; rest = rest.Rest() {
			if !yield((rest.First() + start) & 63) {
				return
			}
		}
	}
}

// nth returns the member that has n members below it.
func (s Set) nth(n int) int {
	lowestBit := s & -s
	if (s+lowestBit)&s == 0 { // the members are one run, as a tree's up ports are
		return s.First() + n
	}
	for ; n > 0; n-- {
		s = s.Rest()
	}
	return s.First()
}

// portSets holds a Set for each port. It is made of plain words, so that it can serve as Requests.Askers.
type portSets [MaxPorts]uint64

func (a *portSets) at(port int) *Set { return (*Set)(&a[port&63]) }

// setColumn makes n a member of the sets of some ports, and of no other of the first count.
func (a *portSets) setColumn(n int, ports Set, count int) {
	for port := range count {
		if ports.Has(port) {
			a.at(port).Add(n)
		} else {
			a.at(port).Remove(n)
		}
	}
}

// perPort holds a value for each port, or for each queue pair.
type perPort[T any] [MaxPorts]T

// at is indexing without the check of the range.
func (a *perPort[T]) at(port int) *T { return &a[port&63] }

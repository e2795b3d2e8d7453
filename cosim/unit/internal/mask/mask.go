// Package mask treats a word as a set of up to 64 ports, lanes or queue pairs, as it stands on a pin.
// Shifts are written "& 63" so that the compiler adds no test for longer ones.
package mask

import (
	"iter"
	"math/bits"
)

// Of returns the set of one member.
func Of(member int) uint64 { return 1 << (member & 63) }

// If returns the set of that member if it is present, and else the empty one. It takes no branch.
func If(present bool, member int) uint64 {
	var bit uint64
	if present {
		bit = 1
	}
	return bit << (member & 63)
}

// With returns the set with one member put in or taken out.
func With(set uint64, member int, present bool) uint64 { return set&^Of(member) | If(present, member) }

// Has tells whether a set has a member.
func Has(set uint64, member int) bool { return set&Of(member) != 0 }

// Several tells whether a set has more than one member.
func Several(set uint64) bool { return set&(set-1) != 0 }

// Lowest returns the first member of a set that is not empty.
func Lowest(set uint64) int { return bits.TrailingZeros64(set) & 63 }

// Members yields a set's members, lowest first.
func Members(set uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for set != 0 && yield(Lowest(set)) {
			set &= set - 1
		}
	}
}

// Any tells whether a test holds for some member.
func Any(set uint64, test func(member int) bool) bool {
	for member := range Members(set) {
		if test(member) {
			return true
		}
	}
	return false
}

// Package mask treats a plain word, as it stands on a pin, as a hwmodel.Set of ports, lanes or queue pairs.
package mask

import (
	"iter"

	"hwsim/hwmodel"
)

// Of returns the set of one member.
func Of(member int) uint64 { return uint64(hwmodel.Only(member)) }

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
func Has(set uint64, member int) bool { return hwmodel.Set(set).Has(member) }

// Several tells whether a set has more than one member.
func Several(set uint64) bool { return hwmodel.Set(set).Rest() != 0 }

// Lowest returns the first member of a set that is not empty.
func Lowest(set uint64) int { return hwmodel.Set(set).First() }

// Members yields a set's members, lowest first.
func Members(set uint64) iter.Seq[int] { return hwmodel.Set(set).All() }

// Any tells whether a test holds for some member.
func Any(set uint64, test func(member int) bool) bool {
	for member := range Members(set) {
		if test(member) {
			return true
		}
	}
	return false
}

package hwmodel

import "math/bits"

// RRArbiter is the twin of rtl/rr_arbiter.sv. Its zero value is the reset state.
type RRArbiter struct{ pointer uint8 }

// Grant returns the first requester at or after the pointer, wrapping round.
// There must be one. It changes no state.
func (a RRArbiter) Grant(requests uint64) int {
	return (bits.TrailingZeros64(bits.RotateLeft64(requests, -int(a.pointer))) + int(a.pointer)) & 63
}

// Advance moves the pointer past a winner whose grant was taken.
func (a *RRArbiter) Advance(winner int) { a.pointer = uint8(winner + 1) }

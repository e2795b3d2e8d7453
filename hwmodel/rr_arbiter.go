package hwmodel

// RRArbiter is the twin of rtl/rr_arbiter.sv. Its zero value is the reset state.
type RRArbiter struct{ pointer uint8 }

// Grant returns the first requester at or after the pointer, wrapping round.
// There must be one. It changes no state.
func (a RRArbiter) Grant(requests uint64) int { return Set(requests).FirstFrom(int(a.pointer)) }

// Advance moves the pointer past a winner whose grant was taken.
func (a *RRArbiter) Advance(winner int) { a.pointer = uint8(winner + 1) }

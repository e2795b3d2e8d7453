package hwmodel

import "math/bits"

// The widths of the table in rtl/quotient.sv.
const (
	divisorBits    = 8  // the leading bits of a divisor that count
	reciprocalBits = 18 // the table holds 2 to this power, divided by them
)

// quotient is the twin of rtl/quotient.sv. It divides without a divider: the divisor's leading bits look up a
// reciprocal, and the rest are dropped. Before it is rounded down, the result is from 0.1% too low to 0.8% too high.
func quotient(dividend uint64, divisor uint32) uint64 {
	width := bits.Len32(divisor)
	leading := divisor << (32 - width) >> (32 - divisorBits)
	high, low := bits.Mul64(dividend, uint64(reciprocals[leading]))
	shift := reciprocalBits - divisorBits + width
	return high<<(64-shift) | low>>shift
}

var reciprocals = func() (table [1 << divisorBits]uint16) {
	for leading := len(table) / 2; leading < len(table); leading++ {
		table[leading] = uint16(1 << reciprocalBits / leading)
	}
	return table
}()

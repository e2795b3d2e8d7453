package hwmodel

// Epsilon is a reservation's headroom, in 65536ths of its length.
type Epsilon uint16

const epsilonUnit = 1 << 16

// NewEpsilon converts a fraction from 0 up to 1. It rounds down, so that a whole
// product such as 20 x 0.05 is not rounded up a second time.
func NewEpsilon(fraction float64) Epsilon { return Epsilon(fraction * epsilonUnit) }

// ReservationArbiter is the twin of rtl/reservation_arbiter.sv: it hands out a
// destination's time in order of asking.
type ReservationArbiter struct {
	TimeBits int   // the width of the hardware's clock
	free     int64 // the first cycle not yet booked
}

// LongestWait returns how far ahead time may be booked: a quarter of the clock's range.
func (a *ReservationArbiter) LongestWait() int64 { return 1 << (a.TimeBits - 2) }

// Start returns the start time that a request in cycle now gets. One that
// would wait for LongestWait or more gets none, and must be made again.
func (a *ReservationArbiter) Start(now int64) (start int64, granted bool) {
	start = max(now, a.free)
	return start, start-now < a.LongestWait()
}

// Book takes the time for a request that Start granted.
func (a *ReservationArbiter) Book(start int64, flits int, epsilon Epsilon) {
	headroom := divideUp(flits*int(epsilon), epsilonUnit)
	a.free = start + int64(flits+headroom)
}

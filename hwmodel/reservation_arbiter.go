package hwmodel

// Epsilon is a reservation's headroom, in 65536ths of its length.
type Epsilon uint16

// NewEpsilon converts a fraction from 0 up to 1. It rounds down, so that a whole
// product such as 20 x 0.05 is not rounded up a second time.
func NewEpsilon(fraction float64) Epsilon { return Epsilon(fraction * (1 << 16)) }

// ReservationArbiter is the twin of rtl/reservation_arbiter.sv: it hands out a
// destination's time in order of asking.
type ReservationArbiter struct {
	TimeBits int   // the width of the hardware's clock
	free     int64 // the first cycle not yet booked
}

// Start returns the start time that a request in cycle now gets. While a quarter
// of the clock's range is booked it gets none, and must be made again.
func (a *ReservationArbiter) Start(now int64) (start int64, granted bool) {
	start = max(now, a.free)
	return start, start-now < 1<<(a.TimeBits-2)
}

// Book takes the time for a request that Start granted.
func (a *ReservationArbiter) Book(start int64, flits int, epsilon Epsilon) {
	a.free = start + int64(flits) + (int64(flits)*int64(epsilon)+1<<16-1)>>16
}

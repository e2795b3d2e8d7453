package fabric

import (
	"math/bits"

	"hwsim/hwmodel"
)

// wheel holds what is due in each of the coming cycles. Its slots keep their
// memory from turn to turn.
type wheel []slot

type slot struct {
	arrivals      []*hwmodel.Packet // at the switch
	switchCredits []credit
	hostCredits   []credit
	hosts         uint64 // that may have something to send
}

type credit struct {
	port, lane uint8
	flits      uint16
}

// newWheel returns a wheel that sees at least that far ahead.
func newWheel(cycles int) wheel { return make(wheel, 1<<bits.Len(uint(max(cycles, 63)))) }

func (w wheel) horizon() int64 { return int64(len(w) - 1) }

func (w wheel) at(cycle int64) *slot { return &w[cycle&int64(len(w)-1)] }

func (s *slot) clear() {
	s.arrivals, s.switchCredits, s.hostCredits, s.hosts = s.arrivals[:0], s.switchCredits[:0], s.hostCredits[:0], 0
}

package fabric

import (
	"math/bits"

	"hwsim/hwmodel"
)

// wheel holds what is due in each of the coming cycles. Its lists keep their
// memory from turn to turn.
type wheel struct {
	landings []landings
	mask     int64                // turns a cycle into an index of landings
	wakes    [wakeHorizon][]int32 // units; an entry is stale unless wakeAt agrees
	wakeAt   []int64              // by unit
}

// wakeHorizon is how far ahead a unit can be booked. One that sleeps longer wakes to no effect.
const wakeHorizon = 1 << 10

// landings holds one cycle's, by the kind of unit that they reach.
type landings [4]landing

type landing struct {
	packets []arrival
	credits []credit
}

func (l *landing) take() (packets []arrival, credits []credit) {
	packets, credits = l.packets, l.credits
	l.packets, l.credits = l.packets[:0], l.credits[:0]
	return packets, credits
}

type arrival struct {
	packet *hwmodel.Packet
	unit   int32
	port   uint8
}

type credit struct {
	unit       int32
	port, lane uint8
	flits      uint16
}

// newWheel returns a wheel on which things can land that far ahead.
func newWheel(cycles, units int) wheel {
	w := wheel{landings: make([]landings, 1<<bits.Len(uint(cycles))), wakeAt: make([]int64, units)}
	w.mask = int64(len(w.landings) - 1)
	for unit := range w.wakeAt {
		w.wakeAt[unit] = hwmodel.Never
	}
	room := min(2*units, 64) // enough that a small fabric's lists never grow
	lists := make([]int32, wakeHorizon*room)
	for i := range w.wakes {
		w.wakes[i] = lists[i*room:][:0:room]
	}
	return w
}

// landing returns the list for what is put on a link in a cycle.
func (w *wheel) landing(cycle int64, l *link) *landing {
	return &w.landings[(cycle+int64(l.latency)+hwmodel.ArrivalDelay)&w.mask][l.kind&3]
}

// wakeNow books a unit for this cycle.
func (w *wheel) wakeNow(now int64, unit int32) {
	if w.wakeAt[unit] != now {
		w.wake(now, unit, now)
	}
}

// wake books a unit for a cycle, unless it is due sooner.
func (w *wheel) wake(now int64, unit int32, cycle int64) {
	if cycle < w.wakeAt[unit] {
		cycle = min(cycle, now+wakeHorizon-1)
		w.wakeAt[unit] = cycle
		list := &w.wakes[cycle&(wakeHorizon-1)]
		*list = append(*list, unit)
	}
}

// waking takes the units that were booked for a cycle.
func (w *wheel) waking(now int64) []int32 {
	list := &w.wakes[now&(wakeHorizon-1)]
	units := *list
	*list = units[:0]
	return units
}

// due tells whether a unit's booking still stands, and ends it.
func (w *wheel) due(now int64, unit int32) bool {
	if w.wakeAt[unit] != now {
		return false
	}
	w.wakeAt[unit] = hwmodel.Never
	return true
}

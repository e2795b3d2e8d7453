package fabric

import (
	"math/bits"

	"hwsim/hwmodel"
)

// wheel holds what is due in each of the coming cycles. Its lists keep their
// memory from turn to turn.
type wheel struct {
	landings []landings
	wakes    [wakeHorizon][]int32 // units; an entry is stale unless wakeAt agrees
	wakeAt   []int64              // by unit
}

// wakeHorizon is how far ahead a unit can be booked. One that sleeps longer wakes to no effect.
const wakeHorizon = 1 << 10

type landings struct {
	packets []arrival
	credits []credit
}

type arrival struct {
	packet *hwmodel.Packet
	unit   int32
	port   uint8
	kind   unitKind
}

type credit struct {
	unit       int32
	port, lane uint8 // the unit's kind is above the lane
	flits      uint16
}

// newWheel returns a wheel on which things can land that far ahead.
func newWheel(cycles, units int) wheel {
	w := wheel{landings: make([]landings, 1<<bits.Len(uint(cycles))), wakeAt: make([]int64, units)}
	for unit := range w.wakeAt {
		w.wakeAt[unit] = hwmodel.Never
	}
	return w
}

func (w *wheel) landing(cycle int64) *landings { return &w.landings[cycle&int64(len(w.landings)-1)] }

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

package fabric

import (
	"container/heap"
	"math/bits"

	"hwsim/hwmodel"
)

// calendar has a bit for each unit of a tile in each of the coming cycles. A unit may be
// woken in any cycle to no effect, so a booking is never taken back.
type calendar struct {
	booked []uint64 // by cycle, then unit
	words  int      // of a cycle
	mask   int64    // how far ahead a unit can be booked
}

func newCalendar(cycles, units int) calendar {
	words, mask := (units+63)/64, 1<<bits.Len(uint(cycles))-1
	return calendar{make([]uint64, (mask+1)*words), words, int64(mask)}
}

// book takes a unit's number within the tile.
func (c *calendar) book(cycle int64, unit int32) {
	c.booked[int(cycle&c.mask)*c.words+int(unit>>6)] |= 1 << (unit & 63)
}

// at returns a cycle's bookings, for the caller to clear.
func (c *calendar) at(cycle int64) []uint64 { return c.booked[int(cycle&c.mask)*c.words:][:c.words] }

// wheel holds the hosts' bookings, and the outbox of the thread that runs them.
type wheel struct {
	calendar
	*outbox
	sleepers sleepers
	first    int32 // the unit of node 0
}

func newWheel(first, nodes int) wheel {
	const reach = 255 // cycles
	return wheel{calendar: newCalendar(reach, nodes), sleepers: sleepers{latest: make([]int64, nodes)}, first: int32(first)}
}

// wake books a host for a cycle, which may be hwmodel.Never.
func (w *wheel) wake(now int64, unit int32, cycle int64) {
	if cycle-now <= w.mask {
		w.book(cycle, unit-w.first)
		w.mark(hostTile, cycle)
	} else if cycle < hwmodel.Never>>nodeBits {
		w.sleepers.add(cycle, unit-w.first)
	}
}

// sleepers is a heap of the hosts that wake beyond their calendar's reach. An entry is the cycle, and then the node.
type sleepers struct {
	entries []int64
	latest  []int64 // by node, its last entry
}

const nodeBits = 16

func (s *sleepers) Len() int           { return len(s.entries) }
func (s *sleepers) Less(i, j int) bool { return s.entries[i] < s.entries[j] }
func (s *sleepers) Swap(i, j int)      { s.entries[i], s.entries[j] = s.entries[j], s.entries[i] }

// The entries are added and removed in place, since passing them as any would allocate.
func (s *sleepers) Push(any) {}
func (s *sleepers) Pop() any { s.entries = s.entries[:len(s.entries)-1]; return nil }

func (s *sleepers) add(cycle int64, node int32) {
	if entry := cycle<<nodeBits | int64(node); entry != s.latest[node] {
		s.latest[node], s.entries = entry, append(s.entries, entry)
		heap.Push(s, nil)
	}
}

// next returns the first cycle in which one wakes.
func (s *sleepers) next() int64 {
	if len(s.entries) == 0 {
		return hwmodel.Never
	}
	return s.entries[0] >> nodeBits
}

func (s *sleepers) take() (node int32) {
	node = int32(s.entries[0] & (1<<nodeBits - 1))
	heap.Pop(s)
	return node
}

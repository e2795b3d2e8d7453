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
}

func newWheel(nodes int) wheel {
	reach := max(1<<18/max(nodes, 64), 256) - 1 // cycles; few nodes leave room for more
	return wheel{calendar: newCalendar(reach, nodes), sleepers: sleepers{places: make([]int32, nodes)}}
}

// wake books a host for a cycle, which may be hwmodel.Never.
func (w *wheel) wake(now int64, node int32, cycle int64) {
	if cycle-now <= w.mask {
		w.book(cycle, node)
		w.mark(hostTile, cycle)
	} else if cycle < hwmodel.Never>>nodeBits {
		w.sleepers.add(cycle, node)
	}
}

// sleepers is a heap of the hosts that wake beyond their calendar's reach, each at most once.
type sleepers struct {
	entries []int64 // the cycle, and then the node
	places  []int32 // by node, one more than its place among the entries; 0 for none
}

const nodeBits = 16

func nodeIn(entry int64) int32 { return int32(entry & (1<<nodeBits - 1)) }

func (s *sleepers) Len() int           { return len(s.entries) }
func (s *sleepers) Less(i, j int) bool { return s.entries[i] < s.entries[j] }

func (s *sleepers) Swap(i, j int) {
	s.entries[i], s.entries[j] = s.entries[j], s.entries[i]
	s.places[nodeIn(s.entries[i])], s.places[nodeIn(s.entries[j])] = int32(i+1), int32(j+1)
}

// Entries are added and removed in place, since passing them as any would allocate.
func (s *sleepers) Push(any) {}
func (s *sleepers) Pop() any { s.entries = s.entries[:len(s.entries)-1]; return nil }

// add replaces any cycle that the node has had.
func (s *sleepers) add(cycle int64, node int32) {
	if s.places[node] == 0 {
		s.entries = append(s.entries, 0)
		s.places[node] = int32(len(s.entries))
	}
	s.entries[s.places[node]-1] = cycle<<nodeBits | int64(node)
	heap.Fix(s, int(s.places[node]-1))
}

// next returns the first cycle in which one wakes.
func (s *sleepers) next() int64 {
	if len(s.entries) == 0 {
		return hwmodel.Never
	}
	return s.entries[0] >> nodeBits
}

func (s *sleepers) take() (node int32) {
	node = nodeIn(s.entries[0])
	heap.Pop(s)
	s.places[node] = 0
	return node
}

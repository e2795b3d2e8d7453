package engine

import (
	"math/bits"
	"slices"

	"hwsim/hwmodel"
)

// Units is a set of a tile's units, or of nodes.
type Units []uint64

func (u Units) add(unit int)    { u[unit>>6] |= 1 << (unit & 63) }
func (u Units) remove(unit int) { u[unit>>6] &^= 1 << (unit & 63) }

// addIf takes no branch, which would often be mispredicted.
func (u Units) addIf(unit int, wanted bool) {
	var bit uint64
	if wanted {
		bit = 1
	}
	u[unit>>6] |= bit << (unit & 63)
}

// Drain yields them in ascending order, and leaves the set empty.
func (u Units) Drain(yield func(unit int) bool) {
	for word, units := range u {
		u[word] = 0
		for ; units != 0; units &= units - 1 {
			if !yield(word<<6 | bits.TrailingZeros64(units)) {
				return
			}
		}
	}
}

// calendar holds the units that are booked for each of the coming cycles. Any unit may be stepped in any
// cycle to no effect, so a booking is never taken back.
type calendar struct {
	booked []uint64 // a ring of Units
	words  int      // of each
	reach  int64    // how far ahead a unit can be booked; one less than a power of two
}

func newCalendar(reach, units int) calendar {
	cycles, words := ringSize(reach), (units+63)/64
	return calendar{booked: make([]uint64, cycles*words), words: words, reach: int64(cycles - 1)}
}

func (c *calendar) book(cycle int64, unit int32) {
	c.booked[int(cycle&c.reach)*c.words+int(unit>>6)] |= 1 << (unit & 63)
}

// at returns a cycle's bookings, for the caller to drain.
func (c *calendar) at(cycle int64) Units { return c.booked[int(cycle&c.reach)*c.words:][:c.words] }

// nodeCalendar also takes bookings beyond its reach, since a node may sleep for any time.
type nodeCalendar struct {
	calendar
	later     []int64 // by node: its latest such booking, or hwmodel.Never
	nextLater int64   // none of them is sooner
}

func newNodeCalendar(nodes int) nodeCalendar {
	cycles := max(1<<18/max(nodes, 64), 256) // few nodes leave room for more
	return nodeCalendar{
		calendar:  newCalendar(cycles-1, nodes),
		later:     slices.Repeat([]int64{hwmodel.Never}, nodes),
		nextLater: hwmodel.Never,
	}
}

// Wake books a node for a cycle, which may be hwmodel.Never. A distant booking replaces the node's last distant one.
func (e *Engine) Wake(now int64, node int32, cycle int64) {
	c := &e.nodes
	if cycle-now > c.reach {
		c.later[node] = cycle
		c.nextLater = min(c.nextLater, cycle)
		return
	}
	c.book(cycle, node)
	e.own.mark(nodeTile, cycle)
}

// WakeNow books a node for the cycle that the nodes are in, before Awake is asked.
func (e *Engine) WakeNow(now int64, node int32) { e.nodes.book(now, node) }

// Awake returns the nodes that are booked for this cycle, for the caller to drain.
func (e *Engine) Awake(now int64) Units {
	if now >= e.nodes.nextLater {
		e.rebook(now)
	}
	return e.nodes.at(now)
}

// rebook moves the distant bookings that have come within reach into the calendar. The rest lie beyond
// it, so this happens at most once in a turn of the ring.
func (e *Engine) rebook(now int64) {
	c := &e.nodes
	c.nextLater = hwmodel.Never
	for node, cycle := range c.later {
		if cycle-now > c.reach {
			c.nextLater = min(c.nextLater, cycle)
			continue
		}
		c.later[node] = hwmodel.Never
		e.Wake(now, int32(node), cycle)
	}
}

package engine

import "math/bits"

// agenda is the index of the links and the calendars: it tells which tiles have a landing or a booking in
// each of the coming cycles. Its pages form a ring.
type agenda []page

const pageCycles = 64

type page struct {
	cycles uint64             // those in which any tile has something due
	tiles  [pageCycles]uint64 // by cycle
}

// newAgenda returns one that reaches that many cycles ahead.
func newAgenda(reach int) agenda { return make(agenda, ringSize(reach/pageCycles+1)) }

// ringSize returns the least power of two above a reach.
func ringSize(reach int) int { return 1 << bits.Len(uint(reach)) }

func (a agenda) page(cycle int64) *page { return &a[int(cycle>>6)&(len(a)-1)] }

// onPage returns a cycle's place on its page.
func onPage(cycle int64) int64 { return cycle & (pageCycles - 1) }

// nextPage returns the first cycle of the page after a cycle's.
func nextPage(cycle int64) int64 { return cycle | (pageCycles - 1) + 1 }

func (a agenda) mark(tile uint8, cycle int64) {
	p := a.page(cycle)
	p.cycles |= 1 << onPage(cycle)
	p.tiles[onPage(cycle)] |= 1 << (tile % maxTiles)
}

// takeDue returns and forgets the tiles that have something due in a window. End follows the last such cycle.
func (a agenda) takeDue(from, until int64) (tiles uint64, end int64) {
	for ; from < until; from = nextPage(from) {
		p := a.page(from)
		window := (uint64(1)<<uint64(until-from) - 1) << onPage(from)
		due := p.cycles & window
		p.cycles &^= due
		for ; due != 0; due &= due - 1 {
			place := onPage(int64(bits.TrailingZeros64(due)))
			tiles |= p.tiles[place]
			p.tiles[place] = 0
			end = from - onPage(from) + place + 1
		}
	}
	return tiles, end
}

// nextDue returns the first cycle from that one on in which something is due, or else the limit.
func (a agenda) nextDue(from, limit int64) int64 {
	end := min(limit, from+int64(len(a)-1)*pageCycles)
	for ; from < end; from = nextPage(from) {
		if due := a.page(from).cycles >> onPage(from); due != 0 {
			return min(from+int64(bits.TrailingZeros64(due)), limit)
		}
	}
	return limit
}

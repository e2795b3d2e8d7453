package fabric

import "math/bits"

// agenda tells which tiles have a landing or a booking in each of the coming cycles.
type agenda []page

// page covers 64 cycles.
type page struct {
	cycles uint64 // those in which any tile has
	tiles  [64]uint64
}

// newAgenda returns one that reaches that many cycles ahead. Its pages form a ring.
func newAgenda(reach int) agenda { return make(agenda, 1<<bits.Len(uint(reach/64+1))) }

func (a agenda) page(cycle int64) *page { return &a[int(cycle>>6)&(len(a)-1)] }

func (a agenda) mark(tile uint8, cycle int64) {
	p := a.page(cycle)
	p.cycles |= 1 << (cycle & 63)
	p.tiles[cycle&63] |= 1 << (tile % maxTiles)
}

// takeDue returns the tiles for which something is due in a window, and the cycle after the last such. It forgets them.
func (a agenda) takeDue(from, until int64) (tiles uint64, end int64) {
	for ; from < until; from = from | 63 + 1 {
		p := a.page(from)
		due := p.cycles & ((1<<uint64(until-from) - 1) << (from & 63))
		for p.cycles &^= due; due != 0; due &= due - 1 {
			i := bits.TrailingZeros64(due) & 63
			tiles, end, p.tiles[i] = tiles|p.tiles[i], from&^63+int64(i)+1, 0
		}
	}
	return tiles, end
}

// nextDue returns the first cycle from that one on in which something is due, or else the limit.
func (a agenda) nextDue(from, limit int64) int64 {
	for end := min(limit, from+int64(len(a)-1)*64); from < end; from = from | 63 + 1 {
		if due := a.page(from).cycles >> (from & 63); due != 0 {
			return min(from+int64(bits.TrailingZeros64(due)), limit)
		}
	}
	return limit
}

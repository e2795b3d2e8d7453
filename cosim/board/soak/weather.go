package soak

import "math/bits"

// weather is what soak.svh offers the laws.
type weather struct {
	noise uint64 // fresh in each cycle
	spell uint64 // holds for a spell
}

// The bits of a spell, above the two of its load.
const (
	hot = 4 << iota
	jitter
	stall
	byLane
	stalledAt = 6
)

func (w *weather) is(kind uint64) bool { return w.spell&kind != 0 }

func (w *weather) draw(n int) uint64 { return bits.RotateLeft64(w.noise, -19*n) }

// willing returns a bit for each source.
func (w *weather) willing() uint64 {
	mask := ^uint64(0)
	for halving := range int(w.spell & 3) {
		mask &= w.draw(61 + halving)
	}
	return mask
}

// withheld returns the ports that get no credits back on a lane.
func (w *weather) withheld(lane int) (ports uint64) {
	if w.is(jitter) {
		ports = bits.Reverse64(w.noise)
	}
	if stalled := w.spell >> stalledAt & 15; w.is(stall) && w.is(byLane) {
		ports |= -(stalled >> (lane & 3) & 1)
	} else if w.is(stall) {
		ports |= stalled * 0x1111111111111111
	}
	return ports
}

// limit brings the low bits of a value below a count.
type limit struct{ count, ones uint64 }

func below(count int) limit { return limit{uint64(count), 1<<bitsFor(count) - 1} }

func (l limit) of(value uint64) uint64 { return min(value&l.ones, value&l.ones-l.count) }

func bitsFor(count int) int { return bits.Len(uint(max(count-1, 1))) }

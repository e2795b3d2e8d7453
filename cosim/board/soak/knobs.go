package soak

import "math/bits"

// knobs is the random state that the firmware gives the constraints, as noise_i and knobs_i.
type knobs struct {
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

func (k *knobs) is(kind uint64) bool { return k.spell&kind != 0 }

func (k *knobs) draw(n int) uint64 { return bits.RotateLeft64(k.noise, -19*n) }

// willing returns a bit for each source.
func (k *knobs) willing() uint64 {
	mask := ^uint64(0)
	for halving := range int(k.spell & 3) {
		mask &= k.draw(61 + halving)
	}
	return mask
}

// withheld returns the ports that get no credits back on a lane.
func (k *knobs) withheld(lane int) (ports uint64) {
	if k.is(jitter) {
		ports = bits.Reverse64(k.noise)
	}
	stalled := k.spell >> stalledAt & 15
	if k.is(stall) && k.is(byLane) {
		ports |= -(stalled >> (lane & 3) & 1)
	} else if k.is(stall) {
		ports |= stalled * 0x1111111111111111
	}
	return ports
}

// limit brings the low bits of a value below a count.
type limit struct{ count, ones uint64 }

func below(count int) limit { return limit{uint64(count), 1<<bitsFor(count) - 1} }

func (l limit) of(value uint64) uint64 { return min(value&l.ones, value&l.ones-l.count) }

func bitsFor(count int) int { return bits.Len(uint(max(count-1, 1))) }

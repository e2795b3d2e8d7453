package random

import (
	"math"
	"math/bits"
)

const (
	longestBits = 56 // of a draw
	guideBits   = 10
	unsure      = math.MaxUint8
)

// Geometric draws the number of failures before a success, in one step however
// rare successes are. Draws stop at 2^56.
type Geometric struct {
	powers []uint64              // the chance of 2^k failures in a row, out of 2^64
	guide  [1 << guideBits]uint8 // the answer by a draw's top bits, unless unsure
}

// NewGeometric takes the chance of success, from 0 to 1.
func NewGeometric(success float64) *Geometric {
	g := &Geometric{}
	if success < 1 {
		power := ^uint64(success * (1 << 64)) // the chance of one failure
		for power != 0 && len(g.powers) < longestBits {
			g.powers = append(g.powers, power)
			power, _ = bits.Mul64(power, power)
		}
	}
	// The guide answers for a range of draws if both of its ends give the same.
	atStart := g.search(0)
	for i := range g.guide {
		end := uint64(i)<<(64-guideBits) | math.MaxUint64>>guideBits
		atEnd := g.search(end)
		g.guide[i] = unsure
		if atEnd == atStart && atEnd < unsure {
			g.guide[i] = uint8(atEnd)
		}
		atStart = atEnd
	}
	return g
}

// Draw returns a number of failures.
func (g *Geometric) Draw(s *Stream) int64 {
	u := s.Uint64()
	if n := g.guide[u>>(64-guideBits)]; n != unsure {
		return int64(n)
	}
	return g.search(u)
}

// search returns the longest run of failures whose chance exceeds u.
func (g *Geometric) search(u uint64) (failures int64) {
	chance := uint64(math.MaxUint64)
	for k := len(g.powers) - 1; k >= 0; k-- {
		longer, _ := bits.Mul64(chance, g.powers[k])
		failures *= 2
		if longer > u {
			chance = longer
			failures++
		}
	}
	return failures
}

package unit

import "hwsim/hwmodel/random"

// spells cuts time into stretches, most short and some long, for a stimulus to
// keep one behaviour through.
type spells struct {
	random.Stream
	long int
	left int   // cycles of this spell
	deck []int // the kinds of the coming long spells, so that none is left out for long
}

// next counts a cycle. If a spell begins, it returns its kind, below kinds.
func (s *spells) next(kinds int) (kind int, begins bool) {
	if s.left--; s.left > 0 {
		return 0, false
	}
	if !s.OneIn(8) {
		s.left = 1 + s.Below(24)
		return s.Below(kinds), true
	}
	if len(s.deck) == 0 {
		for kind := range kinds {
			s.deck = append(s.deck, kind)
		}
		random.Shuffle(&s.Stream, s.deck)
	}
	s.left = s.long/2 + s.Below(s.long/2+1)
	kind, s.deck = s.deck[len(s.deck)-1], s.deck[:len(s.deck)-1]
	return kind, true
}

// restart ends this spell, and sets the most cycles of the long ones that follow.
func (s *spells) restart(long int) {
	s.long, s.left, s.deck = long, 0, nil
}

// sparse draws a mask in which a bit is set once in 2^halvings.
func (s *spells) sparse(halvings int) uint64 {
	mask := ^uint64(0)
	for range halvings {
		mask &= s.Uint64()
	}
	return mask
}

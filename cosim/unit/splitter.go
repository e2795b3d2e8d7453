package unit

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var splitterUnit = &Unit{
	Name: "splitter", Summary: "cuts work requests into pieces", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		return []any{"QueuePairs", s.Switch.Ports, "FlitBits", s.Fabric().NIC.Tags.FlitBits}
	},
	declare: func(n *Instance) {
		pairs, flitBits := n.number("QueuePairs", 1, hwmodel.MaxPairs), n.number("FlitBits", 1, 30)
		each := func(bus *pins.Bus, name string) pins.Pin {
			return bus.Add(pins.Pin{Name: name, Count: pairs, Bits: flitBits})
		}
		p := splitterPins{
			valid: n.input("valid", pairs), whole: each(&n.Inputs, "flits"), limit: each(&n.Inputs, "limit"), taken: n.input("taken", pairs),
			offset: each(&n.Outputs, "offset"), piece: each(&n.Outputs, "piece"), last: n.output("last", pairs),
		}
		n.newTwin = func() twin { return &splitterTwin{splitterPins: p, splitters: make([]hwmodel.Splitter, pairs)} }
		n.newStimulus = func(_ *scenario.Scenario, s *spells) stimulus { return &splitterStimulus{splitterPins: p, spells: s} }
	},
}

type splitterPins struct{ valid, whole, limit, taken, offset, piece, last pins.Pin }

type splitterTwin struct {
	splitterPins
	splitters []hwmodel.Splitter
}

// wholeFlits returns a request's length. What is left of garbage wraps round, as in the RTL.
func wholeFlits(s hwmodel.Splitter, pin *pins.Pin, in pins.Frame, pair int) uint32 {
	return s.Offset + uint32((pin.Get(in, pair)-uint64(s.Offset))&hwmodel.Mask(pin.Bits))
}

// checkRequests refuses one that has nothing left to take.
func checkRequests(splitters []hwmodel.Splitter, valid uint64, flits *pins.Pin, in pins.Frame) error {
	for pair := range members(valid) {
		if whole := flits.Get(in, pair); whole <= uint64(splitters[pair].Offset) {
			return unlawful("queue pair %d posts %d flits, of which %d have been taken", pair, whole, splitters[pair].Offset)
		}
	}
	return nil
}

// takenPair returns the queue pair of a mask that has one at most, or hwmodel.NoPair.
func takenPair(taken uint64) int { return bits.Len64(taken) - 1 }

// checkTaken refuses anything but one open queue pair, or none.
func checkTaken(taken, open uint64) error {
	if taken&(taken-1)|taken&^open != 0 {
		return unlawful("queue pairs %#x are taken, and one of %#x may be", taken, open)
	}
	return nil
}

// drawOne returns one of a mask's members as a mask, or zero if it has none.
func (s *spells) drawOne(mask uint64) uint64 {
	for range s.Below(max(bits.OnesCount64(mask), 1)) {
		mask &= mask - 1
	}
	return mask & -mask
}

// drawSize returns a number from 1 that fits in that many bits, of any order of magnitude.
func (s *spells) drawSize(width int) uint64 { return max(s.Uint64()&hwmodel.Mask(1+s.Below(width)), 1) }

func (t *splitterTwin) reset(pins.Frame) { clear(t.splitters) }

func (t *splitterTwin) eval(in, out pins.Frame) {
	for pair := range members(in[t.valid.Word]) {
		s := t.splitters[pair]
		piece, last := s.Piece(wholeFlits(s, &t.whole, in, pair), uint32(t.limit.Get(in, pair)))
		out.Or(t.offset.At(pair), uint64(s.Offset))
		out.Or(t.piece.At(pair), uint64(piece))
		out[t.last.Word] |= flag(last) << pair
	}
}

func (t *splitterTwin) tick(in, out pins.Frame, events *Events) error {
	valid, taken := in[t.valid.Word], in[t.taken.Word]
	if taken&^valid != 0 {
		return unlawful("queue pairs %#x are taken, and have no request", taken&^valid)
	} else if err := checkRequests(t.splitters, valid, &t.whole, in); err != nil {
		return err
	}
	for pair := range members(taken) {
		piece, limit, last := t.piece.Get(out, pair), t.limit.Get(in, pair), out[t.last.Word]&bit(pair) != 0
		if end := t.offset.Get(out, pair) + piece; last != (end == t.whole.Get(in, pair)) || limit != 0 && piece > limit || !last && piece != limit {
			return broken("queue pair %d's piece of %d flits does not suit its limit of %d, or its request", pair, piece, limit)
		}
		t.splitters[pair].Take(uint32(piece), last)
		events.Grants++
	}
	return nil
}

// splitterStimulus keeps each request until its last piece is taken. Its limits are
// steady, change in each cycle, or lie at the edge of what is left.
type splitterStimulus struct {
	splitterPins
	*spells
	wholes, lefts, limits [hwmodel.MaxPairs]uint64
	kind                  int
	taking                uint64
}

func (s *splitterStimulus) drive(in pins.Frame) {
	kind, begins := s.next(3)
	if begins {
		s.kind = kind
	}
	in[s.valid.Word] = 0
	for pair := range s.whole.Count {
		if s.lefts[pair] == 0 && s.OneIn(2) {
			s.wholes[pair] = s.drawSize(s.whole.Bits) | flag(s.OneIn(4))<<(s.whole.Bits-1)
			s.lefts[pair] = s.wholes[pair]
		}
		if s.kind == 0 {
			s.limits[pair] = (s.lefts[pair] + uint64(s.Below(3)) - 1) & hwmodel.Mask(s.limit.Bits)
		} else if begins || s.kind == 1 {
			s.limits[pair] = s.drawSize(s.limit.Bits) & -flag(!s.OneIn(8))
		}
		if in.Put(s.limit.At(pair), s.limit.Bits, s.limits[pair]); s.lefts[pair] > 0 && !s.OneIn(16) {
			in.Put(s.whole.At(pair), s.whole.Bits, s.wholes[pair])
			in[s.valid.Word] |= bit(pair)
		}
	}
	in[s.taken.Word] &= in[s.valid.Word]
	s.taking = in[s.taken.Word]
}

func (s *splitterStimulus) observe(out pins.Frame) error {
	for pair := range members(s.taking) {
		s.lefts[pair] -= s.piece.Get(out, pair)
	}
	return nil
}

func (s *splitterStimulus) reset() { clear(s.lefts[:]) }

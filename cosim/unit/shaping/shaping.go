// Package shaping declares the units that decide when a NIC may take a work request, and how much of it: splitter,
// execution_unit, token_pacer and injection_scheduler. Importing it registers them. What it exports is shared
// with shaped_nic, which has all four inside.
package shaping

import (
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

// TakenPair returns the queue pair of a mask that has one at most, or hwmodel.NoPair.
func TakenPair(taken uint64) int { return bits.Len64(taken) - 1 }

// gatePins holds those of a unit that says which queue pairs are open. One of them may be taken, in the same cycle.
type gatePins struct{ taken, open pins.Pin }

// checkTaken refuses anything but one open queue pair, or none.
func (p *gatePins) checkTaken(in, out pins.Frame) error {
	taken, open := in[p.taken.Word], out[p.open.Word]
	if mask.Several(taken) || taken&^open != 0 {
		return unit.Illegal("queue pairs %#x are taken, and one of %#x may be", taken, open)
	}
	return nil
}

// mendTaken takes only what a twin says is open.
func (p *gatePins) mendTaken(twin unit.Twin, in, scratch pins.Frame) {
	twin.Eval(in, scratch)
	in[p.taken.Word] &= scratch[p.open.Word]
}

// gateStimulus drives such a unit. It must know what the unit will say, so it asks a twin of its own.
type gateStimulus struct {
	unit.Spells
	gatePins
	valid   *pins.Pin // nil if the unit has none
	shadow  unit.Twin
	scratch pins.Frame
	// driveRest drives all other inputs, and may change them when a spell begins.
	driveRest func(s *unit.Spells, in pins.Frame, spellBegins bool)

	requests           uint64
	takeGap, changeGap int // the mean cycles between takings, and between changes of the requests
}

// uncounted returns the Counter of a shadow, whose events nobody reads.
func uncounted() unit.Counter { return unit.Counter{Events: new(unit.Events)} }

func newGateStimulus(d *unit.Declaration, p gatePins, shadow unit.Twin) *gateStimulus {
	spec := d.Spec()
	scratch := make(pins.Frame, spec.Outputs.Words())
	return &gateStimulus{gatePins: p, valid: spec.Inputs.Find("valid"), shadow: shadow, scratch: scratch}
}

func (s *gateStimulus) Reset() { s.shadow.Reset() }

func (s *gateStimulus) Drive(in pins.Frame) {
	const never = 1 << 30
	all := hwmodel.Mask(s.taken.Bits)
	kind, begins := s.NextCycle(5)
	if begins {
		s.takeGap = [...]int{1, 1, 2, 5, never}[kind]
		s.changeGap = 1 << s.Below(8)
		if s.OneIn(2) {
			s.requests = all
		}
	}
	if s.OneIn(s.changeGap) {
		s.requests ^= drawMember(&s.Spells, all)
	}
	s.driveRest(&s.Spells, in, begins)
	if s.valid != nil {
		in[s.valid.Word] = s.requests
	}

	in[s.taken.Word] = 0
	clear(s.scratch)
	s.shadow.Eval(in, s.scratch)
	if s.OneIn(s.takeGap) {
		in[s.taken.Word] = drawMember(&s.Spells, s.scratch[s.open.Word]&s.requests)
	}
	_ = s.shadow.Tick(in, s.scratch) // the model reports the same
}

func (s *gateStimulus) Observe(pins.Frame) error { return nil }

// drawMember returns one of a mask's members as a mask, or zero if it has none.
func drawMember(s *unit.Spells, set uint64) uint64 {
	for range s.Below(max(bits.OnesCount64(set), 1)) {
		set &= set - 1
	}
	return set & -set
}

// drawSize returns a number from 1 that fits in that many bits, of any order of magnitude.
func drawSize(s *unit.Spells, width int) uint64 {
	return max(s.Uint64()&hwmodel.Mask(1+s.Below(width)), 1)
}

// drawNearWhole rounds a fixed-point number down to a whole one, or to the least step from that.
// There sums tie, or just fail to.
func drawNearWhole(s *unit.Spells, fixed int64) int64 {
	whole := fixed &^ (hwmodel.Unity - 1)
	step := [...]int64{-1, 0, 0, 1}[s.Below(4)]
	return max(whole+step, 0)
}

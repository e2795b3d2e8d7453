package shaping

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	unit.Register(unit.Definition{
		Name:     "splitter",
		Summary:  "cuts work requests into pieces",
		Revision: 1,
		Params:   requestParams,
		Declare:  declareSplitter,
	})
}

func requestParams(s *scenario.Scenario) []pins.Param {
	return unit.Params("QueuePairs", s.Switch.Ports, "FlitBits", s.Fabric().NIC.Tags.FlitBits)
}

type splitterPins struct{ valid, whole, limit, taken, offset, piece, last pins.Pin }

func declareSplitter(d *unit.Declaration) {
	pairs := d.Number("QueuePairs", 1, hwmodel.MaxPairs)
	flitBits := d.Number("FlitBits", 1, 30)
	p := splitterPins{
		valid:  d.Input(pins.Pin{Name: "valid", Bits: pairs}),
		whole:  d.Input(pins.Pin{Name: "flits", Count: pairs, Bits: flitBits}),
		limit:  d.Input(pins.Pin{Name: "limit", Count: pairs, Bits: flitBits}),
		taken:  d.Input(pins.Pin{Name: "taken", Bits: pairs}),
		offset: d.Output(pins.Pin{Name: "offset", Count: pairs, Bits: flitBits}),
		piece:  d.Output(pins.Pin{Name: "piece", Count: pairs, Bits: flitBits}),
		last:   d.Output(pins.Pin{Name: "last", Bits: pairs}),
	}
	d.NewTwin = func() unit.Twin { return &splitterTwin{splitterPins: p, splitters: make([]hwmodel.Splitter, pairs)} }
	d.NewStimulus = func(*scenario.Scenario, *random.Stream) unit.Stimulus { return &splitterStimulus{splitterPins: p} }
}

// WholeFlits returns the length of a queue pair's request. What is left of an illegal one wraps round, as in the RTL.
func WholeFlits(s hwmodel.Splitter, flits *pins.Pin, in pins.Frame, pair int) uint32 {
	left := (flits.Get(in, pair) - uint64(s.Offset)) & hwmodel.Mask(flits.Bits)
	return s.Offset + uint32(left)
}

// Unfinished returns the valid requests that have flits left to take.
func Unfinished(splitters []hwmodel.Splitter, valid uint64, flits *pins.Pin, in pins.Frame) (pairs uint64) {
	for pair := range mask.Members(valid) {
		pairs |= mask.If(flits.Get(in, pair) > uint64(splitters[pair].Offset), pair)
	}
	return pairs
}

// CheckRequests refuses a valid one that has none.
func CheckRequests(splitters []hwmodel.Splitter, valid uint64, flits *pins.Pin, in pins.Frame) error {
	finished := valid &^ Unfinished(splitters, valid, flits, in)
	if finished == 0 {
		return nil
	}
	pair := mask.Lowest(finished)
	whole, taken := flits.Get(in, pair), splitters[pair].Offset
	return unit.Illegal("queue pair %d posts %d flits, of which %d have been taken", pair, whole, taken)
}

type splitterTwin struct {
	unit.Counter
	splitterPins
	splitters []hwmodel.Splitter
}

func (t *splitterTwin) Reset() { clear(t.splitters) }

func (t *splitterTwin) Eval(in, out pins.Frame) {
	for pair := range mask.Members(in[t.valid.Word]) {
		s := t.splitters[pair]
		piece, last := s.Piece(WholeFlits(s, &t.whole, in, pair), uint32(t.limit.Get(in, pair)))
		out.Or(t.offset.At(pair), uint64(s.Offset))
		out.Or(t.piece.At(pair), uint64(piece))
		out[t.last.Word] |= mask.If(last, pair)
	}
}

func (t *splitterTwin) Tick(in, out pins.Frame) error {
	valid, taken := in[t.valid.Word], in[t.taken.Word]
	if taken&^valid != 0 {
		return unit.Illegal("queue pairs %#x are taken, and have no request", taken&^valid)
	}
	if err := CheckRequests(t.splitters, valid, &t.whole, in); err != nil {
		return err
	}
	for pair := range mask.Members(taken) {
		piece, limit := t.piece.Get(out, pair), t.limit.Get(in, pair)
		last := mask.Has(out[t.last.Word], pair)
		endsRequest := t.offset.Get(out, pair)+piece == t.whole.Get(in, pair)
		tooLong := limit != 0 && piece > limit
		tooShort := !last && piece != limit
		if last != endsRequest || tooLong || tooShort {
			const format = "queue pair %d's piece of %d flits does not suit its limit of %d, or its request"
			return fmt.Errorf(format, pair, piece, limit)
		}
		t.splitters[pair].Take(uint32(piece), last)
		t.Events.Grants++
	}
	return nil
}

func (t *splitterTwin) Mend(in, _ pins.Frame) {
	in[t.valid.Word] = Unfinished(t.splitters, in[t.valid.Word], &t.whole, in)
	in[t.taken.Word] &= in[t.valid.Word]
}

func (t *splitterTwin) Corners(c *unit.Coverage) {
	now := &c.Now
	limit := func(pair int) uint64 { return t.limit.Get(now.Inputs(), pair) }
	unlimited := func(pair int) bool { return limit(pair) == 0 }
	atLimit := func(pair int) bool { return t.piece.Get(now.Outputs(), pair) == limit(pair) }
	c.When("piece that is not the last", func() bool { return now.In(&t.taken)&^now.Out(&t.last) != 0 })
	c.When("no limit", func() bool { return mask.Any(now.In(&t.taken), unlimited) })
	c.When("last piece at the limit", func() bool { return mask.Any(now.In(&t.taken)&now.Out(&t.last), atLimit) })
}

// The kinds of spell for the limits.
const (
	limitsAtTheEdge = iota // of what is left
	limitsChanging         // in each cycle
	limitsSteady
	limitSpells
)

// splitterStimulus keeps each request until its last piece is taken.
type splitterStimulus struct {
	unit.Spells
	splitterPins
	wholes, lefts, limits [hwmodel.MaxPairs]uint64 // flits, by queue pair
	spell                 int
	taking                uint64
}

func (s *splitterStimulus) Reset() { clear(s.lefts[:]) }

func (s *splitterStimulus) Drive(in pins.Frame) {
	kind, begins := s.NextCycle(limitSpells)
	if begins {
		s.spell = kind
	}
	in[s.valid.Word] = 0
	for pair := range s.whole.Count {
		if s.lefts[pair] == 0 && s.OneIn(2) {
			s.drawRequest(pair)
		}
		if begins || s.spell != limitsSteady {
			s.drawLimit(pair)
		}
		in.Put(s.limit.At(pair), s.limit.Bits, s.limits[pair])
		if s.lefts[pair] > 0 && !s.OneIn(16) {
			in.Put(s.whole.At(pair), s.whole.Bits, s.wholes[pair])
			in[s.valid.Word] |= mask.Of(pair)
		}
	}
	in[s.taken.Word] &= in[s.valid.Word]
	s.taking = in[s.taken.Word]
}

func (s *splitterStimulus) drawRequest(pair int) {
	flits := drawSize(&s.Spells, s.whole.Bits)
	if s.OneIn(4) {
		flits |= 1 << (s.whole.Bits - 1)
	}
	s.wholes[pair], s.lefts[pair] = flits, flits
}

func (s *splitterStimulus) drawLimit(pair int) {
	if s.spell == limitsAtTheEdge {
		s.limits[pair] = (s.lefts[pair] + uint64(s.Below(3)) - 1) & hwmodel.Mask(s.limit.Bits)
		return
	}
	s.limits[pair] = drawSize(&s.Spells, s.limit.Bits)
	if s.OneIn(8) {
		s.limits[pair] = 0
	}
}

func (s *splitterStimulus) Observe(out pins.Frame) error {
	for pair := range mask.Members(s.taking) {
		s.lefts[pair] -= s.piece.Get(out, pair)
	}
	return nil
}

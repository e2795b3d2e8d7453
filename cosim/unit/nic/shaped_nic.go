package nic

import (
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/shaping"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

func init() {
	registerWithDMA(unit.Definition{
		Name:     "shaped_nic",
		Summary:  "a NIC behind a splitter, execution unit, token pacer and injection scheduler",
		Revision: 1,
		Params: func(s *scenario.Scenario) []pins.Param {
			c := s.Fabric().Shaper
			rest := unit.Params("Bank", c.Bank, "Grace", c.Grace, "LagBits", c.LagBits)
			return slices.Concat(nicParams(s), shaping.ExecutionParams(c.Execution), rest)
		},
		Declare: declareShaped,
	})
}

// shaperPins holds what rtl/shaped_nic.sv shows from outside besides a NIC's.
type shaperPins struct {
	config              hwmodel.ShaperConfig
	pacing              shaping.PacingPins
	schedule            shaping.SchedulePins
	offset, piece, last pins.Pin
}

// declareShaped sets no stimulus, since a scenario always taps this unit in its fabric.
func declareShaped(d *unit.Declaration) {
	nic := declareNIC(d)
	p := &shaperPins{
		config: hwmodel.ShaperConfig{
			Execution: shaping.ReadExecution(d, 0),
			Bank:      d.Number("Bank", 0, 255),
			Grace:     d.Number("Grace", 0, hwmodel.MaxGrace),
			LagBits:   d.Number("LagBits", 0, 30),
		},
		pacing:   shaping.DeclarePacing(d, nic.pairs, hwmodel.TokenBits),
		schedule: shaping.DeclareSchedule(d, nic.pairs, hwmodel.GapBits),
		offset:   d.Output(pins.Pin{Name: "piece_offset", Bits: nic.Tags.FlitBits}),
		piece:    d.Output(pins.Pin{Name: "piece_flits", Bits: nic.Tags.FlitBits}),
		last:     d.Output(pins.Pin{Name: "piece_last", Bits: 1}),
	}
	d.NewTwin = func() unit.Twin {
		return &shapedTwin{shaperPins: p, nic: nicTwin{nicPins: nic}, shaped: make(pins.Frame, d.Spec().Inputs.Words())}
	}
	d.NewAdapter = func(socket *fabric.Socket, c *fabric.Config, _ int) (unit.Adapter, []func(pins.Frame)) {
		a := newAdapter(nic, socket, c.Seed)
		a.shaper = &shaperHost{shaperPins: p}
		return a, nil
	}
}

// shapedTwin puts the hwmodel.Shaper that runs use before a nicTwin.
type shapedTwin struct {
	unit.Counter
	*shaperPins
	shaper hwmodel.Shaper
	nic    nicTwin
	shaped pins.Frame // the inputs as the NIC sees them
}

func (t *shapedTwin) Reset() {
	t.nic.Counter = t.Counter
	t.nic.Reset()
	t.shaper = hwmodel.NewShaper(&t.config, t.nic.pairs, t.nic.MaxPacket)
}

func (t *shapedTwin) Eval(in, out pins.Frame) {
	t.pacing.Read(in, &t.shaper.Pacing)
	t.schedule.Read(in, &t.shaper.Schedule)
	post, flits := &t.nic.post, &t.nic.flits

	// The NIC sees the open requests alone, each cut to its next piece.
	copy(t.shaped, in)
	open, _ := t.shaper.Open(t.nic.now, in[post.Word])
	t.shaped[post.Word] = open
	var lasts uint64
	for pair := range mask.Members(open) {
		whole := shaping.WholeFlits(t.shaper.Splitters[pair], flits, in, pair)
		piece, last := t.shaper.Piece(pair, whole)
		t.shaped.Put(flits.At(pair), flits.Bits, uint64(piece))
		lasts |= mask.If(last, pair)
	}

	t.nic.Eval(t.shaped, out)
	for pair := range mask.Members(out[t.nic.taken.Word]) {
		out[t.offset.Word] = uint64(t.shaper.Splitters[pair].Offset)
		out[t.piece.Word] = flits.Get(t.shaped, pair)
		out[t.last.Word] = unit.Bit(mask.Has(lasts, pair))
	}
}

func (t *shapedTwin) Tick(in, out pins.Frame) error {
	valid, taken := in[t.nic.post.Word], shaping.TakenPair(out[t.nic.taken.Word])
	if err := shaping.CheckRequests(t.shaper.Splitters, valid, &t.nic.flits, in); err != nil {
		return err
	}
	if t.config.Bank > 0 {
		if err := shaping.CheckTokens(&t.shaper.Pacing, taken); err != nil {
			return err
		}
	}
	t.shaper.Tick(t.nic.now, valid, taken, uint32(out[t.piece.Word]), out[t.last.Word] != 0)
	return t.nic.Tick(t.shaped, out)
}

func (t *shapedTwin) Mend(in, scratch pins.Frame) {
	t.nic.Mend(in, scratch)
	in[t.nic.post.Word] = shaping.Unfinished(t.shaper.Splitters, in[t.nic.post.Word], &t.nic.flits, in)
}

func (t *shapedTwin) Excuse(in pins.Frame) bool { return t.nic.Excuse(in) }

func (t *shapedTwin) Corners(c *unit.Coverage) {
	c.When("request cut into pieces", func() bool { return c.Now.Out(&t.offset) != 0 })
	c.When("request held back", func() bool { return c.Now.In(&t.nic.post)&^t.shaped[t.nic.post.Word] != 0 })
	t.nic.memoryCorners(c)
}

// shaperHost is the part of an adapter that plays the host at a shaper's pins.
type shaperHost struct {
	*shaperPins
	offsets [hwmodel.MaxPairs]uint64 // by queue pair
}

func (h *shaperHost) driveSettings(settings *hwmodel.Settings, in pins.Frame) {
	h.pacing.Drive(&settings.Pacing, in)
	h.schedule.Drive(&settings.Schedule, in)
}

// observePiece holds the pieces of a request to covering it exactly, in order.
func (h *shaperHost) observePiece(pair int, whole uint32, out pins.Frame) (flits uint32, last bool, err error) {
	offset, piece, last := out[h.offset.Word], out[h.piece.Word], out[h.last.Word] != 0
	end := offset + piece
	if offset != h.offsets[pair] || piece == 0 || end > uint64(whole) || last != (end == uint64(whole)) {
		const format = "the NIC takes %d flits from offset %d (last: %t) of a request of %d, of which it had taken %d"
		return 0, false, fmt.Errorf(format, piece, offset, last, whole, h.offsets[pair])
	}
	h.offsets[pair] = end % uint64(whole)
	return uint32(piece), last, nil
}

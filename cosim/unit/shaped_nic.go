package unit

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

func init() {
	all = append(all, shapedNICUnit, splitterUnit, executionUnit, tokenPacerUnit, injectionSchedulerUnit, circuitTableUnit)
}

// shapedNICUnit has no stimulus of its own: a scenario always taps it.
var shapedNICUnit = &Unit{
	Name: "shaped_nic", Summary: "a NIC behind a splitter, execution unit, token pacer and injection scheduler", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		c := s.Fabric().Shaper
		return append(append(nicParams(s), executionParams(&c.Execution)...), "Bank", c.Bank, "Grace", c.Grace, "LagBits", c.LagBits)
	},
	declare: func(n *Instance) {
		nic := declareNIC(n)
		p := &shaperPins{
			config: hwmodel.ShaperConfig{
				Execution: readExecution(n, 0), Bank: n.number("Bank", 0, 255), Grace: n.number("Grace", 0, hwmodel.MaxGrace), LagBits: n.number("LagBits", 0, 30),
			},
			pacing: declarePacing(n, nic.pairs, hwmodel.TokenBits), schedule: declareSchedule(n, nic.pairs, hwmodel.GapBits),
			offset: n.output("piece_offset", nic.Tags.FlitBits), piece: n.output("piece_flits", nic.Tags.FlitBits), last: n.output("piece_last", 1),
		}
		n.newTwin = func() twin {
			return &shapedTwin{shaperPins: p, nic: nicTwin{nicPins: nic}, seen: make(pins.Frame, n.Inputs.Words())}
		}
		n.newDevice = func(socket *fabric.Socket, _ *fabric.Config, _ int) (adapter, []func(pins.Frame)) {
			d := nic.device(socket)
			d.shaper = &shaperDevice{shaperPins: p}
			return d, nil
		}
	},
}

// shaperPins holds what rtl/shaped_nic.sv shows from outside besides a NIC's.
type shaperPins struct {
	config              hwmodel.ShaperConfig
	pacing              pacingPins
	schedule            schedulePins
	offset, piece, last pins.Pin
}

// shapedTwin puts the hwmodel.Shaper that runs use before a nicTwin.
type shapedTwin struct {
	*shaperPins
	shaper hwmodel.Shaper
	nic    nicTwin
	seen   pins.Frame // the inputs as the NIC sees them
}

func (t *shapedTwin) reset(in pins.Frame) {
	t.nic.reset(in)
	t.shaper = hwmodel.NewShaper(&t.config, t.nic.pairs, t.nic.MaxPacket)
}

func (t *shapedTwin) eval(in, out pins.Frame) {
	t.pacing.read(in, &t.shaper.Pacing)
	t.schedule.read(in, &t.shaper.Schedule)
	copy(t.seen, in)
	flits := &t.nic.flits
	t.seen[t.nic.post.Word], _ = t.shaper.Open(t.nic.now, in[t.nic.post.Word])
	var lasts uint64
	for pair := range members(t.seen[t.nic.post.Word]) {
		piece, last := t.shaper.Piece(pair, wholeFlits(t.shaper.Splitters[pair], flits, in, pair))
		t.seen.Put(flits.At(pair), flits.Bits, uint64(piece))
		lasts |= flag(last) << pair
	}
	t.nic.eval(t.seen, out)
	for pair := range members(out[t.nic.taken.Word]) {
		out[t.offset.Word], out[t.piece.Word], out[t.last.Word] = uint64(t.shaper.Splitters[pair].Offset), flits.Get(t.seen, pair), lasts>>pair&1
	}
}

func (t *shapedTwin) tick(in, out pins.Frame, events *Events) error {
	valid, taken := in[t.nic.post.Word], takenPair(out[t.nic.taken.Word])
	if err := checkRequests(t.shaper.Splitters, valid, &t.nic.flits, in); err != nil {
		return err
	} else if err = checkTokens(&t.shaper.Pacing, taken); err != nil && t.config.Bank > 0 {
		return err
	}
	t.shaper.Tick(t.nic.now, valid, taken, uint32(out[t.piece.Word]), out[t.last.Word] != 0)
	return t.nic.tick(t.seen, out, events)
}

// shaperDevice is the part of a nicDevice that plays the host at a shaper's pins.
type shaperDevice struct {
	*shaperPins
	offsets [hwmodel.MaxPairs]uint64 // by queue pair
}

func (d *shaperDevice) driveSettings(settings *hwmodel.Settings, in pins.Frame) {
	d.pacing.drive(&settings.Pacing, in)
	d.schedule.drive(&settings.Schedule, in)
}

// observePiece holds the pieces of a request to covering it exactly, in order.
func (d *shaperDevice) observePiece(pair int, whole uint32, out pins.Frame) (flits uint32, last bool, err error) {
	offset, piece, last := out[d.offset.Word], out[d.piece.Word], out[d.last.Word] != 0
	if end := offset + piece; offset != d.offsets[pair] || piece == 0 || end > uint64(whole) || last != (end == uint64(whole)) {
		return 0, false, fmt.Errorf("the NIC takes %d flits from offset %d (last: %t) of a request of %d, of which it had taken %d", piece, offset, last, whole, d.offsets[pair])
	}
	d.offsets[pair] = (offset + piece) % uint64(whole)
	return uint32(piece), last, nil
}

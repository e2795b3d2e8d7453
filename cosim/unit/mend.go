package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// mender is a twin that can take the unlawful parts out of a cycle's inputs, before it is stepped.
type mender interface{ mend(in, scratch pins.Frame) }

// Mend is Step for inputs that were lawful in another place. It first removes what
// is not lawful here, such as a packet without credits, and leaves lawful inputs as they
// are. It still returns an error for what it cannot put right.
func (m *Model) Mend(in, out pins.Frame) error {
	if t, ok := m.twin.(mender); ok && in[resetWord] == 0 && in[enableWord] != 0 {
		clear(out)
		t.mend(in, out)
	}
	err := m.Step(in, out)
	if nic := nicOf(m.twin); err != nil && nic != nil && nic.excuse(in) {
		return nil
	}
	return err
}

// mendPackets keeps the packets that a sender may start, if the unit admits them, and makes each stream without gaps.
func (l *linkLaw) mendPackets(format *linkFormat, side *links, in pins.Frame, admits func(*hwmodel.Header) bool) {
	var heads uint64
	for port := range members(in[side.head.Word] &^ l.midPacket) {
		var h hwmodel.Header
		format.unpack(side.header.Get(in, port), &h)
		heads |= flag(l.allows(port, &h) && admits(&h)) << port
	}
	in[side.head.Word], in[side.valid.Word] = heads, heads|l.midPacket
}

// mendCredits cuts each to what is owed.
func (l *linkLaw) mendCredits(side *links, in pins.Frame) {
	for c := range side.credits(in) {
		side.creditPins(c).Put(in, uint64(min(int32(c.flits), l.owed[c.lane][c.port])))
	}
}

func (t *switchTwin) mend(in, _ pins.Frame) {
	m := &t.monitor
	routed := func(address uint32) bool {
		port, _ := t.core.Routes.Lookup(address)
		return port < t.Ports
	}
	m.inputs.mendPackets(&t.linkFormat, &t.in, in, func(h *hwmodel.Header) bool {
		return routed(h.Destination) && (int(h.Lane) < m.lossless || routed(h.Source))
	})
	m.outputs.mendCredits(&t.out, in)
}

func (t *nicTwin) mend(in, _ pins.Frame) {
	t.inputs.mendPackets(&t.linkFormat, &t.in, in, func(h *hwmodel.Header) bool { return h.Kind == hwmodel.Data || h.Length == 1 })
	t.outputs.mendCredits(&t.out, in)
}

// excuse follows a refused cycle. If that brought a reply, which no slot then awaited,
// it turns the reply into a notice: a notice leaves the NIC just as the refusal did.
func (t *nicTwin) excuse(in pins.Frame) bool {
	h := t.incoming.Header
	if in[t.in.head.Word] == 0 || t.pack(&h) != in[t.in.header.Word] || h.Kind == hwmodel.Data || h.Kind == hwmodel.Reserve || h.Kind == hwmodel.Notice {
		return false
	}
	h.Kind = hwmodel.Notice
	in[t.in.header.Word] = t.pack(&h)
	return true
}

// nicOf returns the NIC that is at a twin's pins, or nil.
func nicOf(t twin) *nicTwin {
	if shaped, ok := t.(*shapedTwin); ok {
		return &shaped.nic
	}
	nic, _ := t.(*nicTwin)
	return nic
}

// unfinished returns the requests that have flits left to take.
func unfinished(splitters []hwmodel.Splitter, valid uint64, flits *pins.Pin, in pins.Frame) (left uint64) {
	for pair := range members(valid) {
		left |= flag(checkRequests(splitters, bit(pair), flits, in) == nil) << pair
	}
	return left
}

func (t *shapedTwin) mend(in, scratch pins.Frame) {
	t.nic.mend(in, scratch)
	in[t.nic.post.Word] = unfinished(t.shaper.Splitters, in[t.nic.post.Word], &t.nic.flits, in)
}

func (t *splitterTwin) mend(in, _ pins.Frame) {
	in[t.valid.Word] = unfinished(t.splitters, in[t.valid.Word], &t.whole, in)
	in[t.taken.Word] &= in[t.valid.Word]
}

func (t *voqTwin) mend(in, _ pins.Frame) {
	in[t.push.Word] &= flag(t.entries < t.depth)
	in[t.pop.Word] &= t.nonEmpty >> in[t.popQueue.Word]
}

// mendGate takes only what is open.
func mendGate(t twin, taken, open *pins.Pin, in, scratch pins.Frame) {
	t.eval(in, scratch)
	in[taken.Word] &= scratch[open.Word]
}

func (t *executionTwin) mend(in, scratch pins.Frame) { mendGate(t, &t.taken, &t.open, in, scratch) }
func (t *pacerTwin) mend(in, scratch pins.Frame)     { mendGate(t, &t.taken, &t.open, in, scratch) }
func (t *schedulerTwin) mend(in, scratch pins.Frame) { mendGate(t, &t.taken, &t.open, in, scratch) }

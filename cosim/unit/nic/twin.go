package nic

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
)

// nicTwin turns pins into packets and work for the hwmodel.NIC that runs use, and
// its decisions back into pins. Between clock edges the core has already issued this
// cycle's packet and dealt with a tail that came in the last.
type nicTwin struct {
	unit.Counter
	*nicPins
	core            hwmodel.NIC
	pool            hwmodel.Pool
	now             int64
	inputs, outputs link.Constraints
	queues          []hwmodel.Work
	assemblies      map[uint64]*hwmodel.Assembly // by source and slot
	held            []uint64                     // the mask of slots whose message has not been reported as sent

	takes       bool // Eval saw a work request taken
	pair, place int  // its queue pair and its slot

	asking, answering, onLink outgoing // the three stages of a flit
	linkData                  []uint64

	incoming hwmodel.Packet
	assembly *hwmodel.Assembly // of incoming
	flit     uint32            // of incoming, that is being written
	stored   []uint64          // its data
	writing  bool
	complete bool

	creditsDue   []link.Credit // for the next cycle's pins
	creditsShown []link.Credit // on the pins in this cycle
	creditsGone  []link.Credit // on the pins in the last

	reads  *readBuffer  // nil if it has none
	writes *writeBuffer // likewise
}

// outgoing is a flit on its way to the link.
type outgoing struct {
	header hwmodel.Header
	tag    uint64
	flit   uint16
	valid  bool
}

func (f *outgoing) isHead() bool { return f.valid && f.flit == 0 }
func (f *outgoing) isData() bool { return f.valid && f.header.Kind == hwmodel.Data }

// advance goes on to the packet's next flit, if it has one.
func (f *outgoing) advance() {
	f.flit++
	f.valid = f.valid && f.flit < f.header.Length
}

func (t *nicTwin) Reset() {
	*t = nicTwin{
		Counter:    t.Counter,
		nicPins:    t.nicPins,
		inputs:     link.OnInputs(t.Link),
		outputs:    link.OnOutputs(t.Link),
		queues:     make([]hwmodel.Work, t.pairs),
		assemblies: map[uint64]*hwmodel.Assembly{},
		held:       make([]uint64, t.sent.Words()),
	}
	t.core = hwmodel.NewNIC(&t.NICConfig, 0, &t.pool)
	if t.readFlits > 0 {
		t.reads = newReadBuffer(t.nicPins)
	}
	if t.hasWriteBuffer {
		t.writes = new(writeBuffer)
	}
}

// readRequests takes the work requests off the pins.
func (t *nicTwin) readRequests(in pins.Frame) {
	for pair := range t.queues {
		if !mask.Has(in[t.post.Word], pair) {
			t.queues[pair].Created = hwmodel.Never
			continue
		}
		t.queues[pair] = hwmodel.Work{
			Destination: uint32(t.destination.Get(in, pair)),
			Flits:       uint32(t.flits.Get(in, pair)),
			Lane:        uint8(t.lane.Get(in, pair)),
			Label:       uint16(t.label.Get(in, pair)),
		}
	}
}

func (t *nicTwin) Eval(in, out pins.Frame) {
	t.readRequests(in)
	t.pair, t.place, t.takes = t.core.Choose(t.now+1, t.queues)
	if t.reads != nil {
		t.place = t.freeSlot()
		t.takes = t.takes && t.place < t.Slots
	}
	if t.takes {
		out[t.taken.Word] = mask.Of(t.pair)
		out[t.slot.Word+t.place/64] = mask.Of(t.place % 64)
	}
	for word, held := range t.held {
		out[t.sent.Word+word] = held &^ t.used(word)
	}
	if f := &t.asking; f.isData() {
		tag := t.Tags.Unpack(f.tag)
		out[t.read.Word] = 1
		out[t.readSlot.Word] = uint64(tag.Slot)
		out[t.readOffset.Word] = uint64(tag.Value) + uint64(f.flit)
	}
	switch {
	case t.writes == nil && t.writing:
		t.showWrite(t.coreWrite(), out)
	case t.writes != nil && len(t.writes.writes) > 0:
		t.showWrite(t.writes.writes[0], out)
	}
	f, data := t.leaving()
	if f.valid {
		out[t.Out.Valid.Word] = 1
		copy(t.Out.Data.Of(out), data)
	}
	if f.isHead() {
		out[t.Out.Head.Word] = 1
		out[t.Out.Header.Word] = t.Format.Pack(&f.header)
		out[t.Out.Tag.Word] = f.tag
	}
	for _, c := range t.creditsShown {
		t.In.AddCredit(out, c)
	}
}

// coreWrite returns the flit that is being written.
func (t *nicTwin) coreWrite() hostWrite {
	place := link.PayloadOf(&t.Tags, &t.incoming.Header, t.incoming.Tag)
	place.Offset += t.flit
	return hostWrite{Payload: place, data: t.stored, lane: t.incoming.Lane, complete: t.complete}
}

func (t *nicTwin) showWrite(w hostWrite, out pins.Frame) {
	out[t.write.Word] = 1
	out[t.received.Word] = unit.Bit(w.complete)
	out[t.source.Word] = uint64(w.Source)
	out[t.writeLabel.Word] = uint64(w.Label)
	out[t.writeOffset.Word] = uint64(w.Offset) & hwmodel.Mask(t.Tags.FlitBits)
	copy(t.writeData.Of(out), w.data)
}

func (t *nicTwin) Tick(in, _ pins.Frame) error {
	if t.writing && t.complete {
		t.Events.Messages++
	}
	if err := t.admit(); err != nil {
		return unit.Illegal("%w", err)
	}
	if err := t.takeCredits(in); err != nil {
		return unit.Illegal("%w", err)
	}
	if t.hasDMA {
		if err := t.serveMemory(in); err != nil {
			return unit.Illegal("%w", err)
		}
	}
	t.send(in)
	if err := t.receive(in); err != nil {
		return unit.Illegal("%w", err)
	}
	return nil
}

// admit puts the work request that was taken in its slot.
func (t *nicTwin) admit() error {
	for word := range t.held {
		t.held[word] = t.used(word)
	}
	if !t.takes {
		return nil
	}
	w := &t.queues[t.pair]
	if !t.canSend(w) {
		return fmt.Errorf("queue pair %d posts %d flits on lane %d, which this NIC cannot send", t.pair, w.Flits, w.Lane)
	}
	t.core.Admit(t.now+1, t.pair, t.place, w)
	if t.reads != nil {
		t.reads.lengths[t.place] = w.Flits
	}
	t.held[t.place/64] |= mask.Of(t.place % 64)
	if t.place == t.Slots-1 {
		t.Events.FullBuffers++
	}
	return nil
}

func (t *nicTwin) canSend(w *hwmodel.Work) bool {
	lane, flits := int(w.Lane), int(w.Flits)
	if lane < t.Lanes.Control || lane >= t.Lanes.Count || flits == 0 {
		return false
	}
	// The end of a lossless message of several packets is told by their count or by their order.
	return t.Counting || t.Ordered || flits <= t.MaxPacket || lane >= t.Lanes.Lossless()
}

func (t *nicTwin) takeCredits(in pins.Frame) error {
	for c := range t.Out.Credits(in) {
		if err := t.outputs.Repay(c); err != nil {
			return err
		}
		t.core.Credit(int(c.Lane), int(c.Flits))
	}
	if f, _ := t.leaving(); f.isHead() {
		t.outputs.Charge(0, f.header.Lane, f.header.Length)
	}
	return nil
}

// send moves the flits and credits one stage on, into the next cycle.
func (t *nicTwin) send(in pins.Frame) {
	t.linkData = t.linkData[:0]
	if t.answering.header.Kind == hwmodel.Data {
		t.linkData = append(t.linkData, t.readData.Of(in)...)
	}
	t.asking.header.Source = uint32(in[t.address.Word])
	t.onLink = t.answering
	t.answering = t.asking
	t.asking.advance()
	t.creditsGone, t.creditsShown, t.creditsDue = t.creditsShown, t.creditsDue, t.creditsGone[:0]
	t.now++

	p, repaid := t.issue()
	if p == nil {
		return
	}
	t.asking = outgoing{header: p.Header, tag: p.Tag, valid: true}
	if t.reads != nil {
		t.reads.started(&t.asking)
	}
	t.Events.Packets++
	if repaid != hwmodel.NoLane {
		t.creditsDue = append(t.creditsDue, link.Credit{Lane: uint8(repaid), Flits: 1})
	}
	t.pool.Put(p)
}

// receive takes the flit that the next cycle writes.
func (t *nicTwin) receive(in pins.Frame) error {
	valid, head := in[t.In.Valid.Word], in[t.In.Head.Word]
	if err := t.inputs.CheckFraming(valid, head); err != nil {
		return err
	}
	t.flit++
	if head != 0 {
		if err := t.receiveHead(in); err != nil {
			return err
		}
	}
	for _, c := range t.creditsGone {
		t.inputs.Refund(c)
	}
	t.writing, t.complete = false, false
	if valid == 0 {
		return nil
	}
	t.writing = t.incoming.Kind == hwmodel.Data && !t.core.Refuses(&t.incoming, t.assembly)
	t.stored = append(t.stored[:0], t.In.Data.Of(in)...)
	t.inputs.CountFlit(0)
	if t.inputs.MidPacket != 0 {
		return nil
	}
	return t.receiveTail()
}

func (t *nicTwin) receiveHead(in pins.Frame) error {
	p := &t.incoming
	t.Format.Unpack(in[t.In.Header.Word], &p.Header)
	p.Tag = in[t.In.Tag.Word]
	t.flit = 0
	if p.Kind != hwmodel.Data && p.Length != 1 {
		return t.inputs.Violation(0, "sends a packet of kind %d with %d flits", p.Kind, p.Length)
	}
	if err := t.inputs.Start(0, &p.Header); err != nil {
		return err
	}
	key := uint64(p.Source)<<t.Tags.SlotBits | uint64(t.Tags.Slot(p.Tag))
	t.assembly = t.assemblies[key]
	if t.assembly == nil {
		t.assembly = new(hwmodel.Assembly)
		t.assemblies[key] = t.assembly
	}
	return nil
}

func (t *nicTwin) receiveTail() error {
	p := &t.incoming
	receipt, err := t.core.Receive(t.now+1, p, t.assembly)
	t.complete = receipt.Complete
	t.creditsDue = append(t.creditsDue, link.Credit{Lane: p.Lane, Flits: uint16(receipt.Credits)})
	switch {
	case p.Kind == hwmodel.Nack:
		t.Events.Drops++
	case p.Kind == hwmodel.Grant:
		t.Events.Grants++
	case p.Kind == hwmodel.Data && !receipt.Stored:
		t.Events.Refusals++
	}
	if p.Mark {
		t.Events.Marks++
	}
	return err
}

func (t *nicTwin) Mend(in, _ pins.Frame) {
	t.MendLinks(in, &t.inputs, &t.outputs, func(h *hwmodel.Header) bool { return h.Kind == hwmodel.Data || h.Length == 1 })
	if t.reads != nil && !t.reads.awaits() {
		in[t.readAnswer.Word] = 0
	}
}

// Excuse turns a reply that no slot awaited into a notice, which leaves the NIC just as the refusal did.
func (t *nicTwin) Excuse(in pins.Frame) bool {
	h := t.incoming.Header
	justCame := in[t.In.Head.Word] != 0 && t.Format.Pack(&h) == in[t.In.Header.Word]
	if !justCame || h.Kind == hwmodel.Data || h.Kind == hwmodel.Reserve || h.Kind == hwmodel.Notice {
		return false
	}
	h.Kind = hwmodel.Notice
	in[t.In.Header.Word] = t.Format.Pack(&h)
	return true
}

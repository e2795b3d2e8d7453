package unit

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// nicTwin turns pins into packets and work for the hwmodel.NIC that runs use, and
// its decisions back into pins. Between clock edges the core has already issued this
// cycle's packet and dealt with a tail that came in the last.
type nicTwin struct {
	*nicPins
	core            hwmodel.NIC
	pool            hwmodel.Pool
	now             int64
	inputs, outputs linkLaw
	queues          []hwmodel.Work
	assemblies      map[uint64]*hwmodel.Assembly
	held            []uint64 // the mask of slots whose message has not been reported as sent
	pair, place     int      // of the work request that eval saw taken
	takes           bool

	asking, answering, onLink outgoing // the three stages of a flit
	linkData                  []uint64

	incoming hwmodel.Packet
	assembly *hwmodel.Assembly // of incoming
	flit     uint32            // of incoming, that is being written
	stored   []uint64          // its data
	writing  bool
	complete bool

	repaying, repaid, credits []credit // decided in this cycle, and on the pins in it
}

// outgoing is a flit on its way to the link.
type outgoing struct {
	header hwmodel.Header
	tag    uint64
	flit   uint16
	valid  bool
}

func (t *nicTwin) reset(pins.Frame) {
	*t = nicTwin{
		nicPins: t.nicPins, queues: make([]hwmodel.Work, t.pairs), assemblies: map[uint64]*hwmodel.Assembly{},
		held:   make([]uint64, t.sent.Words()),
		inputs: linkLaw{Link: t.Link, side: "input"}, outputs: linkLaw{Link: t.Link, side: "output"},
	}
	t.core = hwmodel.NewNIC(&t.NICConfig, 0, &t.pool)
}

// choose reads the work requests, and returns the one that is taken.
func (t *nicTwin) choose(in pins.Frame) (pair, place int, ok bool) {
	for i := range t.queues {
		if t.queues[i].Created = hwmodel.Never; in[t.post.Word]&bit(i) != 0 {
			t.queues[i] = hwmodel.Work{
				Destination: uint32(t.destination.Get(in, i)), Flits: uint32(t.flits.Get(in, i)),
				Lane: uint8(t.lane.Get(in, i)), Label: uint16(t.label.Get(in, i)),
			}
		}
	}
	return t.core.Choose(t.now+1, t.queues)
}

func (t *nicTwin) eval(in, out pins.Frame) {
	if t.pair, t.place, t.takes = t.choose(in); t.takes {
		out[t.taken.Word], out[t.slot.Word+t.place/64] = bit(t.pair), bit(t.place%64)
	}
	for word, held := range t.held {
		out[t.sent.Word+word] = held &^ t.core.Used(word)
	}
	if f := &t.asking; f.valid && f.header.Kind == hwmodel.Data {
		tag := t.Tags.Unpack(f.tag)
		out[t.read.Word], out[t.readSlot.Word], out[t.readOffset.Word] = 1, uint64(tag.Slot), uint64(tag.Value)+uint64(f.flit)
	}
	if t.writing {
		tag := t.Tags.Unpack(t.incoming.Tag)
		out[t.write.Word], out[t.received.Word] = 1, flag(t.complete)
		out[t.source.Word], out[t.writeLabel.Word] = uint64(t.incoming.Source), uint64(tag.Label)
		out[t.writeOffset.Word] = uint64(tag.Value+t.flit) & hwmodel.Mask(t.Tags.FlitBits)
		copy(t.writeData.Of(out), t.stored)
	}
	if f := &t.onLink; f.valid {
		if out[t.out.valid.Word] = 1; f.flit == 0 {
			out[t.out.head.Word], out[t.out.header.Word], out[t.out.tag.Word] = 1, t.pack(&f.header), f.tag
		}
		copy(t.out.data.Of(out), t.linkData)
	}
	for _, c := range t.repaid {
		t.in.addCredit(out, c)
	}
}

func (t *nicTwin) tick(in, _ pins.Frame, events *Events) error {
	events.Messages += int64(flag(t.writing && t.complete))
	err := t.admit(events)
	if err == nil {
		err = t.takeCredits(in)
	}
	if err == nil {
		t.send(in, events)
		err = t.receive(in, events)
	}
	if err != nil {
		return unlawful("%w", err)
	}
	return nil
}

func (t *nicTwin) admit(events *Events) error {
	pair, place := t.pair, t.place
	for word := range t.held {
		t.held[word] = t.core.Used(word)
	}
	if !t.takes {
		return nil
	}
	w := &t.queues[pair]
	if int(w.Lane) < t.Lanes.Control || int(w.Lane) >= t.lanes || w.Flits == 0 ||
		!t.Counting && !t.Ordered && int(w.Flits) > t.MaxPacket && int(w.Lane) < t.Lanes.Lossless() {
		return fmt.Errorf("queue pair %d posts %d flits on lane %d, which this NIC cannot send", pair, w.Flits, w.Lane)
	}
	t.core.Admit(t.now+1, pair, place, w)
	t.held[place/64] |= bit(place % 64)
	events.FullBuffers += int64(flag(place == t.Slots-1))
	return nil
}

func (t *nicTwin) takeCredits(in pins.Frame) error {
	for c := range t.out.credits(in) {
		if err := t.outputs.repay(c); err != nil {
			return err
		}
		t.core.Credit(int(c.lane), int(c.flits))
	}
	if f := &t.onLink; f.valid && f.flit == 0 {
		t.outputs.owed[f.header.Lane][0] += int32(f.header.Length)
	}
	return nil
}

// send moves the flits one stage on, into the next cycle.
func (t *nicTwin) send(in pins.Frame, events *Events) {
	if t.linkData = t.linkData[:0]; t.answering.header.Kind == hwmodel.Data {
		t.linkData = append(t.linkData, t.readData.Of(in)...)
	}
	t.asking.header.Source = uint32(in[t.address.Word])
	t.onLink, t.answering = t.answering, t.asking
	t.asking.flit++
	t.asking.valid = t.asking.valid && t.asking.flit < t.asking.header.Length

	t.now++
	t.repaid, t.repaying, t.credits = t.repaying, t.credits[:0], t.repaid
	if p, repaid := t.core.Issue(t.now); p != nil {
		t.asking = outgoing{header: p.Header, tag: p.Tag, valid: true}
		if events.Packets++; repaid != hwmodel.NoLane {
			t.repaying = append(t.repaying, credit{0, uint8(repaid), 1})
		}
		t.pool.Put(p)
	}
}

// receive takes the flit that the next cycle writes.
func (t *nicTwin) receive(in pins.Frame, events *Events) error {
	p, valid := &t.incoming, in[t.in.valid.Word]
	if err := t.inputs.framing(valid, in[t.in.head.Word]); err != nil {
		return err
	}
	if t.flit++; in[t.in.head.Word] != 0 {
		t.unpack(in[t.in.header.Word], &p.Header)
		if p.Tag, t.flit = in[t.in.tag.Word], 0; p.Kind != hwmodel.Data && p.Length != 1 {
			return t.inputs.breach(0, "sends a packet of kind %d with %d flits", p.Kind, p.Length)
		} else if err := t.inputs.start(0, &p.Header); err != nil {
			return err
		}
		key := uint64(p.Source)<<t.Tags.SlotBits | uint64(t.Tags.Slot(p.Tag))
		if t.assembly = t.assemblies[key]; t.assembly == nil {
			t.assembly = new(hwmodel.Assembly)
			t.assemblies[key] = t.assembly
		}
	}
	for _, c := range t.credits { // those that were on the pins
		t.inputs.owed[c.lane][0] -= int32(c.flits)
	}
	if t.writing, t.complete = false, false; valid == 0 {
		return nil
	}
	t.writing, t.stored = p.Kind == hwmodel.Data && !t.core.Refuses(p, t.assembly), append(t.stored[:0], t.in.data.Of(in)...)
	if !t.inputs.flit(0) {
		return nil
	}
	receipt, err := t.core.Receive(t.now+1, p, t.assembly)
	t.complete, t.repaying = receipt.Complete, append(t.repaying, credit{0, p.Lane, uint16(receipt.Credits)})
	events.Drops += int64(flag(p.Kind == hwmodel.Nack))
	events.Grants += int64(flag(p.Kind == hwmodel.Grant))
	events.Marks += int64(flag(p.Mark))
	events.Refusals += int64(flag(p.Kind == hwmodel.Data && !receipt.Stored))
	return err
}

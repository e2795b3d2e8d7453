package nic

import (
	"fmt"
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
)

// hostPins holds the pins between one or more NICs and their hosts.
type hostPins struct {
	post, destination, flits, lane, label, taken, slot, sent pins.Pin
	read, readSlot, readOffset, readData                     pins.Pin
	write, source, writeLabel, writeOffset, writeData        pins.Pin
	received                                                 pins.Pin
	readAnswer, writeReady                                   pins.Pin // only with DMA
}

func (p *nicPins) declareHosts(d *unit.Declaration, nodes int) {
	pairs := nodes * p.pairs
	d.Require(pairs <= 64, "its %d queue pairs are past the limit of 64", pairs)
	perPair := func(name string, bits int) pins.Pin {
		return d.Input(pins.Pin{Name: name, Count: pairs, Bits: bits, When: "post_valid"})
	}
	perNode := func(name string, bits int, when string) pins.Pin {
		return d.Output(pins.Pin{Name: name, Count: nodes, Bits: bits, When: when})
	}
	p.hostPins = hostPins{
		post:        d.Input(pins.Pin{Name: "post_valid", Bits: pairs}),
		destination: perPair("post_destination", p.AddressBits),
		flits:       perPair("post_flits", p.Tags.FlitBits),
		lane:        perPair("post_lane", p.Format.LaneBits),
		label:       perPair("post_label", p.Tags.LabelBits),
		taken:       d.Output(pins.Pin{Name: "post_taken", Bits: pairs}),
		slot:        perNode("post_slot", p.Slots, ""),
		sent:        perNode("sent", p.Slots, ""),

		read:       d.Output(pins.Pin{Name: "read_valid", Bits: nodes}),
		readSlot:   perNode("read_slot", p.Tags.SlotBits, "read_valid"),
		readOffset: perNode("read_offset", p.Tags.FlitBits, "read_valid"),
		readData:   d.Input(pins.Pin{Name: "read_data", Count: nodes, Bits: p.Format.Width}),

		write:       d.Output(pins.Pin{Name: "write_valid", Bits: nodes}),
		source:      perNode("write_source", p.AddressBits, "write_valid"),
		writeLabel:  perNode("write_label", p.Tags.LabelBits, "write_valid"),
		writeOffset: perNode("write_offset", p.Tags.FlitBits, "write_valid"),
		writeData:   perNode("write_data", p.Format.Width, "write_valid"),
		received:    d.Output(pins.Pin{Name: "received", Bits: nodes}),
	}
	if p.hasDMA {
		p.readAnswer = d.Input(pins.Pin{Name: "read_answer", Bits: nodes})
		p.writeReady = d.Input(pins.Pin{Name: "write_ready", Bits: nodes})
	}
}

// host plays one node's host at a NIC's pins. It offers work, answers reads,
// and checks that slots end once and that what is written is intact.
type host struct {
	*hostPins
	node, pairs int
	address     uint32

	slotWords, sentWords, readWords, writeWords []pins.Window // this node's part of the wide pins

	offered []hwmodel.Work
	posted  uint64         // a mask of the queue pairs
	slots   []hwmodel.Work // of no flits while a slot is free
	used    int            // slots
	latest  int            // the slot that was filled last

	reading        bool
	answer         link.Payload
	message, prior hwmodel.Work // that this cycle's read is of, and the last cycle's

	offers, wrote bool    // a write is on the pins, and memory takes it
	memory        *memory // nil without DMA
}

// newHost returns one whose memory, with DMA, is slow at random from this seed.
func newHost(p *nicPins, node int, address uint32, seed uint64) host {
	h := host{
		hostPins:   &p.hostPins,
		node:       node,
		pairs:      p.pairs,
		address:    address,
		slotWords:  p.slot.Windows(node),
		sentWords:  p.sent.Windows(node),
		readWords:  p.readData.Windows(node),
		writeWords: p.writeData.Windows(node),
		slots:      make([]hwmodel.Work, p.Slots),
	}
	if p.hasDMA {
		h.memory = newMemory(p, seed, int(address))
	}
	return h
}

// drive offers the work requests that are due, and answers a read: without DMA, the last cycle's.
func (h *host) drive(cycle int64, queues []hwmodel.Work, in pins.Frame) {
	h.offered = queues
	h.posted = 0
	first := h.node * h.pairs
	for pair := range queues {
		w := &queues[pair]
		if w.Created > cycle {
			continue
		}
		h.posted |= mask.Of(pair)
		in.Put(h.destination.At(first+pair), h.destination.Bits, uint64(w.Destination))
		in.Put(h.flits.At(first+pair), h.flits.Bits, uint64(w.Flits))
		in.Put(h.lane.At(first+pair), h.lane.Bits, uint64(w.Lane))
		in.Put(h.label.At(first+pair), h.label.Bits, uint64(w.Label))
	}
	in.Put(h.post.At(0)+first, h.pairs, h.posted)
	answer, answers := h.answer, h.reading
	if h.memory != nil {
		answer, answers = h.memory.beginCycle()
		in.Put(h.readAnswer.At(0)+h.node, 1, unit.Bit(answers))
		in.Put(h.writeReady.At(0)+h.node, 1, unit.Bit(h.memory.ready))
	}
	if answers {
		answer.Put(in, h.readWords)
	}
}

// observe returns the queue pair whose work request was taken, or hwmodel.NoPair.
func (h *host) observe(out pins.Frame) (pair int, err error) {
	h.prior = h.message
	h.reading = mask.Has(out[h.read.Word], h.node)
	if h.reading {
		slot, offset := int(h.readSlot.Get(out, h.node)), uint32(h.readOffset.Get(out, h.node))
		if slot >= len(h.slots) || offset >= h.slots[slot].Flits {
			return hwmodel.NoPair, fmt.Errorf("the NIC reads flit %d of slot %d, which has none such", offset, slot)
		}
		h.message = h.slots[slot]
		h.answer = link.Payload{Source: h.address, Label: h.message.Label, Offset: offset}
	}
	h.offers = mask.Has(out[h.write.Word], h.node)
	h.wrote = h.offers
	if h.offers && !h.written(out).IsIn(out, h.writeWords) {
		return hwmodel.NoPair, fmt.Errorf("the NIC writes a flit that is corrupted or misplaced: %+v", h.written(out))
	}
	if h.memory != nil {
		if err := h.observeMemory(out); err != nil {
			return hwmodel.NoPair, err
		}
	}
	if err := h.observeSent(out); err != nil {
		return hwmodel.NoPair, err
	}
	return h.observeTaken(out)
}

// observeMemory hands this cycle's read and write to the slow memory.
func (h *host) observeMemory(out pins.Frame) (err error) {
	flit := flitInMemory{h.written(out), mask.Has(out[h.received.Word], h.node)}
	h.wrote, err = h.memory.takeWrite(h.offers, flit)
	if err != nil || !h.reading {
		return err
	}
	return h.memory.takeRead(int(h.readSlot.Get(out, h.node)), h.answer)
}

// observeSent frees the slots whose messages are done.
func (h *host) observeSent(out pins.Frame) error {
	for word, window := range h.sentWords {
		for place := range mask.Members(window.Get(out)) {
			slot := 64*word + place
			if h.slots[slot].Flits == 0 {
				return fmt.Errorf("the NIC completes slot %d, which holds no message", slot)
			}
			if h.memory != nil && h.memory.isReading(slot) {
				return fmt.Errorf("the NIC completes slot %d before memory has answered its reads", slot)
			}
			h.slots[slot].Flits = 0
			h.used--
		}
	}
	return nil
}

// observeTaken fills the slot that a work request gets, and returns its queue pair, or hwmodel.NoPair.
func (h *host) observeTaken(out pins.Frame) (pair int, err error) {
	taken := out.Get(h.taken.At(0)+h.node*h.pairs, h.pairs)
	slots := 0
	for word, window := range h.slotWords {
		if places := window.Get(out); places != 0 {
			slots += bits.OnesCount64(places)
			h.latest = 64*word + mask.Lowest(places)
		}
	}
	switch {
	case taken == 0 && slots == 0:
		return hwmodel.NoPair, nil
	case bits.OnesCount64(taken) != 1 || slots != 1 || taken&^h.posted != 0:
		return hwmodel.NoPair, fmt.Errorf("the NIC takes queue pairs %#x of %#x into %d slots", taken, h.posted, slots)
	case h.slots[h.latest].Flits != 0:
		return hwmodel.NoPair, fmt.Errorf("the NIC takes a work request into slot %d, which is in use", h.latest)
	}
	pair = mask.Lowest(taken)
	h.slots[h.latest] = h.offered[pair]
	h.used++
	return pair, nil
}

// written says which flit the write pins claim to hold.
func (h *host) written(out pins.Frame) link.Payload {
	return link.Payload{
		Source: uint32(h.source.Get(out, h.node)),
		Label:  uint16(h.writeLabel.Get(out, h.node)),
		Offset: uint32(h.writeOffset.Get(out, h.node)),
	}
}

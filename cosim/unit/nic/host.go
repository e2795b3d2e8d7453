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
}

func newHost(p *nicPins, node int, address uint32) host {
	return host{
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
}

// drive offers the work requests that are due, and answers the last cycle's read.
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
	if h.reading {
		h.answer.Put(in, h.readWords)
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
	if mask.Has(out[h.write.Word], h.node) && !h.written(out).IsIn(out, h.writeWords) {
		return hwmodel.NoPair, fmt.Errorf("the NIC writes a flit that is corrupted or misplaced: %+v", h.written(out))
	}
	if err := h.observeSent(out); err != nil {
		return hwmodel.NoPair, err
	}
	return h.observeTaken(out)
}

// observeSent frees the slots whose messages are done.
func (h *host) observeSent(out pins.Frame) error {
	for word, window := range h.sentWords {
		for place := range mask.Members(window.Get(out)) {
			slot := 64*word + place
			if h.slots[slot].Flits == 0 {
				return fmt.Errorf("the NIC completes slot %d, which holds no message", slot)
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

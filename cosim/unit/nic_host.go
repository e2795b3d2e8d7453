package unit

import (
	"fmt"
	"math/bits"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
)

// hostMemory plays one node's host at a NIC's pins. It offers work, answers reads,
// and checks that slots end once and that what is written is intact.
type hostMemory struct {
	*hostPins
	node, pairs int
	address     uint32

	offered []hwmodel.Work
	posted  uint64         // a mask of the queue pairs
	slots   []hwmodel.Work // of no flits while a slot is free
	used    int            // slots
	latest  int            // the slot that was filled last
	reading bool
	answer  payload
	reads   [2]hwmodel.Work // the message of the last two cycles' reads, latest first
}

func newHostMemory(p *nicPins, node int, address uint32) hostMemory {
	slots := make([]hwmodel.Work, p.Slots)
	return hostMemory{hostPins: &p.hostPins, node: node, pairs: p.pairs, address: address, slots: slots}
}

// drive offers the work requests that are due.
func (h *hostMemory) drive(cycle int64, queues []hwmodel.Work, in pins.Frame) {
	h.offered, h.posted = queues, 0
	for pair := range queues {
		if w, e := &queues[pair], h.node*h.pairs+pair; w.Created <= cycle {
			h.posted |= bit(pair)
			in.Put(h.destination.At(e), h.destination.Bits, uint64(w.Destination))
			in.Put(h.flits.At(e), h.flits.Bits, uint64(w.Flits))
			in.Put(h.lane.At(e), h.lane.Bits, uint64(w.Lane))
			in.Put(h.label.At(e), h.label.Bits, uint64(w.Label))
		}
	}
	in.Put(h.post.At(0)+h.node*h.pairs, h.pairs, h.posted)
	if h.reading {
		h.answer.put(in, h.readWords[h.node])
	}
}

// observe returns the queue pair whose work request was taken, or -1.
func (h *hostMemory) observe(out pins.Frame) (pair int, err error) {
	h.reads[1] = h.reads[0]
	if h.reading = out[h.read.Word]&bit(h.node) != 0; h.reading {
		slot, offset := int(h.readSlot.Get(out, h.node)), uint32(h.readOffset.Get(out, h.node))
		if slot >= len(h.slots) || offset >= h.slots[slot].Flits {
			return -1, fmt.Errorf("the NIC reads flit %d of slot %d, which has none such", offset, slot)
		}
		h.answer, h.reads[0] = payload{source: h.address, label: h.slots[slot].Label, offset: offset}, h.slots[slot]
	}
	if out[h.write.Word]&bit(h.node) != 0 && !h.written(out).isIn(out, h.writeWords[h.node]) {
		return -1, fmt.Errorf("the NIC writes a flit that is corrupted or misplaced: %+v", h.written(out))
	}
	if err := h.observeSent(out); err != nil {
		return -1, err
	}
	return h.observeTaken(out)
}

// observeSent frees the slots whose messages are done.
func (h *hostMemory) observeSent(out pins.Frame) error {
	for word, window := range h.sentWords[h.node] {
		for place := range members(window.Get(out)) {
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

// observeTaken fills the slot that a work request gets, and returns its queue pair, or -1.
func (h *hostMemory) observeTaken(out pins.Frame) (pair int, err error) {
	taken, slots := out.Get(h.taken.At(0)+h.node*h.pairs, h.pairs), 0
	for word, window := range h.slotWords[h.node] {
		if mask := window.Get(out); mask != 0 {
			slots += bits.OnesCount64(mask)
			h.latest = 64*word + bits.TrailingZeros64(mask)
		}
	}
	switch {
	case taken == 0 && slots == 0:
		return -1, nil
	case bits.OnesCount64(taken) != 1 || slots != 1 || taken&^h.posted != 0:
		return -1, fmt.Errorf("the NIC takes queue pairs %#x of %#x into %d slots", taken, h.posted, slots)
	case h.slots[h.latest].Flits != 0:
		return -1, fmt.Errorf("the NIC takes a work request into slot %d, which is in use", h.latest)
	}
	pair = bits.TrailingZeros64(taken)
	h.slots[h.latest] = h.offered[pair]
	h.used++
	return pair, nil
}

// written says which flit the write pins claim to hold.
func (h *hostMemory) written(out pins.Frame) payload {
	return payload{source: uint32(h.source.Get(out, h.node)), label: uint16(h.writeLabel.Get(out, h.node)), offset: uint32(h.writeOffset.Get(out, h.node))}
}

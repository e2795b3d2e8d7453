package nic

import (
	"errors"
	"slices"

	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

// readBuffer is the twin of rtl/nic_read_buffer.sv. It keeps each data packet from the link
// until host memory has answered all of its reads.
type readBuffer struct {
	*nicPins
	controls, packets queue[outgoing] // their heads
	answers           queue[[]uint64]
	promised          int // flits that were read, and have not left

	lengths []uint32 // by slot, of its message
	pinned  []uint64 // the mask of slots that are kept until their last packet leaves

	onLink   outgoing
	linkData []uint64
}

func newReadBuffer(p *nicPins) *readBuffer {
	return &readBuffer{nicPins: p, lengths: make([]uint32, p.Slots), pinned: make([]uint64, p.sent.Words())}
}

// full tells whether the largest packet lacks room, so that no slot may send.
func (b *readBuffer) full() bool { return b.promised+b.MaxPacket > b.readFlits }

// awaits tells whether a read is unanswered.
func (b *readBuffer) awaits() bool { return len(b.answers) < b.promised }

// frees returns the slot that a packet's leaving frees. A counted message's waits for Done instead.
func (b *readBuffer) frees(f *outgoing) (slot int, ok bool) {
	tag := b.Tags.Unpack(f.tag)
	isUncounted := f.header.Kind == hwmodel.Data && !tag.Counted
	return tag.Slot, isUncounted && tag.Value+uint32(f.header.Length) == b.lengths[tag.Slot]
}

// started notes a packet that starts in the core.
func (b *readBuffer) started(f *outgoing) {
	if slot, ok := b.frees(f); ok {
		b.pinned[slot/64] |= mask.Of(slot % 64)
	}
}

// tick is the clock edge after a cycle with this flit being read, this one leaving the core, and this answer or nil.
func (b *readBuffer) tick(asking, fromCore *outgoing, answer []uint64) error {
	if answer != nil && !b.awaits() {
		return errors.New("host memory answers, and no read is waiting")
	}
	b.forward()
	if asking.isData() {
		b.promised++
	}
	switch {
	case fromCore.isHead() && fromCore.isData():
		b.packets.push(*fromCore)
	case fromCore.isHead():
		b.controls.push(*fromCore)
	}
	if answer != nil {
		b.answers.push(slices.Clone(answer))
	}
	return nil
}

// forward puts the next flit on the link: of the packet that is there, else a control packet, else whole data.
func (b *readBuffer) forward() {
	b.onLink.advance()
	switch {
	case b.onLink.valid:
	case len(b.controls) > 0:
		b.onLink = b.controls.pop()
	case len(b.packets) > 0 && len(b.answers) >= int(b.packets[0].header.Length):
		b.onLink = b.packets.pop()
		if slot, ok := b.frees(&b.onLink); ok {
			b.pinned[slot/64] &^= mask.Of(slot % 64)
		}
	}
	b.linkData = nil
	if b.onLink.isData() {
		b.linkData = b.answers.pop()
		b.promised--
	}
}

package nic

import (
	"hwsim/cosim/pins"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

// This file joins a nicTwin's core to its buffers, as rtl/nic_dma.sv does.

// used returns one word of the mask of slots that are in use.
func (t *nicTwin) used(word int) uint64 {
	if t.reads != nil {
		return t.core.Used(word) | t.reads.pinned[word]
	}
	return t.core.Used(word)
}

// freeSlot returns the lowest, or Slots if there is none.
func (t *nicTwin) freeSlot() int {
	for word := range t.held {
		if free := ^t.used(word); free != 0 {
			return 64*word + mask.Lowest(free)
		}
	}
	return t.Slots
}

// leaving returns the flit on the link's pins.
func (t *nicTwin) leaving() (*outgoing, []uint64) {
	if t.reads != nil {
		return &t.reads.onLink, t.reads.linkData
	}
	return &t.onLink, t.linkData
}

// serveMemory steps the buffers that lie between the core and host memory.
func (t *nicTwin) serveMemory(in pins.Frame) error {
	if t.writes != nil {
		if len(t.writes.writes) > 0 && in[t.writeReady.Word] != 0 {
			t.writes.take()
		}
		if t.writing {
			t.writes.add(t.coreWrite())
		}
		t.creditsDue = t.writes.exchange(t.creditsDue)
	}
	if t.reads == nil {
		return nil
	}
	var answer []uint64
	if in[t.readAnswer.Word] != 0 {
		answer = t.readData.Of(in)
	}
	return t.reads.tick(&t.asking, &t.onLink, answer)
}

// issue starts the next packet. While the read buffer is full, that can only be a reply.
func (t *nicTwin) issue() (p *hwmodel.Packet, repaid int) {
	if t.reads != nil && t.reads.full() {
		return t.core.IssueReply(t.now)
	}
	return t.core.Issue(t.now)
}

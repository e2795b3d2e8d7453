package hwmodel

import "fmt"

// slot is the twin of rtl/nic_slot.sv: one message in progress. A reserved message
// goes a chunk at a time, and any other a packet at a time.
type slot struct {
	Work
	todo    uint64 // the chunk's packets that are unsent, or were dropped
	sendAt  int64  // when the next may go
	askedAt int64
	progress

	ahead, behind int16 // its neighbours in the line
}

// progress is the part of a slot that a new message clears.
type progress struct {
	flying   uint64 // the packets that await an answer
	base     uint32 // the flits before this chunk
	sendLane uint8
	pair     uint8
	phase    phase
	reserved bool
	counted  bool // its receiver counts its flits, and answers with Done
	done     bool
}

// phase says how far a chunk's reservation has got.
type phase uint8

const (
	granted     phase = iota // or it needs no reservation
	asking                   // its Reserve has yet to go
	speculating              // until the first NACK, or the grant
	waiting                  // for the grant
)

func (n *NIC) chunkFlits(s *slot) int {
	return min(int(s.Flits-s.base), n.SRP.ChunkPackets*n.MaxPacket)
}

func (n *NIC) beginChunk(s *slot) {
	requests, _ := n.Lanes.Span(1)
	s.phase, s.sendAt, s.sendLane = asking, 0, uint8(requests)
	s.todo = Mask((n.chunkFlits(s) + n.MaxPacket - 1) / n.MaxPacket)
}

// answered applies a reply to the slot that it names.
func (n *NIC) answered(p *Packet, tag Tag) error {
	if !n.used.has(tag.Slot) || !n.slots[tag.Slot].counted {
		return fmt.Errorf("a reply for slot %d, which awaits none", tag.Slot)
	}
	s, packet := &n.slots[tag.Slot], bit(tag.Index)
	wasActive := s.todo|s.flying != 0
	switch {
	case p.Kind == Grant && (s.phase == speculating || s.phase == waiting) && tag.Value <= 1<<(n.SRP.TimeBits-2):
		// The grant tells how long after the request's arrival the booked time begins.
		s.phase, s.sendAt, s.sendLane = granted, s.askedAt+int64(tag.Value), s.Lane
	case p.Kind == Ack && s.flying&packet != 0:
		s.flying &^= packet
	case p.Kind == Nack && s.flying&packet != 0:
		if s.flying, s.todo = s.flying&^packet, s.todo|packet; s.phase == speculating {
			s.phase, s.sendAt = waiting, Never
		}
	case p.Kind == Done && !s.done && s.todo == 0 && (!s.reserved || n.lastChunk(s)):
		s.flying, s.done = 0, true
	default:
		return fmt.Errorf("a reply of kind %d that slot %d does not await", p.Kind, tag.Slot)
	}
	n.settle(tag.Slot, wasActive)
	return nil
}

func (n *NIC) lastChunk(s *slot) bool { return n.chunkFlits(s) == int(s.Flits-s.base) }

// settle moves a slot on once its chunk is through, and frees it once no reply can come.
func (n *NIC) settle(place int, wasActive bool) {
	s := &n.slots[place]
	if s.todo|s.flying != 0 {
		return
	} else if s.reserved && !n.lastChunk(s) {
		if s.phase == granted {
			s.base += uint32(n.chunkFlits(s))
			n.beginChunk(s)
		}
		return
	}
	if wasActive {
		n.leave(s)
	}
	if s.done && s.phase == granted {
		n.release(place)
	}
}

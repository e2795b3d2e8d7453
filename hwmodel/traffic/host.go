package traffic

import (
	"slices"

	"hwsim/hwmodel"
)

// Host puts one node's messages on its link. It serves classes in strict order,
// and the sources of a class in turn, a packet at a time and without gaps.
type Host struct {
	node      int
	maxPacket int
	buffer    int
	freeAt    int64 // the first cycle after the packet on the link
	senders   []Sender
	credits   [hwmodel.MaxLanes]int32
}

// Sender is a source as its host sees it.
type Sender struct {
	Source
	Sent int // flits of Front that have left

	firstLane, lanes int
	lane             int // Front's
}

// NewHosts returns a host for each port of a switch, with the groups' sources.
func NewHosts(config hwmodel.SwitchConfig, groups []Group, seed uint64) []Host {
	hosts := make([]Host, config.Ports)
	for place, g := range groups {
		first, count := config.Lanes.Span(g.Class)
		for rank, source := range NewSources(g, place, seed) {
			h := &hosts[g.Sources[rank]]
			h.senders = append(h.senders, Sender{Source: source, firstLane: first, lanes: count})
		}
	}
	for node := range hosts {
		h := &hosts[node]
		h.node, h.maxPacket, h.buffer = node, config.MaxPacket, config.Buffer
		slices.SortStableFunc(h.senders, func(a, b Sender) int { return a.Class - b.Class })
		for i := range h.senders {
			h.pickLane(&h.senders[i])
		}
		h.ResetLink()
	}
	return hosts
}

// Senders returns the host's sources.
func (h *Host) Senders() []Sender { return h.senders }

// ResetLink abandons the packet on the link and restores all credits.
func (h *Host) ResetLink() {
	h.freeAt = 0
	for lane := range h.credits {
		h.credits[lane] = int32(h.buffer)
	}
}

// Forget discards the messages made before cycle now that have not begun to leave.
func (h *Host) Forget(now int64) {
	for i := range h.senders {
		for s := &h.senders[i]; s.Sent == 0 && s.Front.Created < now; h.pickLane(s) {
			s.Pop()
		}
	}
}

// Credit takes back flits of a lane, and tells whether the lane was blocked until now.
func (h *Host) Credit(lane, flits int) (unblocked bool) {
	before := int(h.credits[lane])
	h.credits[lane] += int32(flits)
	return before < h.maxPacket && before+flits >= h.maxPacket
}

// Ready returns the sender that may start a packet in cycle now, or nil.
func (h *Host) Ready(now int64) *Sender {
	if now >= h.freeAt {
		for i := range h.senders {
			if s := &h.senders[i]; s.Front.Created <= now && h.open(s) {
				return h.sendToBack(i)
			}
		}
	}
	return nil
}

// Send starts the next packet of the sender that Ready returned, and describes
// it in header, all but the tag.
func (h *Host) Send(now int64, s *Sender, header *hwmodel.Header) {
	length := min(s.Front.Flits-s.Sent, h.maxPacket)
	header.Source, header.Destination = uint16(h.node), uint16(s.Front.Destination)
	header.Length, header.Budget = uint16(length), uint32(s.Budget)
	header.Lane, header.Kind, header.Mark = uint8(s.lane), hwmodel.Data, false
	h.credits[s.lane] -= int32(length)
	h.freeAt = now + int64(length)
	if s.Sent += length; s.Sent == s.Front.Flits {
		s.Sent = 0
		s.Pop()
		h.pickLane(s)
	}
}

// Wake returns the first cycle in which a packet may start unless a credit
// unblocks a lane sooner, or hwmodel.Never.
func (h *Host) Wake() int64 {
	wake := int64(hwmodel.Never)
	for i := range h.senders {
		if s := &h.senders[i]; h.open(s) {
			wake = min(wake, s.Front.Created)
		}
	}
	return max(wake, h.freeAt)
}

func (h *Host) open(s *Sender) bool { return int(h.credits[s.lane]) >= h.maxPacket }

// pickLane spreads flows over their class's lanes. A flow keeps one lane, and so its order.
func (h *Host) pickLane(s *Sender) {
	s.lane = s.firstLane
	if s.lanes > 1 {
		s.lane += (h.node + s.Front.Destination + s.Group) % s.lanes
	}
}

// sendToBack moves a sender behind the others of its class.
func (h *Host) sendToBack(i int) *Sender {
	for ; i+1 < len(h.senders) && h.senders[i+1].firstLane == h.senders[i].firstLane; i++ {
		h.senders[i], h.senders[i+1] = h.senders[i+1], h.senders[i]
	}
	return &h.senders[i]
}

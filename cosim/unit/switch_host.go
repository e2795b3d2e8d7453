package unit

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// plainHost drives one input of a switch that is tested alone. Unlike a NIC it
// sends on any lane, and awaits no replies. It serves classes in strict order, and
// the sources of a class in turn, a packet at a time.
type plainHost struct {
	*hwmodel.Link
	senders []sender
	spent   [hwmodel.MaxLanes]int // credits
}

type sender struct {
	traffic.Source
	sent             int // flits of Front that have left
	firstLane, lanes int
}

func newPlainHosts(config *hwmodel.SwitchConfig, groups []traffic.Group, seed uint64) []plainHost {
	hosts := make([]plainHost, config.Ports)
	for place, g := range groups {
		first, count := config.Lanes.Span(g.Class)
		for rank, source := range traffic.NewSources(g, place, seed) {
			h := &hosts[g.Sources[rank]]
			h.senders = append(h.senders, sender{Source: source, firstLane: first, lanes: count})
		}
	}
	for node := range hosts {
		hosts[node].Link = &config.Link
		slices.SortStableFunc(hosts[node].senders, func(a, b sender) int { return a.firstLane - b.firstLane })
	}
	return hosts
}

// forget discards the messages made before cycle now that have not begun to leave.
func (h *plainHost) forget(now int64) {
	for i := range h.senders {
		for s := &h.senders[i]; s.sent == 0 && s.Front.Created < now; {
			s.Pop()
		}
	}
}

// send starts a packet if it can, and returns its lane, length and destination node.
func (h *plainHost) send(now int64, node int) (lane, length, destination int) {
	for i := range h.senders {
		s := &h.senders[i]
		if s.Front.Created > now {
			continue
		} else if lane = s.firstLane; s.lanes > 1 {
			lane += (node + s.Front.Destination + int(s.Front.Created)) % s.lanes
		}
		if h.Buffer-h.spent[lane&15] < h.MaxPacket {
			continue
		}
		length, destination = min(s.Front.Flits-s.sent, h.MaxPacket), s.Front.Destination
		h.spent[lane&15] += length
		if s.sent += length; s.sent == s.Front.Flits {
			s.sent = 0
			s.Pop()
		}
		for ; i+1 < len(h.senders) && h.senders[i+1].firstLane == h.senders[i].firstLane; i++ {
			h.senders[i], h.senders[i+1] = h.senders[i+1], h.senders[i]
		}
		return lane, length, destination
	}
	return 0, 0, 0
}

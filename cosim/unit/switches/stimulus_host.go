package switches

import (
	"slices"

	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// host drives one input of a switch that is tested alone. Unlike a NIC it
// sends on any lane, and awaits no replies. It serves classes in strict order, and
// the sources of a class in turn, a packet at a time.
type host struct {
	wake      int64 // the first cycle in which it can send, with the credits that it has
	starved   bool  // some sender lacks credits
	node      int
	maxPacket int
	mostSpent int // the credits of a lane that it may have spent, and still start a packet
	senders   []sender
	spent     [hwmodel.MaxLanes]int // credits
}

type sender struct {
	traffic.Source
	lane, sent       int // of Front, and its flits that have left
	firstLane, lanes int
	group            int
	begun            bool // it has sent a packet
}

func newHosts(config *hwmodel.SwitchConfig, groups []traffic.Group, seed uint64) []host {
	hosts := make([]host, config.Ports)
	for place, g := range groups {
		first, count := config.Lanes.Span(g.Class)
		for rank, source := range traffic.NewSources(g, place, seed) {
			h := &hosts[g.Sources[rank]]
			h.senders = append(h.senders, sender{Source: source, firstLane: first, lanes: count, group: place})
		}
	}
	for node := range hosts {
		h := &hosts[node]
		h.node = node
		h.maxPacket = config.MaxPacket
		h.mostSpent = config.Buffer - config.MaxPacket
		slices.SortStableFunc(h.senders, func(a, b sender) int { return a.firstLane - b.firstLane })
		h.plan()
	}
	return hosts
}

func (h *host) lacksCredits(s *sender) bool { return h.spent[s.lane&15] > h.mostSpent }

// plan follows any change to the senders or the credits.
func (h *host) plan() {
	wake, starved := int64(hwmodel.Never), false
	for i := range h.senders {
		s := &h.senders[i]
		s.lane = s.firstLane
		if s.lanes > 1 && s.Front.Created != hwmodel.Never {
			s.lane += (h.node + s.Front.Destination + int(s.Front.Created)) % s.lanes
		}
		if h.lacksCredits(s) {
			starved = true
		} else {
			wake = min(wake, s.Front.Created)
		}
	}
	h.wake, h.starved = wake, starved
}

func (h *host) reset() {
	clear(h.spent[:])
	h.plan()
}

func (h *host) repay(c link.Credit) {
	h.spent[c.Lane&15] -= int(c.Flits)
	if h.starved {
		h.plan()
	}
}

// forget discards the messages made before cycle now that have not begun to leave, but none of a trace.
func (h *host) forget(now int64) {
	for i := range h.senders {
		s := &h.senders[i]
		for s.Trace == nil && s.sent == 0 && s.Front.Created < now {
			s.Pop()
		}
	}
	h.plan()
}

// send starts a packet, from cycle wake on, and returns its lane, length and destination node.
func (h *host) send(now int64) (lane, length, destination int) {
	i, s := 0, &h.senders[0]
	for s.Front.Created > now || h.lacksCredits(s) {
		i++
		s = &h.senders[i]
	}
	lane, destination = s.lane, s.Front.Destination
	length = min(s.Front.Flits-s.sent, h.maxPacket)
	h.spent[lane&15] += length
	s.begun = true
	s.sent += length
	if s.sent == s.Front.Flits {
		s.sent = 0
		s.Pop()
	}
	// It goes to the back of its class.
	for ; i+1 < len(h.senders) && h.senders[i+1].firstLane == h.senders[i].firstLane; i++ {
		h.senders[i], h.senders[i+1] = h.senders[i+1], h.senders[i]
	}
	h.plan()
	return lane, length, destination
}

package unit

import (
	"math/bits"

	"hwsim/hwmodel"
)

// linkLaw holds a switch's neighbours to the link protocol, from their side of the pins.
type linkLaw struct {
	hwmodel.SwitchConfig
	lossless  int
	midPacket uint64                                    // the inputs that owe a flit
	flitsLeft [hwmodel.MaxPorts]uint16                  // by input
	spent     [hwmodel.MaxPorts][hwmodel.MaxLanes]int32 // credits that each input's sender is out
	owed      [hwmodel.MaxPorts][hwmodel.MaxLanes]int32 // credits that each output's receiver holds
}

func newLinkLaw(config hwmodel.SwitchConfig) linkLaw {
	return linkLaw{SwitchConfig: config, lossless: config.Lanes.Lossless()}
}

// framing checks that flits come without gaps, and only in packets.
func (l *linkLaw) framing(valid, heads uint64) error {
	first := bits.TrailingZeros64
	switch {
	case heads&^valid != 0:
		return unlawful("input %d has head high while valid is low", first(heads&^valid))
	case l.midPacket&^valid != 0:
		return unlawful("input %d leaves a gap in a packet", first(l.midPacket&^valid))
	case l.midPacket&heads != 0:
		return unlawful("input %d starts a packet before the last has ended", first(l.midPacket&heads))
	case valid&^heads&^l.midPacket != 0:
		return unlawful("input %d has a flit outside any packet", first(valid&^heads&^l.midPacket))
	}
	return nil
}

// start checks a packet's header, and charges its sender.
func (l *linkLaw) start(port int, h *hwmodel.Header, routes hwmodel.RouteTable, events *Events) error {
	lane, length := int(h.Lane), int(h.Length)
	if lane >= l.Lanes.Count {
		return unlawful("input %d sends on lane %d, and the lanes are 0 to %d", port, lane, l.Lanes.Count-1)
	}
	// An address below Ports always has a route.
	routable := func(address uint16) bool { return int(address) < l.Ports || routes.Lookup(address) < l.Ports }
	credits := l.Buffer - int(l.spent[port][lane])
	switch {
	case length < 1 || length > l.MaxPacket:
		return unlawful("input %d sends a packet of %d flits, want 1 to %d", port, length, l.MaxPacket)
	case credits < l.MaxPacket:
		return unlawful("input %d starts a packet on lane %d with %d credits, and needs %d", port, lane, credits, l.MaxPacket)
	case !routable(h.Destination):
		return unlawful("input %d sends to address %d, which has no route", port, h.Destination)
	case lane >= l.lossless && !routable(h.Source):
		return unlawful("input %d sends a speculative packet from address %d, which has no route for a NACK", port, h.Source)
	}
	l.spent[port][lane] += int32(length)
	l.flitsLeft[port] = h.Length
	events.FullBuffers += int64(flag(credits-length < l.MaxPacket))
	return nil
}

func (l *linkLaw) flit(port int) {
	l.flitsLeft[port]--
	l.midPacket = l.midPacket&^bit(port) | flag(l.flitsLeft[port] > 0)<<port
}

// departed gives a sender its credits back.
func (l *linkLaw) departed(d hwmodel.Departure) {
	if d.Lane != hwmodel.NoLane {
		l.spent[d.In][d.Lane] -= int32(d.Packet.Length)
	}
}

// lend notes the credits that a packet takes to the next hop.
func (l *linkLaw) lend(d hwmodel.Departure) { l.owed[d.Out][d.Packet.Lane] += int32(d.Packet.Length) }

// repay checks credits from the next hop.
func (l *linkLaw) repay(c credit) error {
	owed := &l.owed[c.port][c.lane]
	if int32(c.flits) > *owed {
		return unlawful("output %d gets %d credits for lane %d, and is owed %d", c.port, c.flits, c.lane, *owed)
	}
	*owed -= int32(c.flits)
	return nil
}

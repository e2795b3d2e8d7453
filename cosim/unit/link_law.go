package unit

import (
	"fmt"

	"hwsim/hwmodel"
)

// linkLaw holds the senders and receivers on one side of a unit to the link
// protocol, as they see it from the pins.
type linkLaw struct {
	hwmodel.Link
	side      string // "input" or "output", for messages
	midPacket uint64 // the ports that owe a flit
	left      [hwmodel.MaxPorts]uint16
	owed      [hwmodel.MaxLanes][hwmodel.MaxPorts]int32 // credits that the sender has paid, and not had back
}

func (l *linkLaw) breach(port int, format string, args ...any) error {
	return fmt.Errorf("%s %d "+format, append([]any{l.side, port}, args...)...)
}

// framing checks that flits come without gaps, and only in packets.
func (l *linkLaw) framing(valid, heads uint64) error {
	if valid^heads == l.midPacket && heads&l.midPacket == 0 {
		return nil
	}
	return l.misframed(valid, heads)
}

func (l *linkLaw) misframed(valid, heads uint64) error {
	switch {
	case heads&^valid != 0:
		return l.breach(lowest(heads&^valid), "has head high while valid is low")
	case l.midPacket&^valid != 0:
		return l.breach(lowest(l.midPacket&^valid), "leaves a gap in a packet")
	case l.midPacket&heads != 0:
		return l.breach(lowest(l.midPacket&heads), "starts a packet before the last has ended")
	}
	return l.breach(lowest(valid&^heads&^l.midPacket), "has a flit outside any packet")
}

// allows tells whether a sender may start a packet.
func (l *linkLaw) allows(port int, h *hwmodel.Header) bool {
	return int(h.Lane) < l.Lanes.Count && int(h.Length-1) < l.MaxPacket && !l.full(port, h.Lane)
}

// refusal says why it may not.
func (l *linkLaw) refusal(port int, h *hwmodel.Header) error {
	switch {
	case int(h.Lane) >= l.Lanes.Count:
		return l.breach(port, "sends on lane %d, and the lanes are 0 to %d", h.Lane, l.Lanes.Count-1)
	case h.Length < 1 || int(h.Length) > l.MaxPacket:
		return l.breach(port, "sends a packet of %d flits, want 1 to %d", h.Length, l.MaxPacket)
	}
	return l.breach(port, "starts a packet on lane %d with %d credits, and needs %d", h.Lane, l.Buffer-int(l.owed[h.Lane][port]), l.MaxPacket)
}

// start checks a header, and charges its sender.
func (l *linkLaw) start(port int, h *hwmodel.Header) error {
	if !l.allows(port, h) {
		return l.refusal(port, h)
	}
	l.charge(port, h)
	return nil
}

func (l *linkLaw) charge(port int, h *hwmodel.Header) {
	l.owed[h.Lane&15][port&63] += int32(h.Length)
	l.left[port&63] = h.Length
}

// full tells whether a sender may not start another packet.
func (l *linkLaw) full(port int, lane uint8) bool {
	return l.Buffer-int(l.owed[lane&15][port&63]) < l.MaxPacket
}

// flit counts one, and tells whether it is its packet's last.
func (l *linkLaw) flit(port int) (tail bool) {
	l.left[port&63]--
	tail = l.left[port&63] == 0
	l.midPacket = l.midPacket&^bit(port) | (flag(tail)-1)&bit(port)
	return tail
}

// repay checks credits from a receiver.
func (l *linkLaw) repay(c credit) error {
	owed := &l.owed[c.lane&15][c.port&63]
	if int32(c.flits) > *owed {
		return l.overpaid(c)
	}
	*owed -= int32(c.flits)
	return nil
}

func (l *linkLaw) overpaid(c credit) error {
	return l.breach(int(c.port), "gets %d credits for lane %d, and is owed %d", c.flits, c.lane, l.owed[c.lane][c.port])
}

package link

import (
	"fmt"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
)

// Constraints holds the senders and receivers on one side of a unit to the link
// protocol, as they see it from the pins.
type Constraints struct {
	MidPacket uint64 // the ports that owe a flit

	link hwmodel.Link
	side string                                    // "input" or "output", for messages
	left [hwmodel.MaxPorts]uint16                  // flits of the packet that is passing
	owed [hwmodel.MaxLanes][hwmodel.MaxPorts]int32 // credits that the sender has paid, and not had back
}

// OnInputs returns the constraints on a unit's inputs, as after a reset.
func OnInputs(link hwmodel.Link) Constraints { return Constraints{link: link, side: "input"} }

// OnOutputs returns those on its outputs.
func OnOutputs(link hwmodel.Link) Constraints { return Constraints{link: link, side: "output"} }

// Violation returns an error about a port.
func (c *Constraints) Violation(port int, format string, args ...any) error {
	return fmt.Errorf("%s %d %s", c.side, port, fmt.Sprintf(format, args...))
}

// CheckFraming checks that flits come without gaps, and only in packets.
func (c *Constraints) CheckFraming(valid, heads uint64) error {
	if valid^heads == c.MidPacket && heads&c.MidPacket == 0 {
		return nil
	}
	return c.misframed(valid, heads)
}

func (c *Constraints) misframed(valid, heads uint64) error {
	switch {
	case heads&^valid != 0:
		return c.Violation(mask.Lowest(heads&^valid), "has head high while valid is low")
	case c.MidPacket&^valid != 0:
		return c.Violation(mask.Lowest(c.MidPacket&^valid), "leaves a gap in a packet")
	case c.MidPacket&heads != 0:
		return c.Violation(mask.Lowest(c.MidPacket&heads), "starts a packet before the last has ended")
	}
	return c.Violation(mask.Lowest(valid&^heads&^c.MidPacket), "has a flit outside any packet")
}

// allows tells whether a sender may start a packet. A length of 0 wraps round, and so is too long.
func (c *Constraints) allows(port int, h *hwmodel.Header) bool {
	return int(h.Lane) < c.link.Lanes.Count && int(h.Length-1) < c.link.MaxPacket && !c.Full(port, h.Lane)
}

// refusal says why it may not.
func (c *Constraints) refusal(port int, h *hwmodel.Header) error {
	lanes, maxPacket := c.link.Lanes.Count, c.link.MaxPacket
	switch {
	case int(h.Lane) >= lanes:
		return c.Violation(port, "sends on lane %d, and the lanes are 0 to %d", h.Lane, lanes-1)
	case h.Length < 1 || int(h.Length) > maxPacket:
		return c.Violation(port, "sends a packet of %d flits, want 1 to %d", h.Length, maxPacket)
	}
	credits := c.link.Buffer - int(c.owed[h.Lane][port])
	return c.Violation(port, "starts a packet on lane %d with %d credits, and needs %d", h.Lane, credits, maxPacket)
}

// Start checks a header, and charges its sender.
func (c *Constraints) Start(port int, h *hwmodel.Header) error {
	if !c.allows(port, h) {
		return c.refusal(port, h)
	}
	c.begin(port, h)
	return nil
}

func (c *Constraints) begin(port int, h *hwmodel.Header) {
	c.Charge(port, h.Lane, h.Length)
	c.left[port&63] = h.Length
}

// Charge takes credits from a sender, without a check.
func (c *Constraints) Charge(port int, lane uint8, flits uint16) {
	c.owed[lane&15][port&63] += int32(flits)
}

// Refund gives them back, without a check.
func (c *Constraints) Refund(credit Credit) {
	c.owed[credit.Lane&15][credit.Port&63] -= int32(credit.Flits)
}

// Credits returns those that a sender has.
func (c *Constraints) Credits(port int, lane uint8) int {
	return c.link.Buffer - int(c.owed[lane&15][port&63])
}

// Full tells whether a sender may not start another packet.
func (c *Constraints) Full(port int, lane uint8) bool {
	return c.Credits(port, lane) < c.link.MaxPacket
}

// CountFlit counts one of the packet that has been started.
func (c *Constraints) CountFlit(port int) {
	c.left[port&63]--
	c.MidPacket = mask.With(c.MidPacket, port, c.left[port&63] != 0)
}

// Repay checks credits from a receiver, and gives them back.
func (c *Constraints) Repay(credit Credit) error {
	owed := &c.owed[credit.Lane&15][credit.Port&63]
	if int32(credit.Flits) > *owed {
		return c.overpaid(credit)
	}
	*owed -= int32(credit.Flits)
	return nil
}

func (c *Constraints) overpaid(credit Credit) error {
	owed := c.owed[credit.Lane][credit.Port]
	return c.Violation(int(credit.Port), "gets %d credits for lane %d, and is owed %d", credit.Flits, credit.Lane, owed)
}

// MendLinks makes those of a frame of inputs legal. It keeps the packets that may start and that the unit admits,
// makes each stream without gaps, and cuts each credit to what is owed.
func (p *Pins) MendLinks(in pins.Frame, inputs, outputs *Constraints, admits func(*hwmodel.Header) bool) {
	var heads uint64
	for port := range mask.Members(in[p.In.Head.Word] &^ inputs.MidPacket) {
		var h hwmodel.Header
		p.Format.Unpack(p.In.Header.Get(in, port), &h)
		heads |= mask.If(inputs.allows(port, &h) && admits(&h), port)
	}
	in[p.In.Head.Word] = heads
	in[p.In.Valid.Word] = heads | inputs.MidPacket
	for c := range p.Out.Credits(in) {
		flits := min(int32(c.Flits), outputs.owed[c.Lane][c.Port])
		p.Out.creditPins(c).Put(in, uint64(flits))
	}
}

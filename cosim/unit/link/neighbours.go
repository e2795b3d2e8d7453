package link

import (
	"hwsim/cosim/pins"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// Patience is the cycles for which a unit may leave something undone without cause.
const Patience = 2000

// Neighbours plays the far ends of a unit's links in a fabric: it streams packets in and returns
// credits, and checks what streams out. It is the part that the adapters of the switch and the NIC share.
type Neighbours struct {
	Socket          *fabric.Socket
	Cycle           int64
	Inputs, Outputs Constraints
	// Held counts, by lane and port, the flits inside the unit, whose credits it may keep.
	Held [hwmodel.MaxLanes][hwmodel.MaxPorts]int32
	// Reserve is the credits that the unit may want, beyond those for the largest packet, before it starts one.
	Reserve int

	pins *Pins
	tags *hwmodel.TagFormat

	packets           [hwmodel.MaxPorts]*hwmodel.Packet // by input, the latest to arrive
	heads             uint64                            // the inputs at which one is about to begin
	entering, leaving [hwmodel.MaxPorts]Payload
	header            hwmodel.Header // of the packet that is leaving; a local one would be allocated
	owed, returned    []Credit       // to the unit: for the next cycle, and in this one

	// By lane and port, when the unit last returned credits, or had cause to keep all that it did.
	settled [hwmodel.MaxLanes][hwmodel.MaxPorts]int64
}

// NewNeighbours returns those of a unit with these pins.
func NewNeighbours(link hwmodel.Link, p *Pins, tags *hwmodel.TagFormat, socket *fabric.Socket) Neighbours {
	return Neighbours{Socket: socket, Inputs: OnInputs(link), Outputs: OnOutputs(link), pins: p, tags: tags}
}

// Arrive has a packet begin at an input in the next cycle.
func (n *Neighbours) Arrive(port int, p *hwmodel.Packet) {
	n.packets[port] = p
	n.heads |= mask.Of(port)
}

// Arriving returns the packet that has a flit at an input in the next cycle, or nil.
func (n *Neighbours) Arriving(port int) *hwmodel.Packet {
	if !mask.Has(n.heads|n.Inputs.MidPacket, port) {
		return nil
	}
	return n.packets[port]
}

// Credit has credits reach an output in the next cycle.
func (n *Neighbours) Credit(port, lane, flits int) {
	n.owed = append(n.owed, Credit{uint8(port), uint8(lane), uint16(flits)})
}

// DriveLinks puts this cycle's flits and credits on the pins, and returns the inputs whose packet ends.
func (n *Neighbours) DriveLinks(cycle int64, f pins.Frame) (tails uint64) {
	n.Cycle = cycle
	in, out := &n.pins.In, &n.pins.Out
	valid := n.heads | n.Inputs.MidPacket
	f[in.Valid.Word], f[in.Head.Word] = valid, n.heads
	for port := range mask.Members(n.heads) {
		p := n.packets[port]
		in.Ports[port].Tag.Put(f, p.Tag)
		n.entering[port] = PayloadOf(n.tags, &p.Header, p.Tag)
		n.Inputs.begin(port, &p.Header)
		in.Ports[port].Header.Put(f, n.pins.Format.Pack(&p.Header))
	}
	n.heads = 0
	for port := range mask.Members(valid) {
		flit := &n.entering[port]
		flit.Put(f, in.Ports[port].Data)
		flit.Offset++
		n.Inputs.CountFlit(port)
	}
	clear(out.Credit.Of(f))
	for _, c := range n.owed {
		out.AddCredit(f, c)
	}
	n.returned, n.owed = n.owed, n.returned[:0]
	return valid &^ n.Inputs.MidPacket
}

// Identifier finds the fabric's account of a packet that leaves a unit.
type Identifier interface {
	Identify(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error)
}

// ObserveLinks passes on the unit's credits, and each packet that begins.
func (n *Neighbours) ObserveLinks(f pins.Frame, identifier Identifier) error {
	out := &n.pins.Out
	valid, heads := f[out.Valid.Word], f[out.Head.Word]
	if err := n.Outputs.CheckFraming(valid, heads); err != nil {
		return err
	}
	for ; heads != 0; heads &= heads - 1 {
		if err := n.passOn(mask.Lowest(heads), f, identifier); err != nil {
			return err
		}
	}
	for ; valid != 0; valid &= valid - 1 {
		port := mask.Lowest(valid)
		if !n.leaving[port].IsIn(f, out.Ports[port].Data) {
			return n.Outputs.Violation(port, "sends a flit whose payload is corrupted")
		}
		n.leaving[port].Offset++
		n.Outputs.CountFlit(port)
	}
	for _, c := range n.returned {
		n.Outputs.Refund(c)
	}
	for c := range n.pins.In.Credits(f) {
		if err := n.Inputs.Repay(c); err != nil {
			return err
		}
		n.settled[c.Lane&15][c.Port&63] = n.Cycle
		n.Socket.Repay(int(c.Port), int(c.Lane), int(c.Flits))
	}
	const leakPeriod = 128
	if n.Cycle%leakPeriod == 0 {
		return n.checkLeaks()
	}
	return nil
}

// passOn hands the fabric the packet that begins at an output.
func (n *Neighbours) passOn(port int, f pins.Frame, identifier Identifier) error {
	h, link := &n.header, &n.pins.Out.Ports[port&63]
	tag := link.Tag.Get(f)
	n.pins.Format.Unpack(link.Header.Get(f), h)
	if err := n.Outputs.Start(port, h); err != nil {
		return err
	}
	if !n.Socket.Linked(port) {
		return n.Outputs.Violation(port, "sends a packet, and has no link")
	}
	n.leaving[port&63] = PayloadOf(n.tags, h, tag)
	p, err := identifier.Identify(port, h, tag)
	if err != nil {
		return err
	}
	p.Header, p.Tag = *h, tag
	n.Socket.Send(port, p)
	return nil
}

// checkLeaks looks for credits that the unit keeps for nothing.
func (n *Neighbours) checkLeaks() error {
	link := &n.Inputs.link
	longest := int64(Patience + link.Lanes.Count*link.Buffer) // a NIC's replies may queue
	for lane := range link.Lanes.Count {
		for port := range n.pins.In.Data.Count {
			kept := n.Inputs.owed[lane][port] - n.Held[lane][port]
			if kept <= 0 || n.AnyBlocked() {
				n.settled[lane][port] = n.Cycle
			}
			if waited := n.Cycle - n.settled[lane][port]; waited > longest {
				return n.Inputs.Violation(port, "has not had %d credits of lane %d back for %d cycles", kept, lane, waited)
			}
		}
	}
	return nil
}

// Blocked returns the outputs at which a lane lacks credits.
func (n *Neighbours) Blocked(lane int) (outputs uint64) {
	for port := range n.pins.Out.Data.Count {
		outputs |= mask.If(n.Outputs.Credits(port, uint8(lane)) < n.Outputs.link.MaxPacket+n.Reserve, port)
	}
	return outputs
}

// AnyBlocked tells whether some lane of some output does.
func (n *Neighbours) AnyBlocked() bool {
	for lane := range n.pins.Format.lanes {
		if n.Blocked(lane) != 0 {
			return true
		}
	}
	return false
}

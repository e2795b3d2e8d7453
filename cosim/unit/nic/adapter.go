package nic

import (
	"errors"
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// adapter puts a NIC in a fabric, whose ledger checks that each message completes exactly once.
type adapter struct {
	link.Neighbours
	nic    *nicPins
	shaper *shaperHost // nil if it has none
	host   host
	moved  int64 // the last cycle in which it took or read work, or had cause not to

	arriving, writing flit              // on the link's pins in this cycle, and in the last
	offset            uint32            // of writing, in its packet
	stored            bool              // the NIC wrote that packet's first flit
	refused           []*hwmodel.Packet // whose NACKs have yet to leave
	late              *lateWrites       // nil without a write buffer
}

type flit struct {
	packet *hwmodel.Packet // nil if there is none
	isTail bool
}

func newAdapter(p *nicPins, socket *fabric.Socket, seed uint64) *adapter {
	a := &adapter{
		Neighbours: link.NewNeighbours(p.Link, &p.Pins, &p.Tags, socket),
		nic:        p,
		host:       newHost(p, 0, socket.Address(), seed),
	}
	if p.hasWriteBuffer {
		a.late = new(lateWrites)
	}
	return a
}

func (a *adapter) Drive(cycle int64, in pins.Frame) {
	in[a.nic.address.Word] = uint64(a.host.address)
	a.host.drive(cycle, a.Socket.Queues(), in)
	if a.shaper != nil {
		a.shaper.driveSettings(a.Socket.Settings(), in)
	}
	a.writing = a.arriving
	a.arriving.packet = a.Arriving(0)
	tails := a.DriveLinks(cycle, in)
	a.arriving.isTail = tails != 0
}

func (a *adapter) Observe(out pins.Frame) error {
	linkErr := a.ObserveLinks(out, a)
	writeErr := a.observeWrite(out)
	if linkErr != nil || writeErr != nil {
		return errors.Join(linkErr, writeErr)
	}
	pair, err := a.host.observe(out)
	if err == nil && a.late != nil {
		err = a.observeLateWrite(out[a.nic.received.Word] != 0)
	}
	if err != nil {
		return err
	}
	if pair != hwmodel.NoPair {
		a.moved = a.Cycle
		return a.admit(pair, out)
	}
	drains := a.nic.readFlits > 0 && out[a.nic.Out.Valid.Word] != 0
	if a.host.reading || drains || a.mayWait() {
		a.moved = a.Cycle
	} else if a.Cycle-a.moved > link.Patience {
		return fmt.Errorf("the NIC has had work for %d cycles, and has done none", link.Patience)
	}
	return nil
}

// mayWait tells whether the NIC can have cause to do nothing.
func (a *adapter) mayWait() bool {
	if a.host.used == 0 { // a shaper may hold work back for any time
		return a.host.posted == 0 || a.shaper != nil
	}
	// A message in a slot may wait for congestion control, for a reply, for memory or for credits.
	awaitsMemory := a.host.memory != nil && len(a.host.memory.reads) > 0
	return a.nic.Protocol != nil || a.nic.Counting || awaitsMemory || a.AnyBlocked()
}

// admit tells the fabric's host of the work request that was taken, or of its piece.
func (a *adapter) admit(pair int, out pins.Frame) (err error) {
	slot := &a.host.slots[a.host.latest]
	flits, last := slot.Flits, true
	if a.shaper != nil {
		flits, last, err = a.shaper.observePiece(pair, flits, out)
		if err != nil {
			return err
		}
	}
	*slot = a.Socket.Admitted(pair, flits, last)
	return nil
}

// observeWrite holds the write pins to the flit that came in the last cycle, unless the NIC has a write buffer.
func (a *adapter) observeWrite(out pins.Frame) error {
	if a.late != nil {
		return nil
	}
	p := a.writing.packet
	writes, completes := out[a.nic.write.Word] != 0, out[a.nic.received.Word] != 0
	isData := p != nil && p.Kind == hwmodel.Data
	writesTail := writes && a.writing.isTail
	if writes && !isData || completes && !writesTail {
		return errors.New("the NIC writes or completes what it did not receive")
	}
	if p == nil {
		return nil
	}
	if a.offset == 0 {
		a.stored = writes
	}
	want := link.PayloadOf(&a.nic.Tags, &p.Header, p.Tag)
	want.Offset += a.offset
	mustWrite := isData && !a.mayRefuse(p)
	if writes != a.stored || !writes && mustWrite || writes && a.host.written(out) != want {
		return fmt.Errorf("the NIC loses or misplaces a flit: %+v", want)
	}
	if !a.writing.isTail {
		a.offset++
		return nil
	}
	a.offset = 0
	if isData && !a.stored {
		a.noteRefusal(p)
	}
	a.Socket.Received(p, a.stored, completes)
	return nil
}

// mayRefuse tells whether the NIC may discard a data packet.
func (a *adapter) mayRefuse(p *hwmodel.Packet) bool {
	return a.nic.srp.NackOvertaken && int(p.Lane) >= a.nic.Lanes.Lossless() && a.nic.Tags.Unpack(p.Tag).Counted
}

func (a *adapter) noteRefusal(p *hwmodel.Packet) {
	nack := a.Socket.Pool.Get()
	nack.Answer(p, hwmodel.Nack)
	a.refused = append(a.refused, nack)
}

func (a *adapter) Identify(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error) {
	slot := a.nic.Tags.Slot(tag)
	if h.Source != a.host.address || !a.Socket.Exists(h.Destination) || slot >= a.nic.Slots {
		const format = "sends a packet from address %d to %d for slot %d"
		return nil, a.Outputs.Violation(port, format, h.Source, h.Destination, slot)
	}
	if a.late != nil {
		a.observeReply(h, tag)
	}
	if h.Kind == hwmodel.Nack {
		return a.identifyNack(port, h, tag)
	}
	p := a.Socket.Pool.Get()
	*p = hwmodel.Packet{Injected: uint32(a.Cycle)}
	if h.Kind != hwmodel.Data {
		return p, nil
	}
	message := &a.host.prior
	if a.nic.readFlits > 0 { // it keeps its slot until now
		message = &a.host.slots[slot]
	}
	offset, maxPacket := int(a.nic.Tags.Unpack(tag).Value), a.nic.MaxPacket
	length := min(int(message.Flits)-offset, maxPacket)
	if h.Destination != message.Destination || offset%maxPacket != 0 || int(h.Length) != length {
		const format = "sends %d flits from offset %d to address %d, which is no packet of the message that it read"
		return nil, a.Outputs.Violation(port, format, h.Length, offset, h.Destination)
	}
	p.Created, p.Ref, p.Group = message.Created, message.Ref, message.Group
	return p, nil
}

func (a *adapter) identifyNack(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error) {
	i := slices.IndexFunc(a.refused, func(p *hwmodel.Packet) bool {
		return p.Tag == tag && p.Destination == h.Destination
	})
	if i < 0 {
		return nil, a.Outputs.Violation(port, "sends a NACK for a packet that it did not refuse")
	}
	nack := a.refused[i]
	a.refused = slices.Delete(a.refused, i, i+1)
	return nack, nil
}

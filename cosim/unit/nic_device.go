package unit

import (
	"errors"
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// nicDevice is the adapter of a NIC. The fabric's ledger checks that each message
// completes exactly once.
type nicDevice struct {
	wires
	nic    *nicPins
	shaper *shaperDevice // nil if it has none
	memory hostMemory
	moved  int64 // the last cycle in which it took or read work, or had cause not to

	// The packets whose flit is on the pins in this cycle, and was in the last.
	arriving, writing *hwmodel.Packet
	ends, ending      bool // it is the tail
	flits             uint32
	stored            bool
	refused           []*hwmodel.Packet // whose NACKs have yet to leave
}

func (p *nicPins) newDevice(socket *fabric.Socket, _ *fabric.Config, _ int) (adapter, []func(pins.Frame)) {
	return p.device(socket), nil
}

func (p *nicPins) device(socket *fabric.Socket) *nicDevice {
	return &nicDevice{
		wires: newWires(&p.Link, &p.linkFormat, &p.in, &p.out, &p.Tags, socket), nic: p,
		memory: newHostMemory(p, 0, socket.Address()),
	}
}

func (d *nicDevice) Arrive(port int, p *hwmodel.Packet) { d.start(port, p) }

func (d *nicDevice) drive(cycle int64, in pins.Frame) {
	in[d.nic.address.Word] = uint64(d.memory.address)
	if d.memory.drive(cycle, d.socket.Queues(), in); d.shaper != nil {
		d.shaper.driveSettings(d.socket.Settings(), in)
	}
	d.writing, d.ending, d.arriving = d.arriving, d.ends, nil
	if d.heads|d.inputs.midPacket != 0 {
		d.arriving = d.starting[0]
	}
	d.ends = d.wires.drive(cycle, in) != 0
}

func (d *nicDevice) observe(out pins.Frame) error {
	if err := errors.Join(d.wires.observe(out, d), d.observeWrite(out)); err != nil {
		return err
	}
	pair, err := d.memory.observe(out)
	if pair >= 0 {
		err = d.admit(pair, out)
	}
	// With a message in a slot, congestion control or a missing reply may be the cause.
	mayWait := d.memory.used != 0 && (d.nic.Protocol != nil || d.nic.Counting || d.blocked() != 0) ||
		d.memory.used == 0 && d.shaper != nil // which may hold work back for any time
	if pair >= 0 || d.memory.reading || d.memory.posted == 0 && d.memory.used == 0 || mayWait {
		d.moved = d.cycle
	} else if d.cycle-d.moved > patience {
		return fmt.Errorf("the NIC has had work for %d cycles, and has done none", patience)
	}
	return err
}

// admit tells the host of the work request that was taken, or of its piece.
func (d *nicDevice) admit(pair int, out pins.Frame) (err error) {
	slot := &d.memory.slots[d.memory.latest]
	flits, last := slot.Flits, true
	if d.shaper != nil {
		flits, last, err = d.shaper.observePiece(pair, flits, out)
	}
	if err == nil {
		*slot = d.socket.Admitted(pair, flits, last)
	}
	return err
}

// observeWrite holds the write pins to the flit that came in the last cycle.
func (d *nicDevice) observeWrite(out pins.Frame) error {
	p, writes, complete := d.writing, out[d.nic.write.Word] != 0, out[d.nic.received.Word] != 0
	if complete && (!writes || !d.ending) || writes && (p == nil || p.Kind != hwmodel.Data) {
		return errors.New("the NIC writes or completes what it did not receive")
	} else if p == nil {
		return nil
	}
	if d.flits == 0 {
		d.stored = writes
	}
	want := payloadOf(d.tags, &p.Header, p.Tag)
	want.offset += d.flits
	mayRefuse := p.Kind != hwmodel.Data || d.nic.SRP.NackOvertaken && int(p.Lane) >= d.nic.Lanes.Lossless()
	if d.flits++; writes != d.stored || !writes && !mayRefuse || writes && d.memory.written(out) != want {
		return fmt.Errorf("the NIC loses or misplaces a flit: %+v", want)
	} else if !d.ending {
		return nil
	}
	if d.flits = 0; p.Kind == hwmodel.Data && !d.stored {
		nack := d.socket.Pool.Get()
		nack.Answer(p, hwmodel.Nack)
		d.refused = append(d.refused, nack)
	}
	d.socket.Received(p, d.stored, complete)
	return nil
}

func (d *nicDevice) identify(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error) {
	if h.Source != d.memory.address || !d.socket.Exists(h.Destination) || d.tags.Slot(tag) >= d.nic.Slots {
		return nil, d.outputs.breach(port, "sends a packet from address %d to %d for slot %d", h.Source, h.Destination, d.tags.Slot(tag))
	} else if h.Kind == hwmodel.Nack {
		i := slices.IndexFunc(d.refused, func(p *hwmodel.Packet) bool { return p.Tag == tag && p.Destination == h.Destination })
		if i < 0 {
			return nil, d.outputs.breach(port, "sends a NACK for a packet that it did not refuse")
		}
		nack := d.refused[i]
		d.refused = slices.Delete(d.refused, i, i+1)
		return nack, nil
	}
	p := d.socket.Pool.Get()
	if *p = (hwmodel.Packet{Injected: uint32(d.cycle)}); h.Kind == hwmodel.Data {
		w := &d.memory.reads[1]
		if offset := d.tags.Unpack(tag).Value; h.Destination != w.Destination || offset+uint32(h.Length) > w.Flits || offset%uint32(d.nic.MaxPacket) != 0 ||
			int(h.Length) != min(int(w.Flits-offset), d.nic.MaxPacket) {
			return nil, d.outputs.breach(port, "sends %d flits from offset %d to address %d, which is no packet of the message that it read", h.Length, offset, h.Destination)
		}
		p.Created, p.Ref, p.Group = w.Created, w.Ref, w.Group
	}
	return p, nil
}

package nic

import (
	"errors"
	"fmt"
	"slices"

	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
)

// lateWrites is an adapter's scoreboard for a NIC with a write buffer. Memory must get the flits of
// the data packets in the order of their arrival, at any later time.
type lateWrites struct {
	arrivals queue[arrival]      // that are not yet accounted for
	writes   queue[flitInMemory] // likewise
	offered  int64               // the last cycle in which the NIC offered a write, or had cause not to
}

type arrival struct {
	packet *hwmodel.Packet
	open   bool // the NIC may have refused it; its reply will tell
}

// observeLateWrite follows this cycle's arrival and write.
func (a *adapter) observeLateWrite(completes bool) error {
	late := a.late
	if p := a.writing.packet; p != nil && a.writing.isTail && p.Kind != hwmodel.Data {
		a.Socket.Received(p, false, false)
	}
	if p := a.arriving.packet; p != nil && a.arriving.isTail && p.Kind == hwmodel.Data {
		late.arrivals.push(arrival{p, a.mayRefuse(p)})
		a.Held[p.Lane][0] += int32(p.Length)
	}
	if completes && !a.host.offers {
		return errors.New("the NIC completes a message without a write")
	}
	if a.host.wrote {
		late.writes.push(a.host.memory.offered)
	}
	for len(late.arrivals) > 0 && !late.arrivals[0].open && len(late.writes) >= int(late.arrivals[0].packet.Length) {
		if err := a.settle(late.arrivals.pop().packet); err != nil {
			return err
		}
	}
	if len(late.arrivals) == 0 && len(late.writes) >= a.nic.MaxPacket { // more than a packet in mid-arrival has
		return fmt.Errorf("the NIC writes what it did not receive: %+v", late.writes[0].Payload)
	}
	if a.host.offers || len(late.arrivals) == 0 || late.arrivals[0].open {
		late.offered = a.Cycle
	} else if a.Cycle-late.offered > link.Patience {
		return fmt.Errorf("the NIC has had a packet for %d cycles, and does not write it", link.Patience)
	}
	return nil
}

// settle holds the oldest writes to a packet.
func (a *adapter) settle(p *hwmodel.Packet) error {
	want := link.PayloadOf(&a.nic.Tags, &p.Header, p.Tag)
	var flit flitInMemory
	for range p.Length {
		if flit.completes {
			return fmt.Errorf("the NIC completes a message in mid-packet: %+v", flit.Payload)
		}
		flit = a.late.writes.pop()
		if flit.Payload != want {
			return fmt.Errorf("the NIC loses or misplaces a flit: %+v", want)
		}
		want.Offset++
	}
	a.Held[p.Lane][0] -= int32(p.Length)
	a.Socket.Received(p, true, flit.completes)
	return nil
}

// observeReply learns from a reply that leaves whether its packet was refused.
func (a *adapter) observeReply(h *hwmodel.Header, tag uint64) {
	arrivals := &a.late.arrivals
	i := slices.IndexFunc(*arrivals, func(waiting arrival) bool {
		return waiting.open && waiting.packet.Tag == tag && waiting.packet.Source == h.Destination
	})
	switch {
	case i < 0:
	case h.Kind == hwmodel.Ack || h.Kind == hwmodel.Done:
		(*arrivals)[i].open = false
	case h.Kind == hwmodel.Nack:
		p := (*arrivals)[i].packet
		*arrivals = slices.Delete(*arrivals, i, i+1)
		a.Held[p.Lane][0] -= int32(p.Length)
		a.noteRefusal(p)
		a.Socket.Received(p, false, false)
	}
}

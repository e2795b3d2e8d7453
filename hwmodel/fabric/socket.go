package fabric

import (
	"fmt"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
)

// Device stands in for one switch or NIC, and is run cycle by cycle at its pins.
type Device interface {
	// Arrive and Credit say what reaches a port in the cycle that is about to run.
	Arrive(port int, p *hwmodel.Packet)
	Credit(port, lane, flits int)
	// Cycle runs one, and tells the Socket what is on the output pins in it.
	Cycle(cycle int64) error
}

// Socket is the place of one unit in a fabric, for a Device to take.
type Socket struct {
	Pool *hwmodel.Pool

	fabric *Fabric
	place  topology.Peer
	unit   int32
	links  []link
	host   *host // of a NIC
	device Device
	paths  map[[2]uint32]int // of a switch in phases: by source and destination, the port that their data last took
}

// Plug replaces a switch or a node's NIC by a device, before the run begins.
func (f *Fabric) Plug(place topology.Peer, device func(*Socket) Device) {
	s := &Socket{Pool: &f.pool, fabric: f, place: place, unit: int32(place.Index)}
	if place.IsNode {
		s.unit, s.host = s.unit+int32(len(f.switches)), &f.hosts[place.Index]
		s.links = f.links[len(f.switches)*f.ports+place.Index:][:1]
	} else {
		s.links = f.links[place.Index*f.ports:][:f.ports]
		if f.software != nil && f.software.phases != nil {
			s.paths = map[[2]uint32]int{}
		}
	}
	for i := range f.links {
		if f.links[i].unit == s.unit {
			f.links[i].tile = deviceTile
			f.setRoom(i, neverHeld)
		}
	}
	if f.window = 1; place.IsNode {
		f.wheel.calendar.at(0)[place.Index>>6] &^= 1 << (place.Index & 63)
	}
	f.sockets, s.device = append(f.sockets, s), device(s)
}

func (f *Fabric) socketOf(unit int32) *Socket {
	for _, s := range f.sockets {
		if s.unit == unit {
			return s
		}
	}
	return nil
}

// runDevices hands them what lands in this cycle, and runs it.
func (f *Fabric) runDevices() {
	for _, o := range f.outboxes {
		packets, credits := o.at(deviceTile, f.now).take()
		for _, a := range packets {
			f.socketOf(a.unit).device.Arrive(int(a.port), a.packet)
		}
		for _, c := range credits {
			f.socketOf(c.unit).device.Credit(int(c.port), int(c.lane), int(c.flits))
		}
	}
	for _, socket := range f.sockets {
		f.fail(socket.cycle())
		if socket.host != nil && f.software != nil {
			f.software.postDue(socket.host)
		}
	}
	f.fail(f.wheel.err)
}

// cycle runs the cycle whose inputs have just landed.
func (s *Socket) cycle() error {
	if s.fabric.now < hwmodel.ArrivalDelay {
		return nil
	} else if err := s.device.Cycle(s.pins()); err != nil {
		return fmt.Errorf("%s: %w", s.place, err)
	}
	return nil
}

func (s *Socket) pins() int64 { return s.fabric.now - hwmodel.ArrivalDelay }

// Linked tells whether a port has a link.
func (s *Socket) Linked(port int) bool { return s.links[port].latency != 0 }

// Exists tells whether a node has an address.
func (s *Socket) Exists(address uint32) bool {
	return int(address) < len(s.fabric.nodeOf) && s.fabric.hosts[s.fabric.nodeOf[address]].nic.Address == address
}

// Send says that a packet's head is on a port's pins.
func (s *Socket) Send(port int, p *hwmodel.Packet) {
	if s.host != nil {
		s.fabric.inject(s.host, s.pins(), p)
		return
	} else if s.paths != nil && p.Kind == hwmodel.Data {
		s.paths[[2]uint32{p.Source, p.Destination}] = port
	}
	s.fabric.wheel.send(&s.links[port], s.pins(), p)
}

// Repay says that credits are on a port's pins.
func (s *Socket) Repay(port, lane, flits int) {
	s.fabric.wheel.repay(&s.links[port], s.pins(), uint8(lane), uint16(flits))
}

// Address returns a NIC's.
func (s *Socket) Address() uint32 { return s.host.nic.Address }

// Queues returns the work request at the head of each of a NIC's queue pairs.
func (s *Socket) Queues() []hwmodel.Work {
	if software := s.fabric.software; software != nil {
		return software.nodes[s.host.node].requests
	}
	return s.host.queues
}

// Settings returns what software has set at a NIC that has a shaper.
func (s *Socket) Settings() *hwmodel.Settings {
	return &s.fabric.software.nodes[s.host.node].shaper.Settings
}

// Admitted says that a NIC has taken a piece of one of them: without a shaper, all of it.
// It returns that piece with the accounts that its packets must carry.
func (s *Socket) Admitted(pair int, flits uint32, last bool) hwmodel.Work {
	if software := s.fabric.software; software != nil {
		return software.took(s.host, pair, flits, last)
	}
	defer s.fabric.admitted(s.host, pair)
	return s.host.queues[pair]
}

// Received says that a NIC has dealt with a packet, in the cycle after its last flit.
func (s *Socket) Received(p *hwmodel.Packet, stored, complete bool) {
	s.fabric.received(s.host, p, stored, complete)
}

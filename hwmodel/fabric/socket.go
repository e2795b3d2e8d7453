package fabric

import (
	"fmt"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric/internal/engine"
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
	links  []engine.Link
	node   *node // of a NIC
	device Device
	paths  map[[2]uint32]int // of a switch in phases: by source and destination, the port that their data last took
}

// Plug replaces a switch or a node's NIC by a device, before the run begins.
func (f *Fabric) Plug(place topology.Peer, device func(*Socket) Device) {
	s := &Socket{Pool: &f.pool, fabric: f, place: place, unit: int32(place.Index)}
	if place.IsNode {
		s.unit += int32(len(f.switches))
		s.node = &f.nodes[place.Index]
		s.links = f.links[f.engine.Uplink(place.Index):][:1]
	} else {
		s.links = f.links[place.Index*f.ports:][:f.ports]
		if f.config.hasPhases() {
			s.paths = map[[2]uint32]int{}
		}
	}
	f.engine.Detach(s.unit)
	f.sockets = append(f.sockets, s)
	s.device = device(s)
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
	packets, credits := f.engine.AtDevices(f.now)
	for _, a := range packets {
		f.socketOf(a.Unit).device.Arrive(int(a.Port), a.Packet)
	}
	for _, c := range credits {
		f.socketOf(c.Unit).device.Credit(int(c.Port), int(c.Lane), int(c.Flits))
	}
	for _, s := range f.sockets {
		f.fail(s.cycle())
		if s.node != nil && s.node.host.Due <= f.now {
			s.node.host.PostDue()
		}
	}
}

// cycle runs the cycle whose inputs have just landed.
func (s *Socket) cycle() error {
	if s.fabric.now < hwmodel.ArrivalDelay {
		return nil
	}
	if err := s.device.Cycle(s.pins()); err != nil {
		return fmt.Errorf("%s: %w", s.place, err)
	}
	return nil
}

func (s *Socket) pins() int64 { return s.fabric.now - hwmodel.ArrivalDelay }

// Linked tells whether a port has a link.
func (s *Socket) Linked(port int) bool { return s.links[port].Latency != 0 }

// Exists tells whether a node has an address.
func (s *Socket) Exists(address uint32) bool {
	f := s.fabric
	return int(address) < len(f.nodeOf) && f.nodes[f.nodeOf[address]].nic.Address == address
}

// Send says that a packet's head is on a port's pins.
func (s *Socket) Send(port int, p *hwmodel.Packet) {
	if !s.Linked(port) {
		s.fabric.fail(engine.ErrNoLink)
		return
	}
	if s.node != nil {
		s.fabric.Ledger.injected(s.pins(), p)
	}
	if s.paths != nil && p.Kind == hwmodel.Data {
		s.paths[[2]uint32{p.Source, p.Destination}] = port
	}
	s.fabric.engine.Send(&s.links[port], s.pins(), p)
}

// Repay says that credits are on a port's pins.
func (s *Socket) Repay(port, lane, flits int) {
	s.fabric.engine.Repay(&s.links[port], s.pins(), uint8(lane), uint16(flits))
}

// TearsDown tells whether software tears a switch's circuits down in the cycle that is about to run.
func (s *Socket) TearsDown() bool { return s.fabric.nextTearDown == s.fabric.now }

// Address returns a NIC's.
func (s *Socket) Address() uint32 { return s.node.nic.Address }

// Queues returns the work request at the head of each of a NIC's queue pairs.
func (s *Socket) Queues() []hwmodel.Work { return s.node.host.AllRequests() }

// Settings returns what software has set at a NIC that has a shaper.
func (s *Socket) Settings() *hwmodel.Settings { return &s.node.shaper.Settings }

// Admitted says that a NIC has taken a piece of one of them: without a shaper, all of it.
// It returns that piece with the accounts that its packets must carry.
func (s *Socket) Admitted(pair int, flits uint32, last bool) hwmodel.Work {
	return s.fabric.takePiece(s.node, pair, flits, last)
}

// Received says that a NIC has dealt with a packet, in the cycle after its last flit.
func (s *Socket) Received(p *hwmodel.Packet, stored, complete bool) {
	s.fabric.received(s.node, p, stored, complete)
}

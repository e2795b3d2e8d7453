package switches

import (
	"cmp"
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// adapter puts a switch in a fabric. It knows each packet again by the fields
// that a switch must leave alone; the label in the tag keeps those apart.
type adapter struct {
	link.Neighbours
	*switchPins
	registers *hwmodel.Registers
	inside    packetTable
	ordered   bool   // all packets of a flow take one path
	sideways  uint64 // the outputs that lead that way from any input
	moved     int64  // the last cycle in which it had no cause to send, or did
}

func (p *switchPins) newAdapter(
	socket *fabric.Socket, config *fabric.Config, index int,
) (unit.Adapter, []func(pins.Frame)) {
	a := &adapter{
		Neighbours: link.NewNeighbours(p.Link, &p.Pins, &config.NIC.Tags, socket),
		switchPins: p,
		registers:  config.Registers(index),
		ordered:    p.Routing == "minimal" || p.hasCircuits() && config.Network.Ordered,
	}
	a.Reserve = p.CreditsToStart() - p.MaxPacket
	for _, outputs := range a.registers.Sideways {
		a.sideways |= outputs
	}
	var setup []func(pins.Frame)
	for _, write := range p.writes(a.registers) {
		setup = append(setup, func(in pins.Frame) { p.driveWrite(in, write) })
	}
	return a, setup
}

func (a *adapter) Arrive(port int, p *hwmodel.Packet) {
	a.Neighbours.Arrive(port, p)
	p.Hops++
	a.Held[p.Lane][port] += int32(p.Length)
	f := flow{in: uint8(port), lane: p.Lane, destination: p.Destination}
	if a.chooses(p.Lane) {
		f.source = p.Source
	}
	a.inside.add(p, identity{p.Source, p.Destination, p.Kind, p.Tag}, f, a.keepsOrder(p.Lane), a.Cycle)
}

func (a *adapter) keepsOrder(lane uint8) bool {
	return int(lane) < a.Lanes.Control || a.ordered && int(lane) < a.lossless
}

// chooses tells whether a lane's packets may leave the preferred port.
func (a *adapter) chooses(lane uint8) bool {
	return int(lane) >= a.Lanes.Control && a.Routing != "minimal"
}

func (a *adapter) Drive(cycle int64, in pins.Frame) {
	a.DriveLinks(cycle, in)
	if port, level, ok := a.Socket.LevelWrite(); ok {
		a.driveWrite(in, access{bankLevels, port, uint64(level)})
	} else if a.Socket.TearsDown() {
		a.driveWrite(in, access{bank: bankTearDown})
	}
}

func (a *adapter) Observe(out pins.Frame) error {
	if err := a.ObserveLinks(out, a); err != nil {
		return err
	}
	// Looking for a blocked output is slow, so it waits until the switch has long been silent.
	silent := a.Cycle - a.moved
	if out[a.Out.Valid.Word] != 0 || a.inside.count == 0 || silent >= link.Patience/2 && a.AnyBlocked() {
		a.moved = a.Cycle
	} else if silent > link.Patience {
		const format = "packets are lost or stalled: %d went in, and nothing has come out for %d cycles"
		return fmt.Errorf(format, a.inside.count, link.Patience)
	}
	return nil
}

// Stalled makes the adapter a fabric.Buffers. The pins do not tell which port a
// packet was given, so it lists every one that the routing allows.
func (a *adapter) Stalled(in, lane int) (waits [][2]int, full bool) {
	var waiting []resident
	for _, r := range a.inside.all {
		if r.packet != nil && int(r.flow.in) == in && int(r.flow.lane) == lane {
			waiting = append(waiting, r)
		}
	}
	slices.SortFunc(waiting, func(x, y resident) int { return cmp.Compare(x.arrived, y.arrived) })
	if !a.VOQ {
		waiting = waiting[:min(len(waiting), 1)]
	}
	for _, r := range waiting {
		for out := range mask.Members(a.allowedOutputs(in, r.flow.lane, r.packet)) {
			waits = append(waits, [2]int{out, a.registers.LeavesOn(&a.Lanes, lane, in, out)})
		}
	}
	return waits, int(a.Held[lane][in]) > a.Buffer-a.CreditsToStart() && lane < a.lossless
}

func (a *adapter) allowedOutputs(in int, lane uint8, p *hwmodel.Packet) uint64 {
	preferred, choices := a.registers.Routes.Lookup(p.Destination)
	detours := &a.registers.Detours
	switch {
	case !a.chooses(lane):
		return mask.Of(preferred)
	case a.sideways != 0:
		return choices | a.registers.Sideways[in]
	case detours.Regions > 0 && (p.Via != 0 || mask.Has(detours.Edges, in)):
		return choices | hwmodel.Mask(a.Ports)&^detours.Edges
	}
	return choices
}

// take is that of the table, and lets the packet's credits go.
func (a *adapter) take(id identity, suits func(*hwmodel.Packet) bool) (p *hwmodel.Packet, r *resident, overtakes bool) {
	p, r, overtakes = a.inside.take(id, suits)
	if p != nil {
		a.Held[r.flow.lane&15][r.flow.in&63] -= int32(p.Length)
	}
	return p, r, overtakes
}

func (a *adapter) Identify(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error) {
	_, choices := a.registers.Routes.Lookup(h.Destination)
	if !mask.Has(choices|a.sideways, port) && h.Via == 0 {
		const format = "sends a packet that is misrouted: its destination is address %d"
		return nil, a.Outputs.Violation(port, format, h.Destination)
	}
	p, r, overtakes := a.take(identity{h.Source, h.Destination, h.Kind, tag}, func(p *hwmodel.Packet) bool {
		return p.Length == h.Length && (h.Lane == p.Lane || int(h.Lane) == a.Lanes.Step(int(p.Lane)))
	})
	if p == nil {
		return a.identifyNack(port, h, tag)
	}
	// Arrive precedes its packet's cycle, hence the 1.
	waited := a.Cycle - r.arrived - 1 - int64(a.HopCycles())
	if int(h.Lane) >= a.lossless && int64(h.Budget) > int64(p.Budget)-waited {
		const format = "sends a packet with a budget of %d, which came with %d and waited %d"
		return nil, a.Outputs.Violation(port, format, h.Budget, p.Budget, waited)
	}
	if overtakes {
		const format = "sends a packet of input %d that is out of order, or follows one that is lost"
		return nil, a.Outputs.Violation(port, format, r.flow.in)
	}
	return p, nil
}

// identifyNack is for a packet that did not come in. It can only be the NACK of a speculative one that did.
func (a *adapter) identifyNack(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error) {
	if h.Kind == hwmodel.Nack && h.Lane == 0 && h.Length == 1 {
		speculative := func(p *hwmodel.Packet) bool { return int(p.Lane) >= a.lossless }
		dropped, _, _ := a.take(identity{h.Destination, h.Source, hwmodel.Data, tag}, speculative)
		if dropped != nil {
			dropped.Answer(dropped, hwmodel.Nack)
			return dropped, nil
		}
	}
	const format = "sends a packet that is corrupted or duplicated: none came in with %+v and tag %#x"
	return nil, a.Outputs.Violation(port, format, *h, tag)
}

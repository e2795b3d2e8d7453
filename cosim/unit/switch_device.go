package unit

import (
	"fmt"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
)

// switchDevice is the adapter of a switch. It knows each packet again by the fields
// that a switch must leave alone; the label in the tag keeps those apart.
type switchDevice struct {
	wires
	pins      *switchPins
	config    *hwmodel.SwitchConfig
	registers *hwmodel.Registers
	inside    guests
	ordered   bool   // all packets of a flow take one path
	sideways  uint64 // the outputs that lead that way from any input
	moved     int64  // the last cycle in which it had no cause to send, or did
}

func (p *switchPins) newDevice(socket *fabric.Socket, config *fabric.Config, at int) (adapter, []func(pins.Frame)) {
	registers := config.Registers(at)
	var setup []func(pins.Frame)
	for _, a := range p.writes(registers) {
		setup = append(setup, func(in pins.Frame) { p.driveWrite(in, a) })
	}
	var sideways uint64
	for _, outputs := range registers.Sideways {
		sideways |= outputs
	}
	return &switchDevice{
		ordered: p.Routing == "minimal" || p.Routing == hwmodel.CircuitRouting && config.Network.Ordered, sideways: sideways,
		wires: newWires(&p.Link, &p.linkFormat, &p.in, &p.out, &config.NIC.Tags, socket), pins: p, config: &p.SwitchConfig, registers: registers,
	}, setup
}

func (d *switchDevice) Arrive(port int, p *hwmodel.Packet) {
	d.start(port, p)
	p.Hops++
	d.held[p.Lane][port] += int32(p.Length)
	f := flow{in: uint8(port), lane: p.Lane, destination: p.Destination}
	if d.chooses(p.Lane) {
		f.source = p.Source
	}
	d.inside.add(p, identity{p.Source, p.Destination, p.Kind, p.Tag}, f, d.keepsOrder(p.Lane), d.cycle)
}

func (d *switchDevice) keepsOrder(lane uint8) bool {
	lanes := &d.config.Lanes
	return int(lane) < lanes.Control || d.ordered && int(lane) < lanes.Lossless()
}

// chooses tells whether a lane's packets may leave the preferred port.
func (d *switchDevice) chooses(lane uint8) bool {
	return int(lane) >= d.config.Lanes.Control && d.config.Routing != "minimal"
}

func (d *switchDevice) drive(cycle int64, in pins.Frame) {
	d.wires.drive(cycle, in)
	if port, level, ok := d.socket.LevelWrite(); ok {
		d.pins.driveWrite(in, access{bankLevels, port, uint64(level)})
	} else if d.socket.TearsDown() {
		d.pins.driveWrite(in, access{bank: bankTearDown})
	}
}

func (d *switchDevice) observe(out pins.Frame) error {
	if err := d.wires.observe(out, d); err != nil {
		return err
	}
	if out[d.out.valid.Word] != 0 || d.inside.count == 0 || d.cycle-d.moved >= patience/2 && d.blocked() != 0 {
		d.moved = d.cycle
	} else if d.cycle-d.moved > patience {
		return fmt.Errorf("packets are lost or stalled: %d went in, and nothing has come out for %d cycles", d.inside.count, patience)
	}
	return nil
}

// Stalled makes the adapter a fabric.Buffers. The pins do not tell which port a
// packet was given, so it lists every one that the routing allows.
func (d *switchDevice) Stalled(in, lane int) (waits [][2]int, full bool) {
	var waiting []guest
	for _, g := range d.inside.all {
		if g.packet != nil && int(g.flow.in) == in && int(g.flow.lane) == lane {
			waiting = append(waiting, g)
		}
	}
	if slices.SortFunc(waiting, func(a, b guest) int { return int(a.came - b.came) }); !d.config.VOQ {
		waiting = waiting[:min(len(waiting), 1)]
	}
	for _, g := range waiting {
		port, choices := d.registers.Routes.Lookup(g.packet.Destination)
		if !d.chooses(g.flow.lane) {
			choices = bit(port)
		} else if d.sideways != 0 {
			choices |= d.registers.Sideways[in]
		} else if edges := d.registers.Detours.Edges; d.registers.Detours.Regions > 0 && (g.packet.Via != 0 || edges&bit(in) != 0) {
			choices |= hwmodel.Mask(d.config.Ports) &^ edges
		}
		for out := range members(choices) {
			if waits = append(waits, [2]int{out, lane}); d.registers.Steps[in]&bit(out) != 0 {
				waits[len(waits)-1][1] = d.config.Lanes.Step(lane)
			}
		}
	}
	return waits, int(d.held[lane][in]) > d.config.Buffer-d.config.MaxPacket && lane < d.config.Lanes.Lossless()
}

// take is that of the guests, and lets the packet's credits go.
func (d *switchDevice) take(id identity, suits func(*hwmodel.Packet) bool) (p *hwmodel.Packet, g *guest, overtakes bool) {
	if p, g, overtakes = d.inside.take(id, suits); p != nil {
		d.held[g.flow.lane&15][g.flow.in&63] -= int32(p.Length)
	}
	return p, g, overtakes
}

func (d *switchDevice) identify(port int, h *hwmodel.Header, tag uint64) (*hwmodel.Packet, error) {
	lanes := &d.config.Lanes
	if _, choices := d.registers.Routes.Lookup(h.Destination); (choices|d.sideways)&bit(port) == 0 && h.Via == 0 {
		return nil, d.outputs.breach(port, "sends a packet that is misrouted: its destination is address %d", h.Destination)
	}
	p, g, overtakes := d.take(identity{h.Source, h.Destination, h.Kind, tag}, func(p *hwmodel.Packet) bool {
		return p.Length == h.Length && (h.Lane == p.Lane || int(h.Lane) == lanes.Step(int(p.Lane)))
	})
	if p == nil && h.Kind == hwmodel.Nack && h.Lane == 0 && h.Length == 1 {
		if p, _, _ = d.take(identity{h.Destination, h.Source, hwmodel.Data, tag}, func(p *hwmodel.Packet) bool { return int(p.Lane) >= lanes.Lossless() }); p != nil {
			p.Answer(p, hwmodel.Nack)
			return p, nil
		}
	}
	if p == nil {
		return nil, d.outputs.breach(port, "sends a packet that is corrupted or duplicated: none came in with %+v and tag %#x", *h, tag)
	}
	// Arrive precedes its packet's cycle, hence the 1.
	waited := d.cycle - g.came - 1 - hwmodel.ArrivalDelay - hwmodel.DepartureDelay - int64(d.config.Speedup-1)
	if int(h.Lane) >= lanes.Lossless() && int64(h.Budget) > int64(p.Budget)-waited {
		return nil, d.outputs.breach(port, "sends a packet with a budget of %d, which came with %d and waited %d", h.Budget, p.Budget, waited)
	}
	if overtakes {
		return nil, d.outputs.breach(port, "sends a packet of input %d that is out of order, or follows one that is lost", g.flow.in)
	}
	return p, nil
}

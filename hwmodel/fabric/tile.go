package fabric

import (
	"fmt"
	"math/bits"
	"slices"

	"hwsim/hwmodel"
)

// The units are cut into tiles. Nothing crosses a link in less than a window of cycles, so
// in a window each tile can run by itself: its state stays in the cache, and other threads
// can run other tiles. The cut depends on the network alone.
const (
	hostTile = iota
	deviceTile
	firstSwitchTile
	maxTiles = 64

	tilePorts = 512 // unless that would make too many tiles
)

// tile is a run of switches.
type tile struct {
	switches []*hwmodel.Switch
	links    []link // of their ports
	debts    []debt // by port, then lane
	first    int32  // the unit of switches[0]
	number   uint8
	ports    int
	lanes    int
	calendar calendar
	pool     hwmodel.Pool        // of NACKs, each of which replaces a dropped packet
	setUps   []arrival           // that need a circuit in this cycle
	hops     int64               // packets that have arrived
	large    bool                // the fabric does not fit the caches
	warmed   uint64              // keeps the compiler from dropping reads
	sent     []hwmodel.Departure // lent to each switch in turn
	failure
}

func (f *Fabric) addSwitches() {
	c, count := &f.config, len(f.config.Network.Switches)
	size, lanes := max(tilePorts/f.ports, (count-1)/(maxTiles-firstSwitchTile)+1), c.Switch.Lanes.Count
	for first := 0; first < count; first += size {
		t := &tile{first: int32(first), number: uint8(firstSwitchTile + len(f.tiles)), ports: f.ports, lanes: lanes, large: count > 4*size}
		for at := first; at < min(first+size, count); at++ {
			s := hwmodel.NewSwitch(&c.Switch, &t.pool)
			s.Configure(c.Registers(at))
			t.switches = append(t.switches, s)
		}
		t.links, t.debts = f.links[first*f.ports:], f.debts[first*f.ports*lanes:]
		t.calendar = newCalendar(c.Switch.MaxPacket+c.Switch.OutputBuffer, len(t.switches))
		f.tiles, f.switches = append(f.tiles, t), append(f.switches, t.switches...)
	}
	for i := range f.links {
		l, room := &f.links[i], c.debtRoom(int(f.links[i].latency))
		if int(l.unit) < count {
			if l.tile = uint8(firstSwitchTile + int(l.unit)/size); f.switches[l.unit].CountsCredits() {
				room = neverHeld
			}
		}
		f.setRoom(i, room)
	}
}

// setRoom takes the link that leads back from an input.
func (f *Fabric) setRoom(link int, room int32) {
	for lane, lanes := 0, f.config.Switch.Lanes.Count; lane < lanes; lane++ {
		f.debts[link*lanes+lane].room = max(room, neverHeld)
	}
}

// run runs a window. It takes from all outboxes, and sends through its thread's own.
func (t *tile) run(all []*outbox, own *outbox, from, until int64) {
	for now := from; now < until; now++ {
		for _, o := range all {
			if due := o.at(t.number, now); len(due.packets)+len(due.credits) > 0 {
				t.land(own, now, due)
			}
		}
		if len(t.setUps) > 0 {
			t.setUpCircuits(now)
		}
		booked := t.calendar.at(now)
		for i, units := range booked {
			for booked[i] = 0; units != 0; units &= units - 1 {
				t.step(own, now, int32(i<<6|bits.TrailingZeros64(units)))
			}
		}
		if own.err != nil {
			t.note(now, own.err)
			own.err = nil
		}
	}
}

func (t *tile) land(o *outbox, now int64, due *landing) {
	packets, credits := due.take()
	// Short loops of reads come first, in which the cache's misses overlap.
	warmed := t.warmed
	for _, a := range packets {
		a.packet.Hops++
		warmed += uint64(len(t.switches[a.unit-t.first].Routes))
	}
	for i := range packets {
		a := &packets[i]
		out := t.switches[a.unit-t.first].Route(now, int(a.port), a.packet)
		if a.out = uint8(out); out == hwmodel.NeedsCircuit {
			t.setUps, a.out = append(t.setUps, *a), unrouted
		} else if uint(out) >= uint(t.ports) {
			t.note(now, fmt.Errorf("switch %d routes a packet to port %d, which it does not have", a.unit, out))
			a.out = unrouted
		}
	}
	for i := 0; t.large && i < len(packets); i++ {
		a := &packets[i]
		at, out := int(a.unit-t.first), int(a.out)%t.ports
		warmed += t.switches[at].Warm(int(a.port), out, a.packet.Lane) + uint64(t.links[at*t.ports+out].flits) + uint64(t.debts[(at*t.ports+int(a.port))*t.lanes].room)
	}
	booked := t.calendar.at(now)
	for _, a := range packets {
		at, p := a.unit-t.first, a.packet
		input := int(at)*t.ports + int(a.port)
		o.incur(&t.debts[input*t.lanes+int(p.Lane)], &t.links[input], now+hwmodel.DepartureDelay, p)
		if booked[at>>6] |= 1 << (at & 63); a.out != unrouted {
			t.switches[at].Arrive(now, int(a.port), int(a.out), p)
		}
	}
	t.warmed, t.hops = warmed, t.hops+int64(len(packets))
	for _, c := range credits {
		if at := c.unit - t.first; t.switches[at].Credit(now, int(c.port), int(c.lane), int(c.flits)) {
			booked[at>>6] |= 1 << (at & 63)
		}
	}
}

// setUpCircuits routes the packets that need a circuit, in order of their inputs.
func (t *tile) setUpCircuits(now int64) {
	slices.SortFunc(t.setUps, func(a, b arrival) int { return int(a.port) - int(b.port) })
	for _, a := range t.setUps {
		s := t.switches[a.unit-t.first]
		s.Arrive(now, int(a.port), s.SetUp(int(a.port), a.packet), a.packet)
	}
	t.setUps = t.setUps[:0]
}

func (t *tile) step(o *outbox, now int64, at int32) {
	s := t.switches[at]
	s.Sent = t.sent
	if wake := s.Step(now); wake != hwmodel.Never {
		wake = min(wake, now+t.calendar.mask)
		t.calendar.book(wake, at)
		o.mark(t.number, wake)
	}
	t.sent = s.Sent
	links, debts, pins := t.links[int(at)*t.ports:], t.debts[int(at)*t.ports*t.lanes:], now+hwmodel.DepartureDelay
	for i := range s.Sent {
		d := &s.Sent[i]
		if d.Lane != hwmodel.NoLane {
			o.release(&debts[int(d.In)*t.lanes+int(d.Lane)], &links[d.In], pins, d.Lane, d.Packet.Length)
		}
		o.send(&links[d.Out], pins+int64(d.Delay), d.Packet)
	}
	for i := range s.Dropped {
		d := &s.Dropped[i]
		o.release(&debts[int(d.In)*t.lanes+int(d.Lane)], &links[d.In], pins, d.Lane, d.Packet.Length)
		t.pool.Put(d.Packet)
	}
}

package fabric

import (
	"fmt"
	"math/bits"
	"slices"

	"hwsim/hwmodel"
)

// The units are cut into tiles. Nothing crosses a link in less than a window of cycles, so
// in a window each tile can run by itself: its state stays in the cache, and other threads
// can run other tiles. Only a NIC's credits are quicker, so tiles that have nodes run after
// the hosts. The cut depends on the network alone.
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
	sent     []hwmodel.Departure // lent to each switch in turn
	failure
}

func (f *Fabric) addSwitches() {
	c, count := &f.config, len(f.config.Network.Switches)
	size, lanes := max(tilePorts/f.ports, (count-1)/(maxTiles-firstSwitchTile)+1), c.Switch.Lanes.Count
	for first := 0; first < count; first += size {
		t := &tile{first: int32(first), number: uint8(firstSwitchTile + len(f.tiles)), ports: f.ports, lanes: lanes}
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
		if f.setRoom(i, room); i >= count*f.ports {
			f.leaves |= 1 << l.tile
		}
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
	for _, a := range packets { // a short loop, in which the cache's misses overlap
		a.packet.Hops++
	}
	t.hops += int64(len(packets))
	booked := t.calendar.at(now)
	for _, a := range packets {
		at, p := a.unit-t.first, a.packet
		s, input := t.switches[at], int(at)*t.ports+int(a.port)
		o.incur(&t.debts[input*t.lanes+int(p.Lane)], &t.links[input], now+hwmodel.DepartureDelay, p)
		booked[at>>6] |= 1 << (at & 63)
		if out := s.Route(now, int(a.port), p); uint(out) < uint(t.ports) {
			s.Arrive(now, int(a.port), out, p)
		} else if out == hwmodel.NeedsCircuit {
			t.setUps = append(t.setUps, a)
		} else {
			t.note(now, fmt.Errorf("switch %d routes a packet to port %d, which it does not have", a.unit, out))
		}
	}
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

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
	large    bool // the fabric
	ports    int
	lanes    int
	calendar calendar
	pool     hwmodel.Pool // of NACKs, each of which replaces a dropped packet
	setUps   []arrival    // that need a circuit in this cycle
	hops     int64        // packets that have arrived
	follower *follower    // nil unless asked for
	failure
}

func (f *Fabric) addSwitches() {
	c, count := &f.config, len(f.config.Network.Switches)
	size, lanes := max(tilePorts/f.ports, (count-1)/(maxTiles-firstSwitchTile)+1), c.Switch.Lanes.Count
	for first := 0; first < count; first += size {
		t := &tile{first: int32(first), number: uint8(firstSwitchTile + len(f.tiles)), ports: f.ports, lanes: lanes, large: f.large}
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
	if t.large {
		t.prefetch(all, from, until)
	}
	for now := from; now < until; now++ {
		booked := t.calendar.at(now)
		for _, o := range all {
			packets, credits := o.at(t.number, now).take()
			if len(packets) > 0 {
				t.land(own, now, t.route(now, packets), booked)
			}
			for _, c := range credits {
				if at := c.unit - t.first; t.switches[at].Credit(now, int(c.port), int(c.lane), int(c.flits)) {
					booked[at>>6] |= 1 << (at & 63)
				}
			}
		}
		if len(t.setUps) > 0 {
			t.land(own, now, t.setUpCircuits(), booked)
		}
		for i, units := range booked {
			for booked[i] = 0; units != 0; units &= units - 1 {
				t.step(own, now, int32(i<<6|bits.TrailingZeros64(units)))
			}
		}
		if t.follower != nil {
			t.follower.watchTile(t, now)
		}
		if len(t.pool.Sent)+len(t.pool.Dropped) > 0 {
			t.depart(own, now)
		}
	}
}

// route gives packets their outputs, and returns those that have one.
func (t *tile) route(now int64, packets []arrival) []arrival {
	t.hops += int64(len(packets))
	for i := len(packets) - 1; i >= 0; i-- {
		a := &packets[i]
		a.packet.Hops++
		out := t.switches[a.unit-t.first].Route(now, int(a.port), a.packet)
		if a.out = uint8(out); uint(out) < uint(t.ports) {
			continue
		} else if out == hwmodel.NeedsCircuit {
			t.setUps = append(t.setUps, *a)
		} else {
			t.note(now, fmt.Errorf("switch %d routes a packet to port %d, which it does not have", a.unit, out))
		}
		*a, packets = packets[len(packets)-1], packets[:len(packets)-1]
	}
	return packets
}

// land queues packets that have their outputs.
func (t *tile) land(o *outbox, now int64, packets []arrival, booked []uint64) {
	if t.large {
		t.prefetchInputs(packets)
	}
	for i := range packets {
		a := &packets[i]
		at, p := int(a.unit-t.first), a.packet
		if input := at*t.ports + int(a.port); t.debts[input*t.lanes+int(p.Lane)].incur(p.Length) {
			t.settle(o, now, input, p.Lane)
		}
		booked[at>>6] |= t.switches[at].Arrive(now, int(a.port), int(a.out), p) << (at & 63)
	}
}

func (t *tile) settle(o *outbox, now int64, input int, lane uint8) {
	o.settle(&t.debts[input*t.lanes+int(lane)], &t.links[input], now+hwmodel.DepartureDelay, lane)
}

// setUpCircuits routes the packets that need a circuit, in order of their inputs, and returns them.
func (t *tile) setUpCircuits() (packets []arrival) {
	packets, t.setUps = t.setUps, t.setUps[:0]
	slices.SortFunc(packets, func(a, b arrival) int { return int(a.port) - int(b.port) })
	for i, a := range packets {
		packets[i].out = uint8(t.switches[a.unit-t.first].SetUp(int(a.port), a.packet))
	}
	return packets
}

func (t *tile) step(o *outbox, now int64, at int32) {
	if wake := t.switches[at].Step(now); wake != hwmodel.Never {
		wake = min(wake, now+t.calendar.mask)
		t.calendar.book(wake, at)
		o.mark(t.number, wake)
	}
}

// depart puts what the switches have decided in this cycle on their links.
func (t *tile) depart(o *outbox, now int64) {
	sent, pins := t.pool.Sent, now+hwmodel.DepartureDelay
	if t.large {
		t.prefetchLinks(sent)
	}
	t.release(o, now, sent)
	for i := range sent {
		d := &sent[i]
		o.send(&t.links[int(d.Switch)*t.ports+int(d.Out)], pins+int64(d.Delay), d.Packet)
	}
	if dropped := t.pool.Dropped; len(dropped) > 0 {
		t.release(o, now, dropped)
		for _, d := range dropped {
			t.pool.Put(d.Packet)
		}
	}
	if t.pool.Clear(); o.err != nil {
		t.note(now, o.err)
		o.err = nil
	}
}

// release repays the inputs that packets have left.
func (t *tile) release(o *outbox, now int64, left []hwmodel.Departure) {
	for i := range left {
		d := &left[i]
		if input := int(d.Switch)*t.ports + int(d.In); d.Lane != hwmodel.NoLane && t.debts[input*t.lanes+int(d.Lane)].release(d.Packet.Length) {
			t.settle(o, now, input, d.Lane)
		}
	}
}

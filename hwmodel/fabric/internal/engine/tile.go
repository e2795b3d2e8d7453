package engine

import (
	"fmt"
	"slices"

	"hwsim/hwmodel"
)

// The units are cut into tiles. Nothing crosses a link in less than a window of cycles, so
// in a window each tile can run by itself: its state stays in the cache, and other threads
// can run other tiles. Only a NIC's credits are quicker, so tiles that have nodes run after
// the nodes. The cut depends on the network alone.
const (
	nodeTile = iota
	deviceTile
	firstSwitchTile
	maxTiles = 64

	tilePorts = 512 // unless that would make too many tiles
)

// tile is a run of switches.
type tile struct {
	switches  []*hwmodel.Switch
	links     []Link // of their ports
	debts     []debt // by port, then lane
	first     int32  // the unit of switches[0]
	number    uint8
	large     bool // the fabric is
	ports     int
	lanes     int
	departure int64 // cycles from a decision to the pins
	calendar  calendar
	pool      hwmodel.Pool // of NACKs, each of which replaces a dropped packet
	setUps    []Arrival    // that need a circuit in this cycle
	hops      int64        // packets that have arrived
	watch     func(Decisions)
	fetch     hwmodel.Prefetcher
	Failure
}

func (e *Engine) addTiles() {
	count, ports := len(e.config.Network.Switches), e.config.Network.Ports
	size := max(tilePorts/ports, (count-1)/(maxTiles-firstSwitchTile)+1)
	for first := 0; first < count; first += size {
		e.addTile(first, min(size, count-first))
	}
	for i := range e.Links {
		l := &e.Links[i]
		room := e.emptyRoom(int(l.Latency))
		if int(l.Unit) < count {
			l.tile = uint8(firstSwitchTile + int(l.Unit)/size)
			if e.Switches[l.Unit].CountsCredits() {
				room = neverHeld
			}
		}
		e.setRoom(i, room)
		if i >= e.Uplink(0) {
			e.leaves |= 1 << l.tile
		}
	}
}

func (e *Engine) addTile(first, switches int) {
	c, ports := e.config.Switch, e.config.Network.Ports
	t := &tile{
		links:     e.Links[first*ports:],
		debts:     e.debts[first*ports*c.Lanes.Count:],
		first:     int32(first),
		number:    uint8(firstSwitchTile + len(e.tiles)),
		large:     e.config.Large,
		ports:     ports,
		lanes:     c.Lanes.Count,
		departure: c.Departure(),
		calendar:  newCalendar(c.MaxPacket+c.OutputBuffer, switches),
	}
	for at := first; at < first+switches; at++ {
		s := hwmodel.NewSwitch(c, &t.pool)
		s.Configure(e.config.Registers(at))
		t.switches = append(t.switches, s)
	}
	e.tiles = append(e.tiles, t)
	e.Switches = append(e.Switches, t.switches...)
}

// Decisions is what the switches from First until before End have done in a cycle.
type Decisions struct {
	Cycle         int64
	First, End    int32
	Sent, Dropped []hwmodel.Departure
}

// Watch asks, before the run begins, to be shown the switches after each cycle in which they may have done
// something. The run then keeps to one thread.
func (e *Engine) Watch(watch func(Decisions)) {
	e.outboxes = e.outboxes[:1]
	for _, t := range e.tiles {
		t.watch = watch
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
				at := int(c.Unit - t.first)
				opened := t.switches[at].Credit(now, int(c.Port), int(c.Lane), int(c.Flits))
				if opened {
					booked.add(at)
				}
			}
		}
		if len(t.setUps) > 0 {
			t.land(own, now, t.setUpCircuits(), booked)
		}
		for at := range booked.Drain {
			t.step(own, now, int32(at))
		}
		if t.watch != nil && t.Err == nil {
			t.watch(Decisions{now, t.first, t.first + int32(len(t.switches)), t.pool.Sent, t.pool.Dropped})
		}
		if len(t.pool.Sent)+len(t.pool.Dropped) > 0 {
			t.depart(own, now)
		}
	}
}

// route gives packets their outputs, and returns those that have one.
func (t *tile) route(now int64, packets []Arrival) []Arrival {
	t.hops += int64(len(packets))
	for i := len(packets) - 1; i >= 0; i-- {
		a := &packets[i]
		a.Packet.Hops++
		out := t.switches[a.Unit-t.first].Route(now, int(a.Port), a.Packet)
		a.out = uint8(out)
		if uint(out) < uint(t.ports) {
			continue
		}
		if out == hwmodel.NeedsCircuit {
			t.setUps = append(t.setUps, *a)
		} else {
			t.Fail(now, fmt.Errorf("switch %d routes a packet to port %d, which it does not have", a.Unit, out))
		}
		*a = packets[len(packets)-1]
		packets = packets[:len(packets)-1]
	}
	return packets
}

// setUpCircuits routes the packets that need a circuit, in order of their inputs, and returns them.
func (t *tile) setUpCircuits() []Arrival {
	packets := t.setUps
	t.setUps = t.setUps[:0]
	slices.SortFunc(packets, func(a, b Arrival) int { return int(a.Port) - int(b.Port) })
	for i, a := range packets {
		packets[i].out = uint8(t.switches[a.Unit-t.first].SetUp(int(a.Port), a.Packet))
	}
	return packets
}

// land queues packets that have their outputs.
func (t *tile) land(o *outbox, now int64, packets []Arrival, booked Units) {
	if t.large {
		t.prefetchInputs(packets)
	}
	for i := range packets {
		a := &packets[i]
		at, p := int(a.Unit-t.first), a.Packet
		input := at*t.ports + int(a.Port)
		debt := &t.debts[input*t.lanes+int(p.Lane)]
		debt.fill(p.Length)
		if debt.due() {
			o.settle(debt, &t.links[input], now+t.departure, p.Lane)
		}
		due := t.switches[at].Arrive(now, int(a.Port), int(a.out), p)
		booked.addIf(at, due)
	}
}

func (t *tile) step(o *outbox, now int64, at int32) {
	wake := t.switches[at].Step(now)
	if wake != hwmodel.Never {
		wake = min(wake, now+t.calendar.reach)
		t.calendar.book(wake, at)
		o.mark(t.number, wake)
	}
}

// depart puts what the switches have decided in this cycle on their links.
func (t *tile) depart(o *outbox, now int64) {
	sent, pins := t.pool.Sent, now+t.departure
	if t.large {
		t.prefetchLinks(sent)
	}
	t.repay(o, pins, sent)
	for i := range sent {
		d := &sent[i]
		o.send(&t.links[int(d.Switch)*t.ports+int(d.Out)], pins+int64(d.Delay), d.Packet)
	}
	if dropped := t.pool.Dropped; len(dropped) > 0 {
		t.repay(o, pins, dropped)
		for _, d := range dropped {
			t.pool.Put(d.Packet)
		}
	}
	t.pool.Clear()
	if o.err != nil {
		t.Fail(now, o.err)
		o.err = nil
	}
}

// repay frees the room of packets that have left their inputs.
func (t *tile) repay(o *outbox, pins int64, left []hwmodel.Departure) {
	for i := range left {
		d := &left[i]
		if d.Lane == hwmodel.NoLane {
			continue
		}
		input := int(d.Switch)*t.ports + int(d.In)
		debt := &t.debts[input*t.lanes+int(d.Lane)]
		debt.free(d.Packet.Length)
		if debt.pressing() {
			o.settle(debt, &t.links[input], pins, d.Lane)
		}
	}
}

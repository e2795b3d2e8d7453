package engine

import (
	"errors"

	"hwsim/hwmodel"
)

// Link is one direction of a link, seen from its sender.
type Link struct {
	Unit    int32
	Latency uint16 // 0 if nothing is attached
	Port    uint8
	tile    uint8 // the unit's
	Flits   int64 // sent in the measured cycles
}

// ToModel tells whether a link leads to a switch that no device has replaced.
func (l *Link) ToModel() bool { return l.tile >= firstSwitchTile }

// tailDelay returns how much later a packet lands for the sake of its tail, which only a NIC waits for.
// A branch would often be mispredicted here.
func (l *Link) tailDelay(flits int64) int64 {
	toNode := (int64(l.tile) - (nodeTile + 1)) >> 63 // all ones, or none
	return (flits - 1 + hwmodel.ReceiveDelay - hwmodel.ArrivalDelay) & toNode
}

// Arrival is a packet that comes off a link.
type Arrival struct {
	Packet *hwmodel.Packet
	Unit   int32
	Port   uint8
	out    uint8 // once a switch has routed it
}

// Credit is the room for some flits that comes off a link.
type Credit struct {
	Unit       int32
	Port, Lane uint8
	Flits      uint16
}

// landing is what comes off the links at one tile in one cycle. Its lists keep their memory from turn to turn.
type landing struct {
	packets []Arrival
	credits []Credit
}

func (l *landing) take() (packets []Arrival, credits []Credit) {
	packets, credits = l.packets, l.credits
	l.packets, l.credits = packets[:0], credits[:0]
	return packets, credits
}

// outbox holds what one thread has put on the links.
type outbox struct {
	rings [maxTiles][]landing // by tile, then cycle
	agenda
	meter
	err error
}

// meter says what is counted on the links.
type meter struct {
	from, cycles int64
	onSend       func(l *Link, cycle, flits int64)
}

func (e *Engine) newOutbox() *outbox {
	o, s, window := &outbox{}, e.config.Switch, int(e.window)
	// Neither a booking nor a landing may come round to a cycle of the window that makes it.
	furthest := int(max(e.nodes.reach, e.tiles[0].calendar.reach)) + window
	for tile := range firstSwitchTile + len(e.tiles) {
		reach := e.longestLink + s.OutputBuffer + int(s.Departure()) + hwmodel.ArrivalDelay + 1 + window
		if tile == nodeTile {
			reach += s.MaxPacket
		}
		o.rings[tile] = make([]landing, ringSize(reach))
		furthest = max(furthest, reach+s.MaxPacket)
	}
	o.agenda = newAgenda(furthest)
	return o
}

// Measure has each Link count the flits of the packets that leave in those cycles.
func (e *Engine) Measure(from, cycles int64) {
	for _, o := range e.outboxes {
		o.from, o.cycles = from, cycles
	}
}

// OnSend asks to be told of every packet that is put on a link. Calls for different links may come at the same time.
func (e *Engine) OnSend(tell func(l *Link, cycle, flits int64)) {
	for _, o := range e.outboxes {
		o.onSend = tell
	}
}

func (o *outbox) at(tile uint8, cycle int64) *landing {
	ring := o.rings[tile%maxTiles]
	return &ring[int(cycle)&(len(ring)-1)]
}

// ErrNoLink reports a packet that has nowhere to go.
var ErrNoLink = errors.New("a switch routes a packet to a port that has no link")

// send puts a packet on a link, with its head on the sender's pins in that cycle.
func (o *outbox) send(l *Link, cycle int64, p *hwmodel.Packet) {
	if l.Latency == 0 {
		o.err = ErrNoLink
		return
	}
	flits := int64(p.Length)
	if uint64(cycle-o.from) < uint64(o.cycles) {
		l.Flits += flits
	}
	lands := cycle + int64(l.Latency) + hwmodel.ArrivalDelay + l.tailDelay(flits)
	due := o.at(l.tile, lands)
	o.mark(l.tile, lands)
	due.packets = append(due.packets, Arrival{Packet: p, Unit: l.Unit, Port: l.Port})
	if o.onSend != nil {
		o.onSend(l, cycle, flits)
	}
}

// repay puts credits on a link, with them on the sender's pins in that cycle.
func (o *outbox) repay(l *Link, cycle int64, lane uint8, flits uint16) {
	lands := cycle + int64(l.Latency) + hwmodel.ArrivalDelay
	o.mark(l.tile, lands)
	due := o.at(l.tile, lands)
	due.credits = append(due.credits, Credit{l.Unit, l.Port, lane, flits})
}

// Send puts a packet of a node or a device on a link, with its head on the pins in that cycle.
func (e *Engine) Send(l *Link, cycle int64, p *hwmodel.Packet) { e.own.send(l, cycle, p) }

// Repay does the same for a device's credits.
func (e *Engine) Repay(l *Link, cycle int64, lane uint8, flits uint16) {
	e.own.repay(l, cycle, lane, flits)
}

// Sent returns the packet that a node has sent for that cycle and that is still on its link, or nil.
func (e *Engine) Sent(l *Link, cycle int64) *hwmodel.Packet {
	for _, a := range e.own.at(l.tile, cycle+int64(l.Latency)+hwmodel.ArrivalDelay).packets {
		if a.Unit == l.Unit && a.Port == l.Port {
			return a.Packet
		}
	}
	return nil
}

// AtNodes takes what reaches the nodes in this cycle. The order depends on the threads.
func (e *Engine) AtNodes(now int64) ([]Arrival, []Credit) { return e.take(nodeTile, now) }

// AtDevices does the same for the devices.
func (e *Engine) AtDevices(now int64) ([]Arrival, []Credit) { return e.take(deviceTile, now) }

func (e *Engine) take(tile uint8, now int64) ([]Arrival, []Credit) {
	if len(e.outboxes) == 1 {
		return e.own.at(tile, now).take()
	}
	for _, o := range e.outboxes {
		packets, credits := o.at(tile, now).take()
		e.merged.packets = append(e.merged.packets, packets...)
		e.merged.credits = append(e.merged.credits, credits...)
	}
	return e.merged.take()
}

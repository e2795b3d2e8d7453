package fabric

import (
	"errors"
	"math/bits"

	"hwsim/hwmodel"
)

// link is one direction of a link, seen from its sender.
type link struct {
	unit    int32
	latency uint16 // 0 if nothing is attached
	port    uint8
	tile    uint8
	flits   int64 // sent in the measured cycles
}

type arrival struct {
	packet *hwmodel.Packet
	unit   int32
	port   uint8
	out    uint8 // once a switch has routed it
}

type credit struct {
	unit       int32
	port, lane uint8
	flits      uint16
}

// landing is what comes off the links at one tile in one cycle.
type landing struct {
	packets []arrival
	credits []credit
}

func (l *landing) take() (packets []arrival, credits []credit) {
	packets, credits = l.packets, l.credits
	l.packets, l.credits = l.packets[:0], l.credits[:0]
	return packets, credits
}

// outbox holds what one thread has put on the links. Its lists keep their memory from turn to turn.
type outbox struct {
	rings [maxTiles][]landing // by tile, then cycle; each has a power of two
	agenda

	usage          *usage
	warmup, cycles int64
	err            error
}

func (f *Fabric) newOutbox() *outbox {
	c := &f.config
	o := &outbox{warmup: c.Warmup, cycles: c.Cycles, usage: f.usage}
	longest := int(max(f.wheel.mask, f.tiles[0].calendar.mask) + f.window) // a booking must not come round to the window that makes it
	for tile := range firstSwitchTile + len(f.tiles) {
		// A ring must not come round to a cycle of the window that other threads are reading.
		reach := f.longestLink + c.Switch.OutputBuffer + hwmodel.DepartureDelay + hwmodel.ArrivalDelay + 1 + int(f.window)
		if tile == hostTile {
			reach += c.Switch.MaxPacket
		}
		o.rings[tile], longest = make([]landing, 1<<bits.Len(uint(reach))), max(longest, reach+c.Switch.MaxPacket)
	}
	o.agenda = newAgenda(longest)
	return o
}

func (o *outbox) at(tile uint8, cycle int64) *landing {
	ring := o.rings[tile%maxTiles]
	return &ring[int(cycle)&(len(ring)-1)]
}

var errNoLink = errors.New("a switch routes a packet to a port that has no link")

// send puts a packet on a link, with its head on the sender's pins in that cycle.
func (o *outbox) send(l *link, cycle int64, p *hwmodel.Packet) {
	flits := int64(p.Length)
	if uint64(cycle-o.warmup) < uint64(o.cycles) {
		l.flits += flits
	}
	// A NIC waits for the tail. Here a branch would often be mispredicted.
	tail := (flits - 1 + hwmodel.ReceiveDelay - hwmodel.ArrivalDelay) & ((int64(l.tile) - (hostTile + 1)) >> 63)
	lands := cycle + int64(l.latency) + hwmodel.ArrivalDelay + tail
	if l.latency == 0 {
		o.err = errNoLink
		return
	}
	o.mark(l.tile, lands)
	due := o.at(l.tile, lands)
	if due.packets = append(due.packets, arrival{packet: p, unit: l.unit, port: l.port}); o.usage != nil {
		o.usage.carry(l, cycle, flits)
	}
}

// repay puts credits on a link in that cycle.
func (o *outbox) repay(l *link, cycle int64, lane uint8, flits uint16) {
	cycle += int64(l.latency) + hwmodel.ArrivalDelay
	o.mark(l.tile, cycle)
	due := o.at(l.tile, cycle)
	due.credits = append(due.credits, credit{l.unit, l.port, lane, flits})
}

// debt is what one lane of an input owes its sender. Most senders ask only whether they have
// credits for a packet. For as long as that is certain, returning credits changes nothing, so
// they are held, and returned in one message once it no longer is. That saves most credits' events.
type debt struct {
	room int32 // the flits that may still come before the sender could notice; below 0, credits go at once
	held int32
}

// debtRoom returns the room of an empty input. It leaves out what the sender may need to have,
// and what it can spend before credits that leave now get back.
func (c *Config) debtRoom(latency int) int32 {
	const pipeline = 2*(hwmodel.DepartureDelay+hwmodel.ArrivalDelay) + hwmodel.ReceiveDelay
	return int32(c.Switch.Buffer - 4*c.Switch.MaxPacket - c.Switch.OutputBuffer - 2*latency - pipeline)
}

// neverHeld is the room of an input whose sender counts every credit.
const neverHeld = -1

// incur follows a packet's arrival, and tells whether the debt must be settled.
func (d *debt) incur(flits uint16) bool {
	d.room -= int32(flits)
	return d.room < 0 && d.held > 0
}

// release follows the freeing of flits, and tells the same.
func (d *debt) release(flits uint16) bool {
	d.held += int32(flits)
	return d.room < 0
}

// settle takes the link that leads back to the sender, and the cycle of the credits.
func (o *outbox) settle(d *debt, back *link, cycle int64, lane uint8) {
	o.repay(back, cycle, lane, uint16(d.held))
	d.room, d.held = d.room+d.held, 0
}

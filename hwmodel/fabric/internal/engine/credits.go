package engine

import "hwsim/hwmodel"

// debt is what one lane of an input owes its sender. Most senders ask only whether they have
// credits for a packet. For as long as that is certain, returning credits changes nothing, so
// they are held, and returned in one message once it no longer is. That saves most credits' events.
type debt struct {
	room int32 // the flits that may still come before the sender could notice; below 0, credits go at once
	held int32
}

// neverHeld is the room of an input whose sender counts every credit.
const neverHeld = -1

// emptyRoom returns the room of an empty input. It leaves out what the sender may need to have,
// and what it can spend before credits that leave now get back.
func (e *Engine) emptyRoom(latency int) int32 {
	s := e.config.Switch
	pipeline := 2*(int(s.Departure())+hwmodel.ArrivalDelay) + hwmodel.ReceiveDelay
	return int32(s.Buffer - 2*s.CreditsToStart() - 2*s.MaxPacket - s.OutputBuffer - 2*latency - pipeline)
}

// CreditLoop returns the round trip of the longest link if a busy sender may run out of credits on it, and else 0.
func (e *Engine) CreditLoop() (cycles int) {
	if e.emptyRoom(e.longestLink) < 0 {
		return 2 * e.longestLink
	}
	return 0
}

// debtsOf takes the link that leads back from an input.
func (e *Engine) debtsOf(link int) []debt {
	lanes := e.config.Switch.Lanes.Count
	return e.debts[link*lanes:][:lanes]
}

func (e *Engine) setRoom(link int, room int32) {
	debts := e.debtsOf(link)
	for lane := range debts {
		debts[lane].room = max(room, neverHeld)
	}
}

// fill follows a packet's arrival.
func (d *debt) fill(flits uint16) { d.room -= int32(flits) }

// free follows the freeing of flits.
func (d *debt) free(flits uint16) { d.held += int32(flits) }

// pressing tells whether the sender could notice that credits are held.
func (d *debt) pressing() bool { return d.room < 0 }

// due tells whether there are credits that must go now.
func (d *debt) due() bool { return d.pressing() && d.held > 0 }

// settle takes the link that leads back to the sender, and the cycle of the credits.
func (o *outbox) settle(d *debt, back *Link, cycle int64, lane uint8) {
	o.repay(back, cycle, lane, uint16(d.held))
	d.room += d.held
	d.held = 0
}

// Port is a node's end of its link.
type Port struct {
	Uplink *Link
	debts  []debt // by lane
	outbox *outbox
}

// Port returns a node's.
func (e *Engine) Port(node int) Port {
	link := e.Uplink(node)
	return Port{Uplink: &e.Links[link], debts: e.debtsOf(link), outbox: e.own}
}

// Arrive follows a packet's arrival, and the freeing of some flits of its lane. It tells whether Settle must follow.
func (p *Port) Arrive(packet *hwmodel.Packet, freed uint16) (pressing bool) {
	d := &p.debts[packet.Lane]
	d.fill(packet.Length)
	d.free(freed)
	return d.pressing()
}

// Free follows the freeing of flits that a packet had kept. Settle must follow.
func (p *Port) Free(lane uint8, flits uint16) { p.debts[lane].free(flits) }

// Settle returns a lane's credits if its sender could miss them, with them on the pins in that cycle.
func (p *Port) Settle(cycle int64, lane uint8) {
	if d := &p.debts[lane]; d.due() {
		p.outbox.settle(d, p.Uplink, cycle, lane)
	}
}

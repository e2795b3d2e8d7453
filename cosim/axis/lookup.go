package axis

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// lookup knows whole packets by their payload. It takes the place of merge where outputs need not be
// merges of their flows: the design file waives one of the deliveryRules, or lets the design choose
// a packet's lane, or drop it when full.
type lookup map[uint64][]*packet

func (l lookup) add(p *packet) {
	key := xxhash.Sum64(p.payload)
	if others := l[key]; len(others) > 0 {
		p.alike = true
		others[0].alike = true
	}
	l[key] = append(l[key], p)
}

// find returns the oldest packet that has the payload of the transfers and is wanted, or nil.
// One that must leave goes before one that may be dropped.
func (l lookup) find(transfers []transfer, wanted func(*packet) bool) (found *packet) {
	for _, p := range l[xxhash.Sum64(payloadOf(transfers))] {
		if (found == nil || !p.mayDrop) && wanted(p) {
			found = p
		}
		if found != nil && !found.mayDrop {
			break
		}
	}
	return found
}

func (l lookup) remove(p *packet) {
	key := xxhash.Sum64(p.payload)
	same := l[key]
	copy(same[1:], same[:slices.Index(same, p)])
	l[key] = same[1:]
	if len(same) == 1 {
		delete(l, key)
	}
}

// looksUp tells whether the scoreboard needs a lookup.
func (s *Switch) looksUp() bool {
	return s.waives(deliveryRules...) || s.AnyLane || s.Drop.WhenHolding > 0
}

// lookUp settles the packet that has just ended at an output. It returns false if that breaks a rule.
func (b *scoreboard) lookUp(port int) bool {
	out := &b.outputs[port]
	got := out.current.transfers()
	p := b.findPacket(port, got)
	if p == nil {
		if !b.waives(duplication) || b.findDelivered(got, port) == nil {
			return false
		}
		out.current.clear()
		return true
	}
	out.current.clear()
	b.index.remove(p)
	if b.serves(p.to, port) {
		out.ended-- // it counts for the lane that it came by
		b.outputs[p.to].ended++
		b.checkOrder(p, &out.newest[p.from])
	}
	b.deliver(departure{p, b.cycle - 1})
	return true
}

// checkOrder sets a packet that leaves beside the last of its input that is sure to have left that output.
func (b *scoreboard) checkOrder(p *packet, newest **packet) {
	if b.waives(order, corruption) || p.alike || !p.distinct() && b.waives(deliveryRules...) {
		return
	}
	if *newest != nil && (*newest).serial > p.serial {
		b.found(b.violation(order, p, "%v leaves before %v", *newest, p))
	} else if b.Drop.WhenHolding > 0 && !b.AnyLane {
		b.dropPassed(*newest, p)
	}
	*newest = p
}

func (b *scoreboard) findPacket(port int, got []transfer) *packet {
	if b.waives(corruption) { // packets can only be counted
		return oldest(b.outputs[port].due.heads())
	}
	p := b.index.find(got, func(p *packet) bool { return b.serves(p.to, port) && b.matches(p, got) })
	if p == nil && b.waives(misrouting) {
		p = b.index.find(got, func(p *packet) bool { return b.matches(p, got) })
	}
	return p
}

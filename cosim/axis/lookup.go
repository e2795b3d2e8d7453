package axis

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

// lookup knows whole packets by their payload. It takes the place of merge where the design
// file waives one of the deliveryRules, so that outputs need not be merges of their flows.
type lookup map[uint64][]*packet

func (l lookup) add(p *packet) {
	key := xxhash.Sum64(p.payload)
	if others := l[key]; len(others) > 0 {
		p.alike = true
		others[0].alike = true
	}
	l[key] = append(l[key], p)
}

// take removes and returns the oldest packet that has the payload of the transfers and is wanted, or nil.
func (l lookup) take(transfers []transfer, wanted func(*packet) bool) *packet {
	key := xxhash.Sum64(payloadOf(transfers))
	same := l[key]
	i := slices.IndexFunc(same, wanted)
	if i < 0 {
		return nil
	}
	p := same[i]
	copy(same[1:], same[:i])
	l[key] = same[1:]
	if len(same) == 1 {
		delete(l, key)
	}
	return p
}

// lookUp settles the packet that has just ended at an output. It returns false if that breaks a rule.
func (b *scoreboard) lookUp(port int) bool {
	out := &b.outputs[port]
	got := out.current.transfers()
	p := b.findPacket(port, got)
	if p == nil {
		return b.waives(duplication) && b.findDelivered(got, port) != nil
	}
	if !b.waives(order, corruption) && p.to == port && p.distinct() && !p.alike {
		newest := &out.newest[p.from]
		if *newest != nil && (*newest).serial > p.serial {
			b.found(b.violation(order, p, "%v leaves before %v", *newest, p))
		}
		*newest = p
	}
	b.deliver(departure{p, b.cycle - 1})
	return true
}

func (b *scoreboard) findPacket(port int, got []transfer) *packet {
	if b.waives(corruption) { // packets can only be counted
		return oldest(b.outputs[port].due.heads())
	}
	p := b.index.take(got, func(p *packet) bool { return p.to == port && b.matches(p, got) })
	if p == nil && b.waives(misrouting) {
		p = b.index.take(got, func(p *packet) bool { return b.matches(p, got) })
	}
	return p
}

package fabric

import (
	"math/bits"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// A trace's messages from one source to one destination are a flow, and keep their order. Different flows
// proceed together, whatever the protocol: each takes a queue pair of its own, and the NIC serves those in turn.
//
// A source may have more flows than queue pairs, and a request that the NIC has taken cannot be interrupted.
// So at such a source only half of the pairs are ever given to whole messages. Further flows share the
// others, and take turns there a piece at a time.

// sharer spreads one source's flows of one trace over its queue pairs.
type sharer struct {
	group   uint8
	first   int // of the host's queue pairs
	pairs   []pairLoad
	crowded bool // it has more destinations than queue pairs

	coming []traffic.Message // that are not yet due
	flows  []Flow            // of those, in a phase
	bound  map[int]*binding  // by destination
}

// pairLoad counts the flows that are bound to a queue pair, and their long transfers.
type pairLoad struct{ flows, long int }

// binding keeps a flow on one queue pair until all of its transfers have ended.
type binding struct {
	pair      int // of the sharer's
	transfers int
	last      *transfer // the latest, until the NIC has taken all of it
}

// addSharers gives one to each source of the group at that place.
func (s *software) addSharers(place int) {
	g := &s.config.Groups[place]
	for rank, source := range g.Sources {
		pairs := min(g.Pairs(), s.config.NIC.Slots)
		sh := &sharer{
			group: uint8(place), first: s.hosts[source].firstPair(place), pairs: make([]pairLoad, pairs),
			crowded: pairs > 1 && traffic.CountDestinations(g.Trace[rank]) > pairs, bound: map[int]*binding{},
		}
		if g.Phases == 0 {
			sh.coming = g.Trace[rank]
		}
		n := &s.nodes[source]
		n.sharers = append(n.sharers, sh)
		n.due = 0
	}
}

// postDue hands a host the messages of its traces that are due, at the end of a cycle.
func (s *software) postDue(h *host) {
	n := &s.nodes[h.node]
	n.due = hwmodel.Never
	for _, sh := range n.sharers {
		var joined uint64 // queue pairs
		for len(sh.coming) > 0 && sh.coming[0].Created <= s.now {
			joined |= 1 << s.bind(h, sh)
		}
		for ; joined != 0; joined &= joined - 1 { // only now is it known how many flows there are
			s.postIfIdle(h, bits.TrailingZeros64(joined))
		}
		if len(sh.coming) > 0 {
			n.due = min(n.due, sh.coming[0].Created)
		}
	}
}

// bind adds a sharer's next message to its flow, and returns that flow's queue pair.
func (s *software) bind(h *host, sh *sharer) (pair int) {
	x := &transfer{Message: sh.coming[0], sharer: sh}
	sh.coming = sh.coming[1:]
	if len(sh.flows) > 0 {
		x.flow, sh.flows = &sh.flows[0], sh.flows[1:]
	}
	b := sh.bound[x.Destination]
	if b == nil {
		b = &binding{pair: sh.lightest()}
		sh.bound[x.Destination] = b
		sh.pairs[b.pair].flows++
	}
	x.binding, pair = b, sh.first+b.pair
	s.open(h, pair, x)
	if b.last != nil {
		b.last.next = x
	} else {
		s.nodes[h.node].threads[pair].joinEarly(x)
	}
	b.last = x
	b.transfers++
	return pair
}

// lightest returns the queue pair with the fewest flows, of those that no long transfer holds.
func (sh *sharer) lightest() (best int) {
	for pair, load := range sh.pairs {
		if load.flows == 0 {
			return pair
		}
		if least := sh.pairs[best]; load.long == 0 && (least.long > 0 || load.flows < least.flows) {
			best = pair
		}
	}
	return best
}

// cut returns the flits of a transfer's next request, where flows take turns in pieces of that size.
func (sh *sharer) cut(x *transfer, piece int) int {
	if !sh.crowded || x.unposted <= 2*piece {
		return x.unposted
	}
	load := &sh.pairs[x.binding.pair]
	if !x.long && (load.flows > 1 || len(sh.bound) > len(sh.pairs)/2) {
		return piece
	}
	if !x.long {
		x.long = true
		load.long++
	}
	return x.unposted
}

// ended follows a transfer's delivery or loss.
func (sh *sharer) ended(x *transfer) {
	b := x.binding
	if x.long {
		sh.pairs[b.pair].long--
	}
	b.transfers--
	if b.transfers == 0 {
		sh.pairs[b.pair].flows--
		delete(sh.bound, x.Destination)
	}
}

// piece returns the flits of a flow's turn at a shared queue pair: whole packets, and no fewer than
// the NIC would take in one piece itself, so that cutting costs no reservation, request or token.
func (c *Config) piece() int {
	packet := c.NIC.MaxPacket
	flits := max(packet, c.Shaper.Execution.TurnFlits)
	if c.Justitia != nil {
		flits = max(flits, int(c.Justitia.Small.Flits))
	}
	if c.NIC.Protocol == hwmodel.SRP {
		flits = max(flits, c.NIC.SRP.ChunkPackets*packet, c.NIC.SRP.MinFlits)
	}
	return (flits + packet - 1) / packet * packet
}

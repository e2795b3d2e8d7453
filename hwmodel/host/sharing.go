package host

import (
	"math/bits"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// A group's messages from one source to one destination are a flow, and keep their order; in an unordered group each
// is a flow. Different flows proceed together, whatever the protocol: each takes a queue pair of its own, and the NIC
// serves those in turn.
//
// A source may have more flows than queue pairs, and a request that the NIC has taken cannot be interrupted.
// So at such a source only half of the pairs are ever given to whole messages. Further flows share the
// others, and take turns there a piece at a time.

// sharer spreads one source's flows of one group over its queue pairs.
type sharer struct {
	group   *Group
	host    *Host
	pairs   []sharedPair
	crowded bool // it can have more flows than queue pairs

	coming []traffic.Message // that are not yet due
	flows  map[int]*flow     // by destination; an unordered group has no use for it
	active int               // flows
}

// sharedPair counts the flows that are bound to a queue pair, and their long messages.
type sharedPair struct {
	*QueuePair
	flows, long int
}

// flow stays on one queue pair until all of its messages have ended.
type flow struct {
	sharer   *sharer
	pair     *sharedPair
	messages int
	last     *record // the latest, until the NIC has taken all of it
}

func newSharer(g *Group, rank int) *sharer {
	s := &sharer{group: g, host: &g.hosts.All[g.Sources[rank]], flows: map[int]*flow{}}
	for _, q := range g.QueuePairs(rank)[:min(g.Pairs(), g.hosts.NIC.Slots)] {
		s.pairs = append(s.pairs, sharedPair{QueuePair: q})
	}
	s.crowded = len(s.pairs) > 1 && g.MostFlows(rank) > len(s.pairs)
	return s
}

// expect adds to the coming messages. It neither copies nor changes the first list, which may be a whole trace.
func (s *sharer) expect(messages []traffic.Message) {
	if len(s.coming) == 0 {
		s.coming = slices.Clip(messages)
		return
	}
	for _, m := range messages {
		place := len(s.coming)
		for place > 0 && s.coming[place-1].Created > m.Created {
			place--
		}
		s.coming = slices.Insert(s.coming, place, m)
	}
}

// post is expect and PostDue for one message. It spares the list one that is due at once, and has none to wait for.
func (s *sharer) post(m traffic.Message) {
	if now := s.group.hosts.Now; m.Created <= now && s.host.Due > now {
		s.bind(m).offerNext()
		return
	}
	s.expect([]traffic.Message{m})
	s.host.PostDue()
}

// PostDue hands the messages that are due to their queue pairs, at the end of a cycle.
func (h *Host) PostDue() {
	h.Due = hwmodel.Never
	for _, s := range h.sharers {
		var joined uint64 // queue pairs
		for len(s.coming) > 0 && s.coming[0].Created <= s.group.hosts.Now {
			joined |= 1 << s.bind(s.coming[0]).Index
			s.coming = s.coming[1:]
		}
		for ; joined != 0; joined &= joined - 1 { // only now is it known how many flows there are
			h.Pairs[bits.TrailingZeros64(joined)].offerNext()
		}
		if len(s.coming) > 0 {
			h.Due = min(h.Due, s.coming[0].Created)
		}
	}
}

// bind adds a message to its flow, and returns that flow's queue pair.
func (s *sharer) bind(m traffic.Message) *QueuePair {
	f := s.flows[m.Destination]
	if f == nil {
		f = &flow{sharer: s, pair: s.lightest()}
		f.pair.flows++
		s.active++
		if !s.group.Unordered {
			s.flows[m.Destination] = f
		}
	}
	r := f.pair.record(m)
	r.flow = f
	if f.last != nil {
		f.last.next = r
	} else {
		f.pair.joinEarly(r)
	}
	f.last = r
	f.messages++
	return f.pair.QueuePair
}

// lightest returns the queue pair with the fewest flows, of those that no long message holds.
func (s *sharer) lightest() *sharedPair {
	best := &s.pairs[0]
	for i := range s.pairs {
		pair := &s.pairs[i]
		if pair.flows == 0 {
			return pair
		}
		if pair.long == 0 && (best.long > 0 || pair.flows < best.flows) {
			best = pair
		}
	}
	return best
}

// joinEarly lets a new flow pass those with more left, so that a short one does not wait for all of them.
func (q *QueuePair) joinEarly(r *record) {
	place := len(q.line)
	for place > 1 && q.line[place-1].unposted > r.Flits {
		place--
	}
	q.line = slices.Insert(q.line, place, r)
}

// cut returns the flits of a message's next request: a turn's, or all that are left.
func (f *flow) cut(r *record) int {
	s, turn := f.sharer, f.sharer.group.hosts.Turn
	if !s.crowded || r.unposted <= 2*turn || r.long {
		return r.unposted
	}
	if f.pair.flows > 1 || s.active > len(s.pairs)/2 {
		return turn
	}
	r.long = true
	f.pair.long++
	return r.unposted
}

// sent puts the flow's next message in line, when the NIC has taken all of one.
func (f *flow) sent(r *record) {
	if r.next != nil {
		f.pair.line = append(f.pair.line, r.next)
	} else {
		f.last = nil
	}
}

// ended follows a message's delivery or loss.
func (f *flow) ended(r *record) {
	if r.long {
		f.pair.long--
	}
	f.messages--
	if f.messages == 0 {
		f.pair.flows--
		f.sharer.active--
		delete(f.sharer.flows, r.Destination)
	}
}

package fabric

import (
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// transfer is a message of a trace or a phase, from when its host has it until it ends.
type transfer struct {
	traffic.Message
	unposted int // flits
	ref      uint32
	long     bool      // it holds its queue pair for more than a piece
	next     *transfer // of its flow
	sharer   *sharer   // nil if it goes whole, on a queue pair that was chosen for it
	binding  *binding  // likewise
	flow     *Flow     // nil outside phases
}

// open starts the accounts of a transfer on a queue pair.
func (s *software) open(h *host, pair int, x *transfer) {
	q := &h.pairs[pair]
	q.transfers = true
	x.unposted, x.ref = x.Flits, s.Ledger.open(x.Flits)
	s.Ledger.offered(q.group, &x.Message)
	s.follow(h, pair, x.ref, x)
}

func (t *thread) join(x *transfer) { t.line = append(t.line, x) }

// joinEarly lets a new flow pass those with more left, so that a short one does not wait for all of them.
func (t *thread) joinEarly(x *transfer) {
	place := len(t.line)
	for place > 1 && t.line[place-1].unposted > x.Flits {
		place--
	}
	t.line = slices.Insert(t.line, place, x)
}

// postIfIdle puts a request of the first transfer in line at the head of a queue pair, if that is free.
func (s *software) postIfIdle(h *host, pair int) {
	n, q := &s.nodes[h.node], &h.pairs[pair]
	t, w := &n.threads[pair], &n.requests[pair]
	if q.Front.Created != hwmodel.Never || len(t.line) == 0 {
		return
	}
	x := t.line[0]
	q.Front = x.Message
	w.Flits, w.Ref = uint32(s.nextRequest(q, x)), x.ref
	w.Destination, w.Label = s.addresses[x.Destination], s.label(h)
	q.chooseLane(h.node, w)
	x.unposted -= int(w.Flits)
	s.announce(h, pair)
}

// nextRequest returns the flits of a transfer that are posted next.
func (s *software) nextRequest(q *queuePair, x *transfer) int {
	flits := x.unposted
	if x.sharer != nil {
		flits = x.sharer.cut(x, s.piece)
	}
	return min(flits, s.longestRequest(q, x.Created))
}

// passTurn follows the NIC's taking a request of the first transfer in a queue pair's line.
func (s *software) passTurn(h *host, pair int) {
	n := &s.nodes[h.node]
	t := &n.threads[pair]
	x := t.line[0]
	t.line = slices.Delete(t.line, 0, 1)
	h.pairs[pair].Front.Created, n.requests[pair].Created = hwmodel.Never, hwmodel.Never
	switch {
	case x.unposted > 0:
		t.join(x)
	case x.next != nil:
		t.join(x.next)
	case x.sharer != nil:
		x.binding.last = nil
	case len(t.line) == 0:
		s.phases.dealMore(int(h.pairs[pair].group))
	}
	s.postIfIdle(h, pair)
}

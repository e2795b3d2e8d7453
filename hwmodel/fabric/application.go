package fabric

import (
	"fmt"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// Delays holds those of a host, in cycles.
type Delays struct {
	Post   int64 // from a message's creation until the NIC sees it,
	Jitter int64 // and up to this much more
	Poll   int64 // from a completion until a closed loop makes the next message
	Spin   int64 // a thread that waits longer for a completion goes to sleep,
	Wake   int64 // and needs this much more
}

// software is what runs on the hosts of a fabric whose traffic comes from applications
// or phases. It acts at the end of a cycle, on what the pins hold from that cycle on.
type software struct {
	*Fabric
	nodes    []node
	posted   []posted  // by the message's Ref
	justitia *justitia // nil unless asked for
	phases   *phases   // likewise
	piece    int       // see Config.piece
}

// node adds to a host what it needs for that. The host's queues hold the pieces that its NIC sees.
type node struct {
	shaped   bool // if not, the requests are those very queues
	shaper   hwmodel.Shaper
	requests []hwmodel.Work // by queue pair: the whole one at its head, from when the NIC sees it
	threads  []thread       // by queue pair
	sharers  []*sharer
	due      int64 // the cycle in which one of them has its next message
}

// thread is the software's side of a queue pair.
type thread struct {
	draws     random.Stream
	made      int64 // when the latest message was,
	seen      int64 // and from when the NIC sees it
	receiver  int32 // its destination
	inFlight  int32 // messages that were posted and have not ended
	completed int   // of a batch

	line []*transfer // that take turns; the first is at the head of the queue pair
}

// posted follows a message until it ends.
type posted struct {
	node   int32
	pieces int32 // that the NIC has taken, and the receiver has not completed
	pair   uint8

	transfer *transfer // nil for a message that a traffic.Source made
}

func newSoftware(f *Fabric) *software {
	const threadStreams = 1 << 34
	c, s := &f.config, &software{Fabric: f, nodes: make([]node, len(f.hosts)), piece: f.config.piece()}
	for at := range s.nodes {
		h, n := &f.hosts[at], &s.nodes[at]
		n.shaper, n.threads = hwmodel.NewShaper(&c.Shaper, len(h.pairs), c.NIC.MaxPacket), make([]thread, len(h.pairs))
		if n.requests, n.shaped = h.queues, c.Shaped(); n.shaped {
			n.requests = slices.Clone(h.queues)
		} else {
			h.queues = h.queues[:0] // see announce
		}
		n.due = hwmodel.Never
		for pair := range n.threads {
			n.threads[pair] = thread{draws: random.New(c.Seed, threadStreams+uint64(pair), uint64(at)), made: -1}
			s.post(h, pair)
		}
	}
	for place, g := range c.Groups {
		if g.SharesPairs() {
			s.addSharers(place)
		}
	}
	if c.Justitia != nil {
		s.justitia = newJustitia(s)
	}
	s.phases = newPhases(s)
	return s
}

// run does what is due at the end of this cycle, and returns the next cycle in which something is.
func (s *software) run() (next int64) {
	if next = hwmodel.Never; s.justitia != nil {
		next = s.justitia.run()
	}
	if s.phases != nil {
		next = min(next, s.phases.run())
	}
	return next
}

// post puts a queue pair's oldest message at its head.
func (s *software) post(h *host, pair int) {
	w := &s.nodes[h.node].requests[pair]
	s.offer(h, &h.pairs[pair], w)
	if w.Created == hwmodel.Never {
		return
	}
	if w.Ref == 0 {
		w.Ref = s.Ledger.open(int(w.Flits))
	}
	s.follow(h, pair, w.Ref, nil)
	s.announce(h, pair)
}

// follow starts the record of a message.
func (s *software) follow(h *host, pair int, ref uint32, x *transfer) {
	for int(ref) >= len(s.posted) {
		s.posted = append(s.posted, posted{})
	}
	s.posted[ref] = posted{node: h.node, pair: uint8(pair), transfer: x}
	s.nodes[h.node].threads[pair].inFlight++
}

// announce tells a NIC of the request for a queue pair's Front. To save time, a NIC
// looks at no queue pair beyond the last that has had a request.
func (s *software) announce(h *host, pair int) {
	n, m := &s.nodes[h.node], &h.pairs[pair].Front
	t := &n.threads[pair]
	t.receiver = int32(m.Destination)
	n.requests[pair].Created = t.ring(m.Created, &s.config.Delays)
	h.queues = h.queues[:max(len(h.queues), pair+1)]
}

// ring returns when the NIC sees what was made in a cycle. Messages of one cycle share a doorbell.
func (t *thread) ring(made int64, d *Delays) (seen int64) {
	if made != t.made {
		if t.made, t.seen = made, made+d.Post; d.Jitter > 0 {
			t.seen += int64(t.draws.Below(int(d.Jitter) + 1))
		}
	}
	return t.seen
}

// valid returns the queue pairs whose request is on the pins in a cycle, and when the next joins them.
func (n *node) valid(cycle int64) (pairs uint64, next int64) {
	next = hwmodel.Never
	for pair := range n.requests {
		if from := n.requests[pair].Created; from <= cycle {
			pairs |= 1 << (pair & 63)
		} else {
			next = min(next, from)
		}
	}
	return pairs, next
}

// show lets a NIC see the pieces that are open in a cycle. It returns what the shaper sees, and when either may change.
func (n *node) show(h *host, cycle int64) (valid uint64, next int64) {
	if !n.shaped {
		return 0, hwmodel.Never
	}
	valid, next = n.valid(cycle)
	open, opens := n.shaper.Open(cycle, valid)
	for pair := range h.queues {
		w := &h.queues[pair]
		if w.Created = hwmodel.Never; open>>(pair&63)&1 != 0 {
			*w = n.requests[pair]
			w.Flits, _ = n.shaper.Piece(pair, w.Flits)
		}
	}
	return valid, min(next, opens)
}

// step runs a host's shaper and NIC. As ever, the NIC chooses at the edge that ends the cycle before.
func (s *software) step(h *host) {
	n := &s.nodes[h.node]
	valid, _ := n.show(h, s.now-1)
	if pair, place, ok := h.nic.Choose(s.now, h.queues); ok {
		flits, last := n.shaper.Piece(pair, n.requests[pair].Flits)
		n.shaper.Tick(s.now-1, valid, pair, flits, last)
		piece := s.took(h, pair, flits, last)
		h.nic.Admit(pair, place, &piece)
	} else {
		n.shaper.Tick(s.now-1, valid, hwmodel.NoPair, 0, false)
	}
	s.issue(h)
	if n.due <= s.now {
		s.postDue(h)
	}
	then, next := n.show(h, s.now)
	if then != valid {
		next = s.now
	}
	s.wheel.wake(s.now, h.node, min(h.nic.Wake(s.now, h.queues), min(next, hwmodel.Never-1)+1, n.due))
}

// took follows the NIC's taking a piece, and returns that with its message's accounts.
func (s *software) took(h *host, pair int, flits uint32, last bool) hwmodel.Work {
	q, w := &h.pairs[pair], &s.nodes[h.node].requests[pair]
	piece := *w
	piece.Created, piece.Flits = q.Front.Created, flits
	s.posted[w.Ref].pieces++
	switch {
	case !last:
		w.Label = s.label(h)
	case q.unposted > 0 && !s.config.Rates:
		s.offerPiece(h, q, w)
	case q.unposted > 0: // it was a flow's set-up, and the rest awaits its rate
		w.Created = hwmodel.Never
	case q.transfers:
		s.passTurn(h, pair)
	default:
		s.Ledger.offered(q.group, &q.Front)
		q.Pop()
		s.post(h, pair)
	}
	return piece
}

// arrived follows a piece that its receiver completes before its message has ended.
func (s *software) arrived(p *hwmodel.Packet) {
	m := &s.posted[p.Ref]
	m.pieces--
	if m.transfer != nil && m.transfer.flow != nil {
		s.phases.reached(m.transfer.flow)
	}
}

// ended follows a message that is delivered or lost with this packet.
func (s *software) ended(p *hwmodel.Packet) {
	m, cycle := s.posted[p.Ref], s.now-hwmodel.ReceiveDelay
	h, pair := &s.hosts[m.node], int(m.pair)
	q, t := &h.pairs[pair], &s.nodes[m.node].threads[pair]
	if m.pieces != 1 && !s.Ledger.lossy[p.Group] {
		s.fail(fmt.Errorf("NIC %d does not complete each piece of node %d's message exactly at its last flit", s.nodeOf[p.Destination], m.node))
	}
	t.inFlight--
	s.posted[p.Ref].transfer = nil
	if x := m.transfer; x != nil && x.sharer != nil {
		x.sharer.ended(x)
	}
	switch {
	case int(p.Group) == len(s.config.Groups):
		s.justitia.senders[m.node].sample(cycle - p.Created)
	case q.Phases > 0:
		s.phases.ended(m.transfer.flow, cycle)
	case q.Outstanding > 0:
		s.replace(h, pair, cycle-p.Created)
	}
}

// replace lets a closed loop make new messages, once a batch is complete.
func (s *software) replace(h *host, pair int, waited int64) {
	q, t, d := &h.pairs[pair], &s.nodes[h.node].threads[pair], &s.config.Delays
	if t.completed++; t.completed < q.Batch {
		return
	}
	cycle := s.now + d.Poll
	if waited > d.Spin {
		cycle += d.Wake
	}
	for ; t.completed > 0; t.completed-- {
		if q.Release(cycle) {
			s.post(h, pair)
			s.nudge(h.node)
		}
	}
}

// busy tells whether a message has yet to be made or taken.
func (s *software) busy() bool {
	for at := range s.nodes {
		if pairs, _ := s.nodes[at].valid(hwmodel.Never - 1); pairs != 0 || s.nodes[at].due != hwmodel.Never {
			return true
		}
	}
	return s.phases != nil && !s.phases.done()
}

package host

import (
	"math"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/traffic"
)

// Unlimited is the length of a work request that needs no cutting.
const Unlimited = math.MaxInt32

// QueuePair is the software's side of one. Its messages wait in a line, and the first has a work request
// at the head. One that needs several requests goes to the back of the line after each.
type QueuePair struct {
	// Front is the message whose request is at the head. If there is none, Created is hwmodel.Never.
	Front traffic.Message
	Group *Group

	host      *Host
	request   *hwmodel.Work
	source    *traffic.Source // nil unless one feeds it
	addresses []uint32        // by node

	unrecorded       uint16 // a message of up to that many flits needs no record
	firstLane, lanes uint8  // in which its flows begin
	sending          bool   // the workload is being told that its Front was sent
	Node             int

	Rank     int // of its node among the group's sources
	Index    int // among its host's
	line     []*record
	inFlight int // messages that were posted and have not ended
	doorbell doorbell
}

func (g *Group) addPair(node, rank int) *QueuePair {
	const doorbellStreams = 1 << 34
	hosts, h := g.hosts, &g.hosts.All[node]
	index := len(h.Pairs)
	firstLane, lanes := g.Lanes(&hosts.NIC.Lanes)
	request := &h.AllRequests()[index]
	*request = hwmodel.Work{Created: hwmodel.Never, Group: uint8(g.Place), Lane: uint8(firstLane)}
	h.Pairs = append(h.Pairs, QueuePair{
		Front: traffic.Message{Created: hwmodel.Never},
		Group: g, Node: node, Rank: rank, Index: index,
		host: h, request: request, addresses: hosts.addresses,
		// A flow may begin in any lane that leaves it room for its steps.
		firstLane: uint8(firstLane), lanes: uint8(max(lanes-hosts.Network.DataLanes+1, 1)),
		doorbell: doorbell{draws: random.New(hosts.Seed, doorbellStreams+uint64(index), uint64(node)), made: -1},
	})
	return &h.Pairs[index]
}

// Post is Group.Post for a workload that chooses the queue pair itself. Messages go in the order of their
// posting, so one that is made in the future holds back those behind it.
func (q *QueuePair) Post(m traffic.Message) {
	if uint(m.Flits-1) < uint(q.unrecorded) {
		q.offer(m, m.Flits, 0)
	} else {
		q.post(m, false)
	}
}

// PostHeld is Post, but sends only the first flit of a message until Release. The queue pair must be empty.
func (q *QueuePair) PostHeld(m traffic.Message) { q.post(m, true) }

func (q *QueuePair) post(m traffic.Message, held bool) {
	g := q.Group
	if !g.admits(m) {
		return
	}
	// A NIC must not find a request that it could have taken before. A source sees to that, and to Notify, itself.
	wasIdle := len(q.line) == 0 && !q.sending && q.source == nil
	if wasIdle {
		m.Created = max(m.Created, g.Now())
	}
	g.pending++
	r := q.record(m)
	r.held = held
	r.longest = g.longestRequest(m.Created)
	q.line = append(q.line, r)
	q.offerNext()
	if wasIdle {
		g.hosts.hardware.Notify(q.Node)
	}
}

// Release lets the rest of a message follow its first flit, which the NIC must have taken.
func (q *QueuePair) Release() {
	r := q.line[0]
	r.held = false
	q.request.Created = q.doorbell.ring(q.Group.Now(), &q.Group.hosts.Delays)
	q.request.Flits = uint32(r.unposted)
	q.request.Label = q.host.label()
	r.unposted = 0
	q.Group.hosts.hardware.Notify(q.Node)
}

// longestRequest returns the most flits that a host posts at once of a message that is made in that cycle.
func (g *Group) longestRequest(created int64) int {
	if max(g.hosts.Now, created) < g.hosts.ProtocolStart {
		return g.whileIdle
	}
	return g.longest
}

// offerNext puts a request of the first message in line at the head, if that is free.
func (q *QueuePair) offerNext() {
	if q.Front.Created != hwmodel.Never || len(q.line) == 0 {
		return
	}
	r := q.line[0]
	flits := r.nextRequest()
	r.unposted -= flits
	q.offer(r.Message, flits, r.ref)
	if hosts := q.Group.hosts; hosts.Shaped {
		q.request.Created = q.doorbell.ring(r.Created, &hosts.Delays)
	}
	q.show()
}

// offer puts a request for some flits of a message at the head.
func (q *QueuePair) offer(m traffic.Message, flits int, ref uint32) {
	q.Front = m
	w := q.request
	w.Created = m.Created
	w.Destination = q.addresses[m.Destination]
	w.Flits = uint32(flits)
	w.Label = q.host.label()
	w.Ref = ref
	if q.lanes > 1 { // a flow keeps to one lane, and so to its order
		w.Lane = q.firstLane + uint8((q.Node+m.Destination+int(w.Group))%int(q.lanes))
	}
}

// show makes the queue pair one of those that the NIC looks at.
func (q *QueuePair) show() {
	if h := q.host; q.Index >= len(h.Requests) {
		h.Requests = h.Requests[:q.Index+1]
	}
}

// Finishes tells whether the request at the head is the last of Front.
func (q *QueuePair) Finishes() bool { return len(q.line) == 0 || q.line[0].unposted == 0 }

// PieceTaken says that a shaper has given the NIC a piece of the request at the head, and has more.
func (q *QueuePair) PieceTaken() {
	q.line[0].pieces++
	q.request.Label = q.host.label()
}

// Taken says that the NIC has taken the request at the head, or its last piece.
func (q *QueuePair) Taken() {
	q.request.Created = hwmodel.Never
	if len(q.line) > 0 {
		q.passTurn()
		return
	}
	m := q.Front
	q.Front.Created = hwmodel.Never
	q.Group.workload.Sent(q, m)
}

// passTurn is Taken for a message that has a record.
func (q *QueuePair) passTurn() {
	r := q.line[0]
	r.pieces++
	if r.held && r.unposted > 0 {
		return
	}
	q.Front.Created = hwmodel.Never
	q.line = slices.Delete(q.line, 0, 1)
	if r.unposted > 0 {
		q.line = append(q.line, r)
	} else {
		q.sent(r)
	}
	q.offerNext()
}

func (q *QueuePair) sent(r *record) {
	r.waits = false
	if r.flow != nil {
		r.flow.sent(r)
	}
	q.sending = true
	q.Group.workload.Sent(q, r.Message)
	q.sending = false
}

// Empty tells whether the NIC has taken all that was posted to the queue pair.
func (q *QueuePair) Empty() bool { return q.Front.Created == hwmodel.Never && len(q.line) == 0 }

// InFlight tells whether a message was posted and has not ended. Without a shaper, a Source's messages
// of one packet may not count.
func (q *QueuePair) InFlight() bool { return q.inFlight > 0 }

// Source returns what makes the queue pair's messages, if that is a loop or a trace with one queue pair, or else nil.
func (q *QueuePair) Source() *traffic.Source { return q.source }

// Oldest returns the next message to be sent, even if a halt has kept it from being posted.
func (q *QueuePair) Oldest() *traffic.Message {
	if q.source != nil {
		return &q.source.Front
	}
	return &q.Front
}

// Due tells whether the queue pair has a message that it may send in that cycle.
func (q *QueuePair) Due(now int64) bool { return q.Oldest().Created <= now && !q.Group.Halted(now) }

// doorbell delays a queue pair's requests. Messages that are made in one cycle share a ring.
type doorbell struct {
	draws random.Stream
	made  int64 // when the latest message was,
	seen  int64 // and from when the NIC sees it
}

// ring returns when the NIC sees what was made in a cycle.
func (b *doorbell) ring(made int64, d *Delays) (seen int64) {
	if made == b.made {
		return b.seen
	}
	b.made, b.seen = made, made+d.Post
	if d.Jitter > 0 {
		b.seen += int64(b.draws.Below(int(d.Jitter) + 1))
	}
	return b.seen
}

package host

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// record follows a message from its posting until its end. Its packets find it by their Ref. A Ref of 0 marks a
// message that needs none, since it comes from a traffic.Source and its one packet tells all about it.
type record struct {
	traffic.Message
	pair *QueuePair
	ref  uint32

	unposted int  // flits that have been in no work request
	longest  int  // flits of a request, if it belongs to no flow
	held     bool // only its first flit may go
	waits    bool // the NIC has yet to take all of it

	pieces int // that the NIC has taken, and the receiver has not completed
	left   int // flits that are neither delivered nor lost
	lost   bool

	flow *flow   // nil if the workload chose its queue pair
	next *record // of its flow
	long bool    // it holds its queue pair for more than a turn
}

// records recycles them, so that memory follows the messages under way.
type records struct {
	all  []*record // by Ref, less one
	free []*record
}

func (rs *records) get() *record {
	if last := len(rs.free) - 1; last >= 0 {
		r := rs.free[last]
		rs.free = rs.free[:last]
		return r
	}
	r := &record{ref: uint32(len(rs.all) + 1)}
	rs.all = append(rs.all, r)
	return r
}

// record opens that of a message.
func (q *QueuePair) record(m traffic.Message) *record {
	q.inFlight++
	r := q.Group.hosts.records.get()
	*r = record{Message: m, pair: q, ref: r.ref, unposted: m.Flits, left: m.Flits, waits: true}
	return r
}

// nextRequest returns the flits that are posted next.
func (r *record) nextRequest() int {
	switch {
	case r.held:
		return 1
	case r.flow != nil:
		return min(r.flow.cut(r), r.pair.Group.longestRequest(r.Created))
	}
	return min(r.unposted, r.longest)
}

// Progress is the state of a message after one of its packets.
type Progress struct {
	ID, Flits int
	Ended     bool // all of it is delivered or lost
	Lost      bool // some of it is
}

// Deliver says that the last flit of a data packet reached its NIC in that cycle, and whether the NIC completed a
// work request with it. It also tells whether that was right, which has no meaning if packets can be lost.
func (h *Hosts) Deliver(cycle int64, source, destination int, p *hwmodel.Packet, complete bool) (Progress, bool) {
	if p.Ref == 0 {
		return h.endUnrecorded(source, destination, p, Outcome{Cycle: cycle}), complete
	}
	r := h.records.all[p.Ref-1]
	r.left -= int(p.Length)
	if complete {
		r.pieces--
	}
	if r.left == 0 {
		right := complete && r.pieces == 0
		return h.end(cycle, r), right
	}
	if complete {
		if watcher, ok := r.pair.Group.workload.(PieceWatcher); ok {
			watcher.Arrived(r.pair, r.Message)
		}
	}
	return Progress{}, r.pieces > 0 || r.pieces == 0 && r.waits
}

// Lose says that the NACK of a packet, which is not sent again, reached that packet's source in that cycle.
func (h *Hosts) Lose(cycle int64, source, destination int, nack *hwmodel.Packet) Progress {
	if nack.Ref == 0 {
		return h.endUnrecorded(source, destination, nack, Outcome{Cycle: cycle, Lost: true})
	}
	r := h.records.all[nack.Ref-1]
	r.left -= nack.DataFlits()
	r.lost = true
	if r.left == 0 {
		return h.end(cycle, r)
	}
	return Progress{}
}

func (h *Hosts) end(cycle int64, r *record) Progress {
	q, m, lost := r.pair, r.Message, r.lost
	q.inFlight--
	q.Group.pending--
	if r.flow != nil {
		r.flow.ended(r)
	}
	h.records.free = append(h.records.free, r)
	q.Group.workload.Ended(q, m, Outcome{Cycle: cycle, Lost: lost})
	return Progress{ID: m.ID, Flits: m.Flits, Ended: true, Lost: lost}
}

// endUnrecorded takes a message's only packet, or its NACK. Of such messages only a closed loop awaits the ends.
func (h *Hosts) endUnrecorded(source, destination int, p *hwmodel.Packet, outcome Outcome) Progress {
	m := traffic.Message{Created: p.Created, Destination: destination, Flits: p.DataFlits()}
	if g := h.Groups[p.Group]; g.Outstanding > 0 {
		g.workload.Ended(h.All[source].firstPair(g), m, outcome)
	}
	return Progress{Flits: m.Flits, Ended: true, Lost: outcome.Lost}
}

// firstPair takes a group of which the host is a source.
func (h *Host) firstPair(g *Group) *QueuePair {
	pair := 0
	for h.Pairs[pair].Group != g {
		pair++
	}
	return &h.Pairs[pair]
}

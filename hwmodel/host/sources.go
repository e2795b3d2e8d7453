package host

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// sources is the Workload of open and closed loops, and of a trace with one queue pair. Each queue pair has a
// traffic.Source, and gets its next message when the NIC has taken the last.
type sources struct {
	*Group
	completed map[*QueuePair]int // of each closed loop's batch
}

func newSources(g *Group) *sources {
	w := &sources{Group: g, completed: map[*QueuePair]int{}}
	all := traffic.NewSources(g.Group, g.Place, g.Seed())
	for i, q := range g.pairs {
		q.source = &all[i]
		// A shaper may cut a packet, and a packet does not say which of a closed loop's queue pairs it is from,
		// nor what its message's ID is.
		if !g.hosts.Shaped && g.Labels == nil && (g.Outstanding == 0 || g.Pairs() == 1) {
			q.unrecorded = uint16(g.hosts.NIC.MaxPacket)
		}
		q.show()
		if w.mayPost(q) {
			q.Post(q.source.Front)
		}
	}
	return w
}

func (w *sources) mayPost(q *QueuePair) bool {
	return q.source.Front.Created != hwmodel.Never && !w.Halted(w.hosts.Now)
}

func (w *sources) Sent(q *QueuePair, _ traffic.Message) {
	q.source.Pop()
	if w.mayPost(q) {
		q.Post(q.source.Front)
	}
}

// Ended lets a closed loop make new messages, once a batch is complete.
func (w *sources) Ended(q *QueuePair, m traffic.Message, outcome Outcome) {
	if w.Outstanding == 0 {
		return
	}
	delays := &w.hosts.Delays
	made := w.hosts.Now + delays.Poll
	if outcome.Cycle-m.Created > delays.Spin {
		made += delays.Wake
	}
	if w.Batch <= 1 {
		w.replace(q, made)
		return
	}
	w.completed[q]++
	if w.completed[q]%w.Batch == 0 {
		for range w.Batch {
			w.replace(q, made)
		}
	}
}

// replace has a closed loop make a message in that cycle.
func (w *sources) replace(q *QueuePair, made int64) {
	isFront := q.source.Release(made)
	if isFront && w.mayPost(q) {
		q.Post(q.source.Front)
		w.hosts.hardware.Notify(q.Node)
	}
}

// arrivals is the Workload of an open loop whose messages are flows, which the hosts spread over their queue pairs.
type arrivals struct{ *Group }

// mostUnsent is the messages that a source of arrivals has drawn and its NIC has not taken. That bounds their memory.
const mostUnsent = 64

func newArrivals(g *Group) arrivals {
	whole := g.Group
	whole.QueuePairs = 1
	g.feeds = traffic.NewSources(whole, g.Place, g.Seed())
	w := arrivals{g}
	for rank := range g.Sources {
		for range mostUnsent {
			w.draw(rank)
		}
	}
	return w
}

// draw posts a source's next message, which keeps the cycle of its creation however late that is.
func (w arrivals) draw(rank int) {
	source, node := &w.feeds[rank], w.Sources[rank]
	if source.Front.Created != hwmodel.Never {
		w.pending++
		w.sharerAt(node).post(source.Front)
		w.hosts.hardware.Notify(node)
		source.Pop()
	}
}

func (w arrivals) Sent(q *QueuePair, _ traffic.Message)     { w.draw(q.Rank) }
func (arrivals) Ended(*QueuePair, traffic.Message, Outcome) {}

// replay is the Workload of a trace with several queue pairs. After postTrace it leaves all to the hosts.
type replay struct{}

func (g *Group) postTrace() {
	for rank, source := range g.Sources {
		g.PostAll(source, g.Trace[rank])
	}
}

func (replay) Sent(*QueuePair, traffic.Message)           {}
func (replay) Ended(*QueuePair, traffic.Message, Outcome) {}

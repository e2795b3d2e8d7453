package host

import (
	"fmt"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// A Workload decides what the sources of one traffic group send. It posts its first messages when it is made,
// and further ones when it is told of a send or an end, or when its alarm rings. All calls come on one thread.
type Workload interface {
	// Sent says that the NIC has taken all of a message from its queue pair.
	Sent(q *QueuePair, m traffic.Message)
	// Ended says that each flit of a message is delivered or lost.
	Ended(q *QueuePair, m traffic.Message, outcome Outcome)
}

// A PieceWatcher is a Workload that also wants to know when part of a message has arrived.
type PieceWatcher interface {
	// Arrived says that a receiver has completed a work request of a message that has more to come.
	Arrived(q *QueuePair, m traffic.Message)
}

// Outcome says how a message ended.
type Outcome struct {
	Cycle int64 // in which its last flit reached the receiver, or its last NACK the sender
	Lost  bool  // only speculative traffic can be
}

// Workloads makes a group's Workload by name. A program may add its own before it reads a scenario, which
// then names it as a group's pattern.
var Workloads = map[string]func(g *Group) Workload{}

// Group is a traffic group as its Workload sees it.
type Group struct {
	traffic.Group
	Place int // in the scenario
	// BusyUntil is for a workload to set, if it does more than send. It ends no sooner than in this cycle.
	BusyUntil int64

	hosts     *Hosts
	workload  Workload
	pairs     []*QueuePair     // source by source
	feeds     []traffic.Source // by rank, if they belong to no queue pair
	longest   int              // flits of a work request,
	whileIdle int              // and of one that is made before the protocol starts
	pending   int64
	lastMade  int64 // the latest cycle that Post was given
	alarm     int64
	ring      func()
}

// Now returns the cycle that is being run.
func (g *Group) Now() int64 { return max(g.hosts.Now, 0) }

// Seed returns the run's. With random.New and Place it gives the group random streams of its own.
func (g *Group) Seed() uint64 { return g.hosts.Seed }

// QueuePairs returns those of the source of that rank.
func (g *Group) QueuePairs(rank int) []*QueuePair { return g.pairs[rank*g.Pairs():][:g.Pairs()] }

// Post gives a message to a node that is one of the group's sources. It is made in the cycle Created, but
// no sooner than now or the group's Start. Messages for one destination keep their order, and the host
// spreads the others over its queue pairs.
func (g *Group) Post(source int, m traffic.Message) {
	m.Created = max(m.Created, g.Now(), g.Start)
	g.lastMade = max(g.lastMade, m.Created)
	s := g.sharerAt(source)
	if s == nil || !g.admits(m) {
		return
	}
	g.pending++
	s.post(m)
	g.hosts.hardware.Notify(source)
}

// PostAll is Post for many messages, which are in order of Created and none in the past. The caller must
// not change them afterwards.
func (g *Group) PostAll(source int, messages []traffic.Message) {
	s := g.sharerAt(source)
	if s == nil {
		return
	}
	earliest := g.Now()
	for _, m := range messages {
		if !g.admits(m) {
			return
		}
		if m.Created < earliest {
			g.fail("posts a message for cycle %d after cycle %d", m.Created, earliest)
			return
		}
		earliest = m.Created
	}
	g.pending += int64(len(messages))
	s.expect(messages)
	s.host.PostDue()
	g.hosts.hardware.Notify(source)
}

// sharerAt ends the run if the node is none of the group's sources.
func (g *Group) sharerAt(node int) *sharer {
	if 0 <= node && node < len(g.hosts.All) {
		for _, s := range g.hosts.All[node].sharers {
			if s.group == g {
				return s
			}
		}
	}
	g.fail("posts at node %d, which is none of its sources", node)
	return nil
}

// admits ends the run if a plugged-in workload posts what the hardware was not sized for.
func (g *Group) admits(m traffic.Message) bool {
	switch {
	case g.Workload == "" || g.Plan != nil:
		return true
	case m.Destination < 0 || m.Destination >= len(g.hosts.All):
		g.fail("posts a message for node %d, which does not exist", m.Destination)
	case m.Flits < 1 || m.Flits > g.Largest():
		g.fail("posts a message of %d flits; want 1 to %d, the group's message", m.Flits, g.Largest())
	default:
		return true
	}
	return false
}

func (g *Group) fail(format string, args ...any) {
	g.hosts.hardware.Fail(fmt.Errorf("the workload %q %s", g.Workload, fmt.Sprintf(format, args...)))
}

// SetAlarm has a function called at the end of a cycle, or of this one if that has passed. It replaces the
// group's last alarm, and hwmodel.Never cancels that.
func (g *Group) SetAlarm(cycle int64, ring func()) {
	g.alarm, g.ring = max(cycle, g.Now()), ring
	g.hosts.findAlarm()
}

// Pending returns how much a plugged-in workload still waits for: its messages that have not ended, and its alarm.
func (g *Group) Pending() int64 {
	if g.alarm != hwmodel.Never {
		return g.pending + 1
	}
	return g.pending
}

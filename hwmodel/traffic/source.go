// Package traffic makes messages.
package traffic

import (
	"math"

	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// Group describes sources that send alike.
type Group struct {
	Pattern      string // a key of Patterns; unused with a Trace
	Sources      []int
	Destinations []int
	Shift        int // of the patterns "shift" and "adversarial"
	Block        int // destinations in a row that share a switch of a Grid, or a group of a dragonfly; 0 acts as 1

	Load        float64 // flits per source per cycle, from 0 to 1
	Burst       float64 // the mean number of messages in a burst; 0 for Bernoulli arrivals
	Outstanding int     // above 0, in place of Load: messages that each source keeps in flight
	Start, Stop int64   // messages are made from cycle Start until before Stop
	Halt        int64   // above 0: from this cycle the hosts post nothing more, not even what waits

	Sizes         []int     // of messages, in flits
	Least         []int     // if not nil, each size stands for all from this one up to it, which are drawn alike
	Weights       []float64 // how often each size is drawn
	RandomLengths bool      // draw each message's length from 1 to its size

	Trace [][]Message // if not nil, each source's messages in order, in place of all the above

	// Workload, if not empty, is a key of host.Workloads, which then decides what is sent. Sizes bounds its messages.
	Workload string
	// Plan, if not nil, is a host.Plan that does so. Workload is then only its name.
	Plan any
	// Peers, if above 0, is the most flows that a source of a Plan sends at once.
	Peers int
	// Labels, if not nil, has the names that a file gives the messages.
	Labels Labels
	// Unordered makes each message a flow of its own, which need not wait for earlier ones to its destination.
	Unordered bool
	// Lead is the cycles at the start of a run which are of no interest, as the group's file leaves them idle by custom.
	Lead int64

	Class int
	Lane  *int // of its class, in which all its flows begin; nil spreads them

	Application
	Phasing
}

// Labels names messages by their IDs.
type Labels interface{ Label(id int) string }

// LabelList is the Labels of messages whose IDs count from 0.
type LabelList []string

// Label returns one of the list.
func (l LabelList) Label(id int) string { return l[id] }

// Application says how each source of a group uses its NIC.
type Application struct {
	QueuePairs int   // 0 acts as 1. Each has its own closed loop, or its share of the load
	Batch      int   // above 1: a closed loop replaces its messages only that many at a time
	Weight     uint8 // to Justitia; 0 marks a latency application, which is not paced
}

// Pairs returns the queue pairs of each source.
func (a Application) Pairs() int { return max(a.QueuePairs, 1) }

// SharesPairs tells whether the hosts spread the flows of a trace, a workload or an unordered open loop over its queue
// pairs as they come. The flows of phases that always fit have one each.
func (g Group) SharesPairs() bool {
	switch {
	case g.Trace == nil:
		return g.Workload != "" || g.Unordered && g.Pairs() > 1
	case g.Phases == 0:
		return g.Pairs() > 1
	}
	return g.flowsPerPhase() > g.Pairs()
}

// Halted tells whether the hosts post nothing more of the group in that cycle.
func (g *Group) Halted(now int64) bool { return g.Halt > 0 && now >= g.Halt }

// Lanes returns those in which the group's flows may begin: the one that it has chosen, or else its class's.
func (g *Group) Lanes(all *hwmodel.Lanes) (first, count int) {
	first, count = all.Span(g.Class)
	if g.Lane != nil {
		return first + *g.Lane, 1
	}
	return first, count
}

// Lossy tells whether the group's dropped packets stay lost.
func (g *Group) Lossy(lanes *hwmodel.Lanes) bool {
	return lanes.Speculative && g.Class == lanes.Classes()-1
}

// MostFlows returns how many the source of that rank can have at once, if its queue pairs are shared.
func (g *Group) MostFlows(rank int) int {
	switch {
	case g.Peers > 0:
		return g.Peers
	case g.Trace == nil && g.Unordered:
		return math.MaxInt
	case g.Trace == nil:
		return len(g.Destinations)
	case g.Unordered:
		return len(g.Trace[rank])
	}
	destinations := map[int]bool{}
	for _, m := range g.Trace[rank] {
		destinations[m.Destination] = true
	}
	return len(destinations)
}

// TraceMessages counts those of the group's trace, over all sources.
func (g *Group) TraceMessages() (count int64) {
	for _, messages := range g.Trace {
		count += int64(len(messages))
	}
	return count
}

// Span returns the cycles from which, and until before which, the group makes
// messages. It is empty if the group makes none.
func (g *Group) Span() (from, until int64) {
	if g.Load > 0 || g.Outstanding > 0 {
		return g.Start, g.Stop
	}
	from = hwmodel.Never
	for _, messages := range g.Trace {
		from = min(from, messages[0].Created)
		until = max(until, messages[len(messages)-1].Created+1)
	}
	return from, until
}

// Message is a number of flits for one destination.
type Message struct {
	Created     int64 // hwmodel.Never while the source has no more
	Destination int
	Flits       int
	ID          int // its workload's own, which gets it back
}

// Source is one node's queue of a group's messages. The queue has no bound yet
// takes no memory: a message is drawn only when the one before it has left.
type Source struct {
	Front Message // the oldest message not yet sent; it may lie in the future
	*process
	draws random.Stream
	rank  int   // in its group
	count int64 // messages left in the burst or closed loop's first round, or taken from the trace

	released []int64 // of a closed loop: when the messages behind Front were made
	taken    int     // of released
}

// process is what a group's sources share.
type process struct {
	Group
	pattern    Pattern
	gap, burst *random.Geometric
	varied     bool
	bounds     []uint64 // a draw below bounds[i] picks size i or a smaller one
}

// NewSources returns the sources of the group at that place in the scenario: one for
// each queue pair, node by node. Those of phases and of shared pairs make nothing.
func NewSources(g Group, place int, seed uint64) []Source {
	p := &process{Group: g}
	if g.Phases > 0 || g.SharesPairs() {
		p.Trace = nil
	} else if g.Trace == nil {
		draws := random.New(seed, uint64(place))
		p.Load /= float64(g.Pairs())
		p.pattern = Patterns[g.Pattern](&g, &draws)
		p.prepare()
	}
	sources := make([]Source, len(g.Sources)*g.Pairs())
	for i := range sources {
		rank, pair := i/g.Pairs(), i%g.Pairs()
		sources[i] = Source{
			Front: Message{Created: g.Start - 1, Flits: 1}, process: p, rank: rank, count: int64(g.Outstanding),
			draws: random.New(seed, uint64(place), uint64(pair)<<32|uint64(g.Sources[rank])),
		}
		sources[i].Pop()
	}
	return sources
}

func (p *process) prepare() {
	if p.Burst > 0 {
		idle := float64(p.Burst * p.meanMessage() * (1 - p.Load))
		p.gap = random.NewGeometric(p.Load / (p.Load + idle))
		p.burst = random.NewGeometric(1 / p.Burst)
	} else if p.Outstanding == 0 {
		p.gap = random.NewGeometric(p.Load / p.meanMessage())
	}
	p.varied, p.bounds = p.Varied(), p.sizeBounds()
}

// Pop replaces Front by the next message.
func (s *Source) Pop() {
	m, newDestination := &s.Front, true
	switch {
	case s.burst == nil && s.gap != nil:
		m.Created += 1 + s.gap.Draw(&s.draws)
	case s.burst != nil && s.count > 0: // a burst's messages follow each other at the link's rate
		m.Created += int64(m.Flits)
		s.count--
		newDestination = false
	case s.burst != nil:
		m.Created += int64(m.Flits) + s.gap.Draw(&s.draws)
		s.count = s.burst.Draw(&s.draws)
	case s.Trace != nil:
		s.popTrace()
		return
	case s.count > 0:
		m.Created = s.Start
		s.count--
	case len(s.released) > 0:
		m.Created = s.takeReleased()
	default:
		m.Created = hwmodel.Never
		return
	}
	if newDestination {
		m.Destination = s.pattern(s.rank, &s.draws)
	}
	m.Flits = s.Sizes[0]
	if s.varied {
		m.Flits = s.drawSize(&s.draws)
	}
	if s.RandomLengths {
		m.Flits = 1 + s.draws.Below(m.Flits)
	}
	if m.Created >= s.Stop {
		m.Created = hwmodel.Never
	}
}

func (s *Source) popTrace() {
	s.Front.Created = hwmodel.Never
	if messages := s.Trace[s.rank]; int(s.count) < len(messages) {
		s.Front = messages[s.count]
		s.count++
	}
}

// takeReleased returns when the oldest waiting message of a closed loop was made.
func (s *Source) takeReleased() (created int64) {
	created = s.released[s.taken]
	s.taken++
	if left := s.released[s.taken:]; len(left) == 0 {
		s.released, s.taken = s.released[:0], 0
	} else if len(left) <= s.taken {
		s.released, s.taken = append(s.released[:0], left...), 0
	}
	return created
}

// LastDestination returns that of the message of a trace that left last, or -1 if none has.
func (s *Source) LastDestination() int {
	left := int(s.count)
	if s.Front.Created != hwmodel.Never {
		left--
	}
	if left == 0 {
		return -1
	}
	return s.Trace[s.rank][left-1].Destination
}

// Release tells a closed loop that one of its messages has ended, so that it makes
// another in cycle now. It tells whether that one is the new Front.
func (s *Source) Release(now int64) bool {
	s.released = append(s.released, now)
	if s.Front.Created != hwmodel.Never {
		return false
	}
	s.Pop()
	return true
}

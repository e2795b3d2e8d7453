package host

import (
	"math"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// PhaseLog tells of the phases that have ended.
type PhaseLog struct {
	Phases []Phase
	// OnFlow, if not nil, is told of every flow when its phase ends.
	OnFlow func(phase int, flow *Flow)
}

// Phase sums up one that has ended.
type Phase struct {
	Start, End int64 // the cycles in which it began, and its last flit was delivered
	Flows      int
	Flits      int64
	Bound      int64 // the most flits that one node sends or receives: no routing or schedule takes fewer cycles
	Worst      Load  // the most on any link, each field by itself; zero if flows have no fixed paths
	// With rates: the cycles until they applied, and the furthest that a flow's rate was
	// from its own, as a share of that.
	SetUp     int64
	RateError float64
}

// Flow is a message of a phase.
type Flow struct {
	traffic.Flow
	Group     int
	Delivered int64
	// With rates, in flits per cycle: the one that it was given, and the one that it had from then until its delivery.
	Rate, Measured float64

	pair  *QueuePair // with rates
	setUp bool       // its first flit has arrived
}

// phases is the Workload of all groups that have them. A barrier that takes no time parts one from the next.
// A message's ID is its flow's number in the phase, unless it has a label to be found by.
type phases struct {
	hosts  *Hosts
	alarm  *Group // the first lends it
	groups []phasedGroup
	log    *PhaseLog

	current            Phase
	flows              []Flow         // of the current phase, if rates or OnFlow need them
	numbers            map[[2]int]int // of the flows with labels, by their groups' places and their IDs
	settingUp, running int            // flows
	loads              linkLoads
	worstLink          int // has current.Worst.Flits

	dealt []traffic.Flow // scratch
	path  []Hop          // likewise
}

// phasedGroup is one group's share of the Workload.
type phasedGroup struct {
	*phases
	group  *Group
	dealer *traffic.Phases
}

func newPhases(first *Group, log *PhaseLog) *phases {
	net := first.hosts.Network
	p := &phases{hosts: first.hosts, alarm: first, log: log, numbers: map[[2]int]int{}}
	p.loads.all = make([]Load, len(net.Switches)*net.Ports+len(net.Nodes))
	return p
}

func (p *phases) join(g *Group) Workload {
	joined := phasedGroup{phases: p, group: g, dealer: traffic.NewPhases(g.Group, g.Place, g.Seed())}
	p.groups = append(p.groups, joined)
	p.awaitNext()
	return &joined
}

func (p *phases) awaitNext() {
	ready := int64(hwmodel.Never)
	for _, g := range p.groups {
		ready = min(ready, g.dealer.ReadyAt())
	}
	p.alarm.SetAlarm(ready, p.begin)
}

// begin posts the flows of all groups that are ready.
func (p *phases) begin() {
	now := p.hosts.Now
	p.current = Phase{Start: now}
	p.flows = p.flows[:0]
	clear(p.numbers)
	p.settingUp = 0
	p.loads.clear()
	for i := range p.groups {
		if g := &p.groups[i]; g.dealer.ReadyAt() <= now {
			g.deal()
		}
	}
}

// deal gives the group's sources their next flows.
func (p *phasedGroup) deal() {
	p.dealt = p.dealer.Deal(p.dealt[:0], p.current.Start)
	for i := range p.dealt {
		p.count(&p.dealt[i])
	}
	if p.group.SharesPairs() {
		p.share(p.dealt)
		return
	}
	for _, flow := range p.dealt {
		q := p.group.QueuePairs(flow.Rank)[flow.Pair]
		if p.hosts.Rates {
			p.setUp(q, &p.flows[p.number(q, flow.Message)])
		} else {
			q.Post(flow.Message)
		}
	}
}

// count gives a flow its number, and adds it to the phase.
func (p *phasedGroup) count(flow *traffic.Flow) {
	if p.group.Labels == nil {
		flow.ID = p.current.Flows
	} else {
		p.numbers[[2]int{p.group.Place, flow.ID}] = p.current.Flows
	}
	p.current.Flows++
	p.current.Flits += int64(flow.Flits)
	p.running++
	p.settingUp++
	if p.hosts.Rates || p.log.OnFlow != nil {
		p.flows = append(p.flows, Flow{Flow: *flow, Group: p.group.Place})
	}
}

// number returns that of a message's flow in the phase.
func (p *phases) number(q *QueuePair, m traffic.Message) int {
	if q.Group.Labels == nil {
		return m.ID
	}
	return p.numbers[[2]int{q.Group.Place, m.ID}]
}

// share leaves the queue pairs of a trace's flows, which come source by source, to their hosts.
func (p *phasedGroup) share(flows []traffic.Flow) {
	var messages []traffic.Message
	for i, flow := range flows {
		messages = append(messages, flow.Message)
		if i == len(flows)-1 || flows[i+1].Source != flow.Source {
			p.group.PostAll(flow.Source, messages)
			messages = nil
		}
	}
}

// Sent deals more flows when a queue pair runs out. So memory follows those under way, not all of a phase.
func (p *phasedGroup) Sent(q *QueuePair, _ traffic.Message) {
	if q.Empty() && p.dealer.Continues() {
		p.deal()
	}
}

func (p *phases) Ended(q *QueuePair, m traffic.Message, outcome Outcome) {
	p.Arrived(q, m)
	p.current.End = outcome.Cycle
	if len(p.flows) > 0 {
		p.flows[p.number(q, m)].Delivered = outcome.Cycle
	}
	if !p.hosts.Rates {
		p.weigh(q.Node, m)
	}
	p.running--
	if p.running == 0 {
		p.alarm.SetAlarm(p.hosts.Now, p.end)
	}
}

// end closes the phase's accounts, and has its circuits torn down.
func (p *phases) end() {
	if p.hosts.Rates && p.current.SetUp == 0 {
		p.weighAll()
	}
	for i := range p.flows {
		flow := &p.flows[i]
		if flow.Rate > 0 {
			flow.Measured = float64(flow.Flits) / float64(flow.Delivered-p.current.Start-p.current.SetUp)
			p.current.RateError = max(p.current.RateError, math.Abs(flow.Measured/flow.Rate-1))
		}
		if p.log.OnFlow != nil {
			told := *flow // the list is used again
			p.log.OnFlow(len(p.log.Phases), &told)
		}
	}
	p.log.Phases = append(p.log.Phases, p.current)
	p.alarm.SetAlarm(p.hosts.hardware.TearDown(), p.awaitNext)
}

// WorstLink returns the Link that carries the most flits in the current phase.
func (h *Hosts) WorstLink() int { return h.phases.worstLink }

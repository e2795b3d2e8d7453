package fabric

import (
	"math"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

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

	pair  int  // at its source
	setUp bool // its first flit has arrived
}

// phases runs those of all groups. A barrier that takes no time parts one from the next.
type phases struct {
	*software
	groups    map[int]*traffic.Phases // by place in the scenario
	order     []int                   // of those places
	dealt     []traffic.Flow
	flows     []*Flow // of this phase, if rates or OnFlow need them
	current   Phase
	loads     linkLoads
	worstLink int // has current.Worst.Flits

	settingUp, running int // flows
	next               int64
	then               func() // is due in cycle next
	tearDownAt         int64
}

// newPhases returns nil if the traffic has none.
func newPhases(s *software) *phases {
	p := &phases{software: s, groups: map[int]*traffic.Phases{}, tearDownAt: hwmodel.Never}
	for place, g := range s.config.Groups {
		if g.Phases > 0 {
			p.groups[place], p.order = traffic.NewPhases(g, place, s.config.Seed), append(p.order, place)
		}
	}
	if p.order == nil {
		return nil
	}
	p.loads.all = make([]Load, len(s.links))
	p.awaitNext()
	return p
}

// at books the next step, for the end of a cycle.
func (p *phases) at(cycle int64, step func()) {
	p.next, p.then = cycle, step
	p.nextSoftware, p.nextChore = min(p.nextSoftware, cycle), min(p.nextChore, cycle)
}

func (p *phases) run() (next int64) {
	for p.next <= p.now {
		p.next = hwmodel.Never
		p.then()
	}
	return p.next
}

func (p *phases) done() bool { return p.running == 0 && p.next == hwmodel.Never }

func (p *phases) awaitNext() {
	ready := int64(hwmodel.Never)
	for _, place := range p.order {
		ready = min(ready, p.groups[place].ReadyAt())
	}
	p.at(max(ready, p.now), p.begin)
}

// begin posts the flows of all groups that are ready.
func (p *phases) begin() {
	p.flows, p.current, p.settingUp = p.flows[:0], Phase{Start: p.now}, 0
	p.loads.clear()
	for _, place := range p.order {
		if p.groups[place].ReadyAt() <= p.now {
			p.deal(place)
		}
	}
}

// dealMore follows a queue pair's running out of flows. So memory follows those under way, not all of a phase.
func (p *phases) dealMore(place int) {
	if p.groups[place].Continues() {
		p.deal(place)
	}
}

// deal gives the sources of the group at that place their next flows.
func (p *phases) deal(place int) {
	p.dealt = p.groups[place].Deal(p.dealt[:0], p.current.Start)
	flows := make([]Flow, len(p.dealt))
	for i, dealt := range p.dealt {
		flows[i] = Flow{Flow: dealt, Group: place}
		p.current.Flits += int64(dealt.Flits)
		if p.config.Rates || p.Ledger.OnFlow != nil {
			p.flows = append(p.flows, &flows[i])
		}
	}
	p.current.Flows += len(flows)
	p.running += len(flows)
	p.settingUp += len(flows)
	if p.config.Groups[place].SharesPairs() {
		p.share(flows)
		return
	}
	transfers := make([]transfer, len(flows))
	for i := range flows {
		transfers[i] = transfer{Message: flows[i].Message, flow: &flows[i]}
		p.assign(&transfers[i])
	}
}

// assign puts a flow on the queue pair that it was dealt. With rates, it sends only its first flit for now.
func (p *phases) assign(x *transfer) {
	flow := x.flow
	h, n := &p.hosts[flow.Source], &p.nodes[flow.Source]
	flow.pair = h.firstPair(flow.Group) + flow.Pair
	p.open(h, flow.pair, x)
	n.threads[flow.pair].join(x)
	if len(n.threads[flow.pair].line) > 1 {
		return
	}
	p.postIfIdle(h, flow.pair)
	if p.config.Rates {
		n.shaper.Gaps[flow.pair] = 0
		h.pairs[flow.pair].unposted, n.requests[flow.pair].Flits = uint32(flow.Flits-1), 1
	}
	p.nudge(h.node)
}

// share hands a trace's flows, which come source by source, to their sharers.
func (p *phases) share(flows []Flow) {
	for len(flows) > 0 {
		h, n := &p.hosts[flows[0].Source], &p.nodes[flows[0].Source]
		sh := n.sharers[slices.IndexFunc(n.sharers, func(sh *sharer) bool { return int(sh.group) == flows[0].Group })]
		count := 0
		for ; count < len(flows) && flows[count].Source == int(h.node); count++ {
			sh.coming = append(sh.coming, flows[count].Message)
		}
		sh.flows, flows = flows[:count], flows[count:]
		p.postDue(h)
		p.nudge(h.node)
	}
}

// reached notes that a flow has found its path. When all have, their rates can be worked out.
func (p *phases) reached(flow *Flow) {
	if flow.setUp {
		return
	}
	flow.setUp = true
	if p.settingUp--; p.settingUp == 0 && p.config.Rates {
		p.at(p.now, p.probe)
	}
}

func (p *phases) ended(flow *Flow, cycle int64) {
	p.reached(flow)
	flow.Delivered, p.current.End = cycle, cycle
	if !p.config.Rates {
		p.weigh(flow)
	}
	p.running--
	if p.running == 0 {
		p.at(p.now, p.end)
	}
}

// end closes the phase's accounts, and has its circuits torn down.
func (p *phases) end() {
	if p.config.Rates && p.current.SetUp == 0 {
		p.weighAll()
	}
	for _, flow := range p.flows {
		if flow.Rate > 0 {
			flow.Measured = float64(flow.Flits) / float64(flow.Delivered-p.current.Start-p.current.SetUp)
			p.current.RateError = max(p.current.RateError, math.Abs(flow.Measured/flow.Rate-1))
		}
		if p.Ledger.OnFlow != nil {
			p.Ledger.OnFlow(len(p.Ledger.Phases), flow)
		}
	}
	if p.Ledger.Phases = append(p.Ledger.Phases, p.current); p.config.Switch.Routing != hwmodel.CircuitRouting {
		p.awaitNext()
		return
	}
	for p.tearDownAt = p.now + 1; p.levelDueAt(p.tearDownAt); { // a switch takes one write a cycle
		p.tearDownAt++
	}
	p.at(p.tearDownAt, p.tearDown)
}

func (p *phases) tearDown() {
	for _, s := range p.switches {
		s.Circuits.TearDown()
	}
	p.awaitNext()
}

// TearsDown tells whether software tears a switch's circuits down in the cycle that is about to run.
func (s *Socket) TearsDown() bool {
	software := s.fabric.software
	return software != nil && software.phases != nil && software.phases.tearDownAt == s.fabric.now
}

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
	// With rates: the cycles until they applied, and the furthest that a flow's rate was from its own, as a share of that.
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
	groups  map[int]*traffic.Phases // by place in the scenario
	order   []int                   // of those places
	dealt   []traffic.Flow
	flows   []Flow
	current Phase
	loads   linkLoads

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

// begin posts the flows of all groups that are ready. With rates, each sends only its first flit for now.
func (p *phases) begin() {
	p.flows, p.current = p.flows[:0], Phase{Start: p.now}
	for _, place := range p.order {
		if p.groups[place].ReadyAt() > p.now {
			continue
		}
		p.dealt = p.groups[place].Deal(p.dealt[:0], p.now)
		for _, dealt := range p.dealt {
			h := &p.hosts[dealt.Source]
			pair := dealt.Pair + slices.IndexFunc(h.pairs, func(q queuePair) bool { return int(q.group) == place })
			n, q := &p.nodes[h.node], &h.pairs[pair]
			q.Front, n.threads[pair].flow, n.shaper.Gaps[pair] = dealt.Message, uint32(len(p.flows)), 0
			if p.post(h, pair); p.config.Rates {
				q.unposted, n.requests[pair].Flits = uint32(dealt.Flits-1), 1
			}
			p.nudge(h.node)
			p.flows, p.current.Flits = append(p.flows, Flow{Flow: dealt, Group: place, pair: pair}), p.current.Flits+int64(dealt.Flits)
		}
	}
	p.current.Flows, p.running, p.settingUp = len(p.flows), len(p.flows), len(p.flows)
}

// arrived follows a piece of any message that has more to come.
func (p *phases) arrived(packet *hwmodel.Packet) {
	if m := p.posted[packet.Ref]; p.settingUp > 0 && p.groups[int(packet.Group)] != nil {
		p.reached(&p.flows[p.nodes[m.node].threads[m.pair].flow])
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

func (p *phases) ended(flow uint32, cycle int64) {
	p.reached(&p.flows[flow])
	p.flows[flow].Delivered, p.current.End = cycle, cycle
	if p.running--; p.running == 0 {
		p.at(p.now, p.end)
	}
}

// end closes the phase's accounts, and has its circuits torn down.
func (p *phases) end() {
	if p.current.SetUp == 0 {
		p.weigh()
	}
	for i := range p.flows {
		flow := &p.flows[i]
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

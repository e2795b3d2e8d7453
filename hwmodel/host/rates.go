package host

import (
	"math"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// The rates of a phase are worked out by software beside each switch and NIC, which
// knows only its own links. A flow's first flit goes ahead, and adds the flow's size to
// each link that it takes. When all have arrived, a probe follows each path, and brings
// back the largest sum W that it met. The flow then gets size / W of a link. So no link is
// asked for more than it carries, and the phase takes as long as its worst link needs.
// With Config.CommonFinish the barrier before the start spreads the largest W of all, and
// every flow takes that: the phase is no longer, and only the worst link is full.

// Load is what a phase puts on a link.
type Load struct {
	Flows int
	Flits int64
}

type linkLoads struct {
	all  []Load // by Hop.Link
	used []int
}

func (l *linkLoads) add(link, flits int) *Load {
	load := &l.all[link]
	if load.Flows == 0 {
		l.used = append(l.used, link)
	}
	load.Flows++
	load.Flits += int64(flits)
	return load
}

func (l *linkLoads) clear() {
	for _, link := range l.used {
		l.all[link] = Load{}
	}
	l.used = l.used[:0]
}

// pathOf returns a flow's links, until the next call.
func (p *phases) pathOf(source, destination int) []Hop {
	p.path = p.hosts.hardware.AppendPath(p.path[:0], source, destination)
	return p.path
}

// weigh adds a flow to the load of each link that it takes.
func (p *phases) weigh(source int, m traffic.Message) {
	worst := &p.current.Worst
	for _, hop := range p.pathOf(source, m.Destination) {
		load := p.loads.add(hop.Link, m.Flits)
		if hop.AtNode {
			p.current.Bound = max(p.current.Bound, load.Flits)
		}
		if load.Flits > worst.Flits {
			p.worstLink = hop.Link
		}
		if p.hosts.FixedPaths {
			*worst = Load{max(worst.Flows, load.Flows), max(worst.Flits, load.Flits)}
		}
	}
}

func (p *phases) weighAll() {
	p.loads.clear()
	for i := range p.flows {
		p.weigh(p.flows[i].Source, p.flows[i].Message)
	}
}

// setUp sends a flow's first flit, at no rate.
func (p *phases) setUp(q *QueuePair, flow *Flow) {
	flow.pair = q
	p.hosts.hardware.Settings(q.Node).Gaps[q.Index] = 0
	q.PostHeld(flow.Message)
}

// Arrived notes that a flow has found its path. When all have, their rates can be worked out.
func (p *phases) Arrived(q *QueuePair, m traffic.Message) {
	if !p.hosts.Rates || p.flows[p.number(q, m)].setUp {
		return
	}
	p.flows[p.number(q, m)].setUp = true
	p.settingUp--
	if p.settingUp == 0 {
		p.alarm.SetAlarm(p.hosts.Now, p.probe)
	}
}

// probe works out the rates. The probes take no room on the links, and as long as a
// packet that meets no other. The flows start together when the last probe is back.
func (p *phases) probe() {
	p.weighAll()
	var longest int64
	for i := range p.flows {
		flow := &p.flows[i]
		var heaviest, cycles int64
		if p.hosts.CommonFinish {
			heaviest = p.current.Worst.Flits
		}
		for _, hop := range p.pathOf(flow.Source, flow.Destination) {
			heaviest = max(heaviest, p.loads.all[hop.Link].Flits)
			cycles += hop.Cycles
		}
		longest = max(longest, 2*cycles)
		if flow.Flits > 1 {
			flow.Rate = float64(flow.Flits) / float64(heaviest)
		}
	}
	p.alarm.SetAlarm(p.hosts.Now+longest, p.release)
}

// release sets each source's injection scheduler, and posts the rest of its flows.
func (p *phases) release() {
	p.current.SetUp = p.hosts.Now - p.current.Start
	sums := make(map[int]float64, len(p.flows)) // of the rates, by source
	for i := range p.flows {
		flow := &p.flows[i]
		if flow.Rate == 0 {
			continue
		}
		sums[flow.Source] += flow.Rate
		settings := p.hosts.hardware.Settings(flow.Source)
		settings.Gaps[flow.pair.Index] = gapOf(flow.Rate)
		settings.Pace = gapOf(sums[flow.Source])
		flow.pair.Release()
	}
}

// gapOf returns the cycles between flits at a rate, as the injection scheduler takes them.
func gapOf(rate float64) int64 {
	return int64(min(math.Round(hwmodel.Unity/rate), 1<<hwmodel.GapBits-1))
}

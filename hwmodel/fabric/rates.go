package fabric

import (
	"iter"
	"math"

	"hwsim/hwmodel"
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
	all  []Load // as Fabric.links
	used []int
}

func (l *linkLoads) add(link, flits int) *Load {
	load := &l.all[link]
	if load.Flows == 0 {
		l.used = append(l.used, link)
	}
	load.Flows, load.Flits = load.Flows+1, load.Flits+int64(flits)
	return load
}

func (l *linkLoads) clear() {
	for _, link := range l.used {
		l.all[link] = Load{}
	}
	l.used = l.used[:0]
}

// path yields the links of a flow that has been set up, as places in Fabric.links. Where flows
// have no fixed paths, that is the first and the last alone.
func (f *Fabric) path(flow *Flow) iter.Seq[int] {
	source, destination := f.addresses[flow.Source], f.addresses[flow.Destination]
	return func(yield func(int) bool) {
		link := len(f.switches)*f.ports + flow.Source
		for yield(link) && int(f.links[link].unit) < len(f.switches) {
			l := &f.links[link]
			if last := f.config.Network.Nodes[flow.Destination].Peer; !f.config.FixedPaths() {
				link = last.Index*f.ports + last.Port
			} else if socket := f.socketOf(l.unit); socket != nil {
				link = int(l.unit)*f.ports + socket.paths[[2]uint32{source, destination}]
			} else {
				link = int(l.unit)*f.ports + f.switches[l.unit].PathOf(int(l.port), source, destination)
			}
		}
	}
}

// weigh adds a flow to the load of each link that it takes.
func (p *phases) weigh(flow *Flow) {
	worst := &p.current.Worst
	for link := range p.path(flow) {
		load := p.loads.add(link, flow.Flits)
		if switches := len(p.switches); link >= switches*p.ports || int(p.links[link].unit) >= switches {
			p.current.Bound = max(p.current.Bound, load.Flits)
		}
		if load.Flits > worst.Flits {
			p.worstLink = link
		}
		if p.config.FixedPaths() {
			*worst = Load{max(worst.Flows, load.Flows), max(worst.Flits, load.Flits)}
		}
	}
}

func (p *phases) weighAll() {
	p.loads.clear()
	for _, flow := range p.flows {
		p.weigh(flow)
	}
}

// probe works out the rates. The probes take no room on the links, and as long as a
// packet that meets no other. The flows start together when the last probe is back.
func (p *phases) probe() {
	p.weighAll()
	var longest int64
	for _, flow := range p.flows {
		var heaviest, cycles int64
		if p.config.CommonFinish {
			heaviest = p.current.Worst.Flits
		}
		for link := range p.path(flow) {
			heaviest = max(heaviest, p.loads.all[link].Flits)
			cycles += int64(int(p.links[link].latency) + hwmodel.DepartureDelay + p.config.Switch.Speedup)
		}
		if longest = max(longest, 2*cycles); flow.Flits > 1 {
			flow.Rate = float64(flow.Flits) / float64(heaviest)
		}
	}
	p.at(p.now+longest, p.release)
}

// release sets each source's injection scheduler, and posts the rest of its flows.
func (p *phases) release() {
	p.current.SetUp = p.now - p.current.Start
	sums := make(map[int]float64, len(p.flows))
	gap := func(rate float64) int64 { return int64(min(math.Round(hwmodel.Unity/rate), 1<<hwmodel.GapBits-1)) }
	for _, flow := range p.flows {
		if flow.Rate == 0 {
			continue
		}
		h, n := &p.hosts[flow.Source], &p.nodes[flow.Source]
		q, w := &h.pairs[flow.pair], &n.requests[flow.pair]
		sums[flow.Source] += flow.Rate
		n.shaper.Gaps[flow.pair], n.shaper.Pace = gap(flow.Rate), gap(sums[flow.Source])
		w.Created, w.Flits, w.Label, q.unposted = n.threads[flow.pair].ring(p.now, &p.config.Delays), q.unposted, p.label(h), 0
		p.nudge(h.node)
	}
}

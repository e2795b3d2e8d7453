package traffic

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// The patterns that exist only as phases.
const (
	AllToAll = "all-to-all"
	Stencil  = "stencil"
)

// Phasing says how a group's messages form phases, each of which waits for the one before to end.
type Phasing struct {
	Phases int // above 0: there are that many. A trace has 1 here, and says itself
	Flows  int // of each source in a phase
	// Barrier, if above 0, ends a phase after that many flows of each source; the rest follow in further ones.
	Barrier int
	Grid    []int // the destinations' dimensions, fastest first: of a stencil, a neighbor or a tornado
	// Numbers gives the phase of each message of a Trace, which is in their order.
	// Without it a phase is the messages that are due when it begins.
	Numbers [][]int32
}

// flowsPerPhase returns the most that a source has between two barriers.
func (p *Phasing) flowsPerPhase() int {
	if p.Barrier > 0 {
		return min(p.Flows, p.Barrier)
	}
	return p.Flows
}

// Flow is a message of a phase.
type Flow struct {
	Message
	Source int
	Rank   int // of the source in its group
	Pair   int // which of the group's queue pairs there
}

// Phases deals out a group's phases.
type Phases struct {
	process
	draws  random.Stream
	places []int // of the sources, among the destinations
	dealt  int   // flows of each source so far, or for a trace:
	taken  []int // by source
}

// NewPhases returns those of the group at that place in the scenario.
func NewPhases(g Group, place int, seed uint64) *Phases {
	p := &Phases{
		process: process{Group: g, bounds: g.sizeBounds()},
		draws:   random.New(seed, uint64(place)),
		taken:   make([]int, len(g.Trace)),
	}
	if g.Trace == nil {
		p.places = g.places()
	}
	return p
}

// ReadyAt returns the first cycle in which the next phase may begin, or hwmodel.Never after the last.
func (p *Phases) ReadyAt() int64 {
	if p.Trace == nil && p.dealt < p.Phases*p.Flows {
		return p.Start
	}
	_, cycle := p.front()
	return cycle
}

// front returns the lowest phase of a trace's remaining messages, and when its first is due.
func (p *Phases) front() (number int32, cycle int64) {
	cycle = hwmodel.Never
	for rank, next := range p.taken {
		if next == len(p.Trace[rank]) {
			continue
		}
		n, due := p.number(rank, next), p.Trace[rank][next].Created
		if cycle == hwmodel.Never || n < number || n == number && due < cycle {
			number, cycle = n, due
		}
	}
	return number, cycle
}

func (p *Phases) number(rank, message int) int32 {
	if p.Numbers == nil {
		return 0
	}
	return p.Numbers[rank][message]
}

// Continues tells whether the phase that Deal has begun has further flows.
func (p *Phases) Continues() bool { return p.Trace == nil && p.dealt%p.Flows%p.flowsPerPhase() != 0 }

// Deal appends the next flows of a phase that begins, or began, in cycle now: all
// of a trace's, and of a pattern's one for each queue pair.
func (p *Phases) Deal(flows []Flow, now int64) []Flow {
	if p.Trace != nil {
		return p.dealTrace(flows, now)
	}
	first := p.dealt % p.Flows
	untilBarrier := p.flowsPerPhase() - first%p.flowsPerPhase()
	for pair := range min(p.Pairs(), untilBarrier, p.Flows-first) {
		pattern := p.patternOf(first + pair)
		for rank, source := range p.Sources {
			m := Message{Created: now, Destination: pattern(rank, &p.draws), Flits: p.drawSize(&p.draws)}
			flows = append(flows, Flow{Message: m, Source: source, Rank: rank, Pair: pair})
		}
		p.dealt++
	}
	return flows
}

func (p *Phases) dealTrace(flows []Flow, now int64) []Flow {
	number, _ := p.front()
	for rank, messages := range p.Trace {
		for flow := 0; flow < p.flowsPerPhase() && p.taken[rank] < len(messages); flow++ {
			m := messages[p.taken[rank]]
			if p.number(rank, p.taken[rank]) != number || p.Numbers == nil && m.Created > now {
				break
			}
			m.Created = max(m.Created, now)
			flows = append(flows, Flow{Message: m, Source: p.Sources[rank], Rank: rank, Pair: flow % p.Pairs()})
			p.taken[rank]++
		}
	}
	return flows
}

// patternOf returns the pattern of each source's flow of that number. Any ordinary
// pattern is drawn anew, so that several permutations differ.
func (p *Phases) patternOf(flow int) Pattern {
	nodes := p.Destinations
	switch p.Pattern {
	case AllToAll:
		return func(rank int, _ *random.Stream) int { return nodes[(p.places[rank]+1+flow)%len(nodes)] }
	case Stencil:
		stride, side := 1, p.Grid[flow/2]
		for _, faster := range p.Grid[:flow/2] {
			stride *= faster
		}
		step := [...]int{1, side - 1}[flow%2]
		return func(rank int, _ *random.Stream) int {
			here := p.places[rank] / stride % side
			return nodes[p.places[rank]+((here+step)%side-here)*stride]
		}
	}
	return Patterns[p.Pattern](&p.Group, &p.draws)
}

// Package traffic makes messages, and cuts them into packets at hosts that obey
// a link's credits.
package traffic

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
)

// Group describes sources that send alike.
type Group struct {
	Pattern       string // a key of Patterns
	Sources       []int
	Destinations  []int
	Load          float64 // flits per source per cycle, from 0 to 1
	Message       int     // flits
	RandomLengths bool    // draw each message's length from 1 to Message
	Burst         float64 // the mean number of messages in a burst; 0 for Bernoulli arrivals
	Start, Stop   int64   // messages are made from cycle Start until before Stop
	Class         int
	Budget        int // of its packets, if the class is speculative
}

// MeanMessage returns the mean length of the group's messages.
func (g *Group) MeanMessage() float64 {
	if g.RandomLengths {
		return float64(g.Message+1) / 2
	}
	return float64(g.Message)
}

// Message is a number of flits for one destination.
type Message struct {
	Created     int64 // hwmodel.Never once the source has no more
	Destination int
	Flits       int
}

// Source is one node's queue of a group's messages. The queue has no bound yet
// takes no memory: a message is drawn only when the one before it has left.
type Source struct {
	Front       Message // the oldest message not yet sent; it may lie in the future
	Group, Rank int     // the group's place in the scenario, and the source's in the group

	*process
	draws     random.Stream
	burstLeft int64
}

// process is what a group's sources share.
type process struct {
	Group
	pattern    Pattern
	gap, burst *random.Geometric
}

// NewSources returns the sources of the group at that place in the scenario.
func NewSources(g Group, place int, seed uint64) []Source {
	draws := random.New(seed, uint64(place))
	p := &process{Group: g, pattern: Patterns[g.Pattern](&g, &draws)}
	if g.Burst == 0 {
		p.gap = random.NewGeometric(g.Load / g.MeanMessage())
	} else {
		// The conversion keeps the product from fusing with the sum on some processors.
		idle := float64(g.Burst * g.MeanMessage() * (1 - g.Load))
		p.gap, p.burst = random.NewGeometric(g.Load/(g.Load+idle)), random.NewGeometric(1/g.Burst)
	}
	sources := make([]Source, len(g.Sources))
	for rank, node := range g.Sources {
		sources[rank] = Source{
			Front: Message{Created: g.Start - 1, Flits: 1}, Group: place, Rank: rank,
			process: p, draws: random.New(seed, uint64(place), uint64(node)),
		}
		sources[rank].Pop()
	}
	return sources
}

// Pop replaces Front by the next message.
func (s *Source) Pop() {
	m := &s.Front
	switch {
	case s.burst == nil:
		m.Created += 1 + s.gap.Draw(&s.draws)
		m.Destination = s.pattern(s.Rank, &s.draws)
	case s.burstLeft > 0: // a burst's messages follow each other at the link's rate
		m.Created += int64(m.Flits)
		s.burstLeft--
	default:
		m.Created += int64(m.Flits) + s.gap.Draw(&s.draws)
		m.Destination = s.pattern(s.Rank, &s.draws)
		s.burstLeft = s.burst.Draw(&s.draws)
	}
	m.Flits = s.Message
	if s.RandomLengths {
		m.Flits = 1 + s.draws.Below(s.Message)
	}
	if m.Created >= s.Stop {
		m.Created = hwmodel.Never
	}
}

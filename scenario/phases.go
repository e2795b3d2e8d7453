package scenario

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// checkPhases checks the keys of a group that has phases of a pattern, and that no other has them.
func (t *Traffic) checkPhases() *keyError {
	switch own := t.Pattern == traffic.AllToAll || t.Pattern == traffic.Stencil; {
	case t.Grid != nil && !t.takesGrid():
		return blame("grid", `only the patterns "stencil", "neighbor" and "tornado" have a grid`)
	case t.Flows > 0 && !t.runsThrough() && (own || t.Phases == 0):
		return blame("flows", "it needs phases, of a pattern that does not fix their flows")
	case t.Phases > 0 && t.Pattern == "trace":
		return blame("phases", "a trace gives its phases in a column named phase")
	case (own || t.Phases > 0) && (t.shapesLoop() || t.Pattern == "bursty"):
		return blame("phases", "phases follow each other at barriers, so they take no outstanding, burst, stop or halt")
	}
	return nil
}

// runsThrough tells whether a source goes through all flows of a phase, however few queue pairs it has.
func (t *Traffic) runsThrough() bool { return t.Pattern == traffic.AllToAll || t.Pattern == "trace" }

// barrier returns the flows of a source after which a phase ends, or 0 if it has them all.
func (s *Scenario) barrier(t *Traffic, g *traffic.Group) int {
	switch {
	case g.Phases == 0:
		return 0
	case !t.runsThrough():
		return g.Pairs()
	case s.NIC.Rates == "phase": // a rate is a queue pair's
		return min(cmp.Or(t.Flows, g.Pairs()), g.Pairs())
	}
	return t.Flows
}

// buildPhases gives a group the phases of its pattern, if it has any.
func (t *Traffic) buildPhases(g *traffic.Group) *keyError {
	places := len(g.Destinations)
	g.Phases, g.Flows = t.Phases, max(t.Flows, 1)
	switch t.Pattern {
	case traffic.AllToAll:
		g.Phases, g.Flows = max(t.Phases, 1), places-1
		nodes := slices.Concat(g.Sources, g.Destinations)
		slices.Sort(nodes)
		if len(slices.Compact(nodes)) > places {
			g.Flows = places // a source that is no destination has no place to leave out
		}
	case traffic.Stencil:
		g.Grid = slices.DeleteFunc(g.Grid, func(side int) bool { return side == 1 })
		g.Phases, g.Flows = max(t.Phases, 1), 2*len(g.Grid)
	}
	if g.Flows == 0 {
		return blame("pattern", "%s needs at least two destinations", t.Pattern)
	}
	if g.Phases > 0 {
		g.Load = 0
	}
	return nil
}

// squarest returns the two sides that are nearest to each other and have that product.
func squarest(places int) []int {
	side := int(math.Sqrt(float64(places)))
	for places%side != 0 {
		side--
	}
	return []int{places / side, side}
}

func (s *Scenario) hasPhases() bool {
	return slices.ContainsFunc(s.config.Groups, func(g traffic.Group) bool { return g.Phases > 0 })
}

// maxPairs bounds the queue pairs of all nodes, which take up to a kilobyte each.
const maxPairs = 1 << 21

// rollingPairs is how many flows a workload or an open loop has at once, and an all-to-all whose flows do not all fit.
// That keeps any NIC busy, and more would only take the sources further out of step.
const rollingPairs = 8

// wantedPairs returns the most flows that a source of a trace, a workload or phases has at once.
// The first two can do with fewer, and so leave the other groups their part of maxPairs.
func wantedPairs(g *traffic.Group, groups int) int {
	if g.Phases > 0 {
		return g.Flows
	}
	most := 1
	for rank := range g.Sources {
		most = max(most, g.MostFlows(rank))
	}
	if g.Trace == nil && g.Peers == 0 {
		most = min(most, rollingPairs)
	}
	return min(most, max(maxPairs/groups/len(g.Sources), 1))
}

// assignPairs checks that each node has room for its queue pairs. Traces, workloads and phases
// share what the others leave, and take no more than they have flows at once.
func (s *Scenario) assignPairs(groups []traffic.Group) *keyError {
	room := hwmodel.MaxPairs
	if s.NIC.Isolation == "justitia" {
		room-- // for the reference flow
	}
	pairs, sharers := make([]int, s.Nodes()), make([]int, s.Nodes())
	shares := func(g *traffic.Group) bool {
		return g.QueuePairs == 0 && (g.Phases > 0 || g.Trace != nil || g.Workload != "" || g.Unordered)
	}
	for i := range groups {
		for _, node := range groups[i].Sources {
			pairs[node] += groups[i].Pairs()
			if pairs[node] > room {
				const tooMany = "node %d has over %d queue pairs, which is the limit; each group takes one or more"
				return blame("sources", tooMany, s.NodeNumber(node), room).Under("traffic", strconv.Itoa(i))
			}
			if shares(&groups[i]) {
				sharers[node]++
			}
		}
	}
	total := 0
	for i := range groups {
		g := &groups[i]
		if shares(g) {
			g.QueuePairs = wantedPairs(g, len(groups))
			for _, node := range g.Sources {
				g.QueuePairs = min(g.QueuePairs, 1+(room-pairs[node])/sharers[node])
			}
			if g.Pattern == traffic.AllToAll && g.QueuePairs < g.Flows && s.barrier(&s.Traffic[i], g) == 0 {
				g.QueuePairs = min(g.QueuePairs, rollingPairs)
			}
		}
		total += g.Pairs() * len(g.Sources)
		if total > maxPairs {
			const advice = "%d sources with %d queue pairs each take the fabric past the limit of %d; give each fewer"
			return blame("queue_pairs", advice, len(g.Sources), g.Pairs(), maxPairs).Under("traffic", strconv.Itoa(i))
		}
	}
	return nil
}

package scenario

import (
	"slices"
	"strconv"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// defaultBurst is the mean burst of the pattern "bursty", in messages.
const defaultBurst = 16

// buildGroups returns the traffic, all but its classes.
func (s *Scenario) buildGroups() ([]traffic.Group, *keyError) {
	groups, pairs := make([]traffic.Group, len(s.Traffic)), make([]int, s.Nodes())
	for i := range groups {
		bad := s.checkGroup(i)
		if bad == nil {
			bad = s.buildGroup(&s.Traffic[i], &groups[i])
		}
		for _, node := range groups[i].Sources {
			if pairs[node]++; pairs[node] > hwmodel.MaxSlots && bad == nil {
				bad = blame("sources", "node %d is a source of over %d groups, which is the limit", node, hwmodel.MaxSlots)
			}
		}
		if bad != nil {
			return nil, bad.under(strconv.Itoa(i)).under("traffic")
		}
	}
	return groups, nil
}

func (s *Scenario) checkGroup(i int) *keyError {
	t, nodes := &s.Traffic[i], s.Nodes()
	const missing = "there is no node %d: the nodes are 0 to %d"
	switch trace := t.Pattern == "trace"; {
	case t.Name == "":
		return blame("name", "it is empty")
	case slices.ContainsFunc(s.Traffic[:i], func(other Traffic) bool { return other.Name == t.Name }):
		return blame("name", "two groups have this name")
	case slices.Max(t.Sources.Or(1)) >= nodes:
		return blame("sources", missing, slices.Max(t.Sources), nodes-1)
	case slices.Max(t.Destinations.Or(1)) >= nodes:
		return blame("destinations", missing, slices.Max(t.Destinations), nodes-1)
	case t.Burst > 0 && t.Burst < 1:
		return blame("burst", "a burst has at least one message; 0 means no bursts")
	case t.Outstanding > 0 && (t.Burst > 0 || t.Pattern == "bursty"):
		return blame("outstanding", "a closed loop has no bursts")
	case t.Halt > 0 && t.Halt <= t.Start:
		return blame("halt", "%d is not after start, %d", t.Halt, t.Start)
	case t.stop() <= t.Start:
		return blame("stop", "%d is not after start, %d", t.Stop, t.Start)
	case t.Speculative && t.Priority != 0:
		return blame("priority", "speculative traffic always comes last")
	case t.Weights != nil && (len(t.Weights) != len(t.Sizes) || slices.Max(t.Weights) == 0):
		return blame("weights", "want one for each of the %d sizes, and not all zero", len(t.Sizes))
	case t.Sizes != nil && t.Message != 1:
		return blame("sizes", "give either sizes or message")
	case trace != (t.File != ""):
		return blame("file", `the pattern "trace" and the key file go together`)
	case trace && (t.Sources != nil || t.Destinations != nil || t.Sizes != nil || t.Outstanding > 0 || t.Burst > 0 || t.Stop > 0 || t.Halt > 0):
		return blame("pattern", "a trace says what is sent, so it takes no sources, destinations, sizes, outstanding, burst, stop or halt")
	}
	return nil
}

func (s *Scenario) buildGroup(t *Traffic, g *traffic.Group) *keyError {
	if t.Pattern == "trace" {
		if err := readTrace(s.resolve(t.File), s.Nodes(), t.Start, g); err != nil {
			return blame("file", "%w", err)
		}
		return nil
	}
	*g = traffic.Group{
		Pattern: t.Pattern, Sources: t.Sources.Or(s.Nodes()), Destinations: t.Destinations.Or(s.Nodes()), Shift: t.Shift,
		Load: t.Load, Burst: t.Burst, Outstanding: t.Outstanding, Start: t.Start, Stop: t.stop(), Halt: t.Halt, Sizes: t.Sizes, Weights: t.Weights,
	}
	if g.Sizes == nil {
		g.Sizes = []int{t.Message}
	}
	if g.Weights == nil {
		g.Weights = slices.Repeat([]float64{1}, len(g.Sizes))
	}
	if t.Pattern == "bursty" {
		if g.Pattern = "uniform"; g.Burst == 0 {
			g.Burst = defaultBurst
		}
	}
	if err := g.Check(); err != nil {
		return blame("pattern", "%w", err)
	}
	return nil
}

// LoneGroups returns the traffic for a unit that is tested alone among that many
// nodes. What was meant for another number becomes uniform among them, and a closed
// loop always has a message ready.
func (s *Scenario) LoneGroups(nodes int) []traffic.Group {
	groups := slices.Clone(s.config.Groups)
	for i := range groups {
		g := &groups[i]
		if s.Nodes() != nodes {
			if g.Trace != nil {
				g.Trace, g.Load, g.Stop = nil, 1, hwmodel.Never/2
			}
			g.Pattern, g.Sources, g.Destinations = "uniform", Nodes{}.Or(nodes), Nodes{}.Or(nodes)
		}
		if g.Outstanding > 0 {
			g.Outstanding, g.Load = 0, 1
		}
		g.RandomLengths = s.Stimulus.Lengths
	}
	return groups
}

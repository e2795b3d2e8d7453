package scenario

import (
	"cmp"
	"slices"
	"strings"

	"hwsim/hwmodel/traffic"
	"hwsim/hwmodel/workload"
)

// maxCollectiveMessages keeps the numbers of a collective's messages within their IDs.
const maxCollectiveMessages = 1 << 38

// isCollective lets a plug-in keep such a name.
func (t *Traffic) isCollective() bool {
	return workload.Algorithms[t.Pattern] != nil && !t.isWorkload()
}

// checkCollective checks the keys of a group that is one.
func (t *Traffic) checkCollective() *keyError {
	switch algorithms := workload.Algorithms[t.Pattern]; {
	case !t.isCollective():
	case t.Algorithm != "" && !slices.Contains(algorithms, t.Algorithm):
		return blame("algorithm", `%s has the algorithms "%s"`, t.Pattern, strings.Join(algorithms, `" and "`))
	case t.Destinations != nil:
		return blame("destinations", "a collective has none; its ranks are the sources")
	case t.hasSizes():
		return blame("sizes", "a collective has one size, which is its message")
	case t.Phases > 0 || t.shapesLoop():
		return blame("pattern", "a collective takes no phases, outstanding, burst, stop or halt; it may repeat")
	}
	return nil
}

// buildCollective takes a group that has its sources.
func (s *Scenario) buildCollective(t *Traffic, g *traffic.Group) *keyError {
	if len(g.Sources) < 2 {
		return blame("sources", "a collective needs at least two ranks")
	}
	c := &workload.Collective{
		Operation: t.Pattern, Algorithm: cmp.Or(t.Algorithm, workload.Ring), Ranks: len(g.Sources),
		Flits: t.Message, Chunk: t.Chunk, Packet: s.NIC.Packet,
		Repeats: max(t.Repeat, 1), Pause: t.Pause, Compute: t.Compute,
	}
	g.Workload, g.Plan, g.Load = t.Pattern, c, 0
	g.Destinations, g.Peers = g.Sources, c.Peers()
	setSizes(g, c.Sizes())
	var messages float64
	for _, count := range g.Weights {
		messages += count * float64(c.Repeats)
	}
	if messages > maxCollectiveMessages {
		return blame("pattern", "its %.0f messages are past the limit of %d", messages, maxCollectiveMessages)
	}
	return nil
}

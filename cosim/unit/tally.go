package unit

import "slices"

// player is a stimulus that plays the scenario's traffic.
type player interface {
	// hasSent tells whether a group has sent to or from the unit, at least since the last reset.
	hasSent(group int) bool
}

// tally keeps what the scenario's own traffic has done apart from what the rushes have.
type tally struct {
	sent       []bool // by group
	work       int64
	workBefore int64 // the model's, when this span began
}

// tallySpan comes at the end of each span.
func (g *Generator) tallySpan() {
	t := &g.tally
	work := g.Work() - t.workBefore
	t.workBefore = g.Work()
	if g.stimulus == g.rush {
		return
	}
	t.work += work
	p, playsTraffic := g.stimulus.(player)
	for group := range t.sent {
		t.sent[group] = t.sent[group] || !playsTraffic || p.hasSent(group)
	}
}

// Idle tells whether the unit has done no work but in rushes.
func (g *Generator) Idle() bool {
	g.tallySpan()
	return g.tally.work == 0
}

// Silent tells whether a group of the scenario has sent nothing but in rushes. A unit that ignores traffic has none.
func (g *Generator) Silent(group int) bool {
	g.tallySpan()
	return !g.tally.sent[group]
}

func (s *switchStimulus) hasSent(group int) bool {
	return slices.ContainsFunc(s.hosts, func(h plainHost) bool {
		return slices.ContainsFunc(h.senders, func(s sender) bool { return s.group == group && s.begun })
	})
}

func (s *nicStimulus) hasSent(group int) bool {
	g := &s.config.Groups[group]
	takesPart := slices.Contains(g.Sources, s.node) || slices.Contains(g.Destinations, s.node)
	return s.fabric != nil && takesPart && s.fabric.Ledger.Groups[group].Made > 0
}

func (s *systemStimulus) hasSent(group int) bool { return s.posted[group] }

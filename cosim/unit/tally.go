package unit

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
	player, playsTraffic := g.stimulus.(TrafficPlayer)
	for group := range t.sent {
		t.sent[group] = t.sent[group] || !playsTraffic || player.HasSent(group)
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

package experiment

import (
	"cmp"
	"slices"

	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// scheduled tells whether the run is about events, not about a steady state: some group ends, or a
// time series is to show a late start. Such a run is measured whole.
func (p *pilot) scheduled() bool {
	return p.someGroup(ends) || p.config.Window > 0 && p.lastStart() > 0
}

func (p *pilot) onlyEnding() bool {
	return !p.someGroup(func(g *traffic.Group) bool { return !ends(g) })
}

// warmupOfSchedule lets endless traffic warm up, but not past the first event.
func (p *pilot) warmupOfSchedule() int64 {
	if p.onlyEnding() {
		return slices.MinFunc(p.config.Groups, func(a, b traffic.Group) int { return cmp.Compare(a.Lead, b.Lead) }).Lead
	}
	warmup := int64(firstWarmup)
	if p.config.ProtocolStart > 0 {
		warmup = min(warmup, p.config.ProtocolStart)
	}
	for i := range p.config.Groups {
		g := &p.config.Groups[i]
		from := g.Start
		if g.Trace != nil {
			from, _ = g.Span()
		}
		if ends(g) || from > 0 {
			warmup = min(warmup, from)
		}
	}
	return warmup
}

// awaitSchedule ends the run when all groups that end have done so. It looks ever less often.
func (p *pilot) awaitSchedule(now int64) (next int64) {
	const looksPerDoubling = 64
	soonest := now + p.fabric.Notice()
	end, over := p.endOfGroups()
	usual := p.warmup + usualCycles
	switch {
	case over && p.onlyEnding() && p.config.Justitia == nil: // no data has moved since
		return p.endAt(max(end, p.warmup+1))
	case over && p.onlyEnding():
		return p.endAt(soonest)
	case over && soonest >= max(usual, 2*p.lastStart()):
		return p.endAt(soonest)
	case soonest >= usual && p.stalled(), soonest-p.warmup >= scenario.MaxCycles:
		p.spent = true
		return p.endAt(soonest)
	}
	p.err = p.scenario.CheckCycles(now - p.warmup)
	if p.err != nil {
		return p.endAt(soonest)
	}
	next = now + 1 + now/looksPerDoubling
	for _, exact := range []int64{usual, p.warmup + scenario.MaxCycles} {
		if soonest < exact {
			next = min(next, exact-p.fabric.Notice())
		}
	}
	return next
}

// endOfGroups returns the first cycle after all groups that end, and whether it has come.
func (p *pilot) endOfGroups() (end int64, over bool) {
	now := p.fabric.Now()
	for i := range p.config.Groups {
		group, ledger := &p.config.Groups[i], &p.fabric.Ledger.Groups[i]
		if !ends(group) {
			continue
		}
		if unfinished(group, ledger) > 0 {
			return 0, false
		}
		end = max(end, lastEnded(ledger)+1)
		if finite(group) {
			continue
		}
		p.fabric.CountWaiting()
		if now < group.Stop || group.Halt == 0 && ledger.Oldest < now {
			return 0, false
		}
		end = max(end, group.Stop)
	}
	return end, true
}

// stalled tells whether the budget was spent since a trace or phases last moved, or waited for their time.
func (p *pilot) stalled() bool {
	var progress int64
	early := false
	for i := range p.config.Groups {
		group, ledger := &p.config.Groups[i], &p.fabric.Ledger.Groups[i]
		if finite(group) {
			_, until := group.Span()
			early = early || p.fabric.Now() < max(until, group.Start) || ledger.Software().Sleeps()
			progress += ledger.Ended + ledger.Hops
		}
	}
	if early || progress != p.progress {
		p.progress, p.packetsBefore = progress, p.packets()
	}
	return p.packets()-p.packetsBefore > budgetPackets
}

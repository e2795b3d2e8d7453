package experiment

import (
	"math"

	"hwsim/hwmodel/traffic"
)

// clump returns the flits that a group makes at one throw. The variance of what it offers is at most that many
// times the mean.
func clump(group *traffic.Group) float64 {
	size := float64(group.Largest())
	if group.Varied() && group.Trace == nil {
		mean, square := group.Moments()
		size = square / mean
	}
	return size * max(2*group.Burst, 1)
}

// variance returns that of the flits that a source of an open loop without bursts makes in a cycle.
func variance(group *traffic.Group) float64 {
	return max(group.Load*(clump(group)-group.Load/float64(group.Pairs())), 0)
}

// saturated tells whether the group is offered more than gets through. Chance must be that many standard
// deviations short of explaining its backlog.
func (o *observation) saturated(deviations float64) bool {
	group := o.group
	switch {
	case group.Outstanding > 0 || group.Phases > 0 || group.Workload != "" || o.from >= o.until || o.offered() == 0:
		return false
	case group.Trace != nil:
		return unfinished(group, o.ledger) > 0 && o.backlogGrows(deviations)
	}
	return o.backlogGrows(deviations) || !o.stopped() && (o.sourceFallsBehind(2*deviations) || o.fillsItsLink())
}

// exceeds tells whether the group's load is more than some link carries. That needs no statistics.
func (o *observation) exceeds(bound *Bound) bool {
	const rounding = 1e-9
	sending := openLoop(o.group) && o.from < o.until && !o.stopped()
	return sending && !o.lossy && bound != nil && o.group.Load > bound.Load+rounding
}

func (o *observation) offered() float64 { return float64(o.ledger.Offered + o.ledger.Waiting) }

// backlogGrows tells whether the backlog grew faster than it could if each of the group's queues were loaded to
// exactly 100%. Such a queue is a random walk: it grows with the square root of time, and a stable one less.
func (o *observation) backlogGrows(deviations float64) bool {
	const fewestClumps = 25 // for what is offered to be about normal
	group, offered, cycles := o.group, o.offered(), float64(o.until-o.from)
	if offered < fewestClumps*clump(group) {
		return false
	}
	growth := offered - o.carried
	age := float64(o.from - group.Start)
	underWay := offered / cycles * max(o.transit-age, 0) // a cold start fills the links

	queues := float64(len(group.Sources))
	if group.Trace == nil {
		queues = min(queues, float64(len(group.Destinations)))
	}
	rate := offered / cycles / queues
	// A queue is shaken by its own messages, and by those of any group that it waits behind.
	step := math.Sqrt(max(rate*clump(group), rate*rate*o.largestClump))
	critical := queues * step * (math.Sqrt(age+cycles) - math.Sqrt(age))
	chance := step * math.Sqrt(queues*cycles)
	chance += math.Sqrt(float64(o.ledger.Waiting) * clump(group)) // until the run ends, that is an estimate
	if growth-underWay <= critical+deviations*chance {
		return false
	}
	// Queues that fill towards a steady level grow ever more slowly.
	flits, late := o.accepted.total().sum, o.accepted[len(o.accepted)/2:].total()
	if flits == 0 || o.stopped() {
		return true
	}
	lateCycles := late.weight / float64(len(group.Sources))
	lateGrowth := offered/cycles*lateCycles - late.sum*o.carried/flits
	return lateGrowth > growth/3 || o.latency[len(o.latency)/2:].drift() > tolerated.latency
}

// sourceFallsBehind finds an overload that touches too few sources to show in the whole group's backlog.
func (o *observation) sourceFallsBehind(deviations float64) bool {
	group := o.group
	age, lag := float64(o.until-group.Start), float64(o.until-o.ledger.Oldest)
	step := max(clump(group)/group.Load*float64(group.Pairs()), o.largestClump) // in cycles, squared
	return lag > o.transit+deviations*math.Sqrt(age*step)
}

// fillsItsLink tells whether the group is at full load and waits. Nothing is then left to drain a queue with.
func (o *observation) fillsItsLink() bool {
	if o.group.Load < 1 {
		return false
	}
	random := o.group.Burst == 0 && variance(o.group) > 0
	return random || o.latency.drift() > tolerated.latency/driftShare
}

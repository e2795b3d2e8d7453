package host

import (
	"math"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// Justitia holds the parameters of its control loop. Times are cycles, and rates flits per cycle.
type Justitia struct {
	Period         int64 // of the reference flow, and of the loop
	Target         int64 // for the 99th percentile of its latency
	Samples        int   // over which that is taken
	ReferenceFlits int
	ReferenceClass int // of lanes
	MaxRate, Step  float64
	Large, Small   Token // without latency applications, and with
}

// Token is what one buys.
type Token struct{ Flits, Ops int64 }

// Sender is the state of Justitia's daemon at a node that has paced applications.
type Sender struct {
	Node        int
	Rate, Floor float64 // the safe rate, and what it never falls below

	config    *Justitia
	samples   []int64 // the reference flow's latest latencies
	oldest    int
	late      int // of them, above the target
	apps      []application
	reference *QueuePair
	weights   int   // of the applications that ran in the last period
	settled   int64 // the last cycle in which one more did, or a latency application
}

// application is one group's queue pairs at one node.
type application struct {
	*Group
	node  int
	pairs []*QueuePair
}

// census counts the applications that run at a node, or send to it.
type census struct{ weights, latency int }

// justitia is the Workload of the reference flows, and runs the daemons of all nodes.
type justitia struct {
	*Justitia
	group          *Group
	apps           []application
	senders        []*Sender // by rank in the group, which is in order of their nodes
	local, inbound []census  // by node
}

// referenceGroup returns the reference flows as a group: one from each node that has a paced application.
func (c *Justitia) referenceGroup(groups []traffic.Group) traffic.Group {
	reference := traffic.Group{Class: c.ReferenceClass}
	for _, g := range groups {
		if g.Weight > 0 {
			reference.Sources = append(reference.Sources, g.Sources...)
		}
	}
	slices.Sort(reference.Sources)
	reference.Sources = slices.Compact(reference.Sources)
	return reference
}

func newJustitia(reference *Group) *justitia {
	hosts := reference.hosts
	nodes := len(hosts.All)
	j := &justitia{Justitia: hosts.Justitia, group: reference}
	j.local, j.inbound = make([]census, nodes), make([]census, nodes)
	apps := make([][]application, nodes)
	for _, g := range hosts.Groups[:reference.Place] {
		for rank, node := range g.Sources {
			app := application{g, node, g.QueuePairs(rank)}
			app.enrol(&hosts.hardware.Settings(node).Pacing)
			apps[node] = append(apps[node], app)
		}
	}
	j.apps = slices.Concat(apps...)
	for rank, node := range reference.Sources {
		j.senders = append(j.senders, &Sender{
			Node: node, Rate: j.MaxRate, config: j.Justitia, apps: apps[node], reference: reference.QueuePairs(rank)[0],
		})
	}
	reference.SetAlarm(0, j.period)
	return j
}

// enrol tells a pacer an application's weight, and that its queue pairs belong together.
func (a *application) enrol(pacing *hwmodel.Pacing) {
	pacing.Weights[a.pairs[0].Index] = a.Weight
	for _, q := range a.pairs[1:] {
		pacing.Joins |= 1 << q.Index
	}
}

// receiver returns where an application sends now. It runs from its start, until it has stopped and all is delivered.
func (a *application) receiver() (node int, runs bool) {
	for _, q := range a.pairs {
		if q.InFlight() && a.Now() >= a.Start {
			return q.Front.Destination, true
		}
	}
	return 0, false
}

// period takes the receivers' counts, and runs every daemon.
func (j *justitia) period() {
	clear(j.local)
	clear(j.inbound)
	for i := range j.apps {
		a := &j.apps[i]
		if receiver, runs := a.receiver(); runs {
			j.local[a.node].add(a)
			j.inbound[receiver].add(a)
		}
	}
	for _, d := range j.senders {
		j.control(d)
	}
	j.group.SetAlarm(j.group.Now()+j.Period, j.period)
}

func (c *census) add(a *application) {
	c.weights += int(a.Weight)
	if a.Weight == 0 {
		c.latency++
	}
}

// noProbe stands for the receiver of a reference flow that no latency application calls for.
const noProbe = -1

// control is one period of a daemon.
func (j *justitia) control(d *Sender) {
	now, weights := j.group.Now(), j.local[d.Node].weights
	share, probe := j.guarantee(d)
	if probe == noProbe {
		d.Rate, d.Floor = j.MaxRate, j.MaxRate
		d.forgetSamples()
	} else {
		d.adjust(share * j.MaxRate)
		if d.reference.Empty() {
			d.reference.Post(traffic.Message{Created: now, Destination: probe, Flits: j.ReferenceFlits})
		}
	}
	if probe != noProbe || weights > d.weights {
		d.settled = now
	}
	d.weights = weights

	hardware, token := j.group.hosts.hardware, j.token(now-d.settled)
	pacing := &hardware.Settings(d.Node).Pacing
	pacing.Rate = int64(math.Ceil(d.Rate * hwmodel.Unity))
	pacing.TokenFlits, pacing.TokenOps = token.Flits, token.Ops
	hardware.Notify(d.Node)
}

// guarantee returns the share of its link that a node's paced applications are sure of, and the receiver for its
// reference flow. Each has its share of its own link or of its receiver's, whichever is less. All latency
// applications count as one.
func (j *justitia) guarantee(d *Sender) (share float64, probe int) {
	own := j.local[d.Node]
	probe = noProbe
	for i := range d.apps {
		a := &d.apps[i]
		receiver, runs := a.receiver()
		switch {
		case !runs:
		case a.Weight == 0:
			probe = receiver
		default:
			share += float64(a.Weight) / float64(max(own.weights, j.inbound[receiver].weights)+1)
			if own.latency == 0 && j.inbound[receiver].latency > 0 {
				probe = receiver
			}
		}
	}
	return share, probe
}

// token grows from small to large with the time for which the applications have been the
// same, so that neither the wait for one nor the lead that it gives is much of that time.
// The pacer saves only tokens of the present size, so a newcomer also meets no large savings.
func (c *Justitia) token(cycles int64) Token {
	const tokens = 64 // that the time is worth
	times := 1 + int64(float64(cycles)*c.MaxRate)/(tokens*c.Small.Flits)
	flits := times * c.Small.Flits
	if flits >= c.Large.Flits {
		return c.Large
	}
	return Token{flits, max(flits*c.Large.Ops/c.Large.Flits, c.Small.Ops)}
}

// adjust halves the safe rate while the reference flow misses its target, and else adds a step.
func (d *Sender) adjust(floor float64) {
	if 100*d.late > len(d.samples) {
		d.Rate /= 2
	} else {
		d.Rate += d.config.Step
	}
	d.Rate = min(max(d.Rate, floor), d.config.MaxRate)
	d.Floor = floor
}

func (j *justitia) Sent(*QueuePair, traffic.Message) {}

func (j *justitia) Ended(q *QueuePair, m traffic.Message, outcome Outcome) {
	j.senders[q.Rank].sample(outcome.Cycle - m.Created)
}

// sample takes the latency of a reference message.
func (d *Sender) sample(latency int64) {
	if latency > d.config.Target {
		d.late++
	}
	if len(d.samples) < d.config.Samples {
		d.samples = append(d.samples, latency)
		return
	}
	if d.samples[d.oldest] > d.config.Target {
		d.late--
	}
	d.samples[d.oldest] = latency
	d.oldest = (d.oldest + 1) % len(d.samples)
}

func (d *Sender) forgetSamples() {
	d.samples = d.samples[:0]
	d.oldest, d.late = 0, 0
}

// P99 returns the 99th percentile of the reference flow's latest latencies, if it has any.
func (d *Sender) P99() (cycles int64, ok bool) {
	if len(d.samples) == 0 {
		return 0, false
	}
	return slices.Sorted(slices.Values(d.samples))[len(d.samples)-1-len(d.samples)/100], true
}

// Senders returns Justitia's daemons, in order of their nodes.
func (h *Hosts) Senders() []*Sender {
	if h.justitia == nil {
		return nil
	}
	return h.justitia.senders
}

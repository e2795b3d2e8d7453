package fabric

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
	reference int   // its queue pair
	weights   int   // of those that ran in the last period
	settled   int64 // the last cycle in which one more did, or a latency application
}

// application is a run of a node's queue pairs.
type application struct {
	*traffic.Group
	node        int32
	first, last int
}

// census counts the applications that run at a node, or send to it.
type census struct{ weights, latency int }

// justitia runs the daemons of all nodes.
type justitia struct {
	*software
	apps           []application
	senders        []*Sender // by node, or nil
	local, inbound []census  // by node
	next           int64
}

// referenceGroup returns the reference flows as a group, whose messages software makes.
func (c *Config) referenceGroup() traffic.Group {
	reference := traffic.Group{Class: c.Justitia.ReferenceClass, Phasing: traffic.Phasing{Phases: 1}}
	for _, g := range c.Groups {
		if g.Weight > 0 {
			reference.Sources = append(reference.Sources, g.Sources...)
		}
	}
	slices.Sort(reference.Sources)
	reference.Sources = slices.Compact(reference.Sources)
	return reference
}

func newJustitia(s *software) *justitia {
	c, nodes := &s.config, len(s.hosts)
	j := &justitia{software: s, senders: make([]*Sender, nodes), local: make([]census, nodes), inbound: make([]census, nodes)}
	for at := range s.hosts {
		pacing, own := &s.nodes[at].shaper.Pacing, len(j.apps)
		for pair, q := range s.hosts[at].pairs {
			switch last := len(j.apps) - 1; {
			case int(q.group) == len(c.Groups):
				j.senders[at] = &Sender{Node: at, Rate: c.Justitia.MaxRate, config: c.Justitia, apps: slices.Clone(j.apps[own:]), reference: pair}
			case last >= own && j.apps[last].Group == &c.Groups[q.group]:
				j.apps[last].last, pacing.Joins = pair, pacing.Joins|1<<pair
			default:
				j.apps, pacing.Weights[pair] = append(j.apps, application{&c.Groups[q.group], int32(at), pair, pair}), q.Weight
			}
		}
	}
	return j
}

// receiver returns where an application sends now. It runs from its start, until it has stopped and all is delivered.
func (j *justitia) receiver(a *application) (node int32, runs bool) {
	for _, t := range j.nodes[a.node].threads[a.first : a.last+1] {
		if t.inFlight > 0 && j.now >= a.Start {
			return t.receiver, true
		}
	}
	return 0, false
}

// run takes the receivers' counts, and runs every daemon, once in each period.
func (j *justitia) run() (next int64) {
	if j.now < j.next {
		return j.next
	}
	clear(j.local)
	clear(j.inbound)
	for i := range j.apps {
		a := &j.apps[i]
		if receiver, runs := j.receiver(a); runs {
			j.local[a.node].add(a)
			j.inbound[receiver].add(a)
		}
	}
	for _, d := range j.senders {
		if d != nil {
			j.control(d)
		}
	}
	j.next += j.config.Justitia.Period
	return j.next
}

func (c *census) add(a *application) {
	if c.weights += int(a.Weight); a.Weight == 0 {
		c.latency++
	}
}

// control is one period of a daemon. Each paced application is guaranteed its share of
// its own link or of its receiver's, whichever is less; all latency applications count as one.
func (j *justitia) control(d *Sender) {
	const none = -1
	c, own, share, probe := d.config, j.local[d.Node], 0.0, int32(none)
	for i := range d.apps {
		switch receiver, runs := j.receiver(&d.apps[i]); {
		case !runs:
		case d.apps[i].Weight == 0:
			probe = receiver
		default:
			share += float64(d.apps[i].Weight) / float64(max(own.weights, j.inbound[receiver].weights)+1)
			if own.latency == 0 && j.inbound[receiver].latency > 0 {
				probe = receiver
			}
		}
	}
	if probe == none {
		d.Rate, d.Floor, d.samples, d.oldest, d.late = c.MaxRate, c.MaxRate, d.samples[:0], 0, 0
	} else {
		d.adjust(share * c.MaxRate)
		j.probe(d, int(probe))
	}
	if probe != none || own.weights > d.weights {
		d.settled = j.now
	}
	d.weights = own.weights
	pacing, token := &j.nodes[d.Node].shaper.Pacing, c.token(j.now-d.settled)
	pacing.Rate, pacing.TokenFlits, pacing.TokenOps = int64(math.Ceil(d.Rate*hwmodel.Unity)), token.Flits, token.Ops
	j.nudge(int32(d.Node))
}

// token grows from small to large with the time for which the applications have been the
// same, so that neither the wait for one nor the lead that it gives is much of that time.
// The pacer saves only tokens of the present size, so a newcomer also meets no large savings.
func (c *Justitia) token(cycles int64) Token {
	const tokens = 64 // that the time is worth
	if times := 1 + int64(float64(cycles)*c.MaxRate)/(tokens*c.Small.Flits); times*c.Small.Flits < c.Large.Flits {
		return Token{times * c.Small.Flits, max(times*c.Small.Flits*c.Large.Ops/c.Large.Flits, c.Small.Ops)}
	}
	return c.Large
}

// adjust halves the safe rate while the reference flow misses its target, and else adds a step.
func (d *Sender) adjust(floor float64) {
	if 100*d.late > len(d.samples) {
		d.Rate /= 2
	} else {
		d.Rate += d.config.Step
	}
	d.Rate, d.Floor = min(max(d.Rate, floor), d.config.MaxRate), floor
}

// probe posts a reference message, unless the NIC has yet to take the last.
func (j *justitia) probe(d *Sender, receiver int) {
	h := &j.hosts[d.Node]
	if q := &h.pairs[d.reference]; q.Front.Created == hwmodel.Never {
		q.Front = traffic.Message{Created: j.now, Destination: receiver, Flits: d.config.ReferenceFlits}
		j.post(h, d.reference)
	}
}

// sample takes the latency of a reference message.
func (d *Sender) sample(latency int64) {
	if len(d.samples) < d.config.Samples {
		d.samples = append(d.samples, latency)
	} else {
		if d.samples[d.oldest] > d.config.Target {
			d.late--
		}
		d.samples[d.oldest], d.oldest = latency, (d.oldest+1)%len(d.samples)
	}
	if latency > d.config.Target {
		d.late++
	}
}

// P99 returns the 99th percentile of the reference flow's latest latencies, if it has any.
func (d *Sender) P99() (cycles int64, ok bool) {
	if len(d.samples) == 0 {
		return 0, false
	}
	return slices.Sorted(slices.Values(d.samples))[len(d.samples)-1-len(d.samples)/100], true
}

// Senders returns Justitia's daemons, in order of their nodes.
func (f *Fabric) Senders() []*Sender {
	if f.software == nil || f.software.justitia == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.software.justitia.senders), func(d *Sender) bool { return d == nil })
}

package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/traffic"
)

// Interval holds the half-widths of 95% confidence intervals.
type Interval struct {
	Accepted  float64  `json:"accepted"`
	Latency   *float64 `json:"latency"` // of the mean; nil where there is none
	Gbps      float64  `json:"gbps"`
	LatencyUs *float64 `json:"latency_us"`
}

// standard says what a group's figures must meet.
type standard struct {
	accepted, latency float64 // half-widths, as shares of their figures
	deviations        float64 // by which a backlog must pass chance to count as saturation
}

// tolerated is the standard of every result.
var tolerated = standard{accepted: 0.025, latency: 0.05, deviations: 3}

// MostDropped is the share of its flits that a speculative group may lose, and still count as keeping up.
const MostDropped = 0.01

const (
	// driftShare: a transient matters if it moves a figure by more than its tolerance divided by this.
	driftShare = 5
	// fewestLatencies is the least length of a steady run, in mean latencies. Batches of a shorter one share their
	// messages, and those that have not ended are too many to leave out.
	fewestLatencies = 8
	// warmLatencies is the least warm-up that a run finds, likewise.
	warmLatencies = 5
)

// verdict says how far a group's figures can be trusted.
type verdict struct {
	saturated bool
	drift     float64   // how far a transient moves its figures, in multiples of what matters
	interval  *Interval // nil for finite work, and if there is too little to go by
	doubt     string    // why the figures cannot be trusted yet, or ""

	// For a pilot:
	suspect bool    // the backlog grows as if saturated, but that may be chance
	settled bool    // a longer run is not worth its time
	memory  float64 // cycles that the group needs at least to forget the cold start
}

// observation is what has been seen of a group.
type observation struct {
	group       *traffic.Group
	ledger      *fabric.GroupLedger
	from, until int64 // the measured cycles in which it made messages
	warmup, end int64 // the bounds of all measured cycles

	accepted, latency batches // within from and until
	lossy             bool
	carried           float64 // flits delivered, or lost for good
	transit           float64 // more cycles than a message needs on an empty network
	largestClump      float64 // of any group
}

// stopped tells whether the group came to its stop within the run.
func (o *observation) stopped() bool {
	return o.until < o.end || o.group.Stop == o.end && unfinished(o.group, o.ledger) == 0
}

// judge returns a verdict for each group, on the cycles that a fabric has measured so far.
func judge(config *fabric.Config, bounds []*Bound, f *fabric.Fabric, by standard) (verdicts []verdict) {
	observations := observe(config, f)
	saturated, belowFullLoad := make([]bool, len(observations)), false
	for i, o := range observations {
		saturated[i] = o.exceeds(bounds[i]) || o.saturated(by.deviations)
		belowFullLoad = belowFullLoad || o.group.Load < 1 || !openLoop(o.group)
	}
	// An overload harms other traffic only once it has filled the buffers on its way.
	filling := slices.Contains(saturated, true) && belowFullLoad && buffersFill(f.Ledger)
	for i, o := range observations {
		v := verdict{saturated: saturated[i]}
		if finite(o.group) || o.stopped() {
			v.doubt = o.doubtOfWhole()
		} else {
			o.judgeEndless(&v, by, filling)
		}
		v.settled = v.settled || v.doubt == ""
		verdicts = append(verdicts, v)
	}
	return verdicts
}

func buffersFill(ledger *fabric.Ledger) bool {
	const material = 0.05
	var held batches
	_, counts := ledger.BatchesSoFar(0)
	for _, flits := range counts {
		held = append(held, batch{float64(flits), 1})
	}
	return held.drift() > material
}

func observe(config *fabric.Config, f *fabric.Fabric) (observations []*observation) {
	warmup, _ := f.Measured()
	end, longest, largestClump := f.Now(), config.LongestLink(), 0.0
	for i := range config.Groups {
		largestClump = max(largestClump, clump(&config.Groups[i]))
	}
	for i := range config.Groups {
		group, ledger := &config.Groups[i], &f.Ledger.Groups[i]
		o := &observation{group: group, ledger: ledger, warmup: warmup, end: end, largestClump: largestClump}
		o.from, o.until = warmup, end
		if !finite(group) {
			o.from, o.until = max(warmup, group.Start), min(end, group.Stop)
		}
		windows, _ := f.Ledger.BatchesSoFar(i)
		for at, b := range windows {
			first := warmup + int64(at)*f.Ledger.BatchCycles
			last := min(first+f.Ledger.BatchCycles, end)
			if o.from <= first && first < last && last <= o.until {
				slots := float64(last-first) * float64(len(group.Sources))
				o.accepted = append(o.accepted, batch{float64(b.Accepted), slots})
				o.latency = append(o.latency, batch{float64(b.Latency), float64(b.Messages)})
			}
		}
		o.carried = acceptedFlits(ledger)
		o.lossy = f.Ledger.Lossy(i)
		if o.lossy {
			o.carried += float64(ledger.Dropped)
		}
		const mostHops = 64
		hops := float64(min(len(config.Network.Switches), mostHops))
		if packets := ledger.NetworkLatency.Count(); packets > 0 {
			hops = float64(ledger.Hops) / float64(packets)
		}
		const switchCycles = 4
		path := float64((hops + 1) * float64(longest+switchCycles))
		o.transit = 2 * (path + float64(int64(group.Largest())+config.Delays.Post+config.Delays.Jitter))
		observations = append(observations, o)
	}
	return observations
}

// doubtOfWhole judges a group whose messages come to an end. Its figures are exact if they cover them.
func (o *observation) doubtOfWhole() string {
	left := unfinished(o.group, o.ledger)
	switch measured := o.ledger.Latency.Count(); {
	case left > 0:
		return fmt.Sprintf("%d of its messages did not end, and its latency lacks them", left)
	case 2*measured < o.ledger.Ended && o.ledger.Dropped == 0:
		return fmt.Sprintf("%d of its %d messages ended in the warm-up", o.ledger.Ended-measured, o.ledger.Ended)
	}
	return ""
}

// judgeEndless completes the verdict on a group that is meant to reach a steady state.
func (o *observation) judgeEndless(v *verdict, by standard, filling bool) {
	if openLoop(o.group) && o.group.Load == 0 {
		v.interval = &Interval{}
		return
	}
	v.memory = o.transit
	if len(o.accepted) < fewBatches {
		v.doubt = "too few of its cycles were measured"
		return
	}
	v.interval = o.interval(v.saturated)
	v.suspect = !v.saturated && openLoop(o.group) && o.backlogGrows(0)
	o.judgeThroughput(v, by, filling)
	if !v.saturated {
		// A group that loses much is overloaded as a saturated one is, and the run does not wait for its latency.
		overloaded := o.lossy && float64(o.ledger.Dropped) > MostDropped*o.offered()
		drift, doubt := o.judgeLatency(v.interval, by)
		if overloaded {
			v.settled = v.doubt == ""
		} else if v.interval.Latency != nil {
			v.drift, v.memory = max(v.drift, drift), max(v.memory, warmLatencies*o.latency.mean())
		}
		v.doubt = cmp.Or(v.doubt, doubt)
	}
	v.interval.Accepted *= float64(o.until-o.from) / float64(o.end-o.warmup) // rates are over all measured cycles
}

func (o *observation) judgeThroughput(v *verdict, by standard, filling bool) {
	// What a stable open loop carries follows the chance in what it offers. Its transients show in its latency.
	if v.saturated || !openLoop(o.group) || o.lossy {
		v.drift = math.Abs(o.accepted.drift()) / tolerated.accepted * driftShare
	}
	carried := o.carried / o.accepted.total().weight
	switch {
	case filling:
		v.drift, v.doubt = math.Inf(1), "an overload was still filling the buffers"
	case v.drift > 1:
		v.doubt = "its throughput was still drifting"
	case !v.saturated && carried == 0:
		v.doubt = "nothing was delivered"
	case v.interval.Accepted > by.accepted*carried:
		v.doubt = "its throughput is known only to " + percent(v.interval.Accepted/o.accepted.mean())
	}
}

func (o *observation) judgeLatency(interval *Interval, by standard) (drift float64, doubt string) {
	cycles, mean := float64(o.until-o.from), o.latency.mean()
	if interval.Latency != nil {
		drift = math.Abs(o.latency.drift()) / tolerated.latency * driftShare
	}
	switch {
	case drift > 1:
		doubt = "its latency was still drifting"
	case cycles < o.transit || cycles < fewestLatencies*mean:
		doubt = "the run is too short for its messages"
	case interval.Latency != nil && *interval.Latency > by.latency*mean:
		doubt = "its mean latency is known only to " + percent(*interval.Latency/mean)
	}
	return drift, doubt
}

func (o *observation) interval(saturated bool) *Interval {
	interval := &Interval{Accepted: o.accepted.halfWidth()}
	if saturated {
		return interval
	}
	// What is offered varies by a known amount, even if the rare sizes have not come up yet.
	if openLoop(o.group) && o.group.Burst == 0 && o.ledger.Dropped == 0 {
		const normal95 = 1.96
		known := normal95 * math.Sqrt(variance(o.group)/o.accepted.total().weight)
		interval.Accepted = max(interval.Accepted, known)
	}
	if o.latency.total().weight > 1 {
		// Latency is skewed: a run that happens to miss its long spells has both a low mean and little scatter.
		const skew = 1.1
		interval.Latency = new(skew * o.latency.halfWidth())
	}
	return interval
}

func percent(share float64) string {
	if share >= 1 {
		return "worse than ±100%"
	}
	return fmt.Sprintf("±%.1f%%", 100*share)
}

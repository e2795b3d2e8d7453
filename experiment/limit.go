package experiment

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"

	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/topology"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

// Limit says why a group got no more. docs/diagnosis.md describes how it is found.
type Limit struct {
	Cause string `json:"cause"`
	Where string `json:"where"` // a link or a NIC
	Raise string `json:"raise"` // the scenario's key that helps
}

// The causes.
const (
	fullLink     = "link"
	credits      = "credits"
	slots        = "slots"
	reservations = "reservations"
	throttling   = "throttling"
	ownSource    = "source"
	crossbar     = "crossbar"
	drops        = "drops"
)

var causeTexts = map[string]string{
	fullLink:     "the full link from %s",
	credits:      "credits on the link from %s",
	slots:        "the slots of %s",
	reservations: "reservations at %s",
	throttling:   "throttling at %s",
	ownSource:    "its own source, %s",
	crossbar:     "the crossbar of %s",
	drops:        "drops at %s",
}

// advice holds what to do with the keys for which higher is not better, or is no number.
var advice = map[string]string{
	"network.routing":      "other links have room, so try another network.routing",
	"switch.queues":        `set switch.queues = "voq"`,
	"nic.protocol":         "tune this nic.protocol, or try another",
	"nic.srp.epsilon":      "lower nic.srp.epsilon",
	"nic.rdma.request_ns":  "lower nic.rdma.request_ns",
	"network.link_latency": "lower network.link_latency",
}

// String ends a sentence that begins "limited by".
func (l *Limit) String() string {
	return fmt.Sprintf(causeTexts[l.Cause], l.Where) + "; " + cmp.Or(advice[l.Raise], "raise "+l.Raise)
}

func (r *Result) writeLimits(w io.Writer) {
	for _, g := range r.Traffic {
		if g.LimitedBy != nil {
			fmt.Fprintf(w, "%s is limited by %s.\n", g.Name, g.LimitedBy)
		}
	}
}

const (
	// linkRate is the share of its link above which a source is not said to be limited.
	linkRate = 0.95
	// leastFull is the share below which no link counts as full.
	leastFull = 0.9
	// leastHeld is the share of its time below which a closed loop or finite work is not said to be held back.
	leastHeld = 0.01
	// leastQueued is the same for a trace that only meets other packets, as it would at any load.
	leastQueued = 0.5
	// briefBudget is the wait, in packets, that chance alone often brings.
	briefBudget = 4
)

// diagnosis weighs the observations of one group.
type diagnosis struct {
	scenario *scenario.Scenario
	fabric   *fabric.Fabric
	config   *fabric.Config
	place    int
	full     float64 // the share from which a link is full
}

// suspect is a cause with the key for it.
type suspect struct{ cause, raise string }

// evidence holds the cycles that speak for a suspect, by link.
type evidence map[int]float64

// findLimit returns nil if the group at that place got what it offered, or the rate of its links.
func findLimit(s *scenario.Scenario, f *fabric.Fabric, config *fabric.Config, place int, g *GroupResult) *Limit {
	group := &config.Groups[place]
	open := openLoop(group)
	losing := f.Ledger.Lossy(place) && g.Dropped > leastHeld*g.Offered
	switch {
	case g.Saturated:
	case open && !losing:
		return nil
	case !open && rateWhileActive(f, group, place) >= linkRate:
		return nil
	}
	wanted := 1.0
	if open {
		wanted = g.Offered
	}
	// A link is not to blame if filling it would make up for half of the shortfall.
	shortfall := 1 - g.Accepted/wanted
	d := diagnosis{scenario: s, fabric: f, config: config, place: place, full: max(leastFull, 1-shortfall/2)}
	suspects, held := d.weigh(f.Observations(place), g)
	if len(suspects) == 0 || !open && held < leastHeld {
		return nil
	}
	limit := d.verdict(suspects)
	timed, contended := group.Trace != nil && group.Phases == 0, limit.Cause == fullLink || limit.Cause == crossbar
	if timed && contended && held < leastQueued && !g.Saturated {
		return nil
	}
	return limit
}

// rateWhileActive returns a group's throughput without the measured cycles before its start and after its end.
func rateWhileActive(f *fabric.Fabric, group *traffic.Group, place int) float64 {
	ledger := &f.Ledger.Groups[place]
	warmup, cycles := f.Measured()
	from, until := max(warmup, group.Start), warmup+cycles
	if ends(group) && unfinished(group, ledger) == 0 {
		until = min(until, ledger.LastEnded+1)
	}
	return acceptedFlits(ledger) / float64(len(group.Sources)) / float64(max(until-from, 1))
}

// keepsUp tells whether the observed source of an open loop got what it offered. Its waits then limit nothing.
func (d *diagnosis) keepsUp(o *fabric.Observation, g *GroupResult) bool {
	source := d.fabric.Link(o.Path[0]).From.Index
	accepted := float64(d.fabric.Ledger.Groups[d.place].Accepted[source]) / float64(d.config.Cycles)
	return openLoop(&d.config.Groups[d.place]) && accepted >= d.full*g.Offered
}

// weigh returns the evidence against each suspect, and the share of the observed time that it covers.
func (d *diagnosis) weigh(observations []fabric.Observation, g *GroupResult) (map[suspect]evidence, float64) {
	suspects := map[suspect]evidence{}
	var all, held float64
	for i := range observations {
		o := &observations[i]
		all += o.Weight
		if d.keepsUp(o, g) {
			continue
		}
		s, link := d.blame(o)
		weight := o.Weight
		switch {
		case s.cause == "" && o.Reason == fabric.Sending && g.Dropped > 0: // part of that is in vain
			s, link = suspect{drops, "switch.ttw"}, o.Sink.Link
			weight = weight * g.Dropped / (g.Dropped + g.Accepted)
		case s.cause == ownSource && o.Reason == fabric.InFlight && g.NetworkLatency != nil: // the rest is in queues
			weight = weight * float64(g.NetworkLatency.Min) / g.NetworkLatency.Mean
		case s.cause == "" || s.cause == crossbar && !o.Lasts: // a link may idle once its queue is gone
			continue
		}
		if suspects[s] == nil {
			suspects[s] = evidence{}
		}
		suspects[s][link] += weight
		held += weight
	}
	return suspects, held / all
}

// busy returns the share of the measured cycles in which a link carried a flit.
func (d *diagnosis) busy(link int) float64 {
	return float64(d.fabric.Link(link).Flits) / float64(d.config.Cycles)
}

// blame returns what an observation speaks for, if anything. Whatever holds back a
// source whose way leads over a full link only passes that link's limit on.
func (d *diagnosis) blame(o *fabric.Observation) (suspect, int) {
	link := slices.MaxFunc(o.Path, func(a, b int) int { return cmp.Compare(d.busy(a), d.busy(b)) })
	if d.busy(link) < d.full {
		link = o.Root.Link
		if o.Root.Busy < d.full && o.Reason != fabric.Rate { // rates follow the worst link
			return d.suspectOf(o.Reason), link
		}
	}
	// Of full links in a row, the destination's is the one that no route avoids.
	if max(o.Sink.Busy, d.busy(o.Sink.Link)) >= d.full {
		link = o.Sink.Link
	}
	return suspect{cause: fullLink}, link
}

// suspectOf takes a reason that no full link explains.
func (d *diagnosis) suspectOf(reason fabric.Reason) suspect {
	switch reason {
	case fabric.Credits:
		return suspect{credits, "switch.buffer"}
	case fabric.BusyLink:
		if d.fabric.Ledger.Lossy(d.place) && d.config.NIC.Budget < briefBudget*d.config.NIC.MaxPacket {
			return suspect{drops, "switch.ttw"}
		}
		return suspect{crossbar, d.crossbarKey()}
	case fabric.Slots:
		return suspect{slots, "nic.slots"}
	case fabric.Grant:
		return suspect{reservations, d.protocolKey("window")}
	case fabric.Booking:
		return suspect{reservations, d.protocolKey("epsilon")}
	case fabric.Throttle:
		return suspect{throttling, d.protocolKey("queue")}
	case fabric.Tokens:
		return suspect{throttling, d.justitiaKey()}
	case fabric.Execution, fabric.InFlight, fabric.Posting:
		if key := d.sourceKey(reason); key != "" {
			return suspect{ownSource, key}
		}
	}
	return suspect{}
}

// protocolKey returns a key in the table of the scenario's protocol, unless that is a program's own.
func (d *diagnosis) protocolKey(key string) string {
	if d.config.NIC.HasTwin() {
		return "nic." + d.scenario.NIC.Protocol + "." + key
	}
	return "nic.protocol"
}

// sourceKey returns "" if the reason only delays messages, and does not limit their rate.
func (d *diagnosis) sourceKey(reason fabric.Reason) string {
	g, own := &d.config.Groups[d.place], "traffic."+d.scenario.Traffic[d.place].Name+"."
	switch charged := reason == fabric.Execution; {
	case charged && g.Trace != nil:
		return "nic.rdma.request_ns"
	case charged || g.Phases > 0 && g.Trace == nil:
		return own + "message"
	case g.Outstanding > 0:
		return own + "outstanding"
	case g.Phases > 0 && reason == fabric.InFlight:
		return "network.link_latency"
	}
	return ""
}

func (d *diagnosis) crossbarKey() string {
	switch c := &d.config.Switch; {
	case !c.VOQ:
		return "switch.queues"
	case c.Pipelined: // which has no speedup, and whose trains grow with its queues
		return "switch.buffer"
	case c.Speedup == 1:
		return "switch.speedup"
	}
	return "switch.output_buffer"
}

func (d *diagnosis) justitiaKey() string {
	backedOff := func(s *host.Sender) bool { return s.Rate < d.config.Justitia.MaxRate }
	if slices.ContainsFunc(d.fabric.Senders(), backedOff) {
		return "nic.justitia.target_us"
	}
	return "nic.justitia.max_rate"
}

// verdict names the suspect with the most against it, at the link with the most.
func (d *diagnosis) verdict(suspects map[suspect]evidence) *Limit {
	totals := map[suspect]float64{}
	for s, e := range suspects {
		for _, link := range slices.Sorted(maps.Keys(e)) {
			totals[s] += e[link]
		}
	}
	order := slices.SortedFunc(maps.Keys(suspects), func(a, b suspect) int {
		return cmp.Or(cmp.Compare(totals[b], totals[a]), cmp.Compare(a.raise, b.raise))
	})
	top := order[0]
	// Any busy link is full for a while by chance, so that must be so for two thirds of the time.
	if top.cause == fullLink && len(order) > 1 && totals[top] < 2*totals[order[1]] {
		order = order[1:]
		top = order[0]
	}
	// Packets queue for a link whatever limits it, so the crossbar answers only for idle time that is left.
	if top.cause == crossbar {
		idle := 1 - d.busy(suspects[top].strongest())
		other := slices.IndexFunc(order, func(s suspect) bool { return s.cause != crossbar && s.cause != fullLink })
		if other >= 0 && totals[order[other]] > totals[top]*idle/2 {
			top = order[other]
		}
	}
	return d.describe(top, d.fabric.Link(suspects[top].strongest()))
}

func (e evidence) strongest() (link int) {
	return slices.MaxFunc(slices.Sorted(maps.Keys(e)), func(a, b int) int { return cmp.Compare(e[a], e[b]) })
}

func (d *diagnosis) describe(s suspect, link fabric.LinkUse) *Limit {
	l := &Limit{Cause: s.cause, Where: d.scenario.Name(link.From), Raise: s.raise}
	switch {
	case s.cause == fullLink || s.cause == credits:
		l.Where += " to " + d.scenario.Name(link.To)
	case s.cause == reservations && link.To.IsNode: // its time is booked
		l.Where = d.scenario.Name(link.To)
	}
	if s.cause == fullLink {
		l.Raise = "network.link_rate"
		if d.config.FixedPaths() && d.hasDetour(link.From, link.To) {
			l.Raise = "network.routing"
		}
	}
	return l
}

// hasDetour tells whether links with room lead from one switch to another.
func (d *diagnosis) hasDetour(from, to topology.Peer) bool {
	const roomy = 0.75
	if from.IsNode || to.IsNode {
		return false
	}
	next := map[int][]int{}
	for _, use := range d.fabric.Links() {
		same := use.From == from
		if !same && !use.From.IsNode && !use.To.IsNode && float64(use.Flits) < roomy*float64(d.config.Cycles) {
			next[use.From.Index] = append(next[use.From.Index], use.To.Index)
		}
	}
	for reached := []int{from.Index}; len(reached) > 0; reached = reached[1:] {
		if reached[0] == to.Index {
			return true
		}
		reached = append(reached, next[reached[0]]...)
		delete(next, reached[0])
	}
	return false
}

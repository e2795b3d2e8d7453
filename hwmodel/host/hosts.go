// Package host is the software on a fabric's nodes, which has no twin in RTL.
//
// Each traffic group has a Workload, which posts messages. The built-in ones are open and closed loops
// and traces (sources.go), phases and their rates (phases.go, rates.go), and Justitia's daemon (justitia.go).
// Package workload adds those whose messages wait for each other.
// A message waits in a QueuePair, at whose head the NIC sees one work request at a time. Software reaches
// the NICs and switches through Hardware alone.
package host

import (
	"iter"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
	"hwsim/hwmodel/traffic"
)

// Config describes the software of a run.
type Config struct {
	Network *topology.Network
	NIC     *hwmodel.NICConfig
	Groups  []traffic.Group
	Seed    uint64
	Limits
	HopCycles int  // that a packet's head spends in an idle switch
	Shaped    bool // the NICs have a shaper
	Delays    Delays

	Justitia *Justitia // nil without it

	FixedPaths   bool // a flow keeps to one path through a phase
	Rates        bool // the flows of phases get rates
	CommonFinish bool // by which all end together, and none sooner than it must
}

// Limits says how hosts cut messages into work requests, in flits.
type Limits struct {
	Longest       int   // of a lossless request,
	WhileIdle     int   // and of one that is made before
	ProtocolStart int64 // this cycle
	Turn          int   // of a flow at a queue pair that it shares
}

// Delays holds those of a host with a shaper, in cycles.
type Delays struct {
	Post   int64 // from a message's creation until the NIC sees it,
	Jitter int64 // and up to this much more
	Poll   int64 // from a completion until a closed loop makes the next message
	Spin   int64 // a thread that waits longer for a completion goes to sleep,
	Wake   int64 // and needs this much more
}

// Hardware is what software can do to a fabric, besides putting work requests at the heads of its queue pairs.
type Hardware interface {
	// Notify has a node's NIC look, in the next cycle, at what its host has changed in this one.
	Notify(node int)
	// Settings returns the registers of a node's shaper.
	Settings(node int) *hwmodel.Settings
	// AppendPath appends the links of a flow that has been set up: without fixed paths, the first and the last.
	AppendPath(path []Hop, source, destination int) []Hop
	// TearDown has all circuits torn down, and returns the cycle at whose end they are gone.
	TearDown() (cycle int64)
	// Fail ends the run.
	Fail(err error)
}

// Hop is a link of a path.
type Hop struct {
	Link   int   // numbered by the ports of the switches that they leave, and then by the nodes
	Cycles int64 // that it adds for a packet which meets no other
	AtNode bool  // it leaves or reaches one
}

// Hosts is the software of all nodes. In each cycle its owner sets Now, reports what the NICs have received
// (Deliver, Lose) and taken (QueuePair.Taken), calls PostDue of each host that is Due, and at last Ring.
type Hosts struct {
	Config
	All    []Host   // by node
	Groups []*Group // with Justitia, a further one has its reference flows
	Now    int64    // -1 before the run
	Alarm  int64    // the next cycle in which Ring has something to do

	hardware  Hardware
	addresses []uint32 // by node
	alarmed   []*Group // all, in the order in which their alarms ring
	records   records
	between   map[[2]int32]int // the cycles from switch to switch that IdleLatency has found
	justitia  *justitia        // nil unless asked for
	phases    *phases          // likewise
}

// Host is the software of one node.
type Host struct {
	// Requests holds the head of each queue pair. To save the NIC time, it ends at the last that has been used.
	Requests []hwmodel.Work
	Pairs    []QueuePair
	Due      int64 // the next cycle in which PostDue has something to do

	serial, labelMask uint16
	sharers           []*sharer
}

// AllGroups returns the traffic's groups, and then that of Justitia's reference flows.
func AllGroups(groups []traffic.Group, justitia *Justitia) []traffic.Group {
	if justitia == nil {
		return groups
	}
	return append(slices.Clip(groups), justitia.referenceGroup(groups))
}

// New returns hosts that have their queue pairs, and have yet to Start.
func New(config Config, hardware Hardware) *Hosts {
	h := &Hosts{Config: config, hardware: hardware, Now: -1, Alarm: hwmodel.Never, between: map[[2]int32]int{}}
	h.All = make([]Host, len(config.Network.Nodes))
	for _, node := range config.Network.Nodes {
		h.addresses = append(h.addresses, node.Address)
	}
	pairs := make([]int, len(h.All))
	groups := AllGroups(config.Groups, config.Justitia)
	for _, g := range groups {
		for _, node := range g.Sources {
			pairs[node] += g.Pairs()
		}
	}
	for node := range h.All {
		h.All[node] = Host{
			Requests:  make([]hwmodel.Work, 0, pairs[node]),
			Pairs:     make([]QueuePair, 0, pairs[node]),
			Due:       hwmodel.Never,
			labelMask: uint16(hwmodel.Mask(config.NIC.Tags.LabelBits)),
		}
	}
	for _, g := range groups {
		h.addGroup(g)
	}
	// Justitia counts the applications before a phase adds to them.
	h.alarmed = slices.Concat(h.Groups[len(config.Groups):], h.Groups[:len(config.Groups)])
	return h
}

func (h *Hosts) addGroup(described traffic.Group) {
	g := &Group{Group: described, Place: len(h.Groups), hosts: h, alarm: hwmodel.Never}
	g.longest, g.whileIdle = h.Longest, h.WhileIdle
	if g.Lossy(&h.NIC.Lanes) {
		g.longest, g.whileIdle = Unlimited, Unlimited
	}
	for rank, node := range g.Sources {
		for range g.Pairs() {
			g.pairs = append(g.pairs, g.addPair(node, rank))
		}
		if g.SharesPairs() {
			h.All[node].sharers = append(h.All[node].sharers, newSharer(g, rank))
		}
	}
	h.Groups = append(h.Groups, g)
}

// Start makes the workloads, which post their first messages. Phases that end are added to the log.
func (h *Hosts) Start(log *PhaseLog) {
	for _, g := range h.Groups {
		switch {
		case g.Place == len(h.Config.Groups):
			h.justitia = newJustitia(g)
			g.workload = h.justitia
		case g.Plan != nil:
			g.workload = g.Plan.(Plan).Start(g)
		case g.Workload != "":
			g.workload = Workloads[g.Workload](g)
		case g.Phases > 0:
			if h.phases == nil {
				h.phases = newPhases(g, log)
			}
			g.workload = h.phases.join(g)
		case g.SharesPairs() && g.Trace == nil:
			g.workload = newArrivals(g)
		case g.SharesPairs():
			g.workload = replay{}
			g.postTrace()
		default:
			g.workload = newSources(g)
		}
	}
}

func (h *Hosts) findAlarm() {
	h.Alarm = hwmodel.Never
	for _, g := range h.alarmed {
		h.Alarm = min(h.Alarm, g.alarm)
	}
}

// Ring calls the workloads whose alarms are set for the end of this cycle.
func (h *Hosts) Ring() {
	for h.Alarm <= h.Now {
		g := h.alarmed[slices.IndexFunc(h.alarmed, func(g *Group) bool { return g.alarm <= h.Now })]
		ring := g.ring
		g.SetAlarm(hwmodel.Never, nil)
		ring()
	}
}

// React tells whether a delivery can lead to a further message, so that the order of deliveries matters.
func (h *Hosts) React() bool {
	return h.Justitia != nil || slices.ContainsFunc(h.Groups, func(g *Group) bool {
		return g.Outstanding > 0 || g.Phases > 0 || g.SharesPairs()
	})
}

// Busy tells whether a message has yet to be made, or taken by its NIC.
func (h *Hosts) Busy() bool {
	waits := func(w hwmodel.Work) bool { return w.Created != hwmodel.Never }
	for node := range h.All {
		if h.All[node].Due != hwmodel.Never || slices.ContainsFunc(h.All[node].Requests, waits) {
			return true
		}
	}
	// Justitia's daemon never ends, but sends nothing by itself.
	return slices.ContainsFunc(h.Groups[:len(h.Config.Groups)], func(g *Group) bool { return g.alarm != hwmodel.Never })
}

// Unsent yields, once the run has ended, what was made before its end and is not yet taken, with its group's place.
func (h *Hosts) Unsent(end int64) iter.Seq2[int, *traffic.Message] {
	return func(yield func(int, *traffic.Message) bool) {
		for _, r := range h.records.all {
			if r.waits && r.pair.source == nil && !yield(r.pair.Group.Place, &r.Message) {
				return
			}
		}
		for _, g := range h.Groups {
			for _, source := range g.sources() {
				for ; source.Front.Created < end; source.Pop() {
					if !yield(g.Place, &source.Front) {
						return
					}
				}
			}
		}
	}
}

// sources returns all that draw the group's messages.
func (g *Group) sources() (sources []*traffic.Source) {
	for i := range g.feeds {
		sources = append(sources, &g.feeds[i])
	}
	for _, q := range g.pairs {
		if q.source != nil {
			sources = append(sources, q.source)
		}
	}
	return sources
}

// AllRequests returns the head of every queue pair, used or not.
func (h *Host) AllRequests() []hwmodel.Work { return h.Requests[:cap(h.Requests)] }

// label returns that of the host's next work request.
func (h *Host) label() uint16 {
	h.serial = (h.serial + 1) & h.labelMask
	return h.serial
}

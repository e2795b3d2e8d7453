// Package fabric joins hosts, NICs and switches by links, and runs them. It does
// work per packet: only units that have something to decide are looked at.
package fabric

import (
	"fmt"
	"math/bits"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
)

// Fabric is a run in progress. Its units are numbered: the switches, then the nodes.
type Fabric struct {
	Ledger *Ledger

	config      Config
	switches    []*hwmodel.Switch
	tiles       []*tile
	leaves      uint64 // the tiles that have nodes
	links       []link // from each port of each switch, then from each node
	debts       []debt // by the link that leads back, then lane
	ports       int
	large       bool // see prefetch.go
	longestLink int
	window      int64     // cycles
	outboxes    []*outbox // by thread
	crew        crew
	sockets     []*Socket
	usage       *usage    // nil unless asked for
	follower    *follower // likewise
	pilot       Pilot     // nil unless the run finds its own lengths
	survey      survey
	failure

	now         int64
	hosts       []host
	pool        hwmodel.Pool
	wheel       wheel
	arrivals    []arrival // at the NICs in this cycle, if their order matters
	soon        []*host   // that are about to run
	nodeOf      []int32   // by address
	addresses   []uint32  // by node
	labels      uint16    // the mask of a label
	closedLoops bool      // some group is one
	software    *software // nil unless the hosts run applications

	lastBusy   int64 // the end of the last window in which a unit ran
	nextCheck  int64 // for a stuck network
	nextWrite  int64 // to the switches' registers
	nextSample int64 // of the buffers
	nextPilot  int64

	nextSoftware int64
	nextChore    int64 // the first of all that end a cycle
}

// maxWindow keeps a tile that has one thing to do from walking through many cycles.
const maxWindow = 32

// New returns a fabric at cycle 0.
func New(config Config) *Fabric {
	net := config.Network
	f := &Fabric{config: config, ports: net.Ports, window: maxWindow, nodeOf: make([]int32, 1<<net.AddressBits), nextCheck: checkPeriod}
	f.nextPilot = hwmodel.Never
	if f.nextWrite, f.nextSample, f.nextSoftware = hwmodel.Never, hwmodel.Never, hwmodel.Never; config.marksLate() {
		f.nextWrite = config.ProtocolStart
	}
	f.Ledger, f.crew.Fabric, f.large = newLedger(&f.config), f, config.Bytes() >= largeBytes
	for at := range net.Switches {
		for _, peer := range net.Switches[at].Peers {
			f.addLink(peer)
		}
	}
	for node := range net.Nodes {
		f.addLink(net.Nodes[node].Peer)
		f.nodeOf[net.Nodes[node].Address], f.addresses = int32(node), append(f.addresses, net.Nodes[node].Address)
	}
	f.debts = make([]debt, len(f.links)*config.Switch.Lanes.Count)
	f.addSwitches()
	f.wheel = newWheel(len(net.Nodes))
	f.outboxes = []*outbox{f.newOutbox()}
	f.wheel.outbox = f.outboxes[0]
	f.addHosts()
	return f
}

func (f *Fabric) addLink(peer topology.Peer) {
	l := link{unit: int32(peer.Index), latency: uint16(peer.Latency), port: uint8(peer.Port)}
	if peer.IsNode {
		l.unit += int32(len(f.config.Network.Switches))
	}
	if f.links, f.longestLink = append(f.links, l), max(f.longestLink, peer.Latency); peer.Latency > 0 {
		f.window = min(f.window, hwmodel.DepartureDelay+int64(peer.Latency)+hwmodel.ArrivalDelay)
	}
}

// Moment returns a number of cycles that Advance runs in a fraction of a second, idle ones included.
func (f *Fabric) Moment() int64 {
	return f.idleUntil(f.now, f.config.End()+1) - f.now + int64(min(max(1<<20/len(f.hosts), 16), 1<<10))
}

// idleUntil returns the first cycle from that one on in which something is due, or else the limit.
func (f *Fabric) idleUntil(from, limit int64) int64 {
	if limit = min(limit, f.wheel.sleepers.next(), f.nextSoftware); len(f.sockets) > 0 {
		return from
	}
	for _, o := range f.outboxes {
		limit = o.nextDue(from, limit)
	}
	return max(limit, from)
}

// Advance runs up to that many cycles, and tells whether any are left. It returns
// an error if the network is stuck, or if a device or a plug-in breaks the rules.
func (f *Fabric) Advance(cycles int64) (more bool, err error) {
	defer f.crew.dismiss()
	for end := f.now + cycles; f.now < min(end, f.last()) && f.err == nil; f.now++ {
		if f.now == f.nextWrite {
			f.writeLevels()
		}
		f.runWindow(min(end, f.last(), f.nextChore+1, f.nextWrite))
		if f.now == f.nextChore {
			f.doChores()
		}
	}
	if f.now >= f.last() && f.err == nil && !f.Ledger.closed {
		f.fail(f.checkStuck())
		f.close()
	}
	return f.now < f.last() && f.err == nil, f.err
}

// runWindow runs the next cycles before the limit in which something is due, and leaves now at the last of them.
func (f *Fabric) runWindow(limit int64) {
	from := f.idleUntil(f.now, limit)
	if f.now = limit - 1; from == limit {
		return
	}
	tiles, until, most := uint64(0), from+1, min(from+f.window, limit)
	for _, o := range f.outboxes {
		due, end := o.takeDue(from, most)
		tiles, until = tiles|due, max(until, end)
	}
	if f.wheel.sleepers.next() < until || len(f.sockets) > 0 {
		tiles |= 1 << hostTile
	}
	tiles = f.crew.run(tiles, from, until)
	for tiles >>= firstSwitchTile; tiles != 0; tiles &= tiles - 1 {
		if t := f.tiles[bits.TrailingZeros64(tiles)]; t.err != nil {
			f.note(t.cycle, t.cause)
		}
	}
	f.now, f.lastBusy = until-1, until
}

// doChores does what is due at the end of a few cycles.
func (f *Fabric) doChores() {
	if f.now == f.nextSoftware {
		f.nextSoftware = f.software.run()
	}
	if f.now == f.nextCheck {
		if f.nextCheck += checkPeriod; f.lastBusy > f.now-checkPeriod {
			if f.fail(f.checkStuck()); len(f.sockets) == 0 && f.nextPilot == hwmodel.Never && f.exhausted() {
				f.now = f.last() - 1
			}
		} else {
			f.nextCheck += (f.idleUntil(f.now+1, f.last()) - f.now) / checkPeriod * checkPeriod
		}
	}
	nextMeasure := f.measure()
	nextSurvey := f.runSurvey()
	f.nextChore = min(f.nextSoftware, f.nextCheck, nextMeasure, nextSurvey)
}

// exhausted tells whether nothing more can happen, as when a trace has ended.
func (f *Fabric) exhausted() bool {
	for i := range f.hosts {
		if h := &f.hosts[i]; h.nic.Busy() || slices.ContainsFunc(h.queues, func(w hwmodel.Work) bool { return w.Created != hwmodel.Never }) {
			return false
		}
	}
	for range f.packets {
		return false
	}
	return f.software == nil || !f.software.busy()
}

// packets yields those on links and in buffers.
func (f *Fabric) packets(yield func(*hwmodel.Packet) bool) {
	pools := []*hwmodel.Pool{&f.pool}
	for _, t := range f.tiles {
		pools = append(pools, &t.pool)
	}
	for _, pool := range pools {
		for p := range pool.InUse() {
			if !yield(p) {
				return
			}
		}
	}
}

// failure is the first thing that went wrong. Of several in one cycle it keeps the same, in whatever order they come.
type failure struct {
	cycle      int64
	cause, err error // the second names the cycle
}

func (f *failure) note(cycle int64, cause error) {
	if cause != nil && (f.cause == nil || cycle < f.cycle || cycle == f.cycle && cause.Error() < f.cause.Error()) {
		*f = failure{cycle, cause, fmt.Errorf("cycle %d: %w", cycle-1, cause)}
	}
}

func (f *Fabric) fail(err error) { f.note(f.now, err) }

// close finishes the ledger's accounts.
func (f *Fabric) close() {
	f.Ledger.close()
	f.countOffered()
	for _, t := range f.tiles {
		f.Ledger.Hops += t.hops
	}
	for p := range f.packets {
		if int32(p.Injected-uint32(f.config.End())) < 0 {
			f.Ledger.InFlight += int64(p.DataFlits())
		}
	}
}

// LinkUse is the traffic on one direction of a link.
type LinkUse struct {
	From, To topology.Peer
	Flits    int64 // of all kinds, in the measured cycles

	// With Sample, for each span: the share of its cycles with a flit, and the share of
	// To's buffer that the fullest lane holds at its end. Only the model's switches have the latter.
	Busy, Buffer []float32
}

// Links lists every link: those from switches, and then those from nodes.
func (f *Fabric) Links() (links []LinkUse) {
	for i := range f.links {
		if l := &f.links[i]; l.latency != 0 {
			use := f.Link(i)
			use.Busy, use.Buffer = f.usageOf(l)
			links = append(links, use)
		}
	}
	return links
}

// Link returns the ends and the flits of one that an Observation or a Step names.
func (f *Fabric) Link(number int) LinkUse {
	net, flits := f.config.Network, f.links[number].flits
	if node := number - len(f.switches)*f.ports; node >= 0 {
		return LinkUse{From: topology.Peer{Index: node, IsNode: true}, To: net.Nodes[node].Peer, Flits: flits}
	}
	from := topology.Peer{Index: number / f.ports, Port: number % f.ports}
	return LinkUse{From: from, To: net.Switches[from.Index].Peers[from.Port], Flits: flits}
}

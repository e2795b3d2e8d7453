// Package fabric joins hosts, NICs and switches by links, runs them, and keeps their accounts. It does
// work per packet: only units that have something to decide are looked at.
package fabric

import (
	"iter"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric/internal/engine"
	"hwsim/hwmodel/host"
)

// largeBytes is the Config.Bytes from which a fabric gains by fetching memory ahead.
const largeBytes = 16 << 20

// Fabric is a run in progress. Its units are numbered: the switches, then the nodes.
type Fabric struct {
	Ledger *Ledger

	config   Config
	engine   *engine.Engine
	switches []*hwmodel.Switch // the engine's
	links    []engine.Link     // likewise
	ports    int
	sockets  []*Socket

	now     int64
	hosts   *host.Hosts
	nodes   []node
	nodeOf  []int32      // by address
	awake   []*node      // in this cycle
	pool    hwmodel.Pool // of the NICs and devices
	large   bool
	shaped  bool
	ordered bool // the hosts may notice the order of one cycle's deliveries

	usage    *usage    // nil unless asked for
	follower *follower // likewise
	pilot    Pilot     // nil unless the run finds its own lengths
	survey   survey

	lastBusy     int64 // the end of the last window in which a unit ran
	nextWrite    int64 // to the switches' levels, at the start of that cycle
	nextChore    int64 // the first of the following, which come at the end of theirs
	nextTearDown int64
	nextCheck    int64 // for a stuck network
	nextSample   int64 // of the buffers
	nextPilot    int64
}

// New returns a fabric at cycle 0.
func New(config Config) *Fabric {
	f := &Fabric{
		config: config, ports: config.Network.Ports, large: config.Bytes() >= largeBytes, shaped: config.Shaped(),
		nextWrite: hwmodel.Never, nextTearDown: hwmodel.Never, nextCheck: checkPeriod,
		nextSample: hwmodel.Never, nextPilot: hwmodel.Never,
	}
	c := &f.config
	if c.marksLate() {
		f.nextWrite = c.ProtocolStart
	}
	f.engine = engine.New(engine.Config{
		Network: c.Network, Switch: &c.Switch, Large: f.large, Registers: c.Registers, RunNodes: f.runNodes,
	})
	f.switches, f.links = f.engine.Switches, f.engine.Links
	f.engine.Measure(c.Warmup, c.Cycles)
	if c.hasPhases() && c.Switch.Routing == hwmodel.CircuitRouting {
		f.engine.Lockstep() // software reads a flow's circuits when it ends
	}
	f.hosts = host.New(c.Hosts(), hardware{f})
	f.ordered = f.hosts.React()
	f.Ledger = newLedger(c, f.hosts.Groups)
	f.addNodes()
	f.hosts.Start(&f.Ledger.PhaseLog)
	return f
}

// UseThreads lets a large fabric run on up to that many, before the run begins. Its
// results stay the same. Matchers and routings of different switches then run at once.
func (f *Fabric) UseThreads(threads int) { f.engine.UseThreads(threads) }

// Moment returns a number of cycles that Advance runs in a fraction of a second, idle ones included.
func (f *Fabric) Moment() int64 {
	busy := min(max(1<<20/len(f.nodes), 16), 1<<10)
	return f.idleUntil(f.now, f.config.End()+1) - f.now + int64(busy)
}

// idleUntil returns the first cycle from that one on in which something is due, or else the limit.
func (f *Fabric) idleUntil(from, limit int64) int64 {
	return f.engine.IdleUntil(from, min(limit, f.hosts.Alarm))
}

// Advance runs up to that many cycles, and tells whether any are left. It returns
// an error if the network is stuck, or if a device or a plug-in breaks the rules.
func (f *Fabric) Advance(cycles int64) (more bool, err error) {
	defer f.engine.Pause()
	for end := f.now + cycles; f.now < min(end, f.last()) && f.engine.Err == nil; f.now++ {
		if f.now == f.nextWrite {
			f.writeLevels()
		}
		until, busy := f.engine.RunWindow(f.now, min(end, f.last(), f.nextChore+1, f.nextWrite), f.hosts.Alarm)
		f.now = until - 1
		if busy {
			f.lastBusy = until
		}
		if f.now == f.hosts.Alarm {
			f.hosts.Ring()
		}
		if f.now == f.nextChore {
			f.doChores()
		}
	}
	if f.now >= f.last() && f.engine.Err == nil && !f.Ledger.closed {
		f.fail(f.checkStuck())
		f.close()
	}
	return f.now < f.last() && f.engine.Err == nil, f.engine.Err
}

// doChores does what is due at the end of a few cycles.
func (f *Fabric) doChores() {
	if f.now == f.nextTearDown {
		f.tearDown()
	}
	if f.now == f.nextCheck {
		f.check()
	}
	nextMeasure := f.measure()
	nextSurvey := f.runSurvey()
	f.nextChore = min(f.nextTearDown, f.nextCheck, nextMeasure, nextSurvey)
}

// check looks for a stuck network, and skips to the end of a run in which nothing more can happen.
func (f *Fabric) check() {
	f.nextCheck += checkPeriod
	if f.lastBusy <= f.now-checkPeriod { // nothing has changed
		idle := f.idleUntil(f.now+1, f.last()) - f.now
		f.nextCheck += idle / checkPeriod * checkPeriod
		return
	}
	f.fail(f.checkStuck())
	if len(f.sockets) == 0 && f.nextPilot == hwmodel.Never && f.exhausted() {
		f.now = f.last() - 1
	}
}

// exhausted tells whether nothing more can happen, as when a trace has ended.
func (f *Fabric) exhausted() bool {
	for i := range f.nodes {
		if f.nodes[i].nic.Busy() {
			return false
		}
	}
	if f.hosts.Busy() {
		return false
	}
	for range f.packets {
		return false
	}
	return true
}

// packets yields those on links and in buffers.
func (f *Fabric) packets(yield func(*hwmodel.Packet) bool) {
	for _, packets := range []iter.Seq[*hwmodel.Packet]{f.pool.InUse(), f.engine.Packets()} {
		for p := range packets {
			if !yield(p) {
				return
			}
		}
	}
}

func (f *Fabric) fail(err error) { f.engine.Fail(f.now, err) }

// close finishes the ledger's accounts.
func (f *Fabric) close() {
	f.Ledger.close()
	f.countOffered()
	f.Ledger.Hops = f.engine.Hops()
	for p := range f.packets {
		if int32(p.Injected-uint32(f.config.End())) < 0 {
			f.Ledger.InFlight += int64(p.DataFlits())
		}
	}
}

// Senders returns Justitia's daemons, in order of their nodes.
func (f *Fabric) Senders() []*host.Sender { return f.hosts.Senders() }

package fabric

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/traffic"
)

// Ledger counts what happens to data packets. One is delivered in the cycle in
// which its last flit reaches its NIC, and dropped when its NACK reaches its source.
type Ledger struct {
	Injected, Delivered, Dropped int64         // flits, from reset
	InFlight                     int64         // flits found on links and in buffers when the run ends
	Packets, Control             int64         // that NICs sent from reset: with data, and without
	Hops                         int64         // switches that packets of any kind have reached, from reset
	Digest                       uint64        // of every delivery and its cycle, in any order
	Groups                       []GroupLedger // with Justitia, a further one covers its reference flows
	Lanes                        []LaneLedger  // nil if there is only one
	host.PhaseLog

	BatchCycles int64   // the length of each batch but the last
	held        []int64 // data flits in the network when each batch ended

	// OnMessage, if not nil, is told of every message that is delivered.
	OnMessage func(Delivery)

	warmup, end, window int64
	nextBatch           int64  // the cycle that closes the open one
	lossy               []bool // by group
	reported            int    // groups
	closed              bool
}

// GroupLedger covers one traffic group.
type GroupLedger struct {
	Measures

	Made      int64 // messages, from reset; those that wait at their sources count when the run ends
	Ended     int64 // messages delivered or lost, from reset
	LastEnded int64 // the cycle

	// As of Fabric.CountWaiting or the run's end: when the oldest message that waits at a source was made,
	// and an estimate of the flits that an open loop has made and Offered does not hold yet.
	Oldest, Waiting int64

	software *host.Group
}

// Measures covers a group in the measured cycles.
type Measures struct {
	Offered, Dropped int64   // flits
	Hops             int64   // switches crossed by its delivered packets
	Accepted         []int64 // flits, by source node
	batch            Window  // the open one
	Latency          Histogram
	NetworkLatency   Histogram
	Batches          []Window
	Series           []Window
}

// LaneLedger covers the data packets that reached their NICs on one lane, in the measured cycles.
type LaneLedger struct {
	Accepted       int64 // flits
	NetworkLatency Histogram
}

// Window covers a span of cycles.
type Window struct {
	Accepted int64 // flits
	Messages int64 // completed
	Latency  int64 // their sum
}

// Delivery describes a message that has arrived whole.
type Delivery struct {
	Group, Source, Destination, Flits int
	Created, Delivered                int64
	ID                                int // see traffic.Message
}

func newLedger(config *Config, groups []*host.Group) *Ledger {
	l := &Ledger{reported: len(config.Groups), warmup: config.Warmup, end: config.End(), window: config.Window}
	for _, g := range groups {
		accepted := make([]int64, len(config.Network.Nodes))
		l.Groups = append(l.Groups, GroupLedger{Measures: Measures{Accepted: accepted}, software: g})
		l.lossy = append(l.lossy, g.Lossy(&config.Switch.Lanes))
	}
	if lanes := config.Switch.Lanes.Count; lanes > 1 {
		l.Lanes = make([]LaneLedger, lanes)
	}
	l.restart(config.Cycles)
	return l
}

func (l *Ledger) measures(cycle int64) bool { return uint64(cycle-l.warmup) < uint64(l.end-l.warmup) }

// taken comes before a NIC takes a work request. A message counts as offered when the last of it is taken.
func (l *Ledger) taken(q *host.QueuePair) {
	if q.Finishes() {
		l.offered(q.Group.Place, &q.Front)
	}
}

func (l *Ledger) offered(group int, m *traffic.Message) {
	g := &l.Groups[group]
	if m.Created < l.end {
		g.Made++
	}
	if l.measures(m.Created) {
		g.Offered += int64(m.Flits)
	}
}

func (l *Ledger) injected(cycle int64, p *hwmodel.Packet) {
	switch {
	case cycle >= l.end:
	case p.Kind == hwmodel.Data:
		l.Injected += int64(p.Length)
		l.Packets++
	default:
		l.Control++
	}
}

// delivered counts a data packet, and its message if that has ended with it.
func (l *Ledger) delivered(cycle int64, source, destination int32, p *hwmodel.Packet, ended, lost bool) {
	flits, g := int64(p.Length), &l.Groups[p.Group]
	who := uint64(source) | uint64(destination)<<16 | uint64(flits)<<32 | uint64(p.Group)<<48
	l.Digest += random.Mix(who + uint64(cycle)*0x9e3779b97f4a7c15 + uint64(p.Created)*0xd1342543de82ef95)
	l.Delivered += flits
	if ended {
		g.end(cycle)
	}
	if cycle < l.warmup {
		return
	}
	g.Accepted[source] += flits
	g.batch.Accepted += flits
	g.Hops += int64(p.Hops)
	inNetwork := int64(uint32(cycle) - p.Injected)
	if ended && !lost {
		g.batch.Messages++
		g.batch.Latency += cycle - p.Created
		g.Latency.Add(cycle - p.Created)
	}
	g.NetworkLatency.Add(inNetwork)
	if int(p.Lane) < len(l.Lanes) {
		lane := &l.Lanes[p.Lane]
		lane.Accepted += flits
		lane.NetworkLatency.Add(inNetwork)
	}
}

func (g *GroupLedger) end(cycle int64) {
	g.Ended++
	g.LastEnded = cycle
}

// detailed tells whether the run has been asked for the accounts that detail keeps.
func (l *Ledger) detailed() bool { return l.window > 0 || l.OnMessage != nil }

// detail takes the flits of a packet, and whether they complete its message.
func (l *Ledger) detail(d Delivery, flits int64, complete bool) {
	if complete && l.OnMessage != nil && d.Group < l.reported {
		l.OnMessage(d)
	}
	if l.window > 0 && d.Delivered >= l.warmup {
		w := l.Groups[d.Group].window((d.Delivered - l.warmup) / l.window)
		w.Accepted += flits
		if complete {
			w.Messages++
			w.Latency += d.Delivered - d.Created
		}
	}
}

// MeanLatency is not a number if no message was completed.
func (w *Window) MeanLatency() float64 { return float64(w.Latency) / float64(w.Messages) }

// dropped counts a NACK.
func (l *Ledger) dropped(cycle int64, nack *hwmodel.Packet) {
	l.Dropped += int64(nack.DataFlits())
	if cycle >= l.warmup {
		l.Groups[nack.Group].Dropped += int64(nack.DataFlits())
	}
}

// Lossy tells whether a group's dropped packets stay lost.
func (l *Ledger) Lossy(group int) bool { return l.lossy[group] }

package fabric

import (
	"hwsim/hwmodel"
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
	Phases                       []Phase       // that have ended

	// OnMessage, if not nil, is told of every message that is delivered.
	OnMessage func(Delivery)
	// OnFlow, if not nil, is told of every flow when its phase ends.
	OnFlow func(phase int, flow *Flow)

	warmup, end, window int64
	nextThird           int64  // the cycle that ends a third of the measured ones
	lossy               []bool // by group
	reported            int    // groups
	closed              bool
	messages            []message // of several packets, in flight; 0 is unused
	freeMessages        []uint32
}

// GroupLedger covers one traffic group, in the measured cycles unless it says otherwise.
type GroupLedger struct {
	Offered, Dropped int64   // flits
	Hops             int64   // switches crossed by its delivered packets
	Accepted         []int64 // flits, by source node
	Latency          Histogram
	NetworkLatency   Histogram
	Thirds           []float64 // the mean latency in each third of the run, or not a number
	Series           []Window

	Ended     int64 // messages delivered or lost, from reset
	LastEnded int64 // the cycle

	sumSoFar   float64
	countSoFar int64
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
}

type message struct {
	flits, left int // left are neither delivered nor lost
	lost        bool
	pieces      int32 // of a split message: those taken and not completed, but for its last
}

func newLedger(config *Config) *Ledger {
	groups := config.allGroups()
	l := &Ledger{
		Groups: make([]GroupLedger, len(groups)), reported: len(config.Groups), messages: make([]message, 1),
		warmup: config.Warmup, end: config.End(), window: config.Window, nextThird: config.Warmup + config.Cycles/3,
	}
	for i := range l.Groups {
		g, lanes := &l.Groups[i], &config.Switch.Lanes
		g.Accepted = make([]int64, len(config.Network.Nodes))
		if l.window > 0 {
			g.Series = make([]Window, (config.Cycles+l.window-1)/l.window)
		}
		l.lossy = append(l.lossy, lanes.Speculative && groups[i].Class == lanes.Classes()-1)
	}
	return l
}

func (l *Ledger) measures(cycle int64) bool { return uint64(cycle-l.warmup) < uint64(l.end-l.warmup) }

func (l *Ledger) offered(group uint8, m *traffic.Message) {
	if l.measures(m.Created) {
		l.Groups[group].Offered += int64(m.Flits)
	}
}

func (l *Ledger) injected(cycle int64, p *hwmodel.Packet) {
	if cycle >= l.end {
		return
	} else if p.Kind == hwmodel.Data {
		l.Injected, l.Packets = l.Injected+int64(p.Length), l.Packets+1
	} else {
		l.Control++
	}
}

// delivered tells whether the packet was the last of its message to arrive or be lost,
// and how many other pieces of that message have yet to complete.
func (l *Ledger) delivered(cycle int64, source, destination int32, p *hwmodel.Packet) (ended bool, pieces int32) {
	flits, g := int64(p.Length), &l.Groups[p.Group]
	who := uint64(source) | uint64(destination)<<16 | uint64(flits)<<32 | uint64(p.Group)<<48
	l.Digest += random.Mix(who + uint64(cycle)*0x9e3779b97f4a7c15 + uint64(p.Created)*0xd1342543de82ef95)
	l.Delivered += flits
	if cycle >= l.warmup {
		g.Accepted[source] += flits
		g.Hops += int64(p.Hops)
		g.NetworkLatency.Add(int64(uint32(cycle) - p.Injected))
	}
	m := message{flits: int(flits)}
	if p.Ref != 0 {
		m = l.settle(p, false)
	}
	if m.left == 0 {
		if g.Ended, g.LastEnded = g.Ended+1, cycle; !m.lost && cycle >= l.warmup {
			g.Latency.Add(cycle - p.Created)
		}
	}
	if l.window > 0 || l.OnMessage != nil {
		l.detail(Delivery{int(p.Group), int(source), int(destination), m.flits, p.Created, cycle}, flits, m.left == 0 && !m.lost)
	}
	return m.left == 0, m.pieces
}

// detail keeps the accounts that a run has only on request.
func (l *Ledger) detail(d Delivery, flits int64, complete bool) {
	if complete && l.OnMessage != nil && d.Group < l.reported {
		l.OnMessage(d)
	}
	if l.window > 0 && d.Delivered >= l.warmup {
		w := &l.Groups[d.Group].Series[(d.Delivered-l.warmup)/l.window]
		if w.Accepted += flits; complete {
			w.Messages++
			w.Latency += d.Delivered - d.Created
		}
	}
}

// MeanLatency is not a number if no message was completed.
func (w *Window) MeanLatency() float64 { return float64(w.Latency) / float64(w.Messages) }

// endThird notes each group's mean latency since the last call.
func (l *Ledger) endThird() {
	for i := range l.Groups {
		g := &l.Groups[i]
		sum, count := g.Latency.sum(), g.Latency.Count()
		g.Thirds = append(g.Thirds, (sum-g.sumSoFar)/float64(count-g.countSoFar))
		g.sumSoFar, g.countSoFar = sum, count
	}
	if l.nextThird += (l.end - l.warmup + 2) / 3; len(l.Groups[0].Thirds) == 2 {
		l.nextThird = hwmodel.Never
	}
}

// dropped counts a NACK, and tells whether that ends a message. Only a lossy
// group's packets are not sent again.
func (l *Ledger) dropped(cycle int64, nack *hwmodel.Packet) (ended bool) {
	l.Dropped += int64(nack.DataFlits())
	if cycle >= l.warmup {
		l.Groups[nack.Group].Dropped += int64(nack.DataFlits())
	}
	if ended = l.lossy[nack.Group] && (nack.Ref == 0 || l.settle(nack, true).left == 0); ended {
		l.Groups[nack.Group].Ended++
		l.Groups[nack.Group].LastEnded = cycle
	}
	return ended
}

// Lossy tells whether a group's dropped packets stay lost.
func (l *Ledger) Lossy(group int) bool { return l.lossy[group] }

// open starts the account of a message of several packets.
func (l *Ledger) open(flits int) (ref uint32) {
	if last := len(l.freeMessages) - 1; last >= 0 {
		ref, l.freeMessages = l.freeMessages[last], l.freeMessages[:last]
	} else {
		ref, l.messages = uint32(len(l.messages)), append(l.messages, message{})
	}
	l.messages[ref] = message{flits: flits, left: flits}
	return ref
}

// settle takes a packet off its message's account, and returns that account.
func (l *Ledger) settle(p *hwmodel.Packet, lost bool) message {
	m := &l.messages[p.Ref]
	if m.left, m.lost = m.left-p.DataFlits(), m.lost || lost; m.left == 0 {
		l.freeMessages = append(l.freeMessages, p.Ref)
	}
	return *m
}

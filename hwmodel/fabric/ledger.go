package fabric

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/traffic"
)

// Ledger counts what happens to data packets. A packet is delivered in the
// cycle of its last flit.
type Ledger struct {
	Injected, Delivered, Dropped int64  // flits, from reset
	InFlight                     int64  // flits found on links and in buffers when the run ends
	Digest                       uint64 // of every delivery and its cycle, in any order
	Groups                       []GroupLedger

	warmup, end, window int64
	maxPacket           int
	messages            []message // of several packets, in flight; 0 is unused
	freeMessages        []uint32
}

// GroupLedger covers one traffic group in the measured cycles.
type GroupLedger struct {
	Offered, Dropped int64   // flits
	Accepted         []int64 // flits, by source node
	Latency          Histogram
	NetworkLatency   Histogram
	Series           []Window

	sending []uint32 // by source node, its message in progress
}

// Window covers one window of a time series.
type Window struct {
	Accepted int64 // flits
	Messages int64 // completed
	Latency  int64 // their sum
}

type message struct {
	left int // flits neither delivered nor dropped
	lost bool
}

func newLedger(config *Config) *Ledger {
	l := &Ledger{
		Groups: make([]GroupLedger, len(config.Groups)), messages: make([]message, 1),
		warmup: config.Warmup, end: config.End(), window: config.Window, maxPacket: config.Switch.MaxPacket,
	}
	for i := range l.Groups {
		g := &l.Groups[i]
		g.Accepted, g.sending = make([]int64, config.Switch.Ports), make([]uint32, config.Switch.Ports)
		if l.window > 0 {
			g.Series = make([]Window, (config.Cycles+l.window-1)/l.window)
		}
	}
	return l
}

// injecting labels the packet that a sender is about to start.
func (l *Ledger) injecting(now int64, s *traffic.Sender, p *hwmodel.Packet) {
	g := &l.Groups[s.Group]
	if s.Sent == 0 && s.Front.Created >= l.warmup {
		g.Offered += int64(s.Front.Flits)
	}
	p.Tag, p.Created, p.Injected, p.Ref = uint64(s.Group), s.Front.Created, now, 0
	if s.Front.Flits > l.maxPacket {
		if s.Sent == 0 {
			g.sending[s.Rank] = l.open(s.Front.Flits)
		}
		p.Ref = g.sending[s.Rank]
	}
}

// unsent counts the messages that still wait at a source when the run ends.
func (l *Ledger) unsent(s *traffic.Sender) {
	if s.Sent > 0 {
		s.Pop()
	}
	for ; s.Front.Created < l.end; s.Pop() {
		if s.Front.Created >= l.warmup {
			l.Groups[s.Group].Offered += int64(s.Front.Flits)
		}
	}
}

func (l *Ledger) delivered(cycle int64, p *hwmodel.Packet) {
	flits := int64(p.Length)
	if cycle >= l.end {
		l.InFlight += flits
		return
	}
	l.Delivered += flits
	who := uint64(p.Source) | uint64(p.Destination)<<16 | uint64(flits)<<32 | p.Tag<<48
	l.Digest += random.Mix(who + uint64(cycle)*0x9e3779b97f4a7c15 + uint64(p.Created)*0xd1342543de82ef95)
	complete := p.Ref == 0 || l.settle(p, false)
	if cycle < l.warmup {
		return
	}
	g := &l.Groups[p.Tag]
	g.Accepted[p.Source] += flits
	g.NetworkLatency.Add(cycle - p.Injected)
	if complete {
		g.Latency.Add(cycle - p.Created)
	}
	if l.window > 0 {
		w := &g.Series[(cycle-l.warmup)/l.window]
		w.Accepted += flits
		if complete {
			w.Messages++
			w.Latency += cycle - p.Created
		}
	}
}

func (l *Ledger) dropped(cycle int64, p *hwmodel.Packet) {
	l.Dropped += int64(p.Length)
	if cycle >= l.warmup {
		l.Groups[p.Tag].Dropped += int64(p.Length)
	}
	if p.Ref != 0 {
		l.settle(p, true)
	}
}

// open starts the account of a message of several packets.
func (l *Ledger) open(flits int) (ref uint32) {
	if last := len(l.freeMessages) - 1; last >= 0 {
		ref, l.freeMessages = l.freeMessages[last], l.freeMessages[:last]
	} else {
		ref, l.messages = uint32(len(l.messages)), append(l.messages, message{})
	}
	l.messages[ref] = message{left: flits}
	return ref
}

// settle takes a packet off its message's account, and tells whether the whole
// message has now been delivered.
func (l *Ledger) settle(p *hwmodel.Packet, lost bool) (complete bool) {
	m := &l.messages[p.Ref]
	m.lost = m.lost || lost
	if m.left -= int(p.Length); m.left > 0 {
		return false
	}
	l.freeMessages = append(l.freeMessages, p.Ref)
	return !m.lost
}

package fabric_test

import (
	"cmp"
	"fmt"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/topology"
	"hwsim/hwmodel/traffic"
)

// plain is the fabric without its engine. It steps every switch and NIC on every cycle,
// and returns every credit at once.
type plain struct {
	fabric.Config
	pool       hwmodel.Pool
	switches   []*hwmodel.Switch
	nodes      []*plainNode
	nodeOf     map[uint32]int
	wires      map[int64][]onWire // by the cycle in which the far end can act on it
	messages   []*plainMessage    // by Ref
	deliveries []fabric.Delivery
}

// onWire is a packet or, if that is nil, credits.
type onWire struct {
	to          topology.Peer
	packet      *hwmodel.Packet
	lane, flits int
}

type plainNode struct {
	nic        hwmodel.NIC
	sources    []*traffic.Source
	queues     []hwmodel.Work // the oldest message of each source
	assemblies []hwmodel.Assembly
}

type plainMessage struct {
	fabric.Delivery
	pair           int
	unposted, left int // flits that the NIC has yet to take, and that are neither delivered nor lost
	lost           bool
}

func newPlain(config fabric.Config) *plain {
	f := &plain{Config: config, nodeOf: map[uint32]int{}, wires: map[int64][]onWire{}}
	for at := range f.Network.Switches {
		f.switches = append(f.switches, hwmodel.NewSwitch(&f.Switch, &f.pool))
		f.switches[at].Configure(f.Registers(at))
	}
	for at, node := range f.Network.Nodes {
		f.nodeOf[node.Address] = at
		nic := hwmodel.NewNIC(&f.NIC, node.Address, &f.pool)
		f.nodes = append(f.nodes, &plainNode{nic: nic, assemblies: make([]hwmodel.Assembly, f.NIC.Slots)})
	}
	for place, group := range f.Groups {
		for rank, source := range traffic.NewSources(group, place, f.Seed) {
			at := group.Sources[rank]
			n := f.nodes[at]
			n.sources = append(n.sources, &source)
			n.queues = append(n.queues, hwmodel.Work{Group: uint8(place)})
			f.post(0, at, len(n.queues)-1)
		}
	}
	return f
}

// post puts a source's oldest message at the head of its queue pair.
func (f *plain) post(now int64, at, pair int) {
	source, w := f.nodes[at].sources[pair], &f.nodes[at].queues[pair]
	m := source.Front
	if source.Halt > 0 && now >= source.Halt {
		m.Created = hwmodel.Never
	}
	first, count := f.Switch.Lanes.Span(source.Class)
	lane := first + (at+m.Destination+int(w.Group))%max(count-f.Network.DataLanes+1, 1)
	w.Created, w.Destination, w.Flits = m.Created, f.Network.Nodes[m.Destination].Address, uint32(m.Flits)
	if !f.lossy(int(w.Group)) {
		w.Flits = uint32(min(m.Flits, f.NIC.LongestRequest()))
	}
	w.Lane, w.Ref = uint8(lane), uint32(len(f.messages))
	delivery := fabric.Delivery{
		Group: int(w.Group), Source: at, Destination: m.Destination, Flits: m.Flits, Created: m.Created,
	}
	f.messages = append(f.messages, &plainMessage{Delivery: delivery, pair: pair, unposted: m.Flits, left: m.Flits})
}

// admitted posts the next piece of a long message, or else the next message.
func (f *plain) admitted(now int64, at, pair int) {
	w := &f.nodes[at].queues[pair]
	m := f.messages[w.Ref]
	m.unposted -= int(w.Flits)
	w.Flits = min(w.Flits, uint32(m.unposted))
	if m.unposted == 0 {
		f.nodes[at].sources[pair].Pop()
		f.post(now, at, pair)
	}
}

// lossy tells whether a group's dropped packets stay lost.
func (f *plain) lossy(group int) bool {
	lanes := &f.Switch.Lanes
	return lanes.Speculative && f.Groups[group].Class == lanes.Classes()-1
}

// send takes the cycle in which a packet's head, or credits, are on the sender's pins.
func (f *plain) send(cycle int64, w onWire) {
	delay := int64(hwmodel.ArrivalDelay)
	if w.packet != nil && w.to.IsNode {
		delay = int64(w.packet.Length) - 1 + hwmodel.ReceiveDelay
	}
	cycle += int64(w.to.Latency) + delay
	f.wires[cycle] = append(f.wires[cycle], w)
}

func (f *plain) run() error {
	for now := range f.End() + hwmodel.ReceiveDelay {
		if err := f.land(now); err != nil {
			return fmt.Errorf("cycle %d: %w", now, err)
		}
		for at := range f.nodes {
			f.stepNIC(now, at)
		}
		for at := range f.switches {
			f.stepSwitch(now, at)
		}
	}
	return nil
}

func (f *plain) land(now int64) error {
	landing := f.wires[now]
	delete(f.wires, now)
	slices.SortFunc(landing, func(a, b onWire) int { return cmp.Or(a.to.Index-b.to.Index, a.to.Port-b.to.Port) })
	var setUps []onWire // circuits are set up after all others are looked up
	for _, w := range landing {
		switch {
		case w.to.IsNode && w.packet == nil:
			f.nodes[w.to.Index].nic.Credit(w.lane, w.flits)
		case w.to.IsNode:
			if err := f.receive(now, w.to.Index, w.packet); err != nil {
				return err
			}
		case w.packet == nil:
			f.switches[w.to.Index].Credit(now, w.to.Port, w.lane, w.flits)
		default:
			s := f.switches[w.to.Index]
			if out := s.Route(now, w.to.Port, w.packet); out == hwmodel.NeedsCircuit {
				setUps = append(setUps, w)
			} else {
				s.Arrive(now, w.to.Port, out, w.packet)
			}
		}
	}
	for _, w := range setUps {
		s := f.switches[w.to.Index]
		s.Arrive(now, w.to.Port, s.SetUp(w.to.Port, w.packet), w.packet)
	}
	return nil
}

func (f *plain) stepSwitch(now int64, at int) {
	peers, pins := f.Network.Switches[at].Peers, now+hwmodel.DepartureDelay
	f.switches[at].Step(now)
	for _, d := range f.pool.Sent {
		f.send(pins+int64(d.Delay), onWire{to: peers[d.Out], packet: d.Packet})
	}
	for _, d := range slices.Concat(f.pool.Sent, f.pool.Dropped) {
		if d.Lane != hwmodel.NoLane {
			f.send(pins, onWire{to: peers[d.In], lane: int(d.Lane), flits: int(d.Packet.Length)})
		}
	}
	f.pool.Clear()
}

func (f *plain) stepNIC(now int64, at int) {
	n, peer := f.nodes[at], f.Network.Nodes[at].Peer
	if pair, slot, ok := n.nic.Choose(now, n.queues); ok {
		n.nic.Admit(now, pair, slot, &n.queues[pair])
		f.admitted(now, at, pair)
	}
	p, repaid := n.nic.Issue(now)
	if repaid != hwmodel.NoLane {
		f.send(now+1, onWire{to: peer, lane: repaid, flits: 1})
	}
	if p != nil {
		f.send(now+hwmodel.DepartureDelay, onWire{to: peer, packet: p})
	}
}

func (f *plain) receive(now int64, at int, p *hwmodel.Packet) error {
	assembly := &f.nodes[f.nodeOf[p.Source]].assemblies[f.NIC.Tags.Slot(p.Tag)]
	receipt, err := f.nodes[at].nic.Receive(now, p, assembly)
	f.send(now, onWire{to: f.Network.Nodes[at].Peer, lane: int(p.Lane), flits: receipt.Credits})
	lost := p.Kind == hwmodel.Nack && f.lossy(int(p.Group))
	if receipt.Stored || lost {
		m := f.messages[p.Ref]
		m.left -= p.DataFlits()
		m.lost = m.lost || lost
		if m.left == 0 {
			f.end(now, m)
		}
	}
	return err
}

// end follows a message whose packets are all delivered or lost.
func (f *plain) end(now int64, m *plainMessage) {
	if !m.lost {
		m.Delivered = now - hwmodel.ReceiveDelay
		f.deliveries = append(f.deliveries, m.Delivery)
	}
	if source := f.nodes[m.Source].sources[m.pair]; source.Outstanding > 0 && source.Release(now) {
		f.post(now, m.Source, m.pair)
	}
}

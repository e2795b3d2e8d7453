package fabric_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/host"
	"hwsim/hwmodel/topology"
)

// plain is the fabric without its engine. It steps every switch, shaper and NIC on every cycle,
// and returns every credit at once.
type plain struct {
	fabric.Config
	pool       hwmodel.Pool
	switches   []*hwmodel.Switch
	nodes      []*plainNode
	nodeOf     map[uint32]int
	wires      map[int64][]onWire // by the cycle in which the far end can act on it
	hosts      *host.Hosts
	log        host.PhaseLog
	tearDownAt int64
	deliveries []fabric.Delivery
	err        error
}

// onWire is a packet or, if that is nil, credits.
type onWire struct {
	to          topology.Peer
	packet      *hwmodel.Packet
	lane, flits int
}

type plainNode struct {
	*host.Host
	shaper     hwmodel.Shaper // of no parts, it passes every request whole
	pieces     []hwmodel.Work // that the NIC sees
	nic        hwmodel.NIC
	assemblies []hwmodel.Assembly
}

func newPlain(config fabric.Config) *plain {
	f := &plain{Config: config, nodeOf: map[uint32]int{}, wires: map[int64][]onWire{}, tearDownAt: hwmodel.Never}
	for at := range f.Network.Switches {
		f.switches = append(f.switches, hwmodel.NewSwitch(&f.Switch, &f.pool))
		f.switches[at].Configure(f.Registers(at))
	}
	f.hosts = host.New(f.Hosts(), f)
	for at, node := range f.Network.Nodes {
		f.nodeOf[node.Address] = at
		f.nodes = append(f.nodes, &plainNode{
			Host:       &f.hosts.All[at],
			shaper:     hwmodel.NewShaper(&f.Shaper, len(f.hosts.All[at].Pairs), f.NIC.MaxPacket),
			nic:        hwmodel.NewNIC(&f.NIC, node.Address, &f.pool),
			assemblies: make([]hwmodel.Assembly, f.NIC.Slots),
		})
	}
	f.hosts.Start(&f.log)
	return f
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
		f.hosts.Now = now
		f.writeLevels(now)
		f.land(now)
		for at := range f.nodes {
			f.admit(now, f.nodes[at])
			f.issue(now, at)
		}
		for _, n := range f.nodes {
			n.PostDue()
		}
		for at, s := range f.switches {
			f.stepSwitch(now, at)
			if now == f.tearDownAt {
				s.Circuits.TearDown()
			}
		}
		f.hosts.Ring()
		if f.err != nil {
			return fmt.Errorf("cycle %d: %w", now, f.err)
		}
	}
	return nil
}

func (f *plain) land(now int64) {
	landing := f.wires[now]
	delete(f.wires, now)
	slices.SortFunc(landing, func(a, b onWire) int { return cmp.Or(a.to.Index-b.to.Index, a.to.Port-b.to.Port) })
	var setUps []onWire // circuits are set up after all others are looked up
	for _, w := range landing {
		switch {
		case w.to.IsNode && w.packet == nil:
			f.nodes[w.to.Index].nic.Credit(w.lane, w.flits)
		case w.to.IsNode:
			f.receive(now, w.to.Index, w.packet)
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
}

func (f *plain) stepSwitch(now int64, at int) {
	peers, pins := f.Network.Switches[at].Peers, now+f.Switch.Departure()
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

// admit runs the clock edge before a cycle, at which a NIC may take a piece of a request.
func (f *plain) admit(now int64, n *plainNode) {
	var valid uint64
	pieces := append(n.pieces[:0], n.AllRequests()...)
	n.pieces = pieces
	for pair, w := range pieces {
		if w.Created < now {
			valid |= 1 << pair
		}
	}
	open, _ := n.shaper.Open(now-1, valid)
	for pair := range pieces {
		pieces[pair].Created = hwmodel.Never
		if open&(1<<pair) != 0 {
			pieces[pair].Created = n.Pairs[pair].Front.Created
			pieces[pair].Flits, _ = n.shaper.Piece(pair, pieces[pair].Flits)
		}
	}
	pair, slot, ok := n.nic.Choose(now, pieces)
	if !ok {
		n.shaper.Tick(now-1, valid, hwmodel.NoPair, 0, false)
		return
	}
	flits, last := n.shaper.Piece(pair, n.Requests[pair].Flits)
	n.shaper.Tick(now-1, valid, pair, flits, last)
	n.nic.Admit(now, pair, slot, &pieces[pair])
	if last {
		n.Pairs[pair].Taken()
	} else {
		n.Pairs[pair].PieceTaken()
	}
}

func (f *plain) issue(now int64, at int) {
	peer := f.Network.Nodes[at].Peer
	p, repaid := f.nodes[at].nic.Issue(now)
	if repaid != hwmodel.NoLane {
		f.send(now+1, onWire{to: peer, lane: repaid, flits: 1})
	}
	if p != nil {
		f.send(now+hwmodel.DepartureDelay, onWire{to: peer, packet: p})
	}
}

func (f *plain) receive(now int64, at int, p *hwmodel.Packet) {
	from, cycle := f.nodeOf[p.Source], now-hwmodel.ReceiveDelay
	receipt, err := f.nodes[at].nic.Receive(now, p, &f.nodes[from].assemblies[f.NIC.Tags.Slot(p.Tag)])
	f.Fail(err)
	f.send(now, onWire{to: f.Network.Nodes[at].Peer, lane: int(p.Lane), flits: receipt.Credits})
	switch {
	case receipt.Stored:
		m, _ := f.hosts.Deliver(cycle, from, at, p, receipt.Complete)
		if m.Ended && !m.Lost && int(p.Group) < len(f.Groups) {
			f.deliveries = append(f.deliveries, fabric.Delivery{
				Group: int(p.Group), Source: from, Destination: at, Flits: m.Flits,
				Created: p.Created, Delivered: cycle, ID: m.ID,
			})
		}
	case p.Kind == hwmodel.Nack && f.hosts.Groups[p.Group].Lossy(&f.Switch.Lanes):
		f.hosts.Lose(cycle, at, from, p)
	}
}

// writesLevel tells whether software starts a late protocol's marks at a port of each switch in that cycle.
func (f *plain) writesLevel(now int64) bool {
	port := now - f.ProtocolStart
	return f.ProtocolStart > 0 && f.NIC.Needs().IdleUnmarked && port >= 0 && port < int64(f.Network.Ports)
}

func (f *plain) writeLevels(now int64) {
	if !f.writesLevel(now) {
		return
	}
	started, port := f.Config, now-f.ProtocolStart
	started.ProtocolStart = 0
	for at, s := range f.switches {
		s.Levels[port] = started.Registers(at).Levels[port]
	}
}

// The rest is host.Hardware.

func (f *plain) Notify(int) {}

func (f *plain) Settings(node int) *hwmodel.Settings { return &f.nodes[node].shaper.Settings }

func (f *plain) Fail(err error) { f.err = errors.Join(f.err, err) }

func (f *plain) AppendPath(path []host.Hop, source, destination int) []host.Hop {
	net := f.Network
	link, to := len(net.Switches)*net.Ports+source, net.Nodes[source].Peer
	for first := true; ; first = false {
		cycles := to.Latency + f.Switch.LinkCycles(first)
		path = append(path, host.Hop{Link: link, Cycles: int64(cycles), AtNode: first || to.IsNode})
		if to.IsNode {
			return path
		}
		from := net.Nodes[destination].Peer
		if f.FixedPaths() {
			from.Index = to.Index
			from.Port = f.switches[to.Index].PathOf(to.Port, net.Nodes[source].Address, net.Nodes[destination].Address)
		}
		link, to = from.Index*net.Ports+from.Port, net.Switches[from.Index].Peers[from.Port]
	}
}

func (f *plain) TearDown() (cycle int64) {
	if f.Switch.Routing != hwmodel.CircuitRouting {
		return f.hosts.Now
	}
	f.tearDownAt = f.hosts.Now + 1
	for f.writesLevel(f.tearDownAt) {
		f.tearDownAt++
	}
	return f.tearDownAt
}

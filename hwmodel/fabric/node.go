package fabric

import (
	"fmt"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric/internal/engine"
	"hwsim/hwmodel/host"
)

// node is a NIC with its link, and the host that gives it work.
type node struct {
	host       *host.Host
	port       engine.Port
	shaper     *shaper // nil if it has none
	number     int32
	nic        hwmodel.NIC
	assemblies []hwmodel.Assembly // by its slot; each is with the message's receiver
}

func (f *Fabric) addNodes() {
	c := &f.config
	f.nodes = make([]node, len(c.Network.Nodes))
	f.awake = make([]*node, len(f.nodes))
	f.nodeOf = make([]int32, 1<<c.Network.AddressBits)
	for i := range f.nodes {
		n, address := &f.nodes[i], c.Network.Nodes[i].Address
		*n = node{host: &f.hosts.All[i], port: f.engine.Port(i), number: int32(i)}
		n.nic = hwmodel.NewNIC(&c.NIC, address, &f.pool)
		if c.NIC.Counting {
			n.assemblies = make([]hwmodel.Assembly, c.NIC.Slots)
		}
		if f.shaped {
			n.shaper = newShaper(c, n.host)
		}
		f.nodeOf[address] = n.number
	}
}

func (f *Fabric) node(unit int32) *node { return &f.nodes[int(unit)-len(f.switches)] }

// offers returns the work requests that the NIC sees.
func (n *node) offers() []hwmodel.Work {
	if n.shaper != nil {
		return n.shaper.pieces
	}
	return n.host.Requests
}

// runNodes runs a window of the nodes and devices. An alarm of its last cycle rings after the switches have run.
func (f *Fabric) runNodes(from, until int64) {
	for now := from; now < until; now++ {
		f.now, f.hosts.Now = now, now
		packets, credits := f.engine.AtNodes(now)
		if len(packets)+len(credits) > 0 {
			f.land(packets, credits)
		}
		if len(f.sockets) > 0 {
			f.runDevices()
		}
		count := 0
		for i := range f.engine.Awake(now).Drain {
			f.awake[count] = &f.nodes[i]
			count++
		}
		if count > 0 {
			f.step(f.awake[:count])
		}
		if now == f.hosts.Alarm && now < until-1 {
			f.hosts.Ring()
		}
	}
}

// land takes packets in the order of their nodes wherever that could show, so that threads leave no trace.
func (f *Fabric) land(packets []engine.Arrival, credits []engine.Credit) {
	if f.large {
		f.prefetchReceivers(packets)
	}
	if len(packets) > 1 && (f.ordered || f.Ledger.OnMessage != nil) {
		slices.SortFunc(packets, func(a, b engine.Arrival) int { return int(a.Unit - b.Unit) })
	}
	for _, a := range packets {
		f.receive(f.node(a.Unit), a.Packet)
	}
	for _, c := range credits {
		n := f.node(c.Unit)
		opened := n.nic.Credit(int(c.Lane), int(c.Flits))
		if opened {
			f.engine.WakeNow(f.now, n.number)
		}
	}
}

// step runs a cycle of some NICs. Each stage has a loop of its own, so that their waits for memory overlap.
func (f *Fabric) step(nodes []*node) {
	if f.large {
		prefetchSenders(nodes)
	}
	for _, n := range nodes {
		if n.shaper != nil {
			f.admitPiece(n)
		} else if pair, slot, ok := n.nic.Choose(f.now, n.host.Requests); ok {
			n.nic.Admit(f.now, pair, slot, &n.host.Requests[pair])
			q := &n.host.Pairs[pair]
			f.Ledger.taken(q)
			q.Taken()
		}
	}
	for _, n := range nodes {
		p, repaid := n.nic.Issue(f.now)
		if repaid != hwmodel.NoLane { // a reply returns the credit that its packet has kept
			n.port.Free(uint8(repaid), 1)
			n.port.Settle(f.now+1, uint8(repaid))
		}
		if p != nil {
			f.Ledger.injected(f.now+hwmodel.DepartureDelay, p)
			f.engine.Send(n.port.Uplink, f.now+hwmodel.DepartureDelay, p)
		}
	}
	for _, n := range nodes {
		if n.host.Due <= f.now {
			n.host.PostDue()
		}
		var wake int64
		if n.shaper != nil {
			wake = n.shapedWake(f.now)
		} else {
			wake = n.nic.Wake(f.now, n.host.Requests)
		}
		f.engine.Wake(f.now, n.number, min(wake, n.host.Due))
	}
	if f.follower != nil {
		f.follower.watchNodes(nodes)
	}
}

// receive gives a NIC a packet whose tail has arrived.
func (f *Fabric) receive(n *node, p *hwmodel.Packet) {
	var assembly *hwmodel.Assembly
	if f.config.NIC.Counting && (p.Kind == hwmodel.Data || p.Kind == hwmodel.Reserve) {
		assembly = &f.nodes[f.nodeOf[p.Source]].assemblies[f.config.NIC.Tags.Slot(p.Tag)]
	}
	r, err := n.nic.Receive(f.now, p, assembly)
	if err != nil {
		f.fail(fmt.Errorf("NIC %d gets %w", n.number, err))
	}
	pressing := n.port.Arrive(p, uint16(r.Credits))
	if pressing {
		n.port.Settle(f.now, p.Lane)
	}
	if r.Wake {
		f.engine.WakeNow(f.now, n.number)
	}
	f.received(n, p, r.Stored, r.Complete)
}

// received closes a packet's account. The flits of a refused one are now its NACK's.
func (f *Fabric) received(n *node, p *hwmodel.Packet, stored, complete bool) {
	cycle := f.now - hwmodel.ReceiveDelay
	switch {
	case p.Destination != n.nic.Address:
		f.fail(fmt.Errorf("a packet for node %d reaches node %d", f.nodeOf[p.Destination], n.number))
	case stored && complete && p.Ref == 0 && !f.ordered && !f.Ledger.detailed(): // a whole message that nobody awaits
		f.Ledger.delivered(cycle, f.nodeOf[p.Source], n.number, p, true, false)
	case stored:
		f.deliver(cycle, n, p, complete)
	case p.Kind == hwmodel.Nack:
		f.nacked(cycle, n, p)
	}
	f.pool.Put(p)
}

// deliver follows a data packet that a NIC has stored.
func (f *Fabric) deliver(cycle int64, n *node, p *hwmodel.Packet, complete bool) {
	source := f.nodeOf[p.Source]
	m, right := f.hosts.Deliver(cycle, int(source), int(n.number), p, complete)
	f.Ledger.delivered(cycle, source, n.number, p, m.Ended, m.Lost)
	if f.Ledger.detailed() {
		d := Delivery{int(p.Group), int(source), int(n.number), m.Flits, p.Created, cycle, m.ID}
		f.Ledger.detail(d, int64(p.Length), m.Ended && !m.Lost)
	}
	if !right && !f.Ledger.lossy[p.Group] {
		f.fail(fmt.Errorf("NIC %d does not complete node %d's message exactly at its last flit", n.number, source))
	}
}

// nacked follows a NACK's arrival. Only a lossy group's packets are not sent again.
func (f *Fabric) nacked(cycle int64, n *node, nack *hwmodel.Packet) {
	f.Ledger.dropped(cycle, nack)
	if !f.Ledger.lossy[nack.Group] {
		return
	}
	m := f.hosts.Lose(cycle, int(n.number), int(f.nodeOf[nack.Source]), nack)
	if m.Ended {
		f.Ledger.Groups[nack.Group].end(cycle)
	}
}

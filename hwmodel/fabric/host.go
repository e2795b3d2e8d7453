package fabric

import (
	"fmt"
	"math/bits"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// host is a node: a NIC, and the software that gives it work. It has queue pairs
// for each traffic group that it is a source of.
type host struct {
	queues     []hwmodel.Work // the head of each
	pairs      []queuePair
	uplink     *link
	debts      []debt // by lane
	node       int32
	serial     uint16 // labels its messages
	nic        hwmodel.NIC
	assemblies []hwmodel.Assembly // by its slot; each is with the message's receiver
}

type queuePair struct {
	traffic.Source
	unposted         uint32 // flits of a split message that follow the piece at the head
	piece            uint32 // the flits of its pieces
	group            uint8
	firstLane, lanes uint8 // in which its flows begin
	transfers        bool  // software keeps its messages, and Front is the one whose turn it is
}

// firstPair returns the first of a host's queue pairs that belongs to the group at that place.
func (h *host) firstPair(place int) int {
	return slices.IndexFunc(h.pairs, func(q queuePair) bool { return int(q.group) == place })
}

func (f *Fabric) host(unit int32) *host { return &f.hosts[int(unit)-len(f.switches)] }

func (f *Fabric) addHosts() {
	c := &f.config
	f.hosts, f.labels = make([]host, len(c.Network.Nodes)), uint16(hwmodel.Mask(c.NIC.Tags.LabelBits))
	f.soon = make([]*host, len(f.hosts))
	for place, g := range c.allGroups() {
		f.closedLoops = f.closedLoops || g.Outstanding > 0
		// A flow may begin in any lane that leaves it room for its steps.
		first, count := c.Switch.Lanes.Span(g.Class)
		lanes := max(count-c.Network.DataLanes+1, 1)
		for i, source := range traffic.NewSources(g, place, c.Seed) {
			h := &f.hosts[g.Sources[i/g.Pairs()]]
			q := queuePair{Source: source, group: uint8(place), firstLane: uint8(first), lanes: uint8(lanes)}
			h.pairs = append(h.pairs, q)
		}
	}
	applications := c.RunsApplications() || slices.ContainsFunc(c.Groups, traffic.Group.SharesPairs)
	for node := range f.hosts {
		h := &f.hosts[node]
		h.node, h.uplink = int32(node), &f.links[len(f.switches)*f.ports+node]
		h.debts = f.debts[(len(f.switches)*f.ports+node)*c.Switch.Lanes.Count:]
		h.nic, h.queues = hwmodel.NewNIC(&c.NIC, c.Network.Nodes[node].Address, &f.pool), make([]hwmodel.Work, len(h.pairs))
		if c.NIC.Counting {
			h.assemblies = make([]hwmodel.Assembly, c.NIC.Slots)
		}
		for pair := range h.pairs {
			q := &h.pairs[pair]
			if h.queues[pair].Group, h.queues[pair].Lane = q.group, q.firstLane; !applications {
				f.offer(h, q, &h.queues[pair])
			}
		}
		f.wheel.wake(0, h.node, 0)
	}
	if applications {
		f.software, f.closedLoops, f.nextSoftware = newSoftware(f), true, 0
	}
	if c.RunsApplications() {
		f.window = 1 // software may reach into the switches at the end of any cycle
	}
}

// offer puts a source's oldest message at the head of its queue pair.
func (f *Fabric) offer(h *host, q *queuePair, w *hwmodel.Work) {
	m := &q.Front
	if m.Created == hwmodel.Never || q.Halt > 0 && f.now >= q.Halt {
		w.Created = hwmodel.Never
		return
	}
	w.Created, w.Flits, w.Ref = m.Created, uint32(m.Flits), 0
	w.Destination, w.Label = f.addresses[m.Destination], f.label(h)
	q.chooseLane(h.node, w)
	if m.Flits > f.config.NIC.MaxPacket {
		w.Ref = f.Ledger.open(m.Flits)
		f.split(q, w)
	}
}

// chooseLane keeps the flow of a queue pair's Front to one lane, and so in order.
func (q *queuePair) chooseLane(node int32, w *hwmodel.Work) {
	if q.lanes > 1 {
		w.Lane = q.firstLane + uint8((int(node)+q.Front.Destination+int(w.Group))%int(q.lanes))
	}
}

func (f *Fabric) label(h *host) uint16 {
	h.serial = (h.serial + 1) & f.labels
	return h.serial
}

// admitted follows the NIC's taking a work request.
func (f *Fabric) admitted(h *host, pair int) {
	q := &h.pairs[pair]
	if q.unposted > 0 {
		f.Ledger.messages[h.queues[pair].Ref].pieces++
		f.offerPiece(h, q, &h.queues[pair])
		return
	}
	f.Ledger.offered(q.group, &q.Front)
	q.Pop()
	f.offer(h, q, &h.queues[pair])
}

// runHosts runs a window of the hosts and devices.
func (f *Fabric) runHosts(from, until int64) {
	for f.now = from; f.now < until; f.now++ {
		if f.landAtNICs(); len(f.sockets) > 0 {
			f.runDevices()
		}
		hosts := f.awake()
		if f.large {
			prefetchSenders(hosts)
		}
		if f.software == nil {
			f.step(hosts)
		} else {
			for _, h := range hosts {
				f.software.step(h)
			}
		}
		if f.follower != nil {
			f.follower.watchHosts(hosts)
		}
	}
}

// awake takes the hosts that are booked for this cycle off the calendar.
func (f *Fabric) awake() []*host {
	w := &f.wheel
	for w.sleepers.next() == f.now {
		w.book(f.now, w.sleepers.take())
	}
	hosts, count, booked := f.soon, 0, w.calendar.at(f.now)
	for i, nodes := range booked {
		for booked[i] = 0; nodes != 0; nodes &= nodes - 1 {
			hosts[count] = &f.hosts[i<<6|bits.TrailingZeros64(nodes)]
			count++
		}
	}
	return hosts[:count]
}

// landAtNICs takes packets in the order of their nodes wherever that could show, so that threads leave no trace.
func (f *Fabric) landAtNICs() {
	f.arrivals = f.arrivals[:0]
	for _, o := range f.outboxes {
		packets, credits := o.at(hostTile, f.now).take()
		if f.large {
			f.prefetchReceivers(packets)
		}
		if f.closedLoops || f.Ledger.OnMessage != nil {
			f.arrivals, packets = append(f.arrivals, packets...), nil
		}
		for _, a := range packets {
			f.receive(a.unit, a.packet)
		}
		for _, c := range credits {
			if h := f.host(c.unit); h.nic.Credit(int(c.lane), int(c.flits)) {
				f.wheel.book(f.now, h.node)
			}
		}
	}
	if len(f.arrivals) > 1 {
		slices.SortFunc(f.arrivals, func(a, b arrival) int { return int(a.unit - b.unit) })
	}
	for _, a := range f.arrivals {
		f.receive(a.unit, a.packet)
	}
}

func (f *Fabric) step(hosts []*host) {
	for _, h := range hosts {
		if pair, place, ok := h.nic.Choose(f.now, h.queues); ok {
			h.nic.Admit(pair, place, &h.queues[pair])
			f.admitted(h, pair)
		}
	}
	for _, h := range hosts {
		f.issue(h)
	}
	for _, h := range hosts {
		f.wheel.wake(f.now, h.node, h.nic.Wake(f.now, h.queues))
	}
}

// issue sends what a NIC starts in this cycle. A reply returns the credit that its packet has kept.
func (f *Fabric) issue(h *host) {
	p, lane := h.nic.Issue(f.now)
	if lane != hwmodel.NoLane && h.debts[lane].release(1) {
		f.wheel.settle(&h.debts[lane], h.uplink, f.now+1, uint8(lane))
	}
	if p != nil {
		f.inject(h, f.now+hwmodel.DepartureDelay, p)
	}
}

func (f *Fabric) inject(h *host, cycle int64, p *hwmodel.Packet) {
	f.Ledger.injected(cycle, p)
	f.wheel.send(h.uplink, cycle, p)
}

func (f *Fabric) receive(unit int32, p *hwmodel.Packet) {
	h := f.host(unit)
	var assembly *hwmodel.Assembly
	if f.config.NIC.Counting && (p.Kind == hwmodel.Data || p.Kind == hwmodel.Reserve) {
		assembly = &f.hosts[f.nodeOf[p.Source]].assemblies[f.config.NIC.Tags.Slot(p.Tag)]
	}
	r, err := h.nic.Receive(f.now, p, assembly)
	if err != nil {
		f.fail(fmt.Errorf("NIC %d gets %w", h.node, err))
	}
	debt := &h.debts[p.Lane]
	if debt.release(uint16(r.Credits)); debt.incur(p.Length) {
		f.wheel.settle(debt, h.uplink, f.now, p.Lane)
	}
	if r.Credits < int(p.Length) || p.Kind != hwmodel.Data {
		f.wheel.book(f.now, h.node)
	}
	f.received(h, p, r.Stored, r.Complete)
}

// received closes a packet's account. The flits of a refused one are now its NACK's.
func (f *Fabric) received(h *host, p *hwmodel.Packet, stored, complete bool) {
	cycle := f.now - hwmodel.ReceiveDelay
	switch {
	case p.Destination != h.nic.Address:
		f.fail(fmt.Errorf("a packet for node %d reaches node %d", f.nodeOf[p.Destination], h.node))
	case stored:
		source := f.nodeOf[p.Source]
		switch ended, pieces := f.Ledger.delivered(cycle, source, h.node, p); {
		case ended == complete && (!ended || pieces == 0) || f.Ledger.lossy[p.Group]:
			if ended && f.closedLoops {
				f.ended(source, p)
			}
		case complete && f.software != nil:
			f.software.arrived(p)
		case complete && !ended && pieces > 0:
			f.Ledger.messages[p.Ref].pieces--
		default:
			f.fail(fmt.Errorf("NIC %d does not complete node %d's message exactly at its last flit", h.node, source))
		}
	case p.Kind == hwmodel.Nack:
		if f.Ledger.dropped(cycle, p) && f.closedLoops {
			f.ended(h.node, p)
		}
	}
	f.pool.Put(p)
}

// ended lets a closed loop replace a message that is delivered or lost.
func (f *Fabric) ended(node int32, p *hwmodel.Packet) {
	if f.software != nil {
		f.software.ended(p)
		return
	}
	h := &f.hosts[node]
	for pair := range h.pairs {
		if q := &h.pairs[pair]; q.group == p.Group && q.Outstanding > 0 && q.Release(f.now) {
			f.offer(h, q, &h.queues[pair])
			f.nudge(node)
		}
	}
}

// nudge has a NIC look at what its host has changed in this cycle.
func (f *Fabric) nudge(node int32) {
	if f.socketOf(node+int32(len(f.switches))) == nil {
		f.wheel.wake(f.now, node, f.now+1)
	}
}

// countUnsent counts the messages that still wait at a host when the run ends.
func (f *Fabric) countUnsent(h *host) {
	for pair := range h.pairs {
		for q := &h.pairs[pair]; !q.transfers && q.Front.Created < f.config.End(); q.Pop() {
			f.Ledger.offered(q.group, &q.Front)
		}
	}
}

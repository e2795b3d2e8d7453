// Package fabric joins hosts, NICs and switches by links, and runs them. It does
// work per packet: only units that have something to decide are looked at.
package fabric

import (
	"errors"
	"fmt"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
)

// Fabric is a run in progress. Its units are numbered: the switches, then the nodes.
type Fabric struct {
	Ledger *Ledger

	config      Config
	now         int64
	pool        hwmodel.Pool
	wheel       wheel
	switches    []*hwmodel.Switch
	hosts       []host
	links       []link // from each port of each switch, then from each node
	ports       int
	sockets     []*Socket
	nodeOf      []int32  // by address
	addresses   []uint32 // by node
	labels      uint16   // the mask of a label
	closedLoops bool     // some group is one
	err         error

	usage    *usage    // nil unless asked for
	software *software // nil unless the hosts run applications
	setUps   []arrival // that need a circuit in this cycle

	nextCheck  int64 // for a stuck network
	nextWrite  int64 // to the switches' registers
	nextSample int64 // of the buffers

	nextSoftware int64
	nextChore    int64 // the first of all that end a cycle
}

// link is one direction of a link, seen from its sender.
type link struct {
	unit    int32
	latency uint16 // 0 if nothing is attached
	port    uint8
	kind    unitKind
	flits   int64 // sent in the measured cycles
}

type unitKind uint8

const (
	switchUnit unitKind = iota
	nicUnit
	deviceUnit
)

// New returns a fabric at cycle 0.
func New(config Config) *Fabric {
	net := config.Network
	f := &Fabric{config: config, ports: net.Ports, nodeOf: make([]int32, 1<<net.AddressBits), nextCheck: checkPeriod}
	if f.nextWrite, f.nextSample, f.nextSoftware = hwmodel.Never, hwmodel.Never, hwmodel.Never; config.marksLate() {
		f.nextWrite = config.ProtocolStart
	}
	f.Ledger = newLedger(&f.config)
	longest := 0
	addLink := func(peer topology.Peer) {
		l := link{unit: int32(peer.Index), latency: uint16(peer.Latency), port: uint8(peer.Port)}
		if peer.IsNode {
			l.unit, l.kind = l.unit+int32(len(net.Switches)), nicUnit
		}
		f.links, longest = append(f.links, l), max(longest, peer.Latency)
	}
	for at := range net.Switches {
		s := hwmodel.NewSwitch(&f.config.Switch, &f.pool)
		s.Configure(config.Registers(at))
		f.switches = append(f.switches, s)
		for _, peer := range net.Switches[at].Peers {
			addLink(peer)
		}
	}
	for node := range net.Nodes {
		addLink(net.Nodes[node].Peer)
		f.nodeOf[net.Nodes[node].Address], f.addresses = int32(node), append(f.addresses, net.Nodes[node].Address)
	}
	f.wheel = newWheel(longest+config.Switch.MaxPacket+config.Switch.OutputBuffer+8, len(net.Switches)+len(net.Nodes))
	f.addHosts()
	return f
}

// Advance runs up to that many cycles, and tells whether any are left. It returns
// an error if the network is stuck, or if a device or a plug-in breaks the rules.
func (f *Fabric) Advance(cycles int64) (more bool, err error) {
	// What is on a NIC's pins in the last cycle is received a little later.
	last := f.config.End() + hwmodel.ReceiveDelay
	for end := min(f.now+cycles, last); f.now < end && f.err == nil; f.now++ {
		if f.now == f.nextWrite {
			f.writeLevels()
		}
		f.land(&f.wheel.landings[f.now&f.wheel.mask])
		for _, socket := range f.sockets {
			f.fail(socket.cycle())
		}
		for _, unit := range f.wheel.waking(f.now) {
			if !f.wheel.due(f.now, unit) {
				continue
			} else if int(unit) < len(f.switches) {
				f.stepSwitch(unit)
			} else if f.software == nil {
				f.stepHost(unit)
			} else {
				f.software.step(unit)
			}
		}
		if f.now == f.nextChore {
			f.doChores(last)
		}
	}
	if f.now == last && f.err == nil && !f.Ledger.closed {
		f.fail(f.checkStuck())
		f.close()
	}
	return f.now < last && f.err == nil, f.err
}

// doChores does what is due at the end of a few cycles.
func (f *Fabric) doChores(last int64) {
	if f.now == f.nextSoftware {
		f.nextSoftware = f.software.run()
	}
	if f.now == f.nextSample {
		f.sampleBuffers()
	}
	if f.now == f.nextCheck {
		f.fail(f.checkStuck())
		if f.nextCheck += checkPeriod; len(f.sockets) == 0 && f.exhausted() {
			f.now = last - 1
		}
	}
	if f.now == f.Ledger.nextThird {
		f.Ledger.endThird()
	}
	f.nextChore = min(f.nextSoftware, f.nextSample, f.nextCheck, f.Ledger.nextThird)
}

// exhausted tells whether nothing more can happen, as when a trace has ended.
func (f *Fabric) exhausted() bool {
	for i := range f.hosts {
		if h := &f.hosts[i]; h.nic.Busy() || slices.ContainsFunc(h.queues, func(w hwmodel.Work) bool { return w.Created != hwmodel.Never }) {
			return false
		}
	}
	for range f.pool.InUse() {
		return false
	}
	return f.software == nil || !f.software.busy()
}

func (f *Fabric) fail(err error) {
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("cycle %d: %w", f.now-1, err)
	}
}

// land hands over the packets and credits that come off the links in this cycle.
func (f *Fabric) land(due *landings) {
	f.landAtSwitches(due[switchUnit].take())
	f.landAtNICs(due[nicUnit].take())
	packets, credits := due[deviceUnit].take()
	for _, a := range packets {
		f.socketOf(a.unit).device.Arrive(int(a.port), a.packet)
	}
	for _, c := range credits {
		f.socketOf(c.unit).device.Credit(int(c.port), int(c.lane), int(c.flits))
	}
}

func (f *Fabric) landAtSwitches(packets []arrival, credits []credit) {
	for _, a := range packets {
		a.packet.Hops++
		s := f.switches[a.unit]
		if out := s.Route(f.now, int(a.port), a.packet); uint(out) < uint(f.ports) {
			s.Arrive(f.now, int(a.port), out, a.packet)
			f.wheel.wakeNow(f.now, a.unit)
		} else if out == hwmodel.NeedsCircuit {
			f.setUps = append(f.setUps, a)
		} else {
			f.fail(fmt.Errorf("switch %d routes a packet to port %d, which it does not have", a.unit, out))
		}
	}
	if len(f.setUps) > 0 {
		f.setUpCircuits()
	}
	for _, c := range credits {
		if f.switches[c.unit].Credit(f.now, int(c.port), int(c.lane), int(c.flits)) {
			f.wheel.wakeNow(f.now, c.unit)
		}
	}
}

// setUpCircuits routes the packets that need a circuit, in order of their inputs.
func (f *Fabric) setUpCircuits() {
	slices.SortFunc(f.setUps, func(a, b arrival) int { return int(a.port) - int(b.port) })
	for _, a := range f.setUps {
		s := f.switches[a.unit]
		s.Arrive(f.now, int(a.port), s.SetUp(int(a.port), a.packet), a.packet)
		f.wheel.wakeNow(f.now, a.unit)
	}
	f.setUps = f.setUps[:0]
}

func (f *Fabric) landAtNICs(packets []arrival, credits []credit) {
	for _, a := range packets {
		f.receive(a.unit, a.packet)
	}
	for _, c := range credits {
		if f.host(c.unit).nic.Credit(int(c.lane), int(c.flits)) {
			f.wheel.wakeNow(f.now, c.unit)
		}
	}
}

func (f *Fabric) stepSwitch(unit int32) {
	s, links, pins := f.switches[unit], f.links[int(unit)*f.ports:], f.now+hwmodel.DepartureDelay
	f.wheel.wake(f.now, unit, s.Step(f.now))
	for i := range s.Sent {
		d := &s.Sent[i]
		f.send(&links[d.Out], pins+int64(d.Delay), d.Packet)
		if d.Lane != hwmodel.NoLane {
			f.repay(&links[d.In], pins, d.Lane, d.Packet.Length)
		}
	}
	for i := range s.Dropped {
		d := &s.Dropped[i]
		f.repay(&links[d.In], pins, d.Lane, d.Packet.Length)
		f.pool.Put(d.Packet)
	}
}

// send puts a packet on a link, with its head on the sender's pins in that cycle.
func (f *Fabric) send(l *link, cycle int64, p *hwmodel.Packet) {
	if f.Ledger.measures(cycle) {
		l.flits += int64(p.Length)
	}
	if f.usage != nil {
		f.usage.carry(f.inputOf(l), cycle, int64(p.Length))
	}
	if l.kind == nicUnit {
		cycle += int64(p.Length) - 1 + hwmodel.ReceiveDelay - hwmodel.ArrivalDelay
	} else if l.latency == 0 {
		f.fail(errNoLink)
		return
	}
	due := f.wheel.landing(cycle, l)
	due.packets = append(due.packets, arrival{p, l.unit, l.port})
}

var errNoLink = errors.New("a switch routes a packet to a port that has no link")

// repay puts credits on a link in that cycle.
func (f *Fabric) repay(l *link, cycle int64, lane uint8, flits uint16) {
	due := f.wheel.landing(cycle, l)
	due.credits = append(due.credits, credit{l.unit, l.port, lane, flits})
}

// close finishes the ledger's accounts.
func (f *Fabric) close() {
	f.Ledger.closed = true
	for len(f.Ledger.Groups[0].Thirds) < 3 {
		f.Ledger.endThird()
	}
	for i := range f.hosts {
		f.countUnsent(&f.hosts[i])
	}
	for p := range f.pool.InUse() {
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
	net := f.config.Network
	for i, l := range f.links {
		use := LinkUse{From: topology.Peer{Index: i / f.ports, Port: i % f.ports}, Flits: l.flits}
		if node := i - len(f.switches)*f.ports; node >= 0 {
			use.From, use.To = topology.Peer{Index: node, IsNode: true}, net.Nodes[node].Peer
		} else {
			use.To = net.Switches[use.From.Index].Peers[use.From.Port]
		}
		if l.latency != 0 {
			use.Busy, use.Buffer = f.usageOf(&l)
			links = append(links, use)
		}
	}
	return links
}

// Package fabric joins hosts and a switch by links, and runs them. It does work
// per packet: only hosts that have something to send are looked at.
package fabric

import (
	"math/bits"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// Config describes a run.
type Config struct {
	Switch      hwmodel.SwitchConfig
	LinkLatency int // cycles, each way
	Groups      []traffic.Group
	Seed        uint64
	Warmup      int64 // cycles before measuring
	Cycles      int64 // cycles measured
	Window      int64 // above 0: keep a time series in windows this long
}

// End returns the first cycle after the run.
func (c *Config) End() int64 { return c.Warmup + c.Cycles }

// ZeroLoadLatency returns the cycles from a message's creation to the delivery
// of its last flit when it meets no other.
func (c *Config) ZeroLoadLatency(flits int) int64 {
	return int64(2*c.LinkLatency + hwmodel.ArrivalDelay + hwmodel.DepartureDelay + flits - 1)
}

// Fabric is a run in progress.
type Fabric struct {
	config Config
	now    int64
	pool   hwmodel.Pool
	hosts  []traffic.Host
	node   *hwmodel.Switch
	wheel  wheel
	ledger *Ledger
}

// New returns a fabric at cycle 0.
func New(config Config) *Fabric {
	f := &Fabric{
		config: config,
		hosts:  traffic.NewHosts(config.Switch, config.Groups, config.Seed),
		wheel:  newWheel(2*config.LinkLatency + 8),
	}
	f.ledger = newLedger(&f.config)
	f.node = hwmodel.NewSwitch(config.Switch, &f.pool)
	f.node.Seed(uint32(config.Seed ^ config.Seed>>32))
	f.wheel.at(0).hosts = hwmodel.Mask(len(f.hosts))
	return f
}

// Advance runs up to that many cycles, and tells whether any are left.
func (f *Fabric) Advance(cycles int64) (more bool) {
	for end := min(f.now+cycles, f.config.End()); f.now < end; f.now++ {
		due := f.wheel.at(f.now)
		f.land(due)
		f.inject(due.hosts)
		due.clear()
		f.node.Step(f.now)
		f.depart()
	}
	return f.now < f.config.End()
}

// Finish closes the books of a run that has no cycles left.
func (f *Fabric) Finish() *Ledger {
	for h := range f.hosts {
		senders := f.hosts[h].Senders()
		for i := range senders {
			f.ledger.unsent(&senders[i])
		}
	}
	for i := range f.wheel {
		for _, p := range f.wheel[i].arrivals {
			f.ledger.InFlight += int64(p.Length)
		}
	}
	for p := range f.node.Held() {
		f.ledger.InFlight += int64(p.Length)
	}
	return f.ledger
}

// land hands over the packets and credits that come off the links in this cycle.
func (f *Fabric) land(due *slot) {
	for _, p := range due.arrivals {
		f.node.Arrive(f.now, int(p.Source), f.node.Route(p), p)
	}
	for _, c := range due.switchCredits {
		f.node.Credit(int(c.port), int(c.lane), int(c.flits))
	}
	for _, c := range due.hostCredits {
		if f.hosts[c.port].Credit(int(c.lane), int(c.flits)) {
			due.hosts |= 1 << c.port
		}
	}
}

// inject lets these hosts start a packet, and books their next turn.
func (f *Fabric) inject(hosts uint64) {
	now := f.now
	link := f.wheel.at(now + int64(f.config.LinkLatency+hwmodel.ArrivalDelay))
	for ; hosts != 0; hosts &= hosts - 1 {
		h := &f.hosts[bits.TrailingZeros64(hosts)]
		if s := h.Ready(now); s != nil {
			p := f.pool.Get()
			f.ledger.injecting(now, s, p)
			h.Send(now, s, &p.Header)
			f.ledger.Injected += int64(p.Length)
			link.arrivals = append(link.arrivals, p)
		}
		if wake := h.Wake(); wake != hwmodel.Never {
			f.wheel.at(min(wake, now+f.wheel.horizon())).hosts |= hosts & -hosts
		}
	}
}

// depart carries away what the switch sent and dropped. A host takes every flit
// as it comes, and returns a packet's credits in the cycle after its head, so a
// delivery is known as soon as the packet is sent.
func (f *Fabric) depart() {
	latency := int64(f.config.LinkLatency)
	atHost := f.now + hwmodel.DepartureDelay + latency
	hosts := f.wheel.at(atHost + hwmodel.ArrivalDelay)
	back := f.wheel.at(atHost + 1 + latency + hwmodel.ArrivalDelay)
	for _, d := range f.node.Sent {
		p := d.Packet
		back.switchCredits = append(back.switchCredits, credit{d.Out, p.Lane, p.Length})
		if d.Lane != hwmodel.NoLane {
			hosts.hostCredits = append(hosts.hostCredits, credit{d.In, d.Lane, p.Length})
			f.ledger.delivered(atHost+int64(p.Length)-1, p)
		}
		f.pool.Put(p)
	}
	for _, d := range f.node.Dropped {
		hosts.hostCredits = append(hosts.hostCredits, credit{d.In, d.Lane, d.Packet.Length})
		f.ledger.dropped(f.now, d.Packet)
		f.pool.Put(d.Packet)
	}
}

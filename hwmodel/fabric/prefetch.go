package fabric

import (
	"hwsim/hwmodel"
	"hwsim/internal/prefetch"
)

// A large fabric does not fit in the cache, and would wait for memory a dozen times at each hop.
// So what a window needs is fetched beforehand, in loops whose misses overlap. No result depends on it.

// largeBytes is the Config.Bytes from which that pays.
const largeBytes = 16 << 20

func (t *tile) prefetch(all []*outbox, from, until int64) {
	arrivals := 0
	for now := from; now < until; now++ {
		for _, o := range all {
			packets := o.at(t.number, now).packets
			for _, a := range packets {
				prefetch.At(a.packet)
			}
			arrivals += len(packets)
		}
	}
	if arrivals >= len(t.switches) {
		t.pool.Prefetch(t.switches, until)
	}
}

func (t *tile) prefetchInputs(packets []arrival) {
	for _, a := range packets {
		prefetch.At(&t.debts[(int(a.unit-t.first)*t.ports+int(a.port))*t.lanes+int(a.packet.Lane)])
		t.switches[a.unit-t.first].PrefetchQueue(int(a.port), int(a.out), a.packet.Lane)
	}
}

func (t *tile) prefetchLinks(sent []hwmodel.Departure) {
	for i := range sent {
		first := int(sent[i].Switch) * t.ports
		prefetch.At(&t.links[first+int(sent[i].Out)])
		prefetch.At(&t.debts[(first+int(sent[i].In))*t.lanes])
	}
}

func prefetchSenders(hosts []*host) {
	for _, h := range hosts {
		prefetch.At(h)
		prefetch.At(&h.nic)
		h.nic.Prefetch()
	}
	for _, h := range hosts {
		prefetch.At(h.uplink)
		prefetch.Slice(h.queues)
		prefetch.Slice(h.pairs[:min(len(h.pairs), 1)])
	}
}

func (f *Fabric) prefetchReceivers(packets []arrival) {
	for _, a := range packets {
		prefetch.At(a.packet)
		prefetch.At(&f.host(a.unit).debts)
		prefetch.At(&f.host(a.unit).nic.Address)
	}
	for _, a := range packets {
		prefetch.At(&f.host(a.unit).debts[0])
		prefetch.At(&f.Ledger.Groups[a.packet.Group].Accepted[f.nodeOf[a.packet.Source]])
	}
}

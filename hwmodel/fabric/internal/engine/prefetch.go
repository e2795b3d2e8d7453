package engine

import (
	"hwsim/hwmodel"
	"hwsim/internal/prefetch"
)

// A large fabric does not fit in the cache, and would wait for memory a dozen times at each hop.
// So what a window needs is fetched beforehand, in loops whose misses overlap. No result depends on it.

func (t *tile) prefetch(all []*outbox, from, until int64) {
	arrivals := 0
	for now := from; now < until; now++ {
		for _, o := range all {
			packets := o.at(t.number, now).packets
			for _, a := range packets {
				prefetch.At(a.Packet)
			}
			arrivals += len(packets)
		}
	}
	if arrivals >= len(t.switches) {
		t.fetch.Switches(t.switches, until)
	}
}

func (t *tile) prefetchInputs(packets []Arrival) {
	for _, a := range packets {
		at := int(a.Unit - t.first)
		prefetch.At(&t.debts[(at*t.ports+int(a.Port))*t.lanes+int(a.Packet.Lane)])
		t.fetch.Queue(t.switches[at], int(a.Port), int(a.out), a.Packet.Lane)
	}
}

func (t *tile) prefetchLinks(sent []hwmodel.Departure) {
	for i := range sent {
		first := int(sent[i].Switch) * t.ports
		prefetch.At(&t.links[first+int(sent[i].Out)])
		prefetch.At(&t.debts[(first+int(sent[i].In))*t.lanes])
	}
}

// Prefetch fetches what Arrive needs.
func (p *Port) Prefetch() { prefetch.At(&p.debts[0]) }

package fabric

import (
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric/internal/engine"
	"hwsim/internal/prefetch"
)

// A large fabric fetches its nodes' memory ahead, as the engine does that of the switches. No result depends on it.

func prefetchSenders(nodes []*node) {
	var fetch hwmodel.Prefetcher
	for _, n := range nodes {
		prefetch.At(n)
		prefetch.At(&n.nic)
		fetch.NIC(&n.nic)
	}
	for _, n := range nodes {
		prefetch.At(n.port.Uplink)
		prefetch.At(n.host)
	}
	for _, n := range nodes {
		if len(n.host.Requests) > 0 {
			prefetch.At(&n.host.Requests[0])
			prefetch.At(n.host.Pairs[0].Oldest())
			prefetch.At(&n.host.Pairs[0].Front)
		}
	}
}

func (f *Fabric) prefetchReceivers(packets []engine.Arrival) {
	for _, a := range packets {
		n := f.node(a.Unit)
		prefetch.At(a.Packet)
		prefetch.At(n)
		prefetch.At(&n.nic.Address)
	}
	for _, a := range packets {
		f.node(a.Unit).port.Prefetch()
		prefetch.At(&f.Ledger.Groups[a.Packet.Group].Accepted[f.nodeOf[a.Packet.Source]])
	}
}

package hwmodel

import "hwsim/internal/prefetch"

// Prefetcher brings the state of twins into the processor's cache before it is needed, which pays in a fabric too
// large for that cache. It only reads, so no result depends on it, and no twin knows of it. It is in this package
// because it must see their private fields.
//
// Its zero value is ready to use, by one thread at a time.
type Prefetcher struct{ queues []*Queue }

// Switches fetches what switches are likely to need before cycle until. Each pass follows pointers that the one
// before it has fetched, so that the misses within a pass overlap.
func (f *Prefetcher) Switches(switches []*Switch, until int64) {
	for _, s := range switches {
		prefetch.At(&s.held)
		prefetch.At(&s.buffers)
		prefetch.At(&s.draws)
		prefetch.At(&s.first.connections)
		prefetch.At(&s.Routes)
	}
	for _, s := range switches {
		prefetchTables(s)
	}
	for _, s := range switches {
		if pl := s.pipeline; pl != nil {
			prefetch.At(pl)
			prefetch.At(&pl.outcomes)
			prefetch.At(&pl.guard.grants)
			prefetch.At(&pl.followers)
		} else if m, ok := s.first.classes[0].matcher.(*ISLIP); ok {
			prefetch.At(m)
			prefetch.At(&m.accept)
			prefetch.At(&m.accept[MaxPorts-1])
		}
	}
	f.queues = f.queues[:0]
	for _, s := range switches {
		if s.held > 0 && s.nextRelease < until {
			f.listQueues(s, until)
		}
	}
	for _, q := range f.queues {
		prefetch.At(q)
	}
	for _, q := range f.queues {
		prefetch.At(q.tail)
	}
}

func prefetchTables(s *Switch) {
	connections := &s.first.connections
	prefetch.At(&s.first.classes[0])
	prefetch.At(connections.at(connections.first))
	prefetch.At(connections.at(connections.end))
	prefetch.Slice(s.Routes[:min(len(s.Routes), 4)])
	prefetch.Slice(s.draws)
	for i := range s.sources {
		from := &s.sources[i]
		prefetch.At(&from.queues)
		prefetch.At(&from.straight)
		prefetch.At(&from.requested)
		prefetch.Slice(from.requesters[:s.Ports])
	}
	for i := range s.credits {
		prefetch.At(&s.credits[i])
		prefetch.Slice(s.credits[i].count[:s.Ports])
	}
}

// listQueues notes, for each output, a queue whose ports are free before cycle until.
func (f *Prefetcher) listQueues(s *Switch, until int64) {
	inputs, outputs := ^s.first.busyInputs, ^s.first.busyOutputs
	connections := &s.first.connections
	for place := connections.first; place != connections.end; place++ {
		c := *connections.at(place)
		if c.until() >= until {
			break
		}
		inputs |= Only(c.in())
		outputs |= Only(c.out())
	}
	for i := range s.sources {
		from := &s.sources[i]
		for out := range (from.requested & outputs).All() {
			if requesters := *from.requesters.at(out) & inputs; requesters != 0 {
				f.queues = append(f.queues, from.queue(requesters.First(), out))
			}
		}
	}
}

// Queue fetches the queue that a packet is about to join.
func (*Prefetcher) Queue(s *Switch, in, out int, lane uint8) {
	prefetch.At(s.sources[lane].queue(in, out))
}

// Behind fetches the packet that has moved up in the queue of one that a switch has just sent.
func (*Prefetcher) Behind(sent *Packet) { prefetch.At(sent.next) }

// NIC fetches what a NIC needs to send a message.
func (*Prefetcher) NIC(n *NIC) {
	prefetch.At(&n.used)
	prefetch.At(&n.timer)
	prefetch.At(&n.credits)
	prefetch.Slice(n.slots[:min(len(n.slots), 1)])
}

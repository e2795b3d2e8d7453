package hwmodel

import "hwsim/internal/prefetch"

// Prefetch fetches what the pool's switches are likely to need before a cycle, and changes
// nothing. Each pass follows pointers that the one before it has fetched.
func (pool *Pool) Prefetch(switches []*Switch, until int64) {
	for _, s := range switches {
		prefetch.At(&s.held)
		prefetch.At(&s.routing)
		prefetch.At(&s.draws)
		prefetch.At(&s.first)
		prefetch.At(&s.first.end)
		prefetch.At(&s.Routes)
	}
	for _, s := range switches {
		prefetch.At(&s.first.classes[0])
		prefetch.At(&s.first.connections[s.first.first%MaxPorts])
		prefetch.At(&s.first.connections[s.first.end%MaxPorts])
		prefetch.Slice(s.Routes[:min(len(s.Routes), 4)])
		prefetch.Slice(s.draws)
		for i := range s.sources {
			from := &s.sources[i]
			prefetch.At(&from.queues)
			prefetch.At(&from.wanted)
			prefetch.At(&from.link)
			prefetch.Slice(from.link.credits[:s.Ports])
			prefetch.Slice(from.askers[:s.Ports])
		}
	}
	for _, s := range switches {
		if m, ok := s.first.classes[0].matcher.(*ISLIP); ok {
			prefetch.At(m)
			prefetch.At(&m.accept)
			prefetch.At(&m.accept[MaxPorts-1])
		}
	}
	queues := pool.soon[:0]
	for _, s := range switches {
		if s.held > 0 && s.nextRelease < until {
			queues = s.appendReleased(queues, until)
		}
	}
	for _, q := range queues {
		prefetch.At(q)
	}
	for _, q := range queues {
		prefetch.At(q.tail)
	}
	pool.soon = queues
}

// appendReleased adds the queues whose ports are free before a cycle, one for each output.
func (s *Switch) appendReleased(queues []*Queue, until int64) []*Queue {
	p := &s.first
	inputs, outputs := ^p.busyInputs, ^p.busyOutputs
	for i := p.first; i != p.end && p.connections[i%MaxPorts].until() < until; i++ {
		c := p.connections[i%MaxPorts]
		inputs, outputs = inputs|bit(int(c>>6)), outputs|bit(int(c))
	}
	for i := range s.sources {
		from := &s.sources[i]
		for rest := from.wanted & outputs; rest != 0; rest &= rest - 1 {
			out := lowest(rest)
			if asking := from.askers[out] & inputs; asking != 0 {
				queues = append(queues, &from.queues[out*from.stride+lowest(asking)])
			}
		}
	}
	return queues
}

// PrefetchQueue fetches the queue that a packet is about to join.
func (s *Switch) PrefetchQueue(in, out int, lane uint8) {
	from := &s.sources[lane]
	prefetch.At(&from.queues[out*from.stride+in])
}

// Prefetch fetches what a NIC needs to send a message.
func (n *NIC) Prefetch() {
	prefetch.At(&n.freeAt)
	prefetch.At(&n.replies)
	prefetch.At(&n.credits)
	prefetch.Slice(n.slots[:min(len(n.slots), 1)])
}

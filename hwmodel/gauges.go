package hwmodel

import "iter"

// This file lets queues, rates and windows be plotted. Hardware has no part of it.

// Waiting returns, by output, the flits that wait for it. A FIFO counts whole for the output of its front packet.
func (s *Switch) Waiting() (flits [MaxPorts]int32) {
	for lane := range s.Lanes.Count {
		from := &s.sources[lane]
		for out := range from.requested.All() {
			for in := range from.requesters.at(out).All() {
				flits[out] += int32(from.queue(in, out).flits())
			}
		}
	}
	return flits
}

// Gauge is a Controller that holds each flow to a limit.
type Gauge interface {
	// Limit returns that of an active message's flow, if it has one.
	Limit(s *Slot) (limit Limit, ok bool)
}

// Limit is a flow's rate, in flits per cycle, or its window, in flits. The other is 0.
type Limit struct{ Rate, Window float64 }

// Limits yields the active messages whose flows have a limit.
func (n *NIC) Limits() iter.Seq2[*Slot, Limit] {
	return func(yield func(*Slot, Limit) bool) {
		gauge, ok := n.controller.(Gauge)
		if !ok {
			return
		}
		for s := range n.Active() {
			if limit, ok := gauge.Limit(s); ok && !yield(s, limit) {
				return
			}
		}
	}
}

func (c *dcqcnController) Limit(s *Slot) (Limit, bool) {
	flow := c.flows.of(s)
	return Limit{Rate: float64(flow.Current) / LineRate}, flow.begun
}

func (c *nsccController) Limit(s *Slot) (Limit, bool) {
	if !s.Counted {
		return Limit{}, false
	}
	return Limit{Window: float64(c.flows.of(s).Size) / WindowUnit}, true
}

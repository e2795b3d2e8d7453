package hwmodel

import "slices"

// This file lets a switch be observed after its Step. Hardware has no part of it.

// Stall says why a packet is still in a switch.
type Stall uint8

// The stalls.
const (
	OutputBusy Stall = iota // another packet has its output
	OutputDry               // its output lacks credits
	InputBusy               // its input feeds another output
	Unmatched               // the matcher has left both free
	HeadOfLine              // it is in a FIFO, behind a packet for another output
)

// Exit is where a waiting packet will leave.
type Exit struct {
	Out, Lane int
	Credits   int // that the lane has there
}

// ExitOf takes a packet that waits at an input.
func (s *Switch) ExitOf(in int, p *Packet) Exit {
	out := int(p.port)
	to := s.leavesOn(&s.sources[p.Lane], in, out)
	return Exit{Out: out, Lane: int(to.lane), Credits: int(to.credits[out])}
}

// StallOf tells why a packet still waits at an input. Call it before the cycle's Departures are cleared.
func (s *Switch) StallOf(in int, p *Packet) Stall {
	exit := s.ExitOf(in, p)
	inputs, outputs := s.first.busyInputs, s.first.busyOutputs
	if s.second != nil {
		inputs, outputs = inputs&s.second.busyInputs, outputs&s.second.busyOutputs|s.buffers.full
	}
	sends := func(d Departure) bool { return d.Switch == s.place && int(d.In) == in }
	takes := func(d Departure) bool { return d.Switch == s.place && int(d.Out) == exit.Out }
	switch {
	case s.Front(in, exit.Out, int(p.Lane)).port != p.port:
		return HeadOfLine
	case outputs&bit(exit.Out) != 0 || slices.ContainsFunc(s.Sent, takes):
		return OutputBusy
	case exit.Credits < s.MaxPacket:
		return OutputDry
	case inputs&bit(in) != 0 || slices.ContainsFunc(s.Sent, sends):
		return InputBusy
	case s.second != nil && s.first.busyOutputs&bit(exit.Out) != 0: // one plane at a time joins two ports
		return OutputBusy
	}
	return Unmatched
}

// Front returns the first packet of the queue that holds an input's packets for an output, or nil.
func (s *Switch) Front(in, out, lane int) *Packet {
	from := &s.sources[lane]
	return from.queues[out*from.stride+in].Front()
}

// Backlogged tells whether that many flits are in the queues of a lane that ask for an output.
func (s *Switch) Backlogged(out, lane, flits int) bool {
	from := &s.sources[lane]
	for inputs := from.askers[out]; inputs != 0 && flits > 0; inputs &= inputs - 1 {
		flits -= from.queues[out*from.stride+lowest(inputs)].flitsUpTo(flits)
	}
	return flits <= 0
}

// Oldest returns the front packet in an input's lane that left its source first, or nil
// unless the lane holds that many flits.
func (s *Switch) Oldest(in, lane, flits int) (oldest *Packet) {
	from := &s.sources[lane]
	for queue := in; queue < len(from.queues); queue += s.Ports {
		p := from.queues[queue].Front()
		if p == nil {
			continue
		}
		flits -= from.queues[queue].flitsUpTo(flits)
		if oldest == nil || int32(p.Injected-oldest.Injected) < 0 {
			oldest = p
		}
	}
	if flits > 0 {
		return nil
	}
	return oldest
}

// Rests tells whether a shaper's execution unit can take no request of a queue pair in cycle now.
func (s *Shaper) Rests(now int64, pair int) bool {
	return s.execution != nil && s.execution.opensAt(now, pair) > now
}

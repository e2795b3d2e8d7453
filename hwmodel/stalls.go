package hwmodel

import (
	"iter"
	"slices"
)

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
	return Exit{Out: out, Lane: int(to.lane), Credits: int(to.count[out])}
}

// StallOf tells why a packet still waits at an input. Call it before the cycle's Departures are cleared.
func (s *Switch) StallOf(in int, p *Packet) Stall {
	exit := s.ExitOf(in, p)
	busyInputs, busyOutputs := s.first.busyInputs, s.first.busyOutputs
	if s.second != nil { // a port is busy if it is so on both planes
		busyInputs &= s.second.busyInputs
		busyOutputs &= s.second.busyOutputs
		busyOutputs |= s.buffers.full
	}
	sends := func(d Departure) bool { return d.Switch == s.place && int(d.In) == in }
	takes := func(d Departure) bool { return d.Switch == s.place && int(d.Out) == exit.Out }
	switch {
	case s.follows(p):
		return OutputBusy
	case s.Front(in, exit.Out, int(p.Lane)).port != p.port:
		return HeadOfLine
	case busyOutputs.Has(exit.Out) || slices.ContainsFunc(s.Sent, takes):
		return OutputBusy
	case exit.Credits < s.creditsToStart:
		return OutputDry
	case busyInputs.Has(in) || slices.ContainsFunc(s.Sent, sends):
		return InputBusy
	case s.second != nil && s.first.busyOutputs.Has(exit.Out): // one plane at a time joins two ports
		return OutputBusy
	}
	return Unmatched
}

// Stages says what a pipelined switch is in the middle of.
type Stages struct {
	Following                 bool // packets wait behind the first of their train
	RefusedShort, RefusedLong bool // a grant of one flit is being refused, or one that holds its ports
	Favouring                 bool // an output grants only an input that it has long passed over
}

// Stages returns the zero value for a single-cycle switch.
func (s *Switch) Stages() Stages {
	pl := s.pipeline
	if pl == nil {
		return Stages{}
	}
	return Stages{
		Following:    pl.followers.count > 0,
		RefusedShort: pl.last.refused != 0,
		RefusedLong:  pl.last.heldOutputs&^pl.last.matched != 0,
		Favouring:    pl.guard.favoured != 0,
	}
}

// Yielding tells whether weights hold back a lane that has a packet for the output.
func (s *Switch) Yielding() bool {
	return slices.ContainsFunc(s.sources, func(from source) bool { return from.requested&from.straight.yielding != 0 })
}

// follows tells whether a packet has been matched, and waits for the earlier ones of its train.
func (s *Switch) follows(p *Packet) bool {
	return s.pipeline != nil && s.pipeline.followers.byOutput[p.port].has(p)
}

// Front returns the first packet of the queue that holds an input's packets for an output, or nil.
func (s *Switch) Front(in, out, lane int) *Packet { return s.sources[lane].queue(in, out).Front() }

// Blocked returns the outputs at which a lane lacks credits.
func (s *Switch) Blocked(lane int) uint64 { return Mask(s.Ports) &^ uint64(s.credits[lane].ready) }

// Backlogged tells whether that many flits are in the queues of a lane that request an output.
func (s *Switch) Backlogged(out, lane, flits int) bool {
	from := &s.sources[lane]
	for in := range from.requesters.at(out).All() {
		if flits <= 0 {
			break
		}
		flits -= from.queue(in, out).flitsUpTo(flits)
	}
	return flits <= 0
}

// Fullest returns, by input, the flits that wait in its fullest lane.
func (s *Switch) Fullest() (fullest [MaxPorts]int32) {
	for lane := range s.Lanes.Count {
		from := &s.sources[lane]
		var held [MaxPorts]int32
		for out := range from.requested.All() {
			for in := range from.requesters.at(out).All() {
				held[in] += int32(from.queue(in, out).flits())
				fullest[in] = max(fullest[in], held[in])
			}
		}
	}
	return fullest
}

// Stalled tells whether an input's lane is too full to take a packet. If so, it
// lists the outputs and lanes for which its front packets wait.
func (s *Switch) Stalled(in, lane int) (waits [][2]int, full bool) {
	from := &s.sources[lane]
	flits := 0
	for q := range s.queuesInUse(from, in) {
		flits += q.flits()
		exit := s.ExitOf(in, q.Front())
		waits = append(waits, [2]int{exit.Out, exit.Lane})
	}
	return waits, flits > s.Buffer-s.creditsToStart && !from.speculative
}

// Oldest returns the front packet in an input's lane that left its source first, or nil
// unless the lane holds that many flits.
func (s *Switch) Oldest(in, lane, flits int) (oldest *Packet) {
	for q := range s.queuesInUse(&s.sources[lane], in) {
		flits -= q.flitsUpTo(flits)
		p := q.Front()
		if oldest == nil || int32(p.Injected-oldest.Injected) < 0 {
			oldest = p
		}
	}
	if flits > 0 {
		return nil
	}
	return oldest
}

// queuesInUse yields those of an input's queues that hold a packet.
func (s *Switch) queuesInUse(from *source, in int) iter.Seq[*Queue] {
	return func(yield func(*Queue) bool) {
		for i := in; i < len(from.queues); i += s.Ports {
			if !from.queues[i].Empty() && !yield(&from.queues[i]) {
				return
			}
		}
	}
}

package scenario

import (
	"math"
	"math/bits"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// This file sizes the keys that a user left out from the network's delays. A link carries a flit
// a cycle, so a delay in cycles is also the flits that are in flight during it.

// shortTrip is the longest round trip, in cycles, for which the protocols keep their published settings.
const shortTrip = 128

const maxBuffer = 1 << 16

// Scale holds the measures of a scenario's network and traffic that sizes follow.
type Scale struct {
	Packet          int  // flits of the largest
	Longest         int  // flits of a message
	LongestLossless int  // likewise, leaving speculative traffic aside
	CreditLoop      int  // cycles from spending a credit until it is back, on the longest link
	RoundTrip       int  // cycles from sending a packet until its reply is back, on the longest route
	LongLinks       bool // the round trip is too long for the published settings of SRP and ECN
}

// scale needs the network and the groups to be built.
func (s *Scenario) scale() Scale {
	c := &s.config
	var scale Scale
	if c.Justitia != nil {
		scale.Longest = c.Justitia.ReferenceFlits
		scale.LongestLossless = c.Justitia.ReferenceFlits
	}
	for i := range c.Groups {
		flits := c.Groups[i].Largest()
		scale.Longest = max(scale.Longest, flits)
		if !s.Traffic[i].Speculative {
			scale.LongestLossless = max(scale.LongestLossless, flits)
		}
	}
	scale.Packet = min(scale.Longest, s.NIC.Packet)
	hop := s.switchTiming().HopCycles()
	scale.CreditLoop = 2 * (longestLink(c.Network) + hop)

	trip := roundTrip(c.Network, hop)
	scale.LongLinks = trip > shortTrip
	if s.Network.Routing == "valiant" || s.Network.Routing == "ugal" {
		trip += trip / 2 // data may go twice as far, and replies do not
	}
	scale.RoundTrip = trip + scale.Packet
	return scale
}

// sizer sizes a scenario's keys.
type sizer struct {
	*Scenario
	Scale
}

func (s *Scenario) sizeDefaults(scale Scale) {
	z := sizer{s, scale}
	z.sizeBuffer(max(z.CreditLoop, 2*z.Packet))
	if size := Protocols[s.NIC.Protocol].Size; size != nil {
		size(s, scale)
	}
	if z.LongLinks {
		z.sizeSlots(0, math.MaxInt32, math.MaxInt32)
	}
}

// sizeBuffer covers the credits' loop, and leaves room for a queue of that many flits.
func (z sizer) sizeBuffer(queue int) {
	z.grow("switch.buffer", &z.Switch.Buffer, min(powerOfTwo(z.CreditLoop+queue), maxBuffer))
}

// sizeSlots gives a NIC a slot for each counted work request that it takes while one of them holds its slot.
// The protocol counts those of the shortest length or more, may delay them, and has hosts post at most the longest.
func (z sizer) sizeSlots(delay, shortest, longest int) {
	held := 2*z.RoundTrip + delay // one round trip is spent in queues
	if !z.config.Network.Ordered {
		shortest = min(shortest, z.Packet+1)
	}
	for i := range z.config.Groups {
		slots := float64(held) * requestsPerFlit(&z.config.Groups[i], shortest, longest)
		z.grow("nic.slots", &z.NIC.Slots, min(powerOfTwo(int(slots)), hwmodel.MaxSlots))
	}
}

// requestsPerFlit returns how often a group's flits begin a work request. It counts
// only messages of the shortest length or more, and cuts them into pieces of the longest.
func requestsPerFlit(g *traffic.Group, shortest, longest int) float64 {
	var requests, flits float64
	add := func(size int, weight float64) {
		flits += float64(weight * float64(size)) // the conversions keep products from fusing with sums
		if size >= shortest {
			requests += float64(weight * float64(1+(size-1)/longest))
		}
	}
	for i, weight := range g.Weights {
		add(int(g.MeanOf(i)), weight)
	}
	for _, messages := range g.Trace {
		for _, m := range messages {
			add(m.Flits, 1)
		}
	}
	if requests == 0 {
		return 0
	}
	return requests / flits
}

// set gives a key that was left out a size.
func (z sizer) set(key string, value *int, size int) {
	if !z.Given(key) {
		*value = size
	}
}

// grow is set for a key that never falls below its default.
func (z sizer) grow(key string, value *int, size int) { z.set(key, value, max(*value, size)) }

// powerOfTwo rounds up to one.
func powerOfTwo(least int) int { return 1 << bits.Len(uint(max(least, 1)-1)) }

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

// sizeDefaults takes the flits of the largest packet.
func (s *Scenario) sizeDefaults(packet int) {
	net := s.config.Network
	// A buffer covers the round trip of credits, and has as much again for a queue.
	creditLoop := 2 * (longestLink(net) + hopCycles)
	buffer := powerOfTwo(creditLoop + max(creditLoop, 2*packet))
	s.grow("switch.buffer", &s.Switch.Buffer, min(buffer, maxBuffer))

	trip := roundTrip(net)
	if trip <= shortTrip {
		return
	}
	if s.Network.Routing == "valiant" || s.Network.Routing == "ugal" {
		trip += trip / 2 // data may go twice as far, and replies do not
	}
	trip += packet
	if s.NIC.Protocol == "srp" {
		s.sizeSRP(trip, packet)
	}
	s.sizeSlots(trip, packet)
}

func (s *Scenario) sizeSRP(trip, packet int) {
	srp := &s.NIC.SRP
	s.grow("nic.srp.window", &srp.Window, 2*trip)
	s.grow("nic.srp.n_max", &srp.NMax, min(powerOfTwo(trip/16), hwmodel.MaxChunkPackets*packet))
	s.grow("switch.ttw", &s.Switch.TTW, trip/16)
}

// sizeSlots gives a NIC a slot for each counted work request that it takes while one of them holds its slot.
func (s *Scenario) sizeSlots(trip, packet int) {
	held := 2 * trip // half of it in queues
	shortest, longest := math.MaxInt32, math.MaxInt32
	if !s.config.Network.Ordered {
		shortest = packet + 1
	}
	if srp := &s.NIC.SRP; s.NIC.Protocol == "srp" {
		held += srp.Window
		shortest = min(shortest, srp.NMin)
		longest = min(srp.NMax, hwmodel.MaxChunkPackets*packet)
	}
	for i := range s.config.Groups {
		slots := float64(held) * requestsPerFlit(&s.config.Groups[i], shortest, longest)
		s.grow("nic.slots", &s.NIC.Slots, min(powerOfTwo(int(slots)), hwmodel.MaxSlots))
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
		add(g.Sizes[i], weight)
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

// grow raises a key that was left out to a size.
func (s *Scenario) grow(key string, value *int, size int) {
	if !s.Given(key) {
		*value = max(*value, size)
	}
}

// powerOfTwo rounds up to one.
func powerOfTwo(least int) int { return 1 << bits.Len(uint(max(least, 1)-1)) }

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

// The flits of a buffer and of a packet for which ECN's settings were published.
const (
	paperBuffer = 512
	paperPacket = 32
)

// sizer holds what the sizes follow.
type sizer struct {
	*Scenario
	packet     int // flits of the largest
	creditLoop int // cycles from spending a credit until it is back, on the longest link
	trip       int // cycles from sending a packet until its reply is back, on the longest route
}

// sizeDefaults takes the flits of the largest packet.
func (s *Scenario) sizeDefaults(packet int) {
	net := s.config.Network
	z := sizer{Scenario: s, packet: packet, creditLoop: 2 * (longestLink(net) + hopCycles), trip: roundTrip(net)}
	long := z.trip > shortTrip
	if s.Network.Routing == "valiant" || s.Network.Routing == "ugal" {
		z.trip += z.trip / 2 // data may go twice as far, and replies do not
	}
	z.trip += packet

	z.sizeBuffer(max(z.creditLoop, 2*packet))
	switch {
	case s.NIC.Protocol == "srp" && long:
		z.sizeSRP()
	case s.NIC.Protocol == "ecn" && (long || s.spraysPastECN() || s.NIC.ECN.Backoff == "exponential"):
		z.sizeECN()
	}
	if long {
		z.sizeSlots()
	}
}

// sizeBuffer covers the credits' loop, and leaves room for a queue of that many flits.
func (z sizer) sizeBuffer(queue int) {
	z.grow("switch.buffer", &z.Switch.Buffer, min(powerOfTwo(z.creditLoop+queue), maxBuffer))
}

// sizeSRP lets reservations run far enough ahead for a backlogged flow to need little speculation.
// A drop costs a round trip, so a packet may wait for a good part of one.
func (z sizer) sizeSRP() {
	srp := &z.NIC.SRP
	if z.storedDefaults() == nil { // a stored scenario has a window if it had one
		z.grow("nic.srp.window", &srp.Window, 2*z.trip)
	}
	z.grow("nic.srp.n_max", &srp.NMax, min(powerOfTwo(z.trip/16), hwmodel.MaxChunkPackets*z.packet))
	z.grow("switch.ttw", &z.Switch.TTW, z.trip/4)
}

// spraysPastECN tells whether ECN is wholly left to its defaults where the published ones fail even on
// short links: spraying fills buffers larger than the paper's past its threshold, with no hot spot.
func (s *Scenario) spraysPastECN() bool {
	sprays := s.Network.Routing == "random" && !s.config.Network.Ordered
	tuned := s.givenECN("queue", "low", "high", "step", "cap", "period", "idle", "backoff") > 0
	return sprays && s.Switch.Buffer > paperBuffer && !tuned
}

// givenECN counts those of the keys that the user gave.
func (s *Scenario) givenECN(keys ...string) (count int) {
	for _, key := range keys {
		if s.Given("nic.ecn." + key) {
			count++
		}
	}
	return count
}

func (z sizer) sizeECN() {
	ecn := &z.NIC.ECN
	z.sizeBuffer(24 * z.packet)
	room := max(z.Switch.Buffer-z.creditLoop-z.packet, 0)
	queue := room / 2
	if !z.config.Network.Ordered {
		// Spraying at full load fills every input, so an unlucky output has a few inputs' worth
		// with no hot spot. A sprayed hot spot fills all that lead to its switch.
		uplinks := fewestUplinks(z.config.Network)
		inputs := max(2, min(uplinks, 3), uplinks/2)
		queue = inputs * room * 9 / 10
	}
	z.grow("nic.ecn.queue", &ecn.Queue, queue)
	if z.givenECN("low", "high") == 0 {
		ecn.Low = max(ecn.Low, ecn.Low*z.packet/paperPacket)
		ecn.High = max(ecn.High, ecn.High*z.packet/paperPacket)
	}
	if ecn.Backoff == "" && z.givenECN("step", "cap", "period", "idle") < 4 {
		ecn.Backoff = "exponential"
	}
	if ecn.Backoff == "exponential" {
		z.sizeBackoff(room)
	}
}

// sizeBackoff lets a few notices slow a flow enough for a hot spot that any number of nodes send to.
func (z sizer) sizeBackoff(room int) {
	const mostSenders = 320 // for which the published cap has room
	ecn := &z.NIC.ECN
	turn := min(z.Nodes(), mostSenders) * z.packet // cycles in which each of them sends a packet
	z.set("nic.ecn.idle", &ecn.Idle, max(z.packet/paperPacket, 1))
	levels := func(cycles int) int { return min(max(cycles/max(ecn.Idle, 1), 1), math.MaxUint16) }
	z.set("nic.ecn.step", &ecn.Step, levels(max(turn/32, z.packet/2)))
	z.set("nic.ecn.cap", &ecn.Cap, levels(2*turn))
	// A notice follows its cause by a round trip and a queue. The slowest flow must hear one every few periods.
	z.set("nic.ecn.period", &ecn.Period, max((z.trip+room)/2, turn/4))
}

// sizeSlots gives a NIC a slot for each counted work request that it takes while one of them holds its slot.
func (z sizer) sizeSlots() {
	held := 2 * z.trip // half of it in queues
	shortest, longest := math.MaxInt32, math.MaxInt32
	if !z.config.Network.Ordered {
		shortest = z.packet + 1
	}
	if srp := &z.NIC.SRP; z.NIC.Protocol == "srp" {
		held += srp.Window
		shortest = min(shortest, srp.NMin)
		longest = min(srp.NMax, hwmodel.MaxChunkPackets*z.packet)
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

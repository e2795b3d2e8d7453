package scenario

import (
	"math"

	"hwsim/hwmodel"
)

// The flits of a buffer and of a packet for which ECN's settings were published.
const (
	paperBuffer = 512
	paperPacket = 32
)

func newECN(s *Scenario, _ Scale) (hwmodel.Protocol, error) {
	keys := &s.NIC.ECN
	return hwmodel.ECN{
		Marking: hwmodel.Marking{Queue: keys.Queue, Low: keys.Low, High: keys.High},
		Step:    keys.Step, Cap: keys.Cap, Period: keys.Period, Idle: keys.Idle,
		Exponential: keys.Backoff == "exponential",
	}, nil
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

// sizeECN leaves the published settings wherever they hold.
func sizeECN(s *Scenario, scale Scale) {
	ecn := &s.NIC.ECN
	if !scale.LongLinks && !s.spraysPastECN() && ecn.Backoff != "exponential" {
		return
	}
	z := sizer{s, scale}
	z.sizeBuffer(24 * z.Packet)
	room := max(z.Switch.Buffer-z.CreditLoop-z.Packet, 0)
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
		ecn.Low = max(ecn.Low, ecn.Low*z.Packet/paperPacket)
		ecn.High = max(ecn.High, ecn.High*z.Packet/paperPacket)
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
	turn := min(z.Nodes(), mostSenders) * z.Packet // cycles in which each of them sends a packet
	z.set("nic.ecn.idle", &ecn.Idle, max(z.Packet/paperPacket, 1))
	levels := func(cycles int) int { return min(max(cycles/max(ecn.Idle, 1), 1), math.MaxUint16) }
	z.set("nic.ecn.step", &ecn.Step, levels(max(turn/32, z.Packet/2)))
	z.set("nic.ecn.cap", &ecn.Cap, levels(2*turn))
	// A notice follows its cause by a round trip and a queue. The slowest flow must hear one every few periods.
	z.set("nic.ecn.period", &ecn.Period, max((z.RoundTrip+room)/2, turn/4))
}

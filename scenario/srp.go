package scenario

import (
	"math/bits"

	"hwsim/hwmodel"
)

// sizeSRP lets reservations on long links run far enough ahead for a backlogged flow to need little
// speculation. A drop costs a round trip, so a packet may wait for a good part of one.
func sizeSRP(s *Scenario, scale Scale) {
	if !scale.LongLinks {
		return
	}
	z := sizer{s, scale}
	srp := &s.NIC.SRP
	largestChunk := hwmodel.MaxChunkPackets * z.Packet
	if z.storedDefaults() == nil { // a stored scenario has a window if it had one
		z.grow("nic.srp.window", &srp.Window, 2*z.RoundTrip)
	}
	z.grow("nic.srp.n_max", &srp.NMax, min(powerOfTwo(z.RoundTrip/16), largestChunk))
	z.grow("switch.ttw", &s.Switch.TTW, z.RoundTrip/4)
	z.sizeSlots(srp.Window, srp.NMin, min(srp.NMax, largestChunk))
}

func newSRP(s *Scenario, scale Scale) (hwmodel.Protocol, error) {
	keys := &s.NIC.SRP
	longestInPackets := (scale.LongestLossless + scale.Packet - 1) / scale.Packet
	packets := max(min(keys.NMax/scale.Packet, longestInPackets), 1)
	if keys.NMax == defaults().NIC.SRP.NMax { // only a value that was asked for is refused
		packets = min(packets, hwmodel.MaxChunkPackets)
	}
	switch {
	case keys.NMax < scale.Packet:
		return nil, BadKey("nic.srp.n_max", "%d flits cannot cover a packet of %d", keys.NMax, scale.Packet)
	case packets > hwmodel.MaxChunkPackets:
		const tooMany = "%d packets in a reservation are past the limit of %d; lower it, or raise nic.packet"
		return nil, BadKey("nic.srp.n_max", tooMany, packets, hwmodel.MaxChunkPackets)
	case s.NIC.Start > 0 && keys.NMin <= scale.Packet:
		const tooLow = "hosts avoid SRP by posting single packets, so nic.srp.n_min must be above a packet's %d flits"
		return nil, BadKey("nic.protocol_start", tooLow, scale.Packet)
	}
	srp := hwmodel.SRP{
		MinFlits: keys.NMin, ChunkPackets: packets, Window: max(keys.Window, 1),
		Epsilon: hwmodel.NewEpsilon(keys.Epsilon), NackOvertaken: keys.Overtaking == "nack", EarlyDrop: keys.EarlyDrop,
	}
	srp.TimeBits = s.timeBits(srp, scale.Packet)
	return srp, nil
}

// timeBits sizes a destination's clock. A quarter of it has room for twice what all nodes may
// reserve at one time, as far as a grant's tag can hold such a wait.
func (s *Scenario) timeBits(srp hwmodel.SRP, packet int) int {
	reserved := srp.ChunkPackets*packet + srp.Window - 1
	wanted := bits.Len(uint(reserved)) + bits.Len(uint(s.Nodes()-1)) + 3
	withoutValue := hwmodel.NewTagFormat(s.NIC.Slots, srp.ChunkPackets, 0, 0, s.NIC.LabelBits)
	return min(wanted, 32, hwmodel.MaxTagBits-withoutValue.Bits())
}

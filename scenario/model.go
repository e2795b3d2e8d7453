package scenario

import (
	"math/bits"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/traffic"
)

// Limits on what a scenario builds.
const (
	MaxWindows     = 1_000_000 // points of a run's time series, over all groups
	maxQueueTables = 8 << 30   // bytes of all switches' queue pointers
)

// Nodes returns the number of nodes.
func (s *Scenario) Nodes() int { return len(s.config.Network.Nodes) }

// build works out the model's configuration, and finds what is impossible only in combination.
func (s *Scenario) build() (bad *keyError) {
	c := &s.config
	if c.Network, bad = s.buildNetwork(); bad != nil {
		return bad
	}
	if c.Groups, bad = s.buildGroups(); bad != nil {
		return bad
	}
	c.Switch.Routing = s.Network.Routing
	if bad = s.buildShaping(); bad != nil {
		return bad
	}
	if bad = s.resolveTap(); bad != nil {
		return bad
	}
	if s.Network.Routing == hwmodel.CircuitRouting {
		// A barrier tears all circuits down, which may reorder any traffic that it does not stop.
		others := c.Justitia != nil || slices.ContainsFunc(c.Groups, func(g traffic.Group) bool { return g.Phases == 0 })
		c.Network.Ordered = c.Network.Ordered || !s.hasPhases() || !others
	}
	s.Switch.Ports, c.Threshold = c.Network.Ports, s.Network.UGALThreshold
	largest, largestLossless := 0, 0
	if c.Justitia != nil {
		largest, largestLossless = c.Justitia.ReferenceFlits, c.Justitia.ReferenceFlits
	}
	for i := range c.Groups {
		if largest = max(largest, c.Groups[i].Largest()); !s.Traffic[i].Speculative {
			largestLossless = max(largestLossless, c.Groups[i].Largest())
		}
	}
	packet := min(largest, s.NIC.Packet)
	s.sizeDefaults(packet)
	addressBits := max(c.Network.AddressBits, s.Switch.AddressBits)
	link := hwmodel.Link{MaxPacket: packet, Buffer: s.Switch.Buffer, AddressBits: addressBits}
	c.Switch, c.NIC = s.switchConfig(link), s.nicConfig(link, largest, largestLossless)
	if bad = s.assignLanes(); bad != nil {
		return bad
	}
	if bad = s.checkSizes(); bad != nil {
		return bad
	}
	return s.delayProtocol()
}

// resolveTap lets a tap decide the unit. A NIC with a shaper is tested only inside its fabric.
func (s *Scenario) resolveTap() *keyError {
	if s.Unit == "shaped_nic" && s.Tap == "" {
		if !s.config.Shaped() {
			return blame("unit", "a NIC has a shaper only with nic.profile, nic.isolation or nic.rates")
		}
		s.Tap = s.NodeName(s.config.Groups[0].Sources[0])
	}
	if s.Tap != "" {
		place, err := s.Place(s.Tap)
		if err != nil {
			return blame("tap", "%w", err)
		}
		s.Unit = s.UnitAt(place)
	}
	return nil
}

// delayProtocol checks that software can keep the hardware's protocol idle until nic.protocol_start.
func (s *Scenario) delayProtocol() *keyError {
	c := &s.config
	switch c.ProtocolStart = s.NIC.Start; {
	case c.ProtocolStart == 0:
	case c.NIC.Protocol == hwmodel.SRP && c.RunsApplications():
		return blame("nic.protocol_start", "SRP cannot start late with phases, batches, several queue pairs, nic.profile or nic.isolation")
	case c.NIC.Protocol == hwmodel.SRP && c.NIC.SRP.MinFlits <= c.NIC.MaxPacket:
		return blame("nic.protocol_start", "hosts avoid SRP by posting single packets, so nic.srp.n_min must be above a packet's %d flits", c.NIC.MaxPacket)
	case c.NIC.Protocol == hwmodel.ECN && c.IdleLevel()-c.Switch.Buffer-c.Switch.OutputBuffer < c.Switch.Marking.Low:
		return blame("nic.protocol_start", "software holds marks back with a level of %d or more, and this switch's register ends at %d; raise switch.buffer to a larger power of two",
			c.Switch.Buffer+c.Switch.OutputBuffer+c.Switch.Marking.Low, c.IdleLevel())
	}
	return nil
}

func (s *Scenario) switchConfig(link hwmodel.Link) hwmodel.SwitchConfig {
	sw := &s.Switch
	config := hwmodel.SwitchConfig{
		Link: link, Ports: sw.Ports, VOQ: sw.Queues == "voq", Matcher: sw.Arbiter, Iterations: min(sw.Iterations, sw.Ports),
		Nacks: sw.Nacks, Speedup: sw.Speedup, Routing: s.Network.Routing, EarlyDrop: s.NIC.Protocol == "srp" && s.NIC.SRP.EarlyDrop,
	}
	if config.Routing == hwmodel.CircuitRouting {
		config.CircuitsPerInput = s.Network.Circuit.Entries
	}
	if sw.Arbiter == "wavefront" {
		config.Iterations = 1
	}
	if sw.Speedup > 1 {
		if config.OutputBuffer = sw.OutputBuffer; sw.OutputBuffer == 0 {
			config.OutputBuffer = 2 * s.NIC.Packet
		}
	}
	if ecn := &s.NIC.ECN; s.NIC.Protocol == "ecn" {
		config.Marking = hwmodel.Marking{Queue: ecn.Queue, Low: ecn.Low, High: ecn.High}
	}
	return config
}

func (s *Scenario) nicConfig(link hwmodel.Link, largest, largestLossless int) hwmodel.NICConfig {
	nic := &s.NIC
	config := hwmodel.NICConfig{
		Link: link, Slots: nic.Slots, Budget: s.Switch.TTW, Protocol: hwmodel.Protocol(slices.Index(hwmodel.Protocols, nic.Protocol)),
		// A NIC that is tested alone gets peers that reorder.
		Ordered: s.config.Network.Ordered && (s.Unit != "nic" || s.Tap != ""),
		SRP:     hwmodel.SRPConfig{ChunkPackets: 1},
	}
	config.Counting = config.Protocol == hwmodel.SRP || !config.Ordered && largestLossless > link.MaxPacket
	switch config.Protocol {
	case hwmodel.ECN:
		config.ECN = hwmodel.ECNConfig{Step: nic.ECN.Step, Cap: nic.ECN.Cap, Period: nic.ECN.Period, Idle: nic.ECN.Idle}
		config.ECN.Exponential = nic.ECN.Backoff == "exponential"
	case hwmodel.SRP:
		packets := max(min(nic.SRP.NMax/link.MaxPacket, (largestLossless+link.MaxPacket-1)/link.MaxPacket), 1)
		if nic.SRP.NMax == defaults().NIC.SRP.NMax { // only a value that was asked for is refused
			packets = min(packets, hwmodel.MaxChunkPackets)
		}
		config.SRP = hwmodel.SRPConfig{
			MinFlits: nic.SRP.NMin, ChunkPackets: packets, Window: max(nic.SRP.Window, 1),
			Epsilon: hwmodel.NewEpsilon(nic.SRP.Epsilon), NackOvertaken: nic.SRP.Overtaking == "nack",
		}
		config.SRP.TimeBits = s.timeBits(&config)
	}
	config.Tags = hwmodel.NewTagFormat(&config, bits.Len(uint(largest)), nic.LabelBits)
	return config
}

// timeBits sizes a destination's clock. A quarter of it has room for twice what all nodes may
// reserve at one time, as far as a grant's tag can hold such a wait.
func (s *Scenario) timeBits(c *hwmodel.NICConfig) int {
	reserved := c.SRP.ChunkPackets*c.MaxPacket + c.SRP.Window - 1
	wanted := bits.Len(uint(reserved)) + bits.Len(uint(s.Nodes()-1)) + 3
	withoutValue := hwmodel.NewTagFormat(c, 0, s.NIC.LabelBits)
	return min(wanted, 32, hwmodel.MaxTagBits-withoutValue.Bits())
}

func (s *Scenario) checkSizes() *keyError {
	c, sw := &s.config, &s.Switch
	packet := c.Switch.MaxPacket
	switch tables := 16 * len(c.Network.Switches) * sw.Ports * sw.Ports * c.Switch.Lanes.Lossless(); {
	case sw.Buffer < packet:
		return blame("switch.buffer", "%d flits cannot hold a packet of %d; raise it, or lower nic.packet", sw.Buffer, packet)
	case sw.Speedup > 1 && c.Switch.OutputBuffer < packet:
		return blame("switch.output_buffer", "%d flits cannot hold a packet of %d; raise it, or lower nic.packet", sw.OutputBuffer, packet)
	case sw.AddressBits != 0 && sw.AddressBits < c.Network.AddressBits:
		return blame("switch.address_bits", "%d bits cannot address %d nodes; want %d or more", sw.AddressBits, s.Nodes(), c.Network.AddressBits)
	case c.NIC.Protocol == hwmodel.SRP && s.NIC.SRP.NMax < packet:
		return blame("nic.srp.n_max", "%d flits cannot cover a packet of %d", s.NIC.SRP.NMax, packet)
	case c.NIC.SRP.ChunkPackets > hwmodel.MaxChunkPackets:
		return blame("nic.srp.n_max", "%d packets in a reservation are past the limit of %d; lower it, or raise nic.packet", c.NIC.SRP.ChunkPackets, hwmodel.MaxChunkPackets)
	case c.NIC.Tags.Bits() > hwmodel.MaxTagBits:
		const tooWide = "with %d slots and messages this long a tag has %d bits, past the limit of %d; lower it, or nic.label_bits"
		return blame("nic.slots", tooWide, c.NIC.Slots, c.NIC.Tags.Bits(), hwmodel.MaxTagBits)
	case s.NIC.ECN.Low > s.NIC.ECN.High:
		return blame("nic.ecn.low", "%d is above nic.ecn.high, %d", s.NIC.ECN.Low, s.NIC.ECN.High)
	case tables > maxQueueTables:
		return blame("network.topology", "the fabric is too large: its queues would take %d GiB, past the limit of %d", tables>>30, maxQueueTables>>30)
	case s.Window > 0 && s.Cycles/s.Window*int64(len(s.Traffic)) > MaxWindows:
		return blame("window", "%d cycles make a time series past the limit of %d points; widen it", s.Window, MaxWindows)
	}
	return nil
}

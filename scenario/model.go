package scenario

import (
	"cmp"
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
	s.protocolByUnit()
	s.sprayByDefault()
	if bad := s.buildNetwork(); bad != nil {
		return bad
	}
	c.Groups, bad = s.buildGroups()
	if bad != nil {
		return bad
	}
	c.Switch.Routing = s.Network.Routing
	if bad := s.buildShaping(); bad != nil {
		return bad
	}
	if bad := s.resolveTap(); bad != nil {
		return bad
	}
	if s.Network.Routing == hwmodel.CircuitRouting && !s.barriersReorder() {
		c.Network.Ordered = true
	}
	s.Switch.Ports = c.Network.Ports
	c.Threshold = s.Network.UGALThreshold
	return s.buildHardware()
}

// barriersReorder tells whether some traffic goes on while a phase's barrier tears all circuits down.
func (s *Scenario) barriersReorder() bool {
	unphased := func(g traffic.Group) bool { return g.Phases == 0 }
	return s.hasPhases() && (s.config.Justitia != nil || slices.ContainsFunc(s.config.Groups, unphased))
}

// buildHardware works out the parameters of the switches and NICs.
func (s *Scenario) buildHardware() *keyError {
	c := &s.config
	if bad := s.checkPipeline(); bad != nil {
		return bad
	}
	scale := s.scale()
	s.sizeDefaults(scale)
	protocol, bad := s.buildProtocol(scale)
	if bad != nil {
		return bad
	}
	if protocol != nil && protocol.Needs(scale.Packet).EntropyBits > 0 {
		c.Network.Ordered = false
	}
	addressBits := max(c.Network.AddressBits, s.Switch.AddressBits)
	link := hwmodel.Link{MaxPacket: scale.Packet, Buffer: s.Switch.Buffer, AddressBits: addressBits}
	c.NIC = s.nicConfig(link, protocol, scale)
	c.Switch = s.switchConfig(link, c.NIC.Needs())
	c.ProtocolStart = s.NIC.Start
	if bad := s.assignLanes(); bad != nil {
		return bad
	}
	if bad := s.weighLanes(); bad != nil {
		return bad
	}
	return cmp.Or(s.checkChosenLanes(), s.checkSizes(), s.checkLateStart())
}

// resolveTap lets a tap decide the unit. A NIC with a shaper is tested only inside its fabric.
func (s *Scenario) resolveTap() *keyError {
	if s.baseUnit() == "shaped_nic" && s.Tap == "" {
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
		dma := s.HasDMA() && place.IsNode
		s.Unit = s.UnitAt(place)
		if dma {
			s.Unit += DMASuffix
		}
	}
	return nil
}

func (s *Scenario) switchConfig(link hwmodel.Link, needs hwmodel.Needs) hwmodel.SwitchConfig {
	sw := &s.Switch
	config := hwmodel.SwitchConfig{
		Link: link, Ports: sw.Ports, VOQ: sw.Queues == "voq", Nacks: sw.Nacks, Speedup: sw.Speedup,
		Matcher: sw.Arbiter, Iterations: min(sw.Iterations, sw.Ports), Routing: s.Network.Routing,
		Marking: needs.Marking, EarlyDrop: needs.EarlyDrop, Pipelined: sw.Pipelined,
		CanFall: s.config.Network.Switches[0].Registers.Falls != nil,
	}
	if config.Routing == hwmodel.CircuitRouting {
		config.CircuitsPerInput = s.Network.Circuit.Entries
	}
	if sw.Arbiter == "wavefront" {
		config.Iterations = 1
	}
	if sw.Speedup > 1 {
		config.OutputBuffer = cmp.Or(sw.OutputBuffer, 2*s.NIC.Packet)
	}
	return config
}

func (s *Scenario) nicConfig(link hwmodel.Link, protocol hwmodel.Protocol, scale Scale) hwmodel.NICConfig {
	testedAlone := s.baseUnit() == "nic" && s.Tap == "" // it then gets peers that reorder
	config := hwmodel.NICConfig{
		Link: link, Slots: s.NIC.Slots, Budget: s.Switch.TTW, Protocol: protocol,
		Ordered: s.config.Network.Ordered && !testedAlone,
	}
	needs := config.Needs()
	config.Counting = needs.Counting || !config.Ordered && scale.LongestLossless > scale.Packet
	flitBits := bits.Len(uint(scale.Longest))
	config.Tags = hwmodel.NewTagFormat(config.Slots, needs.ChunkPackets, needs.ValueBits, flitBits, s.NIC.LabelBits)
	return config
}

func (s *Scenario) checkSizes() *keyError {
	const tooSmall = "%d flits cannot hold a packet of %d; raise it, or lower nic.packet"
	c, sw := &s.config, &s.Switch
	packet := c.Switch.MaxPacket
	queueBytes := 16 * len(c.Network.Switches) * sw.Ports * sw.Ports * c.Switch.Lanes.Lossless()
	switch {
	case sw.Buffer < packet:
		return blame("switch.buffer", tooSmall, sw.Buffer, packet)
	case sw.Speedup > 1 && c.Switch.OutputBuffer < packet:
		return blame("switch.output_buffer", tooSmall, sw.OutputBuffer, packet)
	case sw.AddressBits != 0 && sw.AddressBits < c.Network.AddressBits:
		const tooFew = "%d bits cannot address %d nodes; want %d or more"
		return blame("switch.address_bits", tooFew, sw.AddressBits, s.Nodes(), c.Network.AddressBits)
	case c.NIC.Tags.Bits() > hwmodel.MaxTagBits:
		const tooWide = "with %d slots and messages this long a tag has %d bits, past the limit of %d; " +
			"lower it, or nic.label_bits"
		return blame("nic.slots", tooWide, c.NIC.Slots, c.NIC.Tags.Bits(), hwmodel.MaxTagBits)
	case s.NIC.ECN.Low > s.NIC.ECN.High:
		return blame("nic.ecn.low", "%d is above nic.ecn.high, %d", s.NIC.ECN.Low, s.NIC.ECN.High)
	case queueBytes > maxQueueTables:
		const tooLarge = "the fabric is too large: its queues would take %d GiB, past the limit of %d"
		return blame("network.topology", tooLarge, queueBytes>>30, maxQueueTables>>30)
	case s.Window > 0 && s.Cycles/s.Window*int64(len(s.Traffic)) > MaxWindows:
		return blame("window", "%d cycles make a time series past the limit of %d points; widen it", s.Window, MaxWindows)
	}
	return nil
}

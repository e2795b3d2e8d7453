package unit

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var nicUnit = &Unit{
	Name: "nic", Summary: "network interface with SRP and ECN", Revision: 1, params: nicParams,
	declare: func(n *Instance) {
		p := declareNIC(n)
		n.newTwin = func() twin { return &nicTwin{nicPins: p} }
		n.newStimulus = func(s *scenario.Scenario, spells *spells) stimulus { return newNICStimulus(p, s, spells) }
		n.newDevice = p.newDevice
	},
}

var (
	windowParam      = addedParam{name: "Window", fallback: 1}
	exponentialParam = addedParam{name: "EcnExponential", fallback: 0}
)

func declareNIC(n *Instance) *nicPins {
	p := readNIC(n)
	p.address = n.input("address", p.addressBits)
	p.hostPins = p.declareHosts(n, 1)
	p.declare(&p.in, "in_", 1, &n.Inputs, &n.Outputs)
	p.declare(&p.out, "out_", 1, &n.Outputs, &n.Inputs)
	n.StateBits = p.stateBits()
	return p
}

func nicParams(s *scenario.Scenario) []any {
	config := s.Fabric()
	if s.Tap == "" {
		config.Groups, config.Justitia = s.LoneGroups(s.Nodes()), nil
	}
	c, pairs := &config.NIC, config.QueuePairs()
	if s.Tap == "" && s.Nodes() != loneNodes(s) {
		pairs = len(config.Groups)
	}
	srp, _ := c.Protocol.(hwmodel.SRP)
	ecn, _ := c.Protocol.(hwmodel.ECN)
	params := append(linkParams(&c.Link, s.Switch.Width, c.Budget, viaBits(s)),
		"Budget", c.Budget*int(flag(c.Lanes.Speculative)), "QueuePairs", pairs, "Slots", c.Slots, "FlitBits", c.Tags.FlitBits, "LabelBits", c.Tags.LabelBits,
		"Ordered", flag(c.Ordered), "Counting", flag(c.Counting), "Protocol", s.NIC.Protocol,
		"MinFlits", srp.MinFlits, "ChunkPackets", max(srp.ChunkPackets, 1), "Epsilon", srp.Epsilon, "TimeBits", srp.TimeBits,
		"NackOvertaken", flag(srp.NackOvertaken), "EcnStep", ecn.Step, "EcnCap", ecn.Cap, "EcnPeriod", ecn.Period, "EcnIdle", ecn.Idle)
	return slices.Concat(params, windowParam.list(max(srp.Window, 1)), exponentialParam.list(int(flag(ecn.Exponential))))
}

// nicPins holds all that rtl/nic.sv shows from outside.
type nicPins struct {
	hwmodel.NICConfig
	linkFormat
	hostPins
	SRP     hwmodel.SRP // its parameters, whatever the protocol
	pairs   int
	address pins.Pin
	in, out links
}

func readNIC(n *Instance) *nicPins {
	p := new(nicPins)
	p.Link, p.linkFormat = n.link()
	protocol, known := hwmodel.Twinned[n.word("Protocol")]
	n.require(known, "there is no protocol %q", n.word("Protocol"))
	p.pairs, p.Slots = n.number("QueuePairs", 1, hwmodel.MaxPairs), n.number("Slots", 2, hwmodel.MaxSlots)
	srp, ecn := int(flag(protocol == hwmodel.SRP{})), int(flag(protocol == hwmodel.ECN{}))
	p.Budget, p.Ordered, p.Counting = n.number("Budget", 0, 1<<p.budgetBits-1), n.number("Ordered", 0, 1) == 1, n.number("Counting", srp, 1) == 1
	p.SRP = hwmodel.SRP{
		MinFlits: n.number("MinFlits", 0, 1e9), ChunkPackets: n.number("ChunkPackets", 1, hwmodel.MaxChunkPackets),
		Epsilon: hwmodel.Epsilon(n.number("Epsilon", 0, 65535)), NackOvertaken: n.number("NackOvertaken", 0, srp) == 1,
	}
	p.SRP.Window = windowParam.read(n, 1, 1e8)
	p.SRP.TimeBits = n.number("TimeBits", srp*(bits.Len(uint(p.SRP.ChunkPackets*p.MaxPacket))+3), srp*32)
	throttle := hwmodel.ECN{
		Step: n.number("EcnStep", ecn, 65535), Cap: n.number("EcnCap", ecn, 65535), Period: n.number("EcnPeriod", ecn, 1e9), Idle: n.number("EcnIdle", 0, 4096),
	}
	throttle.Exponential = exponentialParam.read(n, 0, 1) == 1
	switch protocol.(type) {
	case hwmodel.SRP:
		p.Protocol = p.SRP
	case hwmodel.ECN:
		p.Protocol = throttle
	}
	p.Tags = hwmodel.NewTagFormat(p.Slots, p.SRP.ChunkPackets, p.SRP.TimeBits, n.number("FlitBits", p.lengthBits, 30), n.number("LabelBits", 1, 16))
	p.tagBits = p.Tags.Bits()
	n.require(p.tagBits <= hwmodel.MaxTagBits, "its tag of %d bits is past the limit of %d", p.tagBits, hwmodel.MaxTagBits)
	controlClasses := p.ControlClasses()
	n.require(p.Lanes.Classes() > controlClasses+srp && (srp == 0 || p.Lanes.Speculative), "its protocol needs more classes")
	if n.err == nil && controlClasses > 0 {
		p.Lanes.Control, _ = p.Lanes.Span(controlClasses)
	}
	return p
}

func (p *nicPins) stateBits() int64 {
	return int64(flag(p.Counting))<<(p.addressBits+p.Tags.SlotBits)*128 + int64(p.lanes*p.Buffer)*128
}

// hostPins holds the pins between one or more NICs and their hosts.
type hostPins struct {
	post, destination, flits, lane, label, taken, slot, sent pins.Pin
	read, readSlot, readOffset, readData                     pins.Pin
	write, source, writeLabel, writeOffset, writeData        pins.Pin
	received                                                 pins.Pin
	slotWords, sentWords                                     [][]pins.Window // of those masks, by node
	readWords, writeWords                                    [][]pins.Window // of the data, by node
}

func (p *nicPins) declareHosts(n *Instance, nodes int) (h hostPins) {
	input := func(name string, bits int) pins.Pin {
		return n.Inputs.Add(pins.Pin{Name: name, Count: nodes * p.pairs, Bits: bits, When: h.post.Name})
	}
	output := func(name string, bits int, when string) pins.Pin {
		return n.Outputs.Add(pins.Pin{Name: name, Count: nodes, Bits: bits, When: when})
	}
	n.require(nodes*p.pairs <= 64, "its %d queue pairs are past the limit of 64", nodes*p.pairs)
	t := &p.Tags
	h.post = n.input("post_valid", nodes*p.pairs)
	h.destination, h.flits = input("post_destination", p.addressBits), input("post_flits", t.FlitBits)
	h.lane, h.label = input("post_lane", p.laneBits), input("post_label", t.LabelBits)
	h.taken, h.slot, h.sent = n.output("post_taken", nodes*p.pairs), output("post_slot", p.Slots, ""), output("sent", p.Slots, "")
	h.read = n.output("read_valid", nodes)
	h.readSlot, h.readOffset = output("read_slot", t.SlotBits, h.read.Name), output("read_offset", t.FlitBits, h.read.Name)
	h.readData = n.Inputs.Add(pins.Pin{Name: "read_data", Count: nodes, Bits: p.width})
	h.write = n.output("write_valid", nodes)
	h.source, h.writeLabel = output("write_source", p.addressBits, h.write.Name), output("write_label", t.LabelBits, h.write.Name)
	h.writeOffset, h.writeData = output("write_offset", t.FlitBits, h.write.Name), output("write_data", p.width, h.write.Name)
	h.received = n.output("received", nodes)
	for node := range nodes {
		h.slotWords = append(h.slotWords, h.slot.Windows(node))
		h.sentWords = append(h.sentWords, h.sent.Windows(node))
		h.readWords, h.writeWords = append(h.readWords, h.readData.Windows(node)), append(h.writeWords, h.writeData.Windows(node))
	}
	return h
}

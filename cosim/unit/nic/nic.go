// Package nic declares the units nic; shaped_nic, which has the units of package shaping before it;
// and system, which has NICs around a switch. Each has a variant for host memory that answers late and
// pushes back, whose name ends in _dma. Importing it registers them.
package nic

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

var nicUnit = unit.Definition{
	Name:     "nic",
	Summary:  "network interface with SRP, ECN, DCQCN or NSCC",
	Revision: 1,
	Params:   nicParams,
	Declare: func(d *unit.Declaration) {
		p := declareNIC(d)
		d.NewTwin = func() unit.Twin { return &nicTwin{nicPins: p} }
		d.NewStimulus = func(s *scenario.Scenario, _ *random.Stream) unit.Stimulus { return newNICStimulus(p, s) }
		d.NewAdapter = func(socket *fabric.Socket, c *fabric.Config, _ int) (unit.Adapter, []func(pins.Frame)) {
			return newAdapter(p, socket, c.Seed), nil
		}
	},
}

func init() { registerWithDMA(nicUnit) }

var (
	windowParam      = unit.AddedParam{Name: "Window", Default: 1}
	exponentialParam = unit.AddedParam{Name: "EcnExponential", Default: 0}
)

func nicParams(s *scenario.Scenario) []pins.Param {
	c := s.Fabric().NIC
	budget := 0
	if c.Lanes.Speculative {
		budget = c.Budget
	}
	srp, _ := c.Protocol.(hwmodel.SRP)
	ecn, _ := c.Protocol.(hwmodel.ECN)
	needs := c.Needs()
	own := unit.Params(
		"Budget", budget,
		"QueuePairs", queuePairs(s),
		"Slots", c.Slots,
		"FlitBits", c.Tags.FlitBits,
		"LabelBits", c.Tags.LabelBits,
		"Ordered", c.Ordered,
		"Counting", c.Counting,
		"Protocol", s.NIC.Protocol,
		"MinFlits", srp.MinFlits,
		"ChunkPackets", max(needs.ChunkPackets, 1),
		"Epsilon", srp.Epsilon,
		"TimeBits", needs.ValueBits,
		"NackOvertaken", srp.NackOvertaken,
		"EcnStep", ecn.Step,
		"EcnCap", ecn.Cap,
		"EcnPeriod", ecn.Period,
		"EcnIdle", ecn.Idle,
	)
	return slices.Concat(
		link.Params(s, &c.Link, c.Budget),
		own,
		windowParam.Params(max(srp.Window, 1)),
		exponentialParam.Params(int(unit.Bit(ecn.Exponential))),
		transportParams(c.Protocol),
	)
}

// queuePairs returns as many as the busiest node needs.
func queuePairs(s *scenario.Scenario) int {
	config := s.Fabric()
	if s.Tap != "" {
		return config.QueuePairs()
	}
	config.Groups = s.LoneGroups(s.Nodes())
	config.Justitia = nil
	if s.Nodes() != loneNodes(s) { // in the smaller fabric, any node may be in every group
		return len(config.Groups)
	}
	return config.QueuePairs()
}

// loneNodes returns the nodes that a NIC or system has when it is tested alone.
func loneNodes(s *scenario.Scenario) int {
	if s.Network.Topology == "single" {
		return s.Nodes()
	}
	return min(s.Nodes(), 4)
}

// nicPins holds all that rtl/nic.sv shows from outside.
type nicPins struct {
	hwmodel.NICConfig
	srp   hwmodel.SRP // its parameters, whatever the protocol
	pairs int
	dmaConfig

	link.Pins
	hostPins
	address pins.Pin
}

func declareNIC(d *unit.Declaration) *nicPins {
	p := readParams(d)
	p.address = d.Input(pins.Pin{Name: "address", Bits: p.AddressBits})
	p.declareHosts(d, 1)
	p.DeclareLinks(d, 1)
	entries := int64(p.Lanes.Count * p.Buffer)
	if _, isDCQCN := p.Protocol.(hwmodel.DCQCN); p.Counting || isDCQCN { // one for each slot of each source
		entries += 1 << (p.AddressBits + p.Tags.SlotBits)
	}
	d.StateBits = 128*entries + p.dmaStateBits()
	return p
}

// readParams returns a NIC that has no pins yet.
func readParams(d *unit.Declaration) *nicPins {
	p := new(nicPins)
	p.Link, p.Format = link.Read(d)
	protocol, known := hwmodel.Twinned[d.Word("Protocol")]
	d.Require(known, "there is no protocol %q", d.Word("Protocol"))
	_, isSRP := protocol.(hwmodel.SRP)
	_, isECN := protocol.(hwmodel.ECN)

	p.pairs = d.Number("QueuePairs", 1, hwmodel.MaxPairs)
	p.Slots = d.Number("Slots", 2, hwmodel.MaxSlots)
	p.Budget = d.Number("Budget", 0, int(p.Format.Largest.Budget))
	p.dmaConfig = readDMA(d, p.MaxPacket)
	p.Ordered = d.Bool("Ordered")
	p.srp = readSRP(d, isSRP, p.MaxPacket)
	ecn := readECN(d, isECN)
	switch protocol.(type) {
	case hwmodel.SRP:
		p.Protocol = p.srp
	case hwmodel.ECN:
		p.Protocol = ecn
	case hwmodel.DCQCN:
		p.Protocol = p.readDCQCN(d)
	case hwmodel.NSCC:
		p.Protocol = p.readNSCC(d)
	}

	needs := p.Needs()
	p.Counting = d.Number("Counting", oneIf(needs.Counting), 1) == 1
	chunkPackets := max(needs.ChunkPackets, 1)
	d.Number("ChunkPackets", chunkPackets, chunkPackets)
	valueBits := d.Number("TimeBits", needs.ValueBits, min(needs.ValueBits, hwmodel.MaxValueBits))
	flitBits := d.Number("FlitBits", p.Format.LengthBits, 30)
	labelBits := d.Number("LabelBits", 1, 16)
	p.Tags = hwmodel.NewTagFormat(p.Slots, chunkPackets, valueBits, flitBits, labelBits)
	p.Format.TagBits = p.Tags.Bits()
	const tooWide = "its tag of %d bits is past the limit of %d"
	d.Require(p.Format.TagBits <= hwmodel.MaxTagBits, tooWide, p.Format.TagBits, hwmodel.MaxTagBits)

	control := p.ControlClasses()
	hasClasses := p.Lanes.Classes() > control+oneIf(isSRP) && (!isSRP || p.Lanes.Speculative)
	d.Require(hasClasses, "its protocol needs more classes")
	if !d.Failed() && control > 0 {
		p.Lanes.Control, _ = p.Lanes.Span(control)
	}
	return p
}

// readSRP reads parameters that every NIC has. Their ranges depend on whether they are in use.
func readSRP(d *unit.Declaration, inUse bool, maxPacket int) (srp hwmodel.SRP) {
	srp.MinFlits = d.Number("MinFlits", 0, 1e9)
	srp.Epsilon = hwmodel.Epsilon(d.Number("Epsilon", 0, 65535))
	srp.NackOvertaken = d.Number("NackOvertaken", 0, oneIf(inUse)) == 1
	srp.Window = windowParam.Read(d, 1, 1e8)
	if inUse {
		srp.ChunkPackets = d.Number("ChunkPackets", 1, hwmodel.MaxChunkPackets)
		srp.TimeBits = d.Number("TimeBits", bits.Len(uint(srp.ChunkPackets*maxPacket))+3, hwmodel.MaxValueBits)
	}
	return srp
}

// readECN is readSRP for those of ECN.
func readECN(d *unit.Declaration, inUse bool) hwmodel.ECN {
	least := oneIf(inUse)
	return hwmodel.ECN{
		Step:        d.Number("EcnStep", least, 65535),
		Cap:         d.Number("EcnCap", least, 65535),
		Period:      d.Number("EcnPeriod", least, 1e9),
		Idle:        d.Number("EcnIdle", 0, 4096),
		Exponential: exponentialParam.Read(d, 0, 1) == 1,
	}
}

func oneIf(holds bool) int { return int(unit.Bit(holds)) }

package unit

import (
	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var switchUnit = &Unit{
	Name: "switch", Summary: "input-queued switch", Revision: 1, params: switchParams, declare: declareSwitch,
}

func switchParams(s *scenario.Scenario) []any {
	config, sw := s.SwitchConfig(), &s.Switch
	addressBits, budgetBits := sw.AddressBits, 1
	if addressBits == 0 {
		addressBits = bitsFor(sw.Ports) + 2 // room for the routing table to matter
	}
	if config.Lanes.Speculative {
		budgetBits = bitsFor(sw.TTW + 1)
	}
	return []any{
		"Ports", config.Ports, "Width", sw.Width, "MaxPacket", config.MaxPacket, "Buffer", config.Buffer,
		"Lanes", config.Lanes.Count, "ClassStarts", config.Lanes.ClassStarts, "Speculative", flag(config.Lanes.Speculative),
		"Voq", flag(config.VOQ), "Matcher", config.Matcher, "Iterations", config.Iterations,
		"AddrBits", addressBits, "TagBits", sw.TagBits, "BudgetBits", budgetBits,
		"Rules", sw.Rules, "Nacks", config.Nacks, "CounterBits", sw.CounterBits,
	}
}

// switchPins holds all that rtl/switch.sv shows from outside.
type switchPins struct {
	hwmodel.SwitchConfig
	linkFormat
	rules, counterBits int

	in, out                             links
	write, read, bank, index, writeData pins.Pin
	readValid, readData                 pins.Pin
	outputWords, flitWords              int
}

func declareSwitch(n *Instance) {
	p := &switchPins{SwitchConfig: switchConfig(n)}
	p.linkFormat = newLinkFormat(p.SwitchConfig)
	p.width, p.tagBits = n.number("Width", 8, 512), n.number("TagBits", 1, 64)
	p.addressBits, p.budgetBits = n.number("AddrBits", bitsFor(p.Ports), 16), n.number("BudgetBits", 1, 24)
	p.rules, p.counterBits = n.number("Rules", 1, 256), n.number("CounterBits", 0, 32)
	n.require(p.headerBits() <= 64, "its header of %d bits is past the limit of 64; lower switch.ttw or switch.address_bits", p.headerBits())

	p.in = p.declare("in_", p.Ports, &n.Inputs, &n.Outputs)
	p.out = p.declare("out_", p.Ports, &n.Outputs, &n.Inputs)
	registerBits := max(p.Ports, 32)
	p.write, p.read = n.input("reg_write", 1), n.input("reg_read", 1)
	p.bank, p.index = n.input("reg_bank", 4), n.input("reg_index", 8)
	p.writeData = n.Inputs.Add(pins.Pin{Name: "reg_wdata", Count: 1, Bits: registerBits, When: p.write.Name})
	p.readValid = n.output("reg_rvalid", 1)
	p.readData = n.Outputs.Add(pins.Pin{Name: "reg_rdata", Count: 1, Bits: registerBits, When: p.readValid.Name})
	p.outputWords, p.flitWords = n.Outputs.Words(), (p.width+63)/64

	n.StateBits = int64(p.Ports*p.lanes) * int64(p.Buffer) * int64(p.width+p.tagBits+p.headerBits()+64)
	n.newTwin = func() twin { return &switchTwin{switchPins: p} }
	n.newStimulus = func(s *scenario.Scenario, spells *spells) stimulus { return newSwitchStimulus(p, s, spells) }
}

func switchConfig(n *Instance) (c hwmodel.SwitchConfig) {
	c.Ports, c.MaxPacket = n.number("Ports", 2, hwmodel.MaxPorts), n.number("MaxPacket", 1, 256)
	c.Buffer, c.Nacks = n.number("Buffer", c.MaxPacket, 65536), n.number("Nacks", 1, 256)
	c.VOQ, c.Matcher, c.Iterations = n.number("Voq", 0, 1) == 1, n.word("Matcher"), n.number("Iterations", 1, c.Ports)
	c.Lanes.Count, c.Lanes.Speculative = n.number("Lanes", 1, hwmodel.MaxLanes), n.number("Speculative", 0, 1) == 1
	c.Lanes.ClassStarts = uint16(n.number("ClassStarts", 1, 1<<c.Lanes.Count-1)) | 1
	n.require(hwmodel.Matchers[c.Matcher] != nil, "there is no matcher %q", c.Matcher)
	n.require(c.Lanes.Lossless() > 0, "speculation needs a lossless class for its NACKs")
	return c
}

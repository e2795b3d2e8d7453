package unit

import (
	"math/bits"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/scenario"
)

var switchUnit = &Unit{
	Name: "switch", Summary: "input-queued switch", Revision: 1, params: switchParams, declare: declareSwitch,
}

// viaBits returns the width of the header's field for detours.
func viaBits(s *scenario.Scenario) int {
	return max(bits.Len16(s.Fabric().Network.Switches[0].Registers.Detours.Regions), 1)
}

// crossbarParams lists those that a switch has besides its link's and its registers'.
func crossbarParams(c *hwmodel.SwitchConfig) []any {
	return []any{
		"Ports", c.Ports, "ControlLanes", c.Lanes.Control, "Voq", flag(c.VOQ), "Matcher", c.Matcher, "Iterations", c.Iterations,
		"Speedup", c.Speedup, "OutputBuffer", c.OutputBuffer, "EarlyDrop", flag(c.EarlyDrop),
		"MarkQueue", c.Marking.Queue, "MarkLow", c.Marking.Low, "MarkHigh", c.Marking.High, "Nacks", c.Nacks,
	}
}

func switchParams(s *scenario.Scenario) []any {
	config, sw := s.Fabric(), &s.Switch
	c, tagBits, rules := &config.Switch, sw.TagBits, sw.Rules
	if s.Tap != "" { // every switch of a fabric gets the same parameters, and so one build
		tagBits, rules = config.NIC.Tags.Bits(), 1
		for _, other := range config.Network.Switches {
			rules = max(rules, len(other.Registers.Routes))
		}
	} else if sw.AddressBits == 0 {
		c.AddressBits = max(c.AddressBits, bitsFor(sw.Ports)+2) // room for the routing table to matter
	}
	params := slices.Concat(crossbarParams(c), linkParams(&c.Link, sw.Width, sw.TTW, viaBits(s)),
		[]any{"Routing", c.Routing, "TagBits", tagBits, "Rules", rules, "CounterBits", sw.CounterBits})
	if c.Routing == hwmodel.CircuitRouting {
		params = append(params, "Circuits", c.CircuitsPerInput)
	}
	return params
}

// switchPins holds all that rtl/switch.sv shows from outside.
type switchPins struct {
	hwmodel.SwitchConfig
	linkFormat
	rules, counterBits, lossless int

	in, out                             links
	write, read, bank, index, writeData pins.Pin
	readValid, readData                 pins.Pin
	outputWords                         int
}

func declareSwitch(n *Instance) {
	p := new(switchPins)
	p.Link, p.linkFormat = n.link()
	p.lossless = p.Lanes.Lossless()
	p.readCrossbar(n)
	p.tagBits, p.rules, p.counterBits = n.number("TagBits", 1, 64), n.number("Rules", 1, 4096), n.number("CounterBits", 0, 32)

	p.declare(&p.in, "in_", p.Ports, &n.Inputs, &n.Outputs)
	p.declare(&p.out, "out_", p.Ports, &n.Outputs, &n.Inputs)
	registerBits := max(p.Ports, 32)
	p.write, p.read = n.input("reg_write", 1), n.input("reg_read", 1)
	p.bank, p.index = n.input("reg_bank", 4), n.input("reg_index", 12)
	p.writeData = n.Inputs.Add(pins.Pin{Name: "reg_wdata", Count: 1, Bits: registerBits, When: p.write.Name})
	p.readValid = n.output("reg_rvalid", 1)
	p.readData = n.Outputs.Add(pins.Pin{Name: "reg_rdata", Count: 1, Bits: registerBits, When: p.readValid.Name})
	p.outputWords = n.Outputs.Words()

	n.StateBits = int64(p.Ports*p.lanes) * int64(p.Buffer) * int64(p.width+p.tagBits+p.headerBits()+64)
	n.newTwin = func() twin { return &switchTwin{switchPins: p} }
	n.newStimulus = func(s *scenario.Scenario, spells *spells) stimulus { return newSwitchStimulus(p, s, spells) }
	n.newDevice = p.newDevice
}

func (p *switchPins) readCrossbar(n *Instance) {
	p.Ports, p.Nacks, p.Speedup = n.number("Ports", 2, min(hwmodel.MaxPorts, 1<<p.addressBits)), n.number("Nacks", 1, 256), n.number("Speedup", 1, 2)
	p.VOQ, p.Matcher, p.Iterations = n.number("Voq", 0, 1) == 1, n.word("Matcher"), n.number("Iterations", 1, p.Ports)
	p.Lanes.Control, p.Routing = n.number("ControlLanes", 0, p.Lanes.Lossless()), n.word("Routing")
	p.OutputBuffer, p.EarlyDrop = n.number("OutputBuffer", (p.Speedup-1)*p.MaxPacket, 4096), n.number("EarlyDrop", 0, 1) == 1
	p.Marking = hwmodel.Marking{Queue: n.number("MarkQueue", 0, 1e8), Low: n.number("MarkLow", 0, 65536), High: n.number("MarkHigh", 0, 65536)}
	if p.Routing == hwmodel.CircuitRouting {
		p.CircuitsPerInput = n.number("Circuits", 1, hwmodel.MaxCircuits)
	}
	n.require(p.HasTwin(), "matcher %q with routing %q has no RTL twin", p.Matcher, p.Routing)
}

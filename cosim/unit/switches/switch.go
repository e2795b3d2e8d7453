// Package switches declares the unit switch, and two of its parts: voq_buffer and circuit_table.
// Importing it registers them.
//
// The switch has a twin, which a scoreboard checks as it runs; a stimulus, for when it is tested alone;
// and an adapter, for when it is part of a fabric. Ports are indexed with "& 63" and lanes with "& 15",
// which spares the hot loops their bounds checks.
package switches

import (
	"errors"
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/link"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// Switch is the unit switch.
var Switch = unit.Definition{
	Name:     "switch",
	Summary:  "input-queued switch",
	Revision: 1,
	Check: func(s *scenario.Scenario) error {
		if s.Tap != "" && s.NIC.LabelBits < 16 {
			return errors.New("a switch inside a fabric needs nic.label_bits = 16, by which its packets are told apart")
		}
		return nil
	},
	Params:  switchParams,
	Declare: declareSwitch,
}

func init() { unit.Register(Switch) }

// The parameters that the switch has gained since its first release.
var (
	markSpanParam = unit.AddedParam{Name: "MarkSpan"}
	markFullParam = unit.AddedParam{Name: "MarkFull"}
	fallsParam    = unit.AddedParam{Name: "Falls"}
	weightedParam = unit.AddedParam{Name: "Weighted"}

	// PipelinedParam is also that of the units which hold a switch.
	PipelinedParam = unit.AddedParam{Name: "Pipelined"}
)

// CrossbarParams lists those that a switch has besides its link's and its registers'.
func CrossbarParams(c *hwmodel.SwitchConfig) []pins.Param {
	params := unit.Params(
		"Ports", c.Ports,
		"ControlLanes", c.Lanes.Control,
		"Voq", c.VOQ,
		"Matcher", c.Matcher,
		"Iterations", c.Iterations,
		"Speedup", c.Speedup,
		"OutputBuffer", c.OutputBuffer,
		"EarlyDrop", c.EarlyDrop,
		"MarkQueue", c.Marking.Queue,
		"MarkLow", c.Marking.Low,
		"MarkHigh", c.Marking.High,
		"Nacks", c.Nacks,
	)
	return slices.Concat(
		params,
		markSpanParam.Params(c.Marking.Span),
		markFullParam.Params(c.Marking.Full),
		PipelinedParam.Params(int(unit.Bit(c.Pipelined))),
	)
}

func switchParams(s *scenario.Scenario) []pins.Param {
	config, keys := s.Fabric(), &s.Switch
	c := &config.Switch
	tagBits, rules := keys.TagBits, keys.Rules
	if s.Tap != "" { // every switch of a fabric gets the same parameters, and so one build
		tagBits, rules = config.NIC.Tags.Bits(), 1
		for _, other := range config.Network.Switches {
			rules = max(rules, len(other.Registers.Routes))
		}
	} else if keys.AddressBits == 0 {
		c.AddressBits = max(c.AddressBits, unit.BitsFor(keys.Ports)+2) // room for the routing table to matter
	}
	params := slices.Concat(
		CrossbarParams(c),
		link.Params(s, &c.Link, keys.TTW),
		unit.Params("Routing", c.Routing, "TagBits", tagBits, "Rules", rules, "CounterBits", keys.CounterBits),
		fallsParam.Params(int(unit.Bit(c.CanFall))),
		weightedParam.Params(int(unit.Bit(c.Weighted))),
	)
	if c.Routing == hwmodel.CircuitRouting {
		params = append(params, unit.Params("Circuits", c.CircuitsPerInput)...)
	}
	return params
}

// switchPins holds all that rtl/switch.sv shows from outside.
type switchPins struct {
	hwmodel.SwitchConfig
	rules, counterBits int
	departure          int64 // cycles from a decision to the pins
	lossless           int   // the lanes below this one

	link.Pins
	write, read, bank, index, writeData pins.Pin
	readValid, readData                 pins.Pin
	outputWords                         int
}

func declareSwitch(d *unit.Declaration) {
	p := new(switchPins)
	p.readParams(d)

	p.DeclareLinks(d, p.Ports)
	registerBits := max(p.Ports, 32)
	p.write = d.Input(pins.Pin{Name: "reg_write", Bits: 1})
	p.read = d.Input(pins.Pin{Name: "reg_read", Bits: 1})
	p.bank = d.Input(pins.Pin{Name: "reg_bank", Bits: 4})
	p.index = d.Input(pins.Pin{Name: "reg_index", Bits: 12})
	p.writeData = d.Input(pins.Pin{Name: "reg_wdata", Bits: registerBits, When: p.write.Name})
	p.readValid = d.Output(pins.Pin{Name: "reg_rvalid", Bits: 1})
	p.readData = d.Output(pins.Pin{Name: "reg_rdata", Bits: registerBits, When: p.readValid.Name})
	p.outputWords = d.Spec().Outputs.Words()

	slotBits := p.Format.Width + p.Format.TagBits + p.Format.HeaderBits() + 64
	d.StateBits = int64(p.Ports*p.Lanes.Count) * int64(p.Buffer) * int64(slotBits)
	d.NewTwin = func() unit.Twin { return &switchTwin{switchPins: p} }
	d.NewStimulus = func(s *scenario.Scenario, _ *random.Stream) unit.Stimulus { return newSwitchStimulus(p, s) }
	d.NewAdapter = p.newAdapter
}

func (p *switchPins) readParams(d *unit.Declaration) {
	p.Link, p.Format = link.Read(d)
	p.lossless = p.Lanes.Lossless()
	p.Ports = d.Number("Ports", 2, min(hwmodel.MaxPorts, 1<<p.AddressBits))
	p.Nacks = d.Number("Nacks", 1, 256)
	p.Speedup = d.Number("Speedup", 1, 2)
	p.VOQ = d.Bool("Voq")
	p.Matcher = d.Word("Matcher")
	p.Iterations = d.Number("Iterations", 1, p.Ports)
	p.Lanes.Control = d.Number("ControlLanes", 0, p.lossless)
	p.Routing = d.Word("Routing")
	p.OutputBuffer = d.Number("OutputBuffer", (p.Speedup-1)*p.MaxPacket, 4096)
	p.EarlyDrop = d.Bool("EarlyDrop")
	p.Marking.Queue = d.Number("MarkQueue", 0, 1e8)
	p.Marking.Low = d.Number("MarkLow", 0, 65536)
	p.Marking.High = d.Number("MarkHigh", 0, 65536)
	p.Marking.Span = markSpanParam.Read(d, 0, 1e9)
	p.Marking.Full = markFullParam.Read(d, 0, 1e8)
	p.CanFall = fallsParam.Read(d, 0, 1) == 1
	p.Weighted = weightedParam.Read(d, 0, 1) == 1
	p.Pipelined = PipelinedParam.Read(d, 0, 1) == 1
	stages := p.Matcher == "islip" && p.Iterations == 1 && p.Speedup == 1
	d.Require(stages || !p.Pipelined, "Pipelined needs Matcher islip, Iterations 1 and Speedup 1")
	p.departure = p.Departure()
	if p.hasCircuits() {
		p.CircuitsPerInput = d.Number("Circuits", 1, hwmodel.MaxCircuits)
	}
	d.Require(p.HasTwin(), "matcher %q with routing %q has no RTL twin", p.Matcher, p.Routing)
	p.Format.TagBits = d.Number("TagBits", 1, 64)
	p.rules = d.Number("Rules", 1, 4096)
	p.counterBits = d.Number("CounterBits", 0, 32)
}

func (p *switchPins) hasCircuits() bool { return p.Routing == hwmodel.CircuitRouting }

func (p *switchPins) hasDetours() bool { return p.Routing == "valiant" || p.Routing == "ugal" }

package nic

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/unit/internal/mask"
	"hwsim/cosim/unit/switches"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

func init() {
	registerWithDMA(unit.Definition{
		Name:     "system",
		Summary:  "NICs around one switch",
		Revision: 1,
		Check: func(s *scenario.Scenario) error {
			if s.Network.Topology != "single" {
				return errors.New(`unit system has one switch, so network.topology must be "single"`)
			}
			return nil
		},
		Params: func(s *scenario.Scenario) []pins.Param {
			config := s.Fabric().Switch
			return slices.Concat(switches.CrossbarParams(&config), nicParams(s))
		},
		Declare: declareSystem,
	})
}

type systemPins struct {
	*nicPins
	nodes         int
	nic, crossbar *unit.Instance

	fromHost, toHost, fromSwitch, toSwitch []wire
}

func declareSystem(d *unit.Declaration) {
	p := &systemPins{nicPins: readParams(d), nodes: d.Number("Ports", 2, 64)}
	p.declareHosts(d, p.nodes)
	// What rtl/system.sv passes to its parts.
	fixed := unit.Params("Routing", "minimal", "TagBits", p.Format.TagBits, "Rules", 1, "CounterBits", 0)
	params := slices.Concat(d.Spec().Params, fixed)
	var err error
	nic := nicUnit
	if p.hasDMA {
		nic = withDMA(nicUnit)
	}
	p.nic, err = nic.New(params)
	d.Require(err == nil, "%w", err)
	p.crossbar, err = switches.Switch.New(params)
	d.Require(err == nil, "%w", err)
	if d.Failed() {
		return
	}
	p.fromHost, p.fromSwitch = connect(p.nic.Inputs, d.Spec().Inputs, p.crossbar.Outputs)
	p.toHost, p.toSwitch = connect(p.nic.Outputs, d.Spec().Outputs, p.crossbar.Inputs)

	d.StateBits = p.crossbar.StateBits + int64(p.nodes)*p.nic.StateBits
	d.NewTwin = func() unit.Twin { return newSystemTwin(p) }
	d.NewStimulus = func(s *scenario.Scenario, draws *random.Stream) unit.Stimulus {
		return newSystemStimulus(p, s, draws)
	}
}

// wire carries a pin of one node's NIC to or from that node's share of a wider pin.
type wire struct{ narrow, wide *pins.Pin }

func (w wire) gather(to, from pins.Frame, node int) {
	to.Copy(w.wide.At(0)+node*w.narrow.Width(), from, w.narrow.At(0), w.narrow.Width())
}

func (w wire) scatter(to, from pins.Frame, node int) {
	to.Copy(w.narrow.At(0), from, w.wide.At(0)+node*w.narrow.Width(), w.narrow.Width())
}

// connect wires a NIC's pins to the system's of the same name, and its in_x to the switch's out_x and the reverse.
// A twin needs no wires for reset and enable.
func connect(nic, system, crossbar pins.Bus) (toSystem, toSwitch []wire) {
	opposite := strings.NewReplacer("in_", "out_", "out_", "in_")
	for i := range nic {
		narrow := &nic[i]
		if narrow.Name == "rst" || narrow.Name == "enable" {
			continue
		}
		if wide := system.Find(narrow.Name); wide != nil {
			toSystem = append(toSystem, wire{narrow, wide})
		} else if wide := crossbar.Find(opposite.Replace(narrow.Name)); wide != nil {
			toSwitch = append(toSwitch, wire{narrow, wide})
		}
	}
	return toSystem, toSwitch
}

// part is a twin inside the system, with its own frames.
type part struct {
	unit.Twin
	in, out pins.Frame
}

func newPart(n *unit.Instance, events *unit.Events) part {
	return part{n.NewTwin(events), make(pins.Frame, n.Inputs.Words()), make(pins.Frame, n.Outputs.Words())}
}

func (p *part) eval() {
	clear(p.out)
	p.Eval(p.in, p.out)
}

// systemTwin wires the twins together, pin by pin, as rtl/system.sv does.
type systemTwin struct {
	unit.Counter
	pins      *systemPins
	crossbar  part
	nics      []part
	nicEvents unit.Events // kept apart, since the switch counts the same packets
}

func newSystemTwin(p *systemPins) *systemTwin {
	t := &systemTwin{pins: p}
	address := p.nic.Inputs.Find("address")
	for node := range p.nodes {
		nic := newPart(p.nic, &t.nicEvents)
		nic.in[address.Word] = uint64(node)
		t.nics = append(t.nics, nic)
	}
	return t
}

func (t *systemTwin) Reset() {
	if t.crossbar.Twin == nil { // only now are there Events for it
		t.crossbar = newPart(t.pins.crossbar, t.Events)
	}
	t.crossbar.Reset()
	for _, nic := range t.nics {
		nic.Reset()
	}
}

// Eval needs no order among the parts, since links come straight from registers.
func (t *systemTwin) Eval(in, out pins.Frame) {
	t.crossbar.eval()
	for node := range t.nics {
		nic := &t.nics[node]
		for _, w := range t.pins.fromHost {
			w.scatter(nic.in, in, node)
		}
		for _, w := range t.pins.fromSwitch {
			w.scatter(nic.in, t.crossbar.out, node)
		}
		nic.eval()
		for _, w := range t.pins.toHost {
			w.gather(out, nic.out, node)
		}
		for _, w := range t.pins.toSwitch {
			w.gather(t.crossbar.in, nic.out, node)
		}
	}
}

func (t *systemTwin) Tick(_, _ pins.Frame) error {
	for node, nic := range t.nics {
		if err := nic.Tick(nic.in, nic.out); err != nil {
			return fmt.Errorf("node %d: %w", node, err)
		}
	}
	t.Events.Messages = t.nicEvents.Messages
	t.Events.Grants = t.nicEvents.Grants
	t.Events.Refusals = t.nicEvents.Refusals
	return t.crossbar.Tick(t.crossbar.in, t.crossbar.out)
}

func (t *systemTwin) Corners(c *unit.Coverage) {
	c.Counted("reservation granted", &t.Events.Grants)
	c.Counted("drop in the switch", &t.Events.Drops)
	c.Counted("switch's buffer full", &t.Events.FullBuffers)
	c.When("two messages complete at once", func() bool { return mask.Several(c.Now.Out(&t.pins.received)) })
	if t.pins.hasDMA {
		c.When("write waits", func() bool { return c.Now.Out(&t.pins.write)&^c.Now.In(&t.pins.writeReady) != 0 })
		c.OnlyIf(t.pins.hasWriteBuffer, "write waits")
	}
	c.OnlyIf(t.pins.Needs().Requests, "reservation granted")
	c.OnlyIf(t.pins.Lanes.Speculative, "drop in the switch")
}

package unit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hwsim/cosim/pins"
	"hwsim/scenario"
)

var systemUnit = &Unit{
	Name: "system", Summary: "NICs around one switch", Revision: 1,
	params: func(s *scenario.Scenario) []any {
		config := s.Fabric().Switch
		return slices.Concat(crossbarParams(&config), nicParams(s))
	},
	declare: func(n *Instance) {
		p := &systemPins{nicPins: readNIC(n), nodes: n.number("Ports", 2, 64)}
		p.hostPins = p.declareHosts(n, p.nodes)
		// What rtl/system.sv passes to its parts.
		params := append(slices.Clip(n.Params),
			pins.Param{Name: "Routing", Value: "minimal"}, pins.Param{Name: "TagBits", Value: fmt.Sprint(p.tagBits)},
			pins.Param{Name: "Rules", Value: "1"}, pins.Param{Name: "CounterBits", Value: "0"})
		var errNIC, errSwitch error
		p.nic, errNIC = nicUnit.New(params)
		if p.crossbar, errSwitch = switchUnit.New(params); errNIC != nil || errSwitch != nil {
			n.require(false, "%w", cmp.Or(errNIC, errSwitch))
			return
		}
		n.StateBits = p.crossbar.StateBits + int64(p.nodes)*p.nic.StateBits
		n.newTwin = func() twin { return newSystemTwin(p, n) }
		n.newStimulus = func(s *scenario.Scenario, spells *spells) stimulus { return newSystemStimulus(p, s, spells) }
	},
}

type systemPins struct {
	*nicPins
	nodes         int
	nic, crossbar *Instance
}

// part is a twin inside the system, with its own frames.
type part struct {
	twin
	in, out pins.Frame
}

func newPart(n *Instance) part {
	return part{n.newTwin(), make(pins.Frame, n.Inputs.Words()), make(pins.Frame, n.Outputs.Words())}
}

// wire carries a pin of one node's NIC to or from that node's share of a wider pin.
type wire struct{ narrow, wide *pins.Pin }

func (w wire) gather(to, from pins.Frame, node int) {
	to.Copy(w.wide.At(0)+node*w.narrow.Width(), from, w.narrow.At(0), w.narrow.Width())
}

func (w wire) scatter(to, from pins.Frame, node int) {
	to.Copy(w.narrow.At(0), from, w.wide.At(0)+node*w.narrow.Width(), w.narrow.Width())
}

// systemTwin wires the twins together, pin by pin, as rtl/system.sv does.
type systemTwin struct {
	crossbar                   part
	nics                       []part
	fromHost, toHost, down, up []wire
}

func newSystemTwin(p *systemPins, whole *Instance) *systemTwin {
	t := &systemTwin{crossbar: newPart(p.crossbar)}
	for node := range p.nodes {
		t.nics = append(t.nics, newPart(p.nic))
		t.nics[node].in[p.nic.Inputs.Find("address").Word] = uint64(node)
	}
	// A NIC's pin in_x meets the switch's out_x, and the reverse.
	swap := strings.NewReplacer("in_", "out_", "out_", "in_")
	connect := func(own, host, link pins.Bus) (toHost, toLink []wire) {
		for i := range own {
			if outer := host.Find(own[i].Name); outer != nil {
				toHost = append(toHost, wire{&own[i], outer})
			} else if outer := link.Find(swap.Replace(own[i].Name)); outer != nil {
				toLink = append(toLink, wire{&own[i], outer})
			}
		}
		return toHost, toLink
	}
	t.fromHost, t.down = connect(p.nic.Inputs[enableWord+1:], whole.Inputs, p.crossbar.Outputs)
	t.toHost, t.up = connect(p.nic.Outputs, whole.Outputs, p.crossbar.Inputs)
	return t
}

func (t *systemTwin) reset(in pins.Frame) {
	t.crossbar.reset(in)
	for _, nic := range t.nics {
		nic.reset(in)
	}
}

// eval needs no order among the parts, since links come straight from registers.
func (t *systemTwin) eval(in, out pins.Frame) {
	clear(t.crossbar.out)
	t.crossbar.eval(t.crossbar.in, t.crossbar.out)
	for node, nic := range t.nics {
		for _, w := range t.fromHost {
			w.scatter(nic.in, in, node)
		}
		for _, w := range t.down {
			w.scatter(nic.in, t.crossbar.out, node)
		}
		clear(nic.out)
		nic.eval(nic.in, nic.out)
		for _, w := range t.toHost {
			w.gather(out, nic.out, node)
		}
		for _, w := range t.up {
			w.gather(t.crossbar.in, nic.out, node)
		}
	}
}

func (t *systemTwin) tick(_, _ pins.Frame, events *Events) error {
	var theirs Events // the switch counts the packets
	for node, nic := range t.nics {
		if err := nic.tick(nic.in, nic.out, &theirs); err != nil {
			return fmt.Errorf("node %d: %w", node, err)
		}
	}
	events.Messages, events.Grants, events.Refusals = events.Messages+theirs.Messages, events.Grants+theirs.Grants, events.Refusals+theirs.Refusals
	return t.crossbar.tick(t.crossbar.in, t.crossbar.out, events)
}

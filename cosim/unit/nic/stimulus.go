package nic

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/topology"
	"hwsim/scenario"
)

// nicStimulus puts the NIC in a small fabric of model NICs, whose switch is a randomNetwork.
// Each reset begins a new run, in which the NIC is another node.
type nicStimulus struct {
	unit.Spells
	nic    *nicPins
	config fabric.Config
	stalls bool

	fabric *fabric.Fabric // nil in reset
	node   int            // the NIC's, in that fabric
	device *device
	err    error // of that fabric
}

// device is the NIC's fabric.Device. The fabric runs within Drive, so it has only the inputs to write.
type device struct {
	*adapter
	inputs pins.Frame
}

func (d *device) Cycle(cycle int64) error {
	d.Drive(cycle, d.inputs)
	return nil
}

func newNICStimulus(p *nicPins, s *scenario.Scenario) *nicStimulus {
	config, nodes := s.Fabric(), loneNodes(s)
	config.Network, _ = topology.Single(max(nodes, 2), topology.Options{LinkLatency: 1})
	config.Switch.Ports = config.Network.Ports
	config.Groups = s.LoneGroups(nodes)
	config.Warmup, config.Cycles, config.Window = hwmodel.Never/4, 1, 0 // nothing is measured
	// So that hosts post whole messages, and the window meets those of several chunks too.
	if srp, ok := config.NIC.Protocol.(hwmodel.SRP); ok {
		srp.Window = 1
		config.NIC.Protocol = srp
	}
	return &nicStimulus{nic: p, config: config, stalls: s.Stimulus.Stalls}
}

func (s *nicStimulus) Reset() { s.fabric = nil }

func (s *nicStimulus) beginRun() {
	s.config.Seed = s.Uint64()
	s.fabric = fabric.New(s.config)
	s.fabric.Plug(topology.Peer{}, func(socket *fabric.Socket) fabric.Device {
		ports := make([]networkPort, s.config.Network.Ports)
		return &randomNetwork{Spells: s.Spells, link: s.nic.Link, socket: socket, stalls: s.stalls, ports: ports}
	})
	s.node = s.drawNode()
	s.fabric.Plug(topology.Peer{Index: s.node, IsNode: true}, func(socket *fabric.Socket) fabric.Device {
		s.device = &device{adapter: newAdapter(s.nic, socket, s.config.Seed)}
		return s.device
	})
	_, s.err = s.fabric.Advance(hwmodel.ArrivalDelay)
}

// drawNode returns a source or a destination of some group.
func (s *nicStimulus) drawNode() int {
	g := &s.config.Groups[s.Below(len(s.config.Groups))]
	nodes := g.Sources
	if len(g.Destinations) > 0 && s.OneIn(2) {
		nodes = g.Destinations
	}
	return nodes[s.Below(len(nodes))]
}

func (s *nicStimulus) Drive(in pins.Frame) {
	if s.fabric == nil {
		s.beginRun()
	}
	s.device.inputs = in
	_, s.err = s.fabric.Advance(1)
}

func (s *nicStimulus) Observe(out pins.Frame) error {
	if s.err != nil {
		return s.err
	}
	return s.device.Observe(out)
}

func (s *nicStimulus) HasSent(group int) bool {
	g := &s.config.Groups[group]
	takesPart := slices.Contains(g.Sources, s.node) || slices.Contains(g.Destinations, s.node)
	return s.fabric != nil && takesPart && s.fabric.Ledger.Groups[group].Made > 0
}

func (s *nicStimulus) HasTrace() bool { return slices.ContainsFunc(s.config.Groups, unit.IsTrace) }

func (s *nicStimulus) TraceEnded() bool {
	return s.fabric != nil && unit.TracesEnded(s.config.Groups, s.fabric.Ledger)
}

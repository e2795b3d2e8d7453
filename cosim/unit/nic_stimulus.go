package unit

import (
	"slices"

	"hwsim/cosim/pins"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/topology"
	"hwsim/scenario"
)

// loneNodes returns the nodes that a NIC or system has when it is tested alone.
func loneNodes(s *scenario.Scenario) int {
	if s.Network.Topology == "single" {
		return s.Nodes()
	}
	return min(s.Nodes(), 4)
}

// nicStimulus puts the NIC in a small fabric of model NICs, whose switch is a jungle.
// Each reset begins a new run, in which the NIC is another node.
type nicStimulus struct {
	*spells
	nic    *nicPins
	config fabric.Config
	stalls bool

	fabric *fabric.Fabric // nil in reset
	node   int            // the NIC's, in that fabric
	adapter
	inputs pins.Frame
	err    error
}

func newNICStimulus(p *nicPins, s *scenario.Scenario, spells *spells) *nicStimulus {
	config, nodes := s.Fabric(), loneNodes(s)
	config.Network, _ = topology.Single(max(nodes, 2), topology.Options{LinkLatency: 1})
	config.Groups, config.Switch.Ports = s.LoneGroups(nodes), config.Network.Ports
	config.Warmup, config.Cycles, config.Window = hwmodel.Never/4, 1, 0 // nothing is measured
	// So that hosts post whole messages, and the window meets those of several chunks too.
	if srp, ok := config.NIC.Protocol.(hwmodel.SRP); ok {
		srp.Window = 1
		config.NIC.Protocol = srp
	}
	return &nicStimulus{spells: spells, nic: p, config: config, stalls: s.Stimulus.Stalls}
}

func (s *nicStimulus) reset() { s.fabric = nil }

func (s *nicStimulus) begin() {
	s.config.Seed = s.Uint64()
	s.fabric = fabric.New(s.config)
	s.fabric.Plug(topology.Peer{}, func(socket *fabric.Socket) fabric.Device {
		return &jungle{spells: s.spells, nic: s.nic, socket: socket, stalls: s.stalls, ports: make([]junglePort, s.config.Network.Ports)}
	})
	// It is a source or a destination of some group, in turn.
	g := &s.config.Groups[s.Below(len(s.config.Groups))]
	nodes := g.Sources
	if len(g.Destinations) > 0 && s.OneIn(2) {
		nodes = g.Destinations
	}
	s.node = nodes[s.Below(len(nodes))]
	s.fabric.Plug(topology.Peer{Index: s.node, IsNode: true}, func(socket *fabric.Socket) fabric.Device {
		s.adapter, _ = s.nic.newDevice(socket, nil, 0)
		return s
	})
	_, s.err = s.fabric.Advance(hwmodel.ArrivalDelay)
}

func (s *nicStimulus) drive(in pins.Frame) {
	if s.fabric == nil {
		s.begin()
	}
	s.inputs = in
	_, s.err = s.fabric.Advance(1)
}

// Cycle makes the stimulus the fabric's Device for the NIC.
func (s *nicStimulus) Cycle(cycle int64) error {
	s.adapter.drive(cycle, s.inputs)
	return nil
}

func (s *nicStimulus) observe(out pins.Frame) error {
	if s.err != nil {
		return s.err
	}
	return s.adapter.observe(out)
}

// jungle is a network that does all that a real one may, and often: it delays and
// reorders packets, drops speculative ones, marks data, and withholds credits.
type jungle struct {
	*spells
	nic    *nicPins
	socket *fabric.Socket
	stalls bool
	ports  []junglePort
	cycle  int64

	delay, dropping, marking int    // the most cycles; eighths; eighths
	stalled                  uint64 // lanes
}

type junglePort struct {
	waiting [hwmodel.MaxLanes][]stray
	spent   [hwmodel.MaxLanes]int // credits of the NIC that it leads to
	owed    [hwmodel.MaxLanes]int // to that NIC
	freeAt  int64
}

type stray struct {
	packet *hwmodel.Packet
	due    int64
	from   int // the port that gets its credits, or -1
}

func (j *jungle) Arrive(port int, p *hwmodel.Packet) {
	s, lanes := stray{p, j.cycle + int64(j.Below(j.delay+1)), port}, &j.nic.Lanes
	if int(p.Lane) >= lanes.Lossless() && j.Below(8) < j.dropping {
		j.ports[port].owed[p.Lane] += int(p.Length)
		p.Answer(p, hwmodel.Nack)
		s.from = -1
	} else if p.Kind == hwmodel.Data && j.Below(8) < j.marking {
		p.Mark = true
	}
	queue := &j.ports[p.Destination].waiting[p.Lane]
	*queue = append(*queue, s)
}

func (j *jungle) Credit(port, lane, flits int) { j.ports[port].spent[lane] -= flits }

func (j *jungle) Cycle(cycle int64) error {
	j.cycle = cycle
	if kind, begins := j.next(4); begins {
		j.delay, j.dropping, j.marking = j.Below(8*j.nic.MaxPacket+8)>>j.Below(4), j.Below(9)>>j.Below(3), j.Below(9)>>j.Below(4)
		if j.stalled = 0; kind == 0 && j.stalls {
			j.stalled = j.sparse(j.Below(3))
		}
	}
	for port := range j.ports {
		p := &j.ports[port]
		for lane := range members(hwmodel.Mask(j.nic.lanes) &^ j.stalled) {
			if flits := min(p.owed[lane], j.nic.MaxPacket); flits > 0 {
				p.owed[lane] -= flits
				j.socket.Repay(port, lane, flits)
			}
		}
		if cycle >= p.freeAt {
			j.forward(port, j.Below(j.nic.lanes))
		}
	}
	return nil
}

// forward sends one of the first few packets that are due, trying the lanes from one on.
// Replies keep their order, as they do on their one path through a real network.
func (j *jungle) forward(port, first int) {
	const reach = 6
	p := &j.ports[port]
	for step := range j.nic.lanes {
		lane := (first + step) % j.nic.lanes
		queue := p.waiting[lane]
		if len(queue) == 0 || j.nic.Buffer-p.spent[lane] < j.nic.MaxPacket {
			continue
		}
		i := 0
		if lane > 0 || j.nic.Lanes.Control == 0 {
			i = j.Below(min(len(queue), reach))
		}
		if s := queue[i]; s.due <= j.cycle {
			p.waiting[lane], p.freeAt = slices.Delete(queue, i, i+1), j.cycle+int64(s.packet.Length)
			if p.spent[lane] += int(s.packet.Length); s.from >= 0 {
				j.ports[s.from].owed[lane] += int(s.packet.Length)
			}
			j.socket.Send(port, s.packet)
			return
		}
	}
}

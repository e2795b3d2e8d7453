package scenario

import (
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/topology"
	"hwsim/hwmodel/traffic"
)

// Bound is the channel-load bound of a group: the load of each source at which a link is full.
type Bound struct {
	Load     float64       // flits per source per cycle
	From, To topology.Peer // the link
	// Routed tells whether the links between switches were counted. If not, one of them may fill sooner.
	Routed bool
}

// maxTraced bounds the destinations times the switches of uniform traffic whose routes are followed.
const maxTraced = 1 << 24

// LoadBound returns the highest load that all of a group's sources could keep up if it were alone.
// It has none for traces and phases, nor for a pattern that draws its destinations unevenly.
// Routes are followed under the routings minimal and random, and wherever there is no choice.
func (s *Scenario) LoadBound(group int) (bound Bound, ok bool) {
	net := s.config.Network
	d, ok := s.demandOf(group)
	if !ok {
		return bound, false
	}
	source := s.config.Groups[group].Sources[0]
	bound = Bound{Load: 1, From: topology.Peer{Index: source, IsNode: true}, To: net.Nodes[source].Peer}
	limit := func(rate float64, from, to topology.Peer) {
		const rounding = 1e-9
		if rate*bound.Load > 1+rounding {
			bound.Load, bound.From, bound.To = 1/rate, from, to
		}
	}
	for node, rate := range d.received {
		limit(rate, net.Nodes[node].Peer, topology.Peer{Index: node, IsNode: true})
	}
	sprayed := s.Network.Routing == "random"
	bound.Routed = !d.dear && (sprayed || s.Network.Routing == "minimal" || s.hasOnePath())
	if !bound.Routed {
		return bound, true
	}
	toward := func(node int) []topology.Inflow { return d.toward[node] }
	if sprayed {
		toward = d.towardSwitches(net)
	}
	for link, rate := range net.Loads(toward, sprayed) {
		from := topology.Peer{Index: link / net.Ports, Port: link % net.Ports}
		if to := net.Switches[from.Index].Peers[from.Port]; to.IsSwitch() {
			limit(rate, from, to)
		}
	}
	return bound, true
}

// towardSwitches lets one node of each switch stand for all of them. Sprayed traffic takes
// the same paths to each, so those need to be followed only once.
func (d *demand) towardSwitches(net *topology.Network) func(node int) []topology.Inflow {
	done := make([]bool, len(net.Switches))
	var inflows []topology.Inflow
	return func(node int) []topology.Inflow {
		at := net.Nodes[node].Peer.Index
		if done[at] {
			return nil
		}
		done[at] = true
		inflows = inflows[:0]
		for _, peer := range net.Switches[at].Peers {
			if peer.IsNode {
				inflows = append(inflows, d.toward[peer.Index]...)
			}
		}
		return inflows
	}
}

// hasOnePath tells whether a routing that chooses among the tables' ports finds nothing to choose.
func (s *Scenario) hasOnePath() bool {
	return (s.Network.Routing == "adaptive" || s.Network.Routing == "lightest") && s.config.Network.Ordered
}

// demand is where a group's traffic goes, if each source sends at a rate of 1.
type demand struct {
	toward   [][]topology.Inflow // by node
	received []float64           // by node
	dear     bool                // to follow through the network
}

func (s *Scenario) demandOf(group int) (d demand, ok bool) {
	g, net := &s.config.Groups[group], s.config.Network
	makePattern := traffic.Patterns[g.Pattern]
	if g.Trace != nil || g.Phases > 0 || g.Workload != "" || makePattern == nil {
		return d, false
	}
	d = demand{toward: make([][]topology.Inflow, len(net.Nodes)), received: make([]float64, len(net.Nodes))}
	if g.Pattern == "uniform" {
		d.spread(g, net)
		return d, true
	}
	draws := random.New(uint64(s.Seed), uint64(group)) // as the group's sources begin
	pattern := makePattern(g, &draws)
	undrawn := draws
	for rank, source := range g.Sources {
		node := pattern(rank, &draws)
		if draws != undrawn || node < 0 || node >= len(net.Nodes) || node != pattern(rank, &draws) {
			return d, false
		}
		d.toward[node] = append(d.toward[node], topology.Inflow{Switch: net.Nodes[source].Peer.Index, Rate: 1})
		d.received[node]++
	}
	return d, true
}

// spread gives every destination an equal share of every source.
func (d *demand) spread(g *traffic.Group, net *topology.Network) {
	sources, destinations := make([]float64, len(net.Switches)), float64(len(g.Destinations))
	for _, node := range g.Sources {
		sources[net.Nodes[node].Peer.Index]++
	}
	var everyone []topology.Inflow
	for at, count := range sources {
		if count > 0 {
			everyone = append(everyone, topology.Inflow{Switch: at, Rate: count / destinations})
		}
	}
	for _, node := range g.Destinations {
		d.toward[node], d.received[node] = everyone, float64(len(g.Sources))/destinations
	}
	d.dear = len(g.Destinations)*len(net.Switches) > maxTraced
}

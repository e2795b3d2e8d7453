package scenario

import (
	"errors"
	"io/fs"
	"slices"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
	"hwsim/internal/textfile"
)

// buildNetwork wires and routes the network of the scenario's configuration.
func (s *Scenario) buildNetwork() *keyError {
	n := &s.Network
	if n.Topology == "file" && n.File == "" {
		return blame("network.topology", `"file" needs the key network.file`)
	}
	if n.Topology == "single" && n.File != "" { // which is the default; another may be compared with the file's
		return blame("network.file", `it needs topology = "file"`)
	}
	s.settleNetworkKeys()
	return s.routeNetwork(s.topologyOptions())
}

// rerouteInFewestLanes gives up even loads for lanes. The addresses stay the same, and so do the paths' lengths.
func (s *Scenario) rerouteInFewestLanes() *keyError {
	ordered := s.config.Network.Ordered
	options := s.topologyOptions()
	options.FewestLanes = true
	if bad := s.routeAgain(options); bad != nil {
		return bad
	}
	s.config.Network.Ordered = ordered
	s.notef("for lack of lanes, routes keep to the shortest paths that need fewest, which loads the links less evenly")
	return nil
}

// routeAgain is routeNetwork, without the notes that it has made before.
func (s *Scenario) routeAgain(options topology.Options) *keyError {
	notes := s.notes
	bad := s.routeNetwork(options)
	s.notes = notes
	return bad
}

func (s *Scenario) routeNetwork(options topology.Options) *keyError {
	n := &s.Network
	whole, damaged := options, n.Failed.any() || s.failedByFiles != nil
	if damaged {
		whole.Routing, whole.Horizontal = "minimal", 0 // the routes that the search begins with
	}
	key, err := "network.topology", error(nil)
	if n.Topology == "file" {
		key = "network.file"
	}
	s.config.Network, err = s.buildTopology(whole)
	if err == nil && damaged {
		key, err = "network.failed", s.fail(options)
	}
	if _, ok := errors.AsType[topology.RoutingError](err); ok {
		key = "network.routing"
	}
	if err != nil {
		return blameFile(key, err)
	}
	if n.Routing == "ecmp" {
		s.config.Network.Ordered = true
	}
	return nil
}

// settleNetworkKeys gives keys the meaning that they have in the topology.
func (s *Scenario) settleNetworkKeys() {
	n := &s.Network
	keepsWeakTies := slices.Contains([]string{"single", "fattree", "dragonfly", "flatfly"}, n.Topology)
	if n.Routing == "adaptive" && !keepsWeakTies {
		n.Routing = "lightest" // see hwmodel.Routings
	}
	oneNodeEach := n.Topology == "mesh" || n.Topology == "torus" || s.links != nil && s.links.nodesAdded
	if oneNodeEach && !s.Given("network.p") {
		n.P = 1
	}
}

func (s *Scenario) topologyOptions() topology.Options {
	n := &s.Network
	options := topology.Options{Routing: n.Routing, LinkLatency: n.LinkLatency, GlobalLatency: n.GlobalLatency}
	if n.Routing == hwmodel.CircuitRouting {
		options.Horizontal = n.Circuit.Horizontal
		if options.Horizontal == defaults().Network.Circuit.Horizontal { // the default shrinks to fit
			options.Horizontal = max(min(options.Horizontal, hwmodel.MaxPorts/2-n.K), 0)
		}
	}
	return options
}

func (s *Scenario) buildTopology(options topology.Options) (*topology.Network, error) {
	switch n := &s.Network; n.Topology {
	case "clos":
		return s.buildClos(options)
	case "fattree":
		return topology.FatTree(n.K, n.Levels, options)
	case "dragonfly":
		return topology.Dragonfly(n.P, n.A, n.H, options)
	case "flatfly":
		return topology.FlatFly(n.K, n.Dims, n.P, options)
	case "mesh":
		return topology.Mesh(n.K, n.Dims, n.P, options)
	case "torus":
		return topology.Torus(n.K, n.Dims, n.P, options)
	case "file":
		return s.buildGraph(options)
	}
	return topology.Single(s.Switch.Ports, options)
}

func (s *Scenario) buildClos(options topology.Options) (*topology.Network, error) {
	n := &s.Network
	if nodes, uplinks := topology.ClosLeaf(n.Radix, n.Oversubscription); nodes != n.Radix/2 {
		const uneven = "network.oversubscription does not divide half the radix, so a leaf has %d nodes and %d links up"
		s.notef(uneven, nodes, uplinks)
	}
	return topology.Clos(n.Radix, n.Levels, n.Oversubscription, options)
}

// checkShape refuses the size of a fabric without its topology, which would silently be one switch.
func checkShape(given func(key string) bool) *keyError {
	for _, name := range []string{"k", "levels", "p", "a", "h", "dims", "radix", "oversubscription"} {
		if key := "network." + name; given(key) && !given("network.topology") {
			return blame(key, `it needs network.topology, such as "fattree"`)
		}
	}
	return nil
}

// blameFile is blame for an error that may be of a file which the scenario names.
func blameFile(key string, err error) *keyError {
	if errors.Is(err, fs.ErrNotExist) {
		return blame(key, "%w (paths are relative to the scenario's folder, also with --set)", err)
	}
	return blame(key, "%w", err)
}

// Files lists the traces, the sizes and the topology that the scenario reads.
func (s *Scenario) Files() (paths []string) {
	var names []string
	if s.Network.Topology == "file" {
		names = append(names, s.Network.File)
	}
	for _, t := range s.Traffic {
		names = append(names, t.File, t.SizesFile)
	}
	for _, name := range names {
		if name != "" {
			paths = append(paths, textfile.Resolve(s.folder, name))
		}
	}
	return paths
}

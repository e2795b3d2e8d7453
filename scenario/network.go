package scenario

import (
	"errors"
	"io/fs"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
	"hwsim/internal/textfile"
)

func (s *Scenario) buildNetwork() (network *topology.Network, bad *keyError) {
	n := &s.Network
	if (n.Topology == "file" || n.Topology == "clos") && n.Routing == "adaptive" {
		n.Routing = "lightest" // see hwmodel.Routings; the other topologies keep the weaker ties
	}
	options := topology.Options{Routing: n.Routing, LinkLatency: n.LinkLatency, GlobalLatency: n.GlobalLatency}
	if n.Routing == hwmodel.CircuitRouting {
		options.Horizontal = n.Circuit.Horizontal
		if options.Horizontal == defaults().Network.Circuit.Horizontal { // the default shrinks to fit
			options.Horizontal = max(min(options.Horizontal, hwmodel.MaxPorts/2-n.K), 0)
		}
	}
	key, err := "network.topology", error(nil)
	if n.Topology == "file" && n.File == "" {
		return nil, blame(key, `"file" needs the key network.file`)
	}
	if n.Topology == "single" && n.File != "" { // which is the default; another may be compared with the file's
		return nil, blame("network.file", `it needs topology = "file"`)
	}
	switch n.Topology {
	case "single":
		network, err = topology.Single(s.Switch.Ports, options)
	case "clos":
		network, err = s.buildClos(options)
	case "fattree":
		network, err = topology.FatTree(n.K, n.Levels, options)
	case "dragonfly":
		network, err = topology.Dragonfly(n.P, n.A, n.H, options)
	case "flatfly":
		network, err = topology.FlatFly(n.K, n.Dims, n.P, options)
	case "file":
		key = "network.file"
		network, err = s.buildGraph(options)
	}
	if _, ok := errors.AsType[topology.RoutingError](err); ok {
		key = "network.routing"
	}
	if err != nil {
		return nil, blameFile(key, err)
	}
	return network, nil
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

// Files lists the traces and the topology that the scenario reads.
func (s *Scenario) Files() (paths []string) {
	var names []string
	if s.Network.Topology == "file" {
		names = append(names, s.Network.File)
	}
	for _, t := range s.Traffic {
		names = append(names, t.File)
	}
	for _, name := range names {
		if name != "" {
			paths = append(paths, textfile.Resolve(s.folder, name))
		}
	}
	return paths
}

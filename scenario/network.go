package scenario

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"hwsim/hwmodel"
	"hwsim/hwmodel/topology"
	"hwsim/internal/table"
	"hwsim/internal/textfile"
)

func (s *Scenario) buildNetwork() (network *topology.Network, bad *keyError) {
	n := &s.Network
	options := topology.Options{Routing: n.Routing, LinkLatency: n.LinkLatency, GlobalLatency: n.GlobalLatency}
	if n.Routing == hwmodel.CircuitRouting {
		if options.Horizontal = n.Circuit.Horizontal; options.Horizontal == defaults().Network.Circuit.Horizontal { // the default shrinks to fit
			options.Horizontal = max(min(options.Horizontal, hwmodel.MaxPorts/2-n.K), 0)
		}
	}
	key, err := "network.topology", error(nil)
	if (n.Topology == "file") != (n.File != "") {
		return nil, blame(key, `the topology "file" and the key network.file go together`)
	}
	switch n.Topology {
	case "single":
		network, err = topology.Single(s.Switch.Ports, options)
	case "fattree":
		network, err = topology.FatTree(n.K, n.Levels, options)
	case "dragonfly":
		network, err = topology.Dragonfly(n.P, n.A, n.H, options)
	case "flatfly":
		network, err = topology.FlatFly(n.K, n.Dims, n.P, options)
	case "file":
		var edges []topology.Edge
		key = "network.file"
		if edges, err = readEdges(textfile.Resolve(s.folder, n.File), n.LinkLatency); err == nil {
			network, err = topology.Graph(edges, options)
		}
	}
	if _, ok := errors.AsType[topology.RoutingError](err); ok {
		key = "network.routing"
	}
	if err != nil {
		return nil, blame(key, "%w", err)
	}
	return network, nil
}

// Files lists the traces and the topology that the scenario reads.
func (s *Scenario) Files() (paths []string) {
	names := []string{s.Network.File}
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

var placeSyntax = regexp.MustCompile(`^(?i)(?:(s|switch)|n|nic|node)[ :]*(\d{1,5})$`)

// ParsePlace reads the name of a unit, such as switch:3 or nic:0.
func ParsePlace(text string) (topology.Peer, error) {
	m := placeSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return topology.Peer{}, fmt.Errorf("%.40q names no unit; write switch:NUMBER or nic:NUMBER", text)
	}
	index, err := strconv.Atoi(m[2])
	return topology.Peer{Index: index, IsNode: m[1] == ""}, err
}

// Place is ParsePlace for a unit that the scenario's network must have.
func (s *Scenario) Place(text string) (topology.Peer, error) {
	place, err := ParsePlace(text)
	count, plural := len(s.config.Network.Switches), "switches"
	if place.IsNode {
		count, plural = s.Nodes(), "NICs"
	}
	if err == nil && place.Index >= count {
		err = fmt.Errorf("there is no %s: the %s are 0 to %d", place, plural, count-1)
	}
	return place, err
}

// UnitAt names the unit that is at a place in the fabric.
func (s *Scenario) UnitAt(place topology.Peer) string {
	switch {
	case !place.IsNode:
		return "switch"
	case s.config.Shaped():
		return "shaped_nic"
	}
	return "nic"
}

// readEdges reads a file with a row for each link.
func readEdges(path string, latency int) (edges []topology.Edge, err error) {
	const maxEdges = 1 << 18
	linked := map[int]bool{} // nodes
	err = table.Read(path, []string{"from", "to"}, []string{"latency"}, func(row []string) error {
		from, errFrom := ParsePlace(row[0])
		to, errTo := ParsePlace(row[1])
		cycles, err := int64(latency), errors.Join(errFrom, errTo)
		if row[2] != "" && err == nil {
			cycles, err = table.Whole("latency", row[2], 1, 10000)
		}
		if to.IsNode {
			from, to = to, from
		}
		switch {
		case err != nil:
			return err
		case to.IsNode || from == to:
			return fmt.Errorf("%s cannot be linked to %s", from, to)
		case from.IsNode && linked[from.Index]:
			return fmt.Errorf("%s has a link already", from)
		case len(edges) == maxEdges:
			return fmt.Errorf("the file is past the limit of %d links", maxEdges)
		case from.IsNode:
			linked[from.Index] = true
		}
		edges = append(edges, topology.Edge{From: from.Index, FromNode: from.IsNode, To: to.Index, Latency: int(cycles)})
		return nil
	})
	for node := 0; err == nil && node < max(len(linked), 1); node++ {
		if !linked[node] {
			err = fmt.Errorf("%s: nic:%d has no link; nodes are numbered from 0, without gaps", path, node)
		}
	}
	return edges, err
}

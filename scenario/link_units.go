package scenario

import (
	"errors"
	"fmt"
	"slices"

	"hwsim/hwmodel/topology"
	"hwsim/scenario/internal/netfile"
)

// unit is what a name in a topology file stands for.
type unit struct {
	name     string // as it is first spelt
	line     int    // where that is
	isNode   bool
	declared bool // the name or the file says whether it is
	links    int
	index    int // in its roster
}

const notAName = "%.40q names no unit; write nic:NUMBER, switch:NUMBER, or a name, such as leaf0"

// mention counts one end of a link.
func (f *linkFile) mention(end netfile.End, line int) (*unit, error) {
	name := end.Name
	if name == "" {
		return nil, errors.New("one end of the link is missing")
	}
	u := f.spelt[name]
	if u == nil {
		if len([]rune(name)) > netfile.MaxName || !unitName.MatchString(name) && !netfile.IsNumber(name) {
			return nil, fmt.Errorf(notAName, name)
		}
		u = f.unitNamed(end, line)
		f.spelt[name] = u
	}
	u.links++
	switch {
	case !u.isNode || u.links == 1:
		return u, nil
	case end.Kind == netfile.Node:
		return nil, fmt.Errorf("%s has a link already, in line %d, and a node has only one", name, u.line)
	}
	const twice = "%s has a link already, and by its name it is a node, which has only one; " +
		"one row stands for both directions"
	return nil, fmt.Errorf(twice, name)
}

func (f *linkFile) unitNamed(end netfile.End, line int) *unit {
	key := keyOf(end.Name)
	if f.byKey[key] != nil {
		return f.byKey[key]
	}
	u := &unit{name: end.Name, line: line, isNode: end.Kind == netfile.Node, declared: true}
	if end.Kind == netfile.Unknown {
		place, numbered := parsePlace(end.Name)
		u.isNode = place.IsNode || netfile.NodeName.MatchString(end.Name)
		u.declared = numbered || u.isNode
	}
	f.byKey[key] = u
	f.units = append(f.units, u)
	return u
}

// identifyUnits tells nodes from switches, and numbers both. It turns each link to lead to a switch.
func (s *Scenario) identifyUnits(f *linkFile) error {
	hasNodes := func() bool { return slices.ContainsFunc(f.units, func(u *unit) bool { return u.isNode }) }
	isGraph := len(f.units) > 0 && (f.foreign || netfile.IsNumber(f.units[0].name))
	f.mayBeSwitches = isGraph && !hasNodes()
	var inferred []string
	if !f.mayBeSwitches || !s.Given("network.p") {
		inferred = f.inferNodes()
	}
	if f.mayBeSwitches && len(inferred) == 1 {
		const lone = "%s: only %s has one link, so it would be the only node; if all names are switches, set network.p"
		return fmt.Errorf(lone, f.path, inferred[0])
	}
	if err := f.nameNumbers(); err != nil {
		return err
	}
	if err := f.turnLinks(); err != nil {
		return err
	}
	if err := f.checkDirections(); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	f.switches = f.enrol(false, newSwitchRoster)
	if !hasNodes() {
		if len(f.links) == 0 || !isGraph && !s.Given("network.p") {
			return fmt.Errorf("%s has no nodes; give each a row, such as host0,leaf0, or set network.p", f.path)
		}
		if err := s.addNodes(f); err != nil {
			return err
		}
	}
	f.nodes = f.enrol(true, newNodeRoster)
	s.noteNodes(f, inferred)
	return nil
}

// inferNodes makes one of each name that has one link and may be either. It returns those names.
func (f *linkFile) inferNodes() (names []string) {
	for _, u := range f.units {
		if !u.declared && u.links == 1 {
			u.isNode, names = true, append(names, u.name)
		}
	}
	return names
}

// nameNumbers puts a bare number's kind in front of it.
func (f *linkFile) nameNumbers() error {
	for _, u := range f.units {
		if !netfile.IsNumber(u.name) {
			continue
		}
		name := "switch:" + u.name
		if u.isNode {
			name = "nic:" + u.name
		}
		if other := f.byKey[keyOf(name)]; other != nil {
			return fmt.Errorf("%s:%d: %s and %s are one name to hwsim; rename one", f.path, u.line, u.name, other.name)
		}
		u.name = name
		f.byKey[keyOf(name)] = u
	}
	return nil
}

func (f *linkFile) turnLinks() error {
	for i := range f.links {
		l := &f.links[i]
		if l.from.isNode && l.to.isNode {
			const bothNodes = "%s cannot be linked to %s, since both are nodes; a name with one link is a node"
			return f.blame(l, bothNodes, l.from.name, l.to.name)
		}
		if l.to.isNode {
			l.from, l.to = l.to, l.from
		}
	}
	return nil
}

// enrol makes the roster of the nodes, or of the switches, and gives each its index.
func (f *linkFile) enrol(nodes bool, newRoster func(names []string) roster) roster {
	var names []string
	for _, u := range f.units {
		if u.isNode == nodes {
			names = append(names, u.name)
		}
	}
	r := newRoster(names)
	for _, u := range f.units {
		if u.isNode == nodes {
			u.index = r.byKey[keyOf(u.name)]
		}
	}
	return r
}

// addNodes gives network.p nodes to each switch of a file that has none, on links like its slowest.
func (s *Scenario) addNodes(f *linkFile) error {
	f.nodesAdded = true
	each := 1
	if s.Given("network.p") {
		each = s.Network.P
	}
	if each*len(f.units) > topology.MaxNodes {
		return fmt.Errorf("%s: %d nodes on each of its switches are past the limit of %d", f.path, each, topology.MaxNodes)
	}
	for _, at := range slices.Clone(f.units) {
		for port := range each {
			node := &unit{name: fmt.Sprint("nic:", at.index*each+port), isNode: true, links: 1}
			f.units = append(f.units, node)
			f.links = append(f.links, fileLink{from: node, to: at, line: at.line, rate: f.slowest})
			at.links++
		}
	}
	s.notef("%s: it has switches alone, so each gets network.p = %d of the nodes, in their order", f.path, each)
	return nil
}

func (s *Scenario) noteNodes(f *linkFile, inferred []string) {
	if inferred != nil && f.mayBeSwitches {
		s.notef("%s: names with one link are nodes: %s; if all are switches, set network.p", f.path, few(inferred))
	} else if inferred != nil {
		s.notef("%s: names with one link are nodes: %s", f.path, few(inferred))
	}
	last := f.nodes.count - 1
	if f.nodes.numbers == nil {
		const byName = "%s: the nodes are numbered in the order of their names, from 0 for %s to %d for %s"
		s.notef(byName, f.path, f.nodes.names[0], last, f.nodes.names[last])
	} else if f.nodes.number(last)-f.nodes.number(0) > last {
		s.notef("%s: the nodes' numbers have gaps: they are %s", f.path, f.nodes.numbering())
	}
}

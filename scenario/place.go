package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"hwsim/hwmodel/topology"
)

// The words that make a unit's name with a number.
var (
	switchWords = []string{"s", "sw", "switch", "router"}
	nodeWords   = []string{"n", "nic", "node", "h", "host", "server"}
)

// parsePlace reads a unit's kind and number, such as switch:3 or nic:0. The Index is that number.
func parsePlace(text string) (place topology.Peer, ok bool) {
	const mostDigits = 5
	stem := strings.TrimRight(text, digits)
	number := text[len(stem):]
	word := strings.ToLower(strings.TrimRight(stem, " :_"))
	isNode := slices.Contains(nodeWords, word)
	if number == "" || len(number) > mostDigits || !isNode && !slices.Contains(switchWords, word) {
		return place, false
	}
	index, _ := strconv.Atoi(number)
	return topology.Peer{Index: index, IsNode: isNode}, true
}

// Place reads the name of a unit that the scenario's network must have.
func (s *Scenario) Place(text string) (topology.Peer, error) {
	text = strings.TrimSpace(text)
	for _, isNode := range []bool{false, true} {
		if index, err := s.roster(isNode).named(text); err == nil {
			return topology.Peer{Index: index, IsNode: isNode}, nil
		}
	}
	place, ok := parsePlace(text)
	if !ok {
		return place, fmt.Errorf("%.40q names no unit; write switch:NUMBER or nic:NUMBER", text)
	}
	plural := "switches"
	if place.IsNode {
		plural = "NICs"
	}
	return place, fmt.Errorf("there is no %s: the %s are %s", place, plural, s.roster(place.IsNode).numbering())
}

// Name is the reverse of Place. It is the one that a topology file gives, if there is one.
func (s *Scenario) Name(place topology.Peer) string {
	if s.links == nil {
		return place.String()
	}
	return s.roster(place.IsNode).names[place.Index]
}

// NodeName is Name for a node.
func (s *Scenario) NodeName(node int) string { return s.Name(topology.Peer{Index: node, IsNode: true}) }

// NodeNumber returns the number by which sources and traces know a node.
func (s *Scenario) NodeNumber(node int) int { return s.roster(true).number(node) }

// NodeLabel returns a node's number or, if a topology file gives the nodes none, its name.
func (s *Scenario) NodeLabel(node int) string {
	if s.links != nil && s.links.nodes.numbers == nil {
		return s.NodeName(node)
	}
	return strconv.Itoa(s.NodeNumber(node))
}

// roster returns that of the nodes, or of the switches.
func (s *Scenario) roster(nodes bool) *roster {
	switch {
	case s.links != nil && nodes:
		return &s.links.nodes
	case s.links != nil:
		return &s.links.switches
	case nodes:
		return &roster{kind: "node", count: s.Nodes()}
	}
	return &roster{kind: "switch", count: len(s.config.Network.Switches)}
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

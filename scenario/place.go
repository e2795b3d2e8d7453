package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hwsim/hwmodel/topology"
)

var placeSyntax = regexp.MustCompile(`^(?i)(?:(s|sw|switch|router)|n|nic|node|h|host|server)[ :_]*(\d{1,5})$`)

// parsePlace reads a unit's kind and number, such as switch:3 or nic:0.
func parsePlace(text string) (place topology.Peer, ok bool) {
	m := placeSyntax.FindStringSubmatch(text)
	if m == nil {
		return place, false
	}
	index, err := strconv.Atoi(m[2])
	return topology.Peer{Index: index, IsNode: m[1] == ""}, err == nil
}

// Place reads the name of a unit that the scenario's network must have.
func (s *Scenario) Place(text string) (topology.Peer, error) {
	text = strings.TrimSpace(text)
	place, ok := parsePlace(text)
	if !ok {
		if place.Index = slices.IndexFunc(s.switchNames, func(name string) bool { return name != "" && strings.EqualFold(name, text) }); place.Index < 0 {
			return place, fmt.Errorf("%.40q names no unit; write switch:NUMBER or nic:NUMBER", text)
		}
	}
	count, plural := len(s.config.Network.Switches), "switches"
	if place.IsNode {
		count, plural = s.Nodes(), "NICs"
	}
	if place.Index >= count {
		return place, fmt.Errorf("there is no %s: the %s are 0 to %d", place, plural, count-1)
	}
	return place, nil
}

// Name is the reverse of Place.
func (s *Scenario) Name(place topology.Peer) string {
	if !place.IsNode && place.Index < len(s.switchNames) && s.switchNames[place.Index] != "" {
		return s.switchNames[place.Index]
	}
	return place.String()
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

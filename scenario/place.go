package scenario

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"hwsim/hwmodel/topology"
)

var placeSyntax = regexp.MustCompile(`^(?i)(?:(s|sw|switch|router)|n|nic|node|host)[ :_]*(\d{1,5})$`)

// parsePlace reads the name of a unit, such as switch:3 or nic:0.
func parsePlace(text string) (topology.Peer, error) {
	m := placeSyntax.FindStringSubmatch(strings.TrimSpace(text))
	if m == nil {
		return topology.Peer{}, fmt.Errorf("%.40q names no unit; write switch:NUMBER or nic:NUMBER", text)
	}
	index, err := strconv.Atoi(m[2])
	return topology.Peer{Index: index, IsNode: m[1] == ""}, err
}

// Place reads the name of a unit that the scenario's network must have.
func (s *Scenario) Place(text string) (topology.Peer, error) {
	place, err := parsePlace(text)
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

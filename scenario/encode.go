package scenario

import (
	"strings"

	"github.com/BurntSushi/toml"

	"hwsim/hwmodel"
)

// Encode writes the scenario with every key given, so that later defaults cannot change it.
// It leaves out the untouched table of a mechanism that is not in use.
func (s *Scenario) Encode() (string, error) {
	written := *s
	if s.NIC.RDMA == fittedRDMA && s.NIC.Profile != "rdma" && s.Unit != "execution_unit" {
		written.NIC.RDMA = RDMA{}
	}
	if s.NIC.Justitia == paperJustitia && s.NIC.Isolation != "justitia" && s.Unit != "token_pacer" {
		written.NIC.Justitia = Justitia{}
	}
	usesCircuits := s.Network.Routing == hwmodel.CircuitRouting || s.Unit == "circuit_table"
	if s.Network.Circuit == defaults().Network.Circuit && !usesCircuits {
		written.Network.Circuit = Circuit{}
	}
	if s.Network.Topology != "clos" {
		written.Network.Radix, written.Network.Oversubscription = 0, 0
	}
	if s.links != nil && s.links.mayBeSwitches && !s.links.nodesAdded {
		written.Network.P = 0 // which would make switches of its nodes
	}
	var text strings.Builder
	encoder := toml.NewEncoder(&text)
	encoder.Indent = ""
	if err := encoder.Encode(&written); err != nil {
		return "", err
	}
	added, err := s.encodeAdded()
	return text.String() + added, err
}

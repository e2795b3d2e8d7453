package scenario

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"hwsim/internal/suggest"
	"hwsim/internal/tomlfile"
)

// need says what some keys need in order to have an effect on a run.
type need struct {
	keys string // separated by spaces; a table stands for all of its keys
	met  bool
	what string
}

func (n need) covers(key string) bool {
	return slices.ContainsFunc(strings.Fields(n.keys), func(name string) bool {
		return key == name || strings.HasPrefix(key, name+".")
	})
}

// needs lists those of the keys outside the traffic's tables.
func (s *Scenario) needs() []need {
	topology := func(names ...string) bool { return slices.Contains(names, s.Network.Topology) }
	grid := topology("flatfly", "mesh", "torus")
	amongPaths := []string{"minimal", "random", "ecmp", "adaptive", "lightest"}
	withoutThreshold := append([]string{"valiant", "circuit"}, amongPaths...)
	nic := &s.NIC
	return append(s.addedNeeds(), []need{
		{"stimulus switch.rules switch.tag_bits", false, "gen or verify"},
		{"switch.counter_bits switch.address_bits nic.label_bits", false, "gen, verify or --hil"},
		{"switch.ports", topology("single"), `the topology "single"`},
		{"switch.output_buffer", s.Switch.Speedup > 1, "switch.speedup = 2"},
		{"switch.iterations", s.Switch.Arbiter != "wavefront", `an arbiter other than "wavefront"`},
		{"switch.ttw switch.nacks", s.config.Switch.Lanes.Speculative, "SRP or speculative traffic"},
		{"network.k", topology("fattree") || grid, `the topology "fattree", "flatfly", "mesh" or "torus"`},
		{"network.levels", topology("clos", "fattree"), `the topology "clos" or "fattree"`},
		{"network.radix network.oversubscription", topology("clos"), `the topology "clos"`},
		{"network.circuit.horizontal", topology("fattree") && !s.Network.Failed.any(), `a whole "fattree"`},
		{"network.dims", grid, `the topology "flatfly", "mesh" or "torus"`},
		{"network.p", topology("dragonfly") || grid || s.links != nil && s.links.nodesAdded,
			`the topology "dragonfly", "flatfly", "mesh" or "torus", or a file of switches alone`},
		{"network.a network.h network.global_latency", topology("dragonfly"), `the topology "dragonfly"`},
		{"network.file network.ignore_rates", topology("file"), `the topology "file"`},
		{"network.link_latency", !topology("file") || s.hasLinkOf(s.Network.LinkLatency), "a link with no delay of its own"},
		{"network.routing", !topology("single") || !slices.Contains(amongPaths, s.Network.Routing), "several switches"},
		{"network.failed", len(s.config.Network.Switches) > 1, "several switches"},
		{"network.failure_seed", s.Network.Failed.Share > 0, "a share as network.failed"},
		{"network.ugal_threshold", !slices.Contains(withoutThreshold, s.Network.Routing), `the routing "ugal"`},
		{"network.circuit", s.Network.Routing == "circuit", `the routing "circuit"`},
		{"nic.protocol_start", nic.Protocol != "none", "a nic.protocol"},
		{"nic.srp", nic.Protocol == "srp", `nic.protocol = "srp"`},
		{"nic.ecn", nic.Protocol == "ecn", `nic.protocol = "ecn"`},
		{"nic.rdma", nic.Profile == "rdma", `nic.profile = "rdma"`},
		{"nic.justitia", nic.Isolation == "justitia", `nic.isolation = "justitia"`},
		{"nic.finish", nic.Rates == "phase", `nic.rates = "phase"`},
	}...)
}

// groupNeeds lists those of the keys of one traffic group.
func (s *Scenario) groupNeeds(index int) []need {
	t, built := &s.Traffic[index], &s.config.Groups[index]
	trace := t.Pattern == "trace"
	openLoop := !trace && built.Phases == 0 && built.Workload == "" && t.Outstanding == 0
	return []need{
		{"shift", t.Pattern == "shift" || t.Pattern == "adversarial", `the pattern "shift" or "adversarial"`},
		{"algorithm chunk repeat pause compute", t.isCollective(), "a collective"},
		{"chunk", t.Algorithm == "tree" || t.Pattern == "broadcast", "a tree or a broadcast"},
		{"pause", t.Repeat > 1, "a repeat"},
		{"time_unit eager", trace, "a trace"},
		{"load", openLoop, "an open loop, which has no outstanding, phases or trace"},
		{"message", !trace, "a pattern other than a trace"},
		{"priority", len(s.Traffic) > 1, "another group"},
		{"class weight", s.NIC.Isolation == "justitia", `nic.isolation = "justitia"`},
	}
}

func (s *Scenario) hasLinkOf(latency int) bool {
	for _, at := range s.config.Network.Switches {
		for _, peer := range at.Peers {
			if peer.Latency == latency {
				return true
			}
		}
	}
	return false
}

// lacking returns what a key lacks to have an effect on a run, or "". It takes the scenario's needs.
func (s *Scenario) lacking(key tomlfile.Key, needs []need) string {
	name := strings.Join(key.Path, ".")
	if group, ok := s.groupOf(key.Path); ok {
		needs, name = s.groupNeeds(group), key.Path[2]
	}
	for _, n := range needs {
		if !n.met && n.covers(name) {
			return n.what
		}
	}
	return ""
}

// Lacks returns what a key would need in order to have an effect on a run, or "" if it can have one.
// The key is spelt as in an override.
func (s *Scenario) Lacks(name string) (lack string) {
	for _, key := range tomlfile.Keys(s) {
		_, ofGroup := s.groupOf(key.Path)
		if suggest.Same(s.spell(key.Path), name) || ofGroup && suggest.Same("traffic.*."+key.Path[2], name) {
			lack = s.lacking(key, s.needs())
			if lack == "" {
				break
			}
		}
	}
	return lack
}

// unused returns a line for each set of keys that were given, and can have no effect on a run.
// Of a scenario that was stored with every key, it leaves out those that have their defaults.
func (s *Scenario) unused() (lines []string) {
	var causes []string
	unused := map[string][]string{}
	needs, preset := s.needs(), s.storedDefaults()
	for _, key := range tomlfile.Keys(s) {
		name := s.spell(key.Path)
		if !s.Given(name) || reflect.DeepEqual(preset[name], key.Value.Interface()) {
			continue
		}
		cause := s.lacking(key, needs)
		if cause == "" {
			continue
		}
		if unused[cause] == nil {
			causes = append(causes, cause)
		}
		unused[cause] = append(unused[cause], name)
	}
	for _, cause := range causes {
		lines = append(lines, fmt.Sprintf("%s: no effect without %s", strings.Join(unused[cause], ", "), cause))
	}
	return lines
}

// storedDefaults returns what each key would be if it were left out, if the scenario is a stored one.
// That is told by [switch], which nobody writes out in full.
func (s *Scenario) storedDefaults() map[string]any {
	for _, key := range tomlfile.Keys(&s.Switch) {
		if !s.Given("switch."+key.Path[0]) && !strings.Contains(key.Tag.Get("toml"), ",omit") {
			return nil
		}
	}
	plain := defaults()
	plain.Switch.Ports = s.Switch.Ports
	plain.Traffic = nil
	for i := range s.Traffic {
		plain.Traffic = append(plain.Traffic, defaultTraffic(i))
	}
	values := map[string]any{}
	for _, key := range tomlfile.Keys(plain) {
		values[s.spell(key.Path)] = key.Value.Interface()
	}
	return values
}

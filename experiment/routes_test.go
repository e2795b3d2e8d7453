package experiment_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"hwsim/experiment"
	"hwsim/hwmodel/topology/graphtest"
	"hwsim/internal/inputtest"
	"hwsim/scenario"
)

// onWiring returns a scenario on a network from a file, whose rows are shuffled.
func onWiring(t *testing.T, w graphtest.Wiring, text string, settings ...string) *scenario.Scenario {
	folder := t.TempDir()
	inputtest.Write(t, filepath.Join(folder, "links.csv"), w.CSV(1))
	settings = append(settings, "network.topology=file", "network.file=links.csv")
	s, err := scenario.Parse(filepath.Join(folder, "s.toml"), text, settings...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func resultOf(t *testing.T, s *scenario.Scenario) *experiment.Result {
	result, err := experiment.Run(t.Context(), s, experiment.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

const flatOut = "warmup = 10000\ncycles = 5000\ntraffic.load = 1"

func TestTreesFromAFileCarryWhatSprayingDoes(t *testing.T) {
	for name, w := range map[string]graphtest.Wiring{
		"8 x 8 leaf-spine":     graphtest.LeafSpine(8, 8, 8),
		"one link down":        graphtest.LeafSpine(8, 8, 8).Without(1),
		"oversubscribed":       graphtest.LeafSpine(8, 6, 4),
		"parallel links":       graphtest.LeafSpine(4, 6, 2).Trunked(3),
		"three tiers":          graphtest.ThreeTier(6, 3, 3, 3, 3),
		"three tiers, tapered": graphtest.ThreeTier(4, 3, 5, 3, 2),
	} {
		carried := func(routing string) float64 {
			return resultOf(t, onWiring(t, w, flatOut, "network.routing="+routing)).Traffic[0].Accepted
		}
		sprayed := carried("random")
		for _, routing := range []string{"minimal", "adaptive"} {
			got := carried(routing)
			t.Logf("%s, %s: %.3f, and sprayed %.3f", name, routing, got, sprayed)
			if got < 0.95*sprayed {
				t.Fail()
			}
		}
	}
}

// Short buffers are soon full. Only then does it show whether routes hold up past saturation.
func TestAMeshFromAFileCarriesItsShare(t *testing.T) {
	mesh := onWiring(t, graphtest.Mesh(6, false), flatOut, "switch.buffer=64")
	if got := resultOf(t, mesh).Traffic[0].Accepted; got < 0.48 {
		t.Errorf("accepted %.3f", got)
	}
}

func TestAdaptiveFromAFileEndsAPermutationAsSoonAsSpraying(t *testing.T) {
	const flows = `warmup = 0
		cycles = 40000
		switch.buffer = 1024
		nic.packet = 64
		network.link_latency = 195
		traffic = {pattern = "permutation", message = 16000, phases = 1}`
	tree := graphtest.ThreeTier(8, 4, 4, 4, 4)
	sprayed := *resultOf(t, onWiring(t, tree, flows, "network.routing=random")).Completion
	if adaptive := *resultOf(t, onWiring(t, tree, flows, "network.routing=adaptive")).Completion; adaptive > sprayed {
		t.Errorf("%d cycles, and sprayed %d", adaptive, sprayed)
	}
}

// They are offered just that load, at which an input-queued switch cannot keep its links quite full.
func TestRandomGraphsCarryTheBoundOfTheirRoutes(t *testing.T) {
	worst := 1.0
	for i, w := range graphtest.Randoms(50) {
		const lengths = "warmup = 2000\ncycles = 3000"
		bound, _ := onWiring(t, w, lengths).LoadBound(0)
		got := resultOf(t, onWiring(t, w, lengths, fmt.Sprint("traffic.main.load=", bound.Load))).Traffic[0].Accepted
		if got < 0.9*bound.Load {
			t.Errorf("network %d carries %.3f of %.3f", i, got, bound.Load)
		}
		worst = min(worst, got/bound.Load)
	}
	t.Logf("the worst ratio is %.3f", worst)
}

// The bound is worked out from the tables, and the run counts flits on the links.
func TestTheBoundPredictsTheBusiestLink(t *testing.T) {
	const load = 0.1
	for _, pattern := range []string{"uniform", "permutation", "tornado"} {
		for _, routing := range []string{"minimal", "random"} {
			s := onWiring(t, graphtest.Random(16, 4, 2, 1), "warmup = 500\ncycles = 10000\nseed = 5",
				"network.routing="+routing, "traffic.main.pattern="+pattern, fmt.Sprint("traffic.main.load=", load))
			bound, _ := s.LoadBound(0)
			if ratio := resultOf(t, s).BusiestLinks[0].Busy * bound.Load / load; ratio < 0.95 || ratio > 1.1 {
				t.Errorf("%s, %s: the busiest link has %.3f times the load foreseen", pattern, routing, ratio)
			}
		}
	}
}

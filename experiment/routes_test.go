package experiment_test

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/hwmodel/topology/graphtest"
	"hwsim/internal/inputtest"
	"hwsim/internal/must"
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

// Short buffers are soon full, and only then has a saturated run its steady throughput.
const shortBuffers = "switch.buffer=64"

// Static routes give a port a destination whole. Where destinations do not divide among the ports,
// or a link is down, they fall short of spraying by a share that docs/fabrics.md states.
func TestWhatTreesFromAFileCarryAgainstSpraying(t *testing.T) {
	const lengths = "warmup = 5000\ncycles = 5000\ntraffic.load = 1"
	for _, c := range []struct {
		name   string
		wiring graphtest.Wiring
		static float64 // as a share of sprayed
	}{
		{"8 x 8 leaf-spine", graphtest.LeafSpine(8, 8, 8), 1.02},
		{"2 to 1", graphtest.LeafSpine(4, 8, 4), 0.99},
		{"parallel links", graphtest.LeafSpine(4, 6, 2).Trunked(3), 1.04},
		{"three tiers", graphtest.ThreeTier(6, 3, 3, 3, 3), 1},
		{"three tiers, tapered", graphtest.ThreeTier(4, 3, 5, 3, 2), 1},
		{"42 destinations on 4 links", graphtest.LeafSpine(8, 6, 4), 0.95},
		{"10 destinations on 4 links", graphtest.LeafSpine(2, 10, 4), 0.81},
		{"one link down", graphtest.LeafSpine(8, 8, 8).Without(1), 0.92},
	} {
		carried := func(routing string) float64 {
			g := resultOf(t, onWiring(t, c.wiring, lengths, shortBuffers, "network.routing="+routing)).Traffic[0]
			if strings.Contains(g.Doubt, "drifting") {
				t.Errorf("%s, %s: %s", c.name, routing, g.Doubt)
			}
			return g.Accepted
		}
		sprayed := carried("random")
		static, adaptive := carried("minimal")/sprayed, carried("adaptive")/sprayed
		t.Logf("%s: sprayed %.3f, of which static carries %.3f and adaptive %.3f", c.name, sprayed, static, adaptive)
		if math.Abs(static-c.static) > 0.02 || adaptive < 0.98 {
			t.Errorf("%s: want %.2f for static, and 1 for adaptive", c.name, c.static)
		}
	}
}

// The sources that miss the damage fill their own links, and are not what limits the others.
func TestASourceThatKeepsUpTakesNoBlame(t *testing.T) {
	s := onWiring(t, graphtest.LeafSpine(8, 8, 8).Without(1), flatOut, shortBuffers)
	if limit := resultOf(t, s).Traffic[0].LimitedBy; limit == nil || limit.Raise != "switch.speedup" {
		t.Errorf("it is limited by %v", limit)
	}
}

func TestAGivenBufferThatAFilesDelaysOutgrowIsNamed(t *testing.T) {
	folder := t.TempDir()
	const links = "from,to,delay,rate\nh0,s0,1us,100G\nh1,s0,1us,100G\nh2,s1,1us,100G\nh3,s1,1us,100G\ns0,s1,1us,400G\n"
	inputtest.Write(t, filepath.Join(folder, "links.csv"), links)
	group := func(settings ...string) experiment.GroupResult {
		const text = "warmup = 6000\ncycles = 6000\nnetwork = {topology = 'file', file = 'links.csv'}\ntraffic.load = 0.8"
		return resultOf(t, must.Get(scenario.Parse(filepath.Join(folder, "s.toml"), text, settings...))).Traffic[0]
	}
	if sized := group(); sized.Accepted < 0.79 || sized.LatencyUs.Min < 2 || sized.LimitedBy != nil {
		t.Errorf("with the buffer left out: %+v", sized)
	}
	if limit := group(shortBuffers).LimitedBy; limit == nil || limit.Cause != "credits" || limit.Raise != "switch.buffer" {
		t.Errorf("it is limited by %v", limit)
	}
}

func TestAMeshFromAFileCarriesItsShare(t *testing.T) {
	mesh := onWiring(t, graphtest.Mesh(6, false), flatOut, shortBuffers)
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

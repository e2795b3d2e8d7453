package experiment_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/hwmodel"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// onNetwork returns a scenario with these keys in its table [network].
func onNetwork(network string, settings ...string) *scenario.Scenario {
	return must.Get(scenario.Parse("s.toml", "network = {"+network+"}", settings...))
}

func firstGroup(t *testing.T, s *scenario.Scenario) *experiment.GroupResult {
	return &resultOf(t, s).Traffic[0]
}

// BookSim's saturate near these loads. The bounds are 4/k and 8/k.
func TestWhatAMeshAndATorusCarry(t *testing.T) {
	for _, c := range []struct {
		topology    string
		load, bound float64
		lanes       int
	}{{"mesh", 0.42, 0.5, 1}, {"torus", 0.60, 1, 2}} {
		load := fmt.Sprint("traffic.main.load=", c.load)
		s := onNetwork("k = 8, topology = '"+c.topology+"'", "warmup=10000", "cycles=10000", load)
		r := resultOf(t, s)
		bound, _ := s.LoadBound(0)
		if g := r.Traffic[0]; r.Saturated || g.Accepted < 0.998*g.Offered || bound.Load != c.bound || r.Lanes != c.lanes {
			t.Errorf("the %s carries %.4f of %.4f on %d lanes; its bound is %v",
				c.topology, g.Accepted, g.Offered, r.Lanes, bound.Load)
		}
	}
}

func TestASprayedClosCarriesItsBound(t *testing.T) {
	for _, ratio := range []float64{1, 2, 4} {
		for _, size := range []string{"radix = 16, levels = 2", "radix = 8, levels = 3"} {
			network := fmt.Sprintf("topology = 'clos', routing = 'random', %s, oversubscription = %v", size, ratio)
			s := onNetwork(network, "warmup=3000", "cycles=2000", "traffic.main.load=1")
			leaving := 1 - float64(s.Network.Radix/2)/float64(s.Nodes()) // the share of a leaf's traffic
			want := min(1, 1/(ratio*leaving))
			bound, _ := s.LoadBound(0)
			if got := firstGroup(t, s).Accepted; math.Abs(bound.Load-want) > 1e-9 || got < 0.95*want {
				t.Errorf("%s: it carries %.3f, and its bound is %.4f, want %.4f", network, got, bound.Load, want)
			}
		}
	}
}

// Under tornado traffic, the shorter way round a ring of k carries 1/(k/2 - 1). Detours use both ways.
func TestDetoursRelieveARing(t *testing.T) {
	carried := func(routing string) float64 {
		network := "topology = 'torus', k = 16, dims = 1, routing = '" + routing + "'"
		s := onNetwork(network, "warmup=4000", "cycles=4000", "traffic.main.pattern=tornado", "traffic.main.load=0.19")
		return firstGroup(t, s).Accepted
	}
	direct, valiant, ugal := carried("minimal"), carried("valiant"), carried("ugal")
	if direct > 1.01/7 || min(valiant, ugal) < 0.18 {
		t.Errorf("minimal carries %.3f, valiant %.3f and ugal %.3f", direct, valiant, ugal)
	}
}

// One link of 90 must not change the kind of detour: through a switch, it would have a hop more.
func TestADragonflyLosesLittleWithOneLink(t *testing.T) {
	without := func(share string) *experiment.GroupResult {
		network := "topology = 'dragonfly', routing = 'valiant', failed = " + share
		return firstGroup(t, onNetwork(network, "warmup=3000", "cycles=2000", "traffic.main.load=0.55"))
	}
	whole, damaged := without("0"), without("0.01")
	if damaged.Accepted < 0.9*whole.Accepted || damaged.Hops > whole.Hops+0.2 {
		t.Errorf("it carries %.3f in %.2f hops, and damaged %.3f in %.2f",
			whole.Accepted, whole.Hops, damaged.Accepted, damaged.Hops)
	}
}

// Short buffers at full load soon find any cycle of waits, and a run that finds one fails.
func TestNoRoutingGetsStuckOnAnyNetwork(t *testing.T) {
	row := 0
	for _, network := range []string{
		"topology = 'torus', k = 5", "topology = 'torus', k = 6, failed = 0.1", "topology = 'mesh', k = 5, failed = 0.1",
		"topology = 'clos', radix = 6, levels = 3, failed = 0.1", "topology = 'fattree', k = 3, levels = 3, failed = 0.1",
		"topology = 'dragonfly', p = 1, failed = 0.1", "topology = 'flatfly', failed = 0.2", "topology = 'single'",
	} {
		for routing := range strings.FieldsSeq("minimal random ecmp adaptive valiant ugal circuit") {
			row++
			protocol := []string{"none", "srp", "ecn"}[row%3]
			s := onNetwork(network, "network.routing="+routing, "nic.protocol="+protocol, "nic.packet=4", "switch.buffer=8",
				"traffic.main.message=68", "traffic.main.load=1", "warmup=2000", "cycles=1000")
			if got := firstGroup(t, s).Accepted; got < 0.01 {
				t.Errorf("%s, %s, %s: it carries %.3f", network, routing, protocol, got)
			}
		}
	}
}

// ECMP throws each of n flows into one of m links. Then m (1 - (1 - 1/m)^n) of them are in use on average.
// That must hold at each level, for the flows that the level below has picked, and however regular the flows are.
func TestECMPFillsLinksAsBallsFillBins(t *testing.T) {
	const half = 8
	for _, shift := range []int{64, 72, 512, 333} {
		var used, want [2]float64 // links up from the leaves, and from the spines
		for seed := range 8 {
			c := onNetwork("topology = 'clos', radix = 16, levels = 3, routing = 'ecmp'", fmt.Sprint("seed=", seed)).Fabric()
			switches := make([]*hwmodel.Switch, len(c.Network.Switches))
			for at := range switches {
				switches[at] = hwmodel.NewSwitch(&c.Switch, new(hwmodel.Pool))
				switches[at].Configure(c.Registers(at))
			}
			flows, links := map[[2]int]float64{}, map[[3]int]bool{} // by level and switch, and then port
			for source, node := range c.Network.Nodes {
				var p hwmodel.Packet
				p.Source, p.Destination = node.Address, c.Network.Nodes[(source+shift)%len(c.Network.Nodes)].Address
				at := node.Peer
				for level := range used {
					out := switches[at.Index].Route(0, at.Port, &p)
					flows[[2]int{level, at.Index}]++
					links[[3]int{level, at.Index, out}] = true
					at = c.Network.Switches[at.Index].Peers[out]
				}
			}
			for at, count := range flows {
				want[at[0]] += half * (1 - math.Pow(1-1.0/half, count))
			}
			for link := range links {
				used[link[0]]++
			}
		}
		for level := range used {
			const tolerance = 0.02 // about four standard deviations
			if math.Abs(used[level]/want[level]-1) > tolerance {
				t.Errorf("shift %d, level %d: %v links are in use, want %.0f", shift, level, used[level], want[level])
			}
			t.Logf("shift %d, level %d: %.3f of the theory", shift, level, used[level]/want[level])
		}
	}
}

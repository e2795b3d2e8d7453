//go:build long

package rtl_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/fault"
	"hwsim/scenario"
)

// The rows pair each topology with each of its routings, and take the protocols and speedups in turn.
func TestEveryTopologyRoutingAndProtocolInTheLoop(t *testing.T) {
	row := 0
	for _, topology := range []string{"fattree", "dragonfly", "flatfly", "file"} {
		for _, routing := range []string{"minimal", "random", "adaptive", "valiant", "ugal"} {
			detours := routing == "valiant" || routing == "ugal"
			searched := detours && (topology == "fattree" || topology == "file") // topologies_test.go has such detours
			likeMinimal := topology == "dragonfly" && !detours && routing != "minimal"
			if searched || likeMinimal {
				continue
			}
			row++
			settings := fmt.Sprintf("network.topology=%s network.routing=%s nic.protocol=%s switch.speedup=%d",
				topology, routing, []string{"none", "ecn", "srp"}[row%3], 1+row%2)
			if topology == "file" {
				settings += " network.file=ring.csv"
			}
			t.Run(settings, func(t *testing.T) {
				t.Parallel()
				s, err := scenario.Parse("../examples/small", smallFabric, strings.Fields(settings)...)
				if err != nil {
					t.Fatal(err)
				}
				digest := agrees(t, s, "switch:0", "switch:3", "nic:1")
				shows(t, s, digest, bugged(t, "islip.sv", "if (iteration == 0) first_round = match_o;", ""), "switch:0")
			})
		}
	}
}

func TestTheHotSpotInTheLoop(t *testing.T) {
	t.Parallel()
	s, err := scenario.Load("../examples/hotspot.toml", "warmup=0", "cycles=5000")
	if err != nil {
		t.Fatal(err)
	}
	// The hot node's leaf, a spine, the hot node, and one of its senders.
	digest := agrees(t, s, "switch:2", "switch:16", "nic:32", "nic:16")
	shows(t, s, digest, bugged(t, "budget_timer.sv", "now_q + 1'b1 + TimeBits", "now_q - 8'd9 + TimeBits"), "switch:2")
	shows(t, s, digest, bugged(t, "reservation_arbiter.sv", " + headroom", ""), "nic:32")
}

const longLinks = `
warmup = 0
cycles = 6000
switch.width = 8
network = {topology = "fattree", k = 2, link_latency = 40, routing = "random"}
nic.packet = 4
traffic = [{load = 0.9, sizes = [5, 70, 700], destinations = 0}]
`

func TestLongLinksInTheLoop(t *testing.T) {
	for settings, bug := range map[string][3]string{
		"nic.protocol=srp":                  {"nic_srp.sv", "booked +=", "booked |="},
		"nic.protocol=ecn nic.ecn.queue=20": {"nic_throttle.sv", "noticed ? 0 :", "1'b0 ? 0 :"},
	} {
		t.Run(settings, func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Parse("long", longLinks, strings.Fields(settings+" nic.slots=16")...)
			if err != nil {
				t.Fatal(err)
			}
			digest := agrees(t, s, "nic:3", "nic:0")
			shows(t, s, digest, bugged(t, bug[0], bug[1], bug[2]), "nic:3")
		})
	}
}

func TestOver64SlotsInTheLoop(t *testing.T) {
	t.Parallel()
	load := func(slots string) *scenario.Scenario {
		s, err := scenario.Parse("long", longLinks, "traffic.main.sizes=[5]", "traffic.main.destinations=0-3", slots)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	fewer, err := runInLoop(t, load("nic.slots=65"), nil, false)
	if err != nil {
		t.Fatal(err)
	}
	if agrees(t, load("nic.slots=66"), "nic:3") == fewer.Digest {
		t.Error("the last slot makes no difference")
	}
}

// shows checks that a bug fails a checked run, and fails or changes a free one.
func shows(t *testing.T, s *scenario.Scenario, digest string, files fs.FS, place string) {
	_, err := runInLoop(t, s, files, false, place)
	if _, diverged := errors.AsType[*cosim.Mismatch](err); !diverged || fault.KindOf(err) != fault.Wrong {
		t.Errorf("%s, checked: %v", place, err)
	}
	r, err := runInLoop(t, s, files, true, place)
	if fault.KindOf(err) != fault.Wrong && (err != nil || r.Digest == digest) {
		t.Errorf("%s, free: the bug does not show (%v)", place, err)
	}
}

func load(t *testing.T, file, settings string) *scenario.Scenario {
	s, err := scenario.Load("../examples/studies/"+file, strings.Fields(settings)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// The study's arrivals, sped up: large tokens are followed by small ones, and the safe rate falls to its floor.
func TestTheJustitiaStudyInTheLoop(t *testing.T) {
	t.Parallel()
	s := load(t, "justitia/arrivals.toml", "cycles=14000 traffic.second.start=1000 traffic.latency.start=5000 "+
		"nic.justitia.period_us=4 nic.justitia.token_bytes=25000")
	digest := agrees(t, s, "nic:0", "switch:0")
	shows(t, s, digest, bugged(t, "nic_shaper.sv", "executable & has_token & due", "executable & due"), "nic:0")
}

// The study's tree at a smaller radix, with a leaf, and a switch in each kind of chain.
func TestThePhasesStudyInTheLoop(t *testing.T) {
	t.Parallel()
	s := load(t, "phases/tree.toml",
		"network.k=3 network.circuit.entries=6 cycles=2500 traffic.main.flows=2 traffic.main.message=200")
	digest := agrees(t, s, "nic:4", "switch:1", "switch:10", "switch:22")
	shows(t, s, digest, bugged(t, "circuit_router.sv", "? sideways_q :", "? '0 :"), "switch:10")

	// A NIC that runs free is held to its requests.
	_, err := runInLoop(t, s, bugged(t, "splitter.sv", "offset_q + limit", "offset_q + limit + 1'b1"), true, "nic:4")
	if fault.KindOf(err) != fault.Wrong || !strings.Contains(err.Error(), "of which it had taken") {
		t.Errorf("got %v", err)
	}
}

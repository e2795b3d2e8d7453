package scenario

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hwsim/hwmodel/topology"
	"hwsim/internal/must"
)

const smallClos = "[network]\ntopology = 'clos'\nradix = 8\nlevels = 3\n"

// linksDown compares a scenario's network with the whole one.
func linksDown(s *Scenario) []topology.Link {
	left := s.Fabric().Network.Links()
	whole := must.Get(s.Build("network.failed=0")).Fabric().Network.Links()
	return slices.DeleteFunc(whole, func(l topology.Link) bool { return slices.Contains(left, l) })
}

func TestFailuresAreNamedOrDrawnAndStored(t *testing.T) {
	for failed, want := range map[string]int{
		`[["switch:0", "switch:32"], ["s64", "S32"]]`: 2, `["switch:0", "switch:32"]`: 1,
		"0.05": 13, `"5%"`: 13, "1e-9": 1, "0": 0, "[]": 0,
	} {
		s := must.Get(Parse("s.toml", smallClos+"failed = "+failed))
		if down := linksDown(s); len(down) != want || failed[0] == '[' && want > 0 && down[0] != (topology.Link{0, 32}) {
			t.Errorf("%s takes out %v", failed, down)
		}
		stored := must.Get(s.Encode())
		again, err := Parse("s.toml", stored)
		if err != nil || !reflect.DeepEqual(again.Fabric(), s.Fabric()) || strings.Contains(stored, "failed") != (want > 0) {
			t.Errorf("%s: stored, it is another scenario: %v\n%s", failed, err, stored)
		}
	}
}

func TestTheSeedDrawsTheFailures(t *testing.T) {
	const text = smallClos + "routing = 'random'\nfailed = 0.02"
	drawn := func(overrides ...string) []topology.Link {
		return linksDown(must.Get(Parse("s.toml", text, overrides...)))
	}
	first, second := drawn(), drawn("seed=2")
	if slices.Equal(first, second) || !slices.Equal(first, drawn("seed=2", "network.failure_seed=1")) {
		t.Errorf("seed 1 takes out %v, and seed 2 %v", first, second)
	}
	reseeded := must.Get(Parse("s.toml", text))
	reseeded.Seed = 2
	if got := linksDown(must.Get(reseeded.Build())); !slices.Equal(got, second) {
		t.Errorf("seed 2, set in Go, takes out %v, want %v", got, second)
	}
	more := drawn("network.failed=0.04")
	if slices.ContainsFunc(first, func(l topology.Link) bool { return !slices.Contains(more, l) }) {
		t.Errorf("a larger share takes out %v, which lacks some of %v", more, first)
	}
}

func TestARowOfAFileFailsWhole(t *testing.T) {
	const rows = "from,to,rate\nh0,a,100G\nh1,b,100G\na,b,400G\na,b,400G\n"
	s, err := parseWith(t, topologyScenario, rows)
	if err == nil {
		s, err = s.Build(`network.failed=[["b", "a"]]`)
	}
	if err != nil || len(s.Fabric().Network.Links()) != 4 {
		t.Fatal(err)
	}
	_, err = s.Build(`network.failed=[["b", "a"], ["a", "b"]]`)
	if err == nil || !strings.Contains(err.Error(), "cuts off h1, on b") {
		t.Error(err)
	}
}

func TestImpossibleFailuresAreRefused(t *testing.T) {
	for failed, want := range map[string]string{
		`[["s1", "s32"], ["s1", "s33"], ["s1", "s34"], ["s1", "s35"]]`: "cuts off nic:4, nic:5, nic:6, nic:7, on switch:1",

		`[["nic:5", "s1"]]`:              "cuts off nic:5, on switch:1",
		`[["nic:5", "s0"]]`:              "no link joins nic:5 and s0",
		`[["s0", "s1"]]`:                 "switch:0 is linked to switch:32, switch:33, switch:34, switch:35",
		`[["s0", "s80"]]`:                "there is no switch:80",
		`[["s0", "s32"], ["s32", "s0"]]`: "named more often",
		`[["s0"]]`:                       "want pairs",
		`[[0, 32]]`:                      "want pairs",
		"3":                              "want pairs",
		"nan":                            "want pairs",
		"0.9":                            "falls apart",
	} {
		_, err := Parse("s.toml", smallClos+"failed = "+failed)
		message := fmt.Sprint(err)
		if !strings.Contains(message, "s.toml:5: network.failed: ") || !strings.Contains(message, want) {
			t.Errorf("%s: got %v, want %s", failed, err, want)
		}
	}
}

func TestRoutesGiveUpEvenLoadsRatherThanBeRefusedForLanes(t *testing.T) {
	const torus = "network = {topology = 'torus', k = 12, routing = 'random'}\ntraffic.message = 256"
	roomy, tight := must.Get(Parse("s.toml", torus)), must.Get(Parse("s.toml", torus, "switch.lanes=6"))
	network := tight.Fabric().Network
	if len(roomy.Notes()) != 0 || len(tight.Notes()) != 1 || network.DataLanes >= roomy.Fabric().Network.DataLanes {
		t.Errorf("%d lanes, and the notes %q", network.DataLanes, tight.Notes())
	}
	if cycle := network.Deadlock(network.DataLanes, true); cycle != nil || network.Ordered {
		t.Error(cycle)
	}
}

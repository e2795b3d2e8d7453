package main

import (
	"io"
	"math/bits"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/hwmodel"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/traffic"
	"hwsim/scenario"
)

func TestSerenaCarriesDiagonalTraffic(t *testing.T) {
	result, err := run("switch.arbiter=serena")
	if err != nil {
		t.Fatal(err)
	}
	t.Log(result.Traffic[0].Accepted)
	if result.Traffic[0].Accepted < 0.99 || result.Twin {
		t.Error("want 0.99 or more, and no RTL twin")
	}
}

func TestSerenaLeavesNoPacketBehind(t *testing.T) {
	result, err := run("switch.arbiter=serena", "switch.ports=5", "warmup=0",
		"traffic.main.pattern=uniform", "traffic.main.message=3", "traffic.main.stop=1000")
	if err != nil || result.Flits.InFlight != 0 {
		t.Errorf("%v: %+v", err, result)
	}
}

func TestGenRefusesWhatHasNoTwin(t *testing.T) {
	s, err := scenario.Parse("serena", diagonal, "switch.arbiter=serena")
	if err == nil {
		_, err = cosim.Generate(t.Context(), s, io.Discard, nil)
	}
	if err == nil || !strings.Contains(err.Error(), "no RTL twin") {
		t.Errorf("got %v", err)
	}
}

// A routing and a pattern are added in the same way.
func TestOwnRoutingAndPattern(t *testing.T) {
	hwmodel.Routings["highest"] = func(s *hwmodel.Switch, _ int, p *hwmodel.Packet) int {
		_, choices := s.Lookup(p.Destination)
		return bits.Len64(choices) - 1
	}
	traffic.Patterns["mirror"] = func(g *traffic.Group, _ *random.Stream) traffic.Pattern {
		return func(rank int, _ *random.Stream) int { return g.Destinations[len(g.Destinations)-1-rank] }
	}
	result, err := run("warmup=1000", "switch.buffer=16", "network.topology=fattree",
		"network.routing=highest", "traffic.main.pattern=mirror")
	if err != nil {
		t.Fatal(err)
	}
	// The four nodes of a leaf share its last link up.
	if g := result.Traffic[0]; g.Hops != 3 || g.Accepted < 0.249 || g.Accepted > 0.251 || result.Twin {
		t.Errorf("got %+v", g)
	}
}

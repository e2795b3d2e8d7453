package experiment_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/fault"
	"hwsim/scenario"
)

// overload is traffic at full load that stops, so that all of it must have ended long before the run does.
const overload = `warmup = 0
cycles = 2e6
switch.pipelined = true
traffic = [{name = "a", load = 1.0, stop = 1000}, {name = "b", load = 1.0, stop = 1000}]`

// overloadChoices has a row for each choice of settings.
var overloadChoices = [][]string{
	{
		"switch.ports=9", "network.topology=fattree network.k=3", "network.topology=clos network.radix=4",
		"network.topology=dragonfly network.a=2 network.h=1", "network.topology=flatfly network.k=3",
		"network.topology=mesh network.k=3", "network.topology=torus network.k=3 network.failed=0.1",
	},
	{
		"", "network.routing=random", "network.routing=ecmp", "network.routing=adaptive", "network.routing=lightest",
		"network.routing=valiant", "network.routing=ugal", "network.routing=circuit",
	},
	{"", "nic.protocol=srp", "nic.protocol=ecn", "nic.protocol=dcqcn", "nic.protocol=nscc"},
	{"", "", "network.link_latency=40"},
	{"", "", "switch.queues=fifo"},
	{"", "", "switch.lane_weights=[3,1]"},
	{
		"", "nic.packet=1", "nic.packet=256", // and the three kinds of buffer: no spare credits, no trains, and trains
		"nic.packet=8 switch.buffer=8", "nic.packet=8 switch.buffer=13", "nic.packet=8 switch.buffer=24",
	},
	{"traffic.a.sizes=[1]", "traffic.a.sizes=[1,2,3]", "traffic.a.sizes=[1,32]", "traffic.a.sizes=[4,300]"},
	{"traffic.b.message=2", "traffic.b.message=100"},
	{"", "traffic.b.destinations=0", "traffic.b.priority=1", "traffic.b.speculative=true"},
}

func TestOverloadedPipelinedFabricsDrain(t *testing.T) {
	const draws = 100
	dice, ran := rand.New(rand.NewPCG(17, 0)), 0
	for seed := range draws {
		settings := []string{fmt.Sprint("seed=", seed)}
		for _, choices := range overloadChoices {
			settings = append(settings, strings.Fields(choices[dice.IntN(len(choices))])...)
		}
		s, err := scenario.Parse(t.Name(), overload, settings...)
		if fault.KindOf(err) == fault.BadInput { // as for circuits on a mesh
			continue
		}
		if err != nil {
			t.Fatalf("%v: %v", settings, err)
		}
		r, err := experiment.Run(t.Context(), s, experiment.Options{})
		if err != nil {
			t.Fatalf("%v: %v", settings, err)
		}
		unfinished := r.Traffic[0].Unfinished + r.Traffic[1].Unfinished
		if r.Flits.Delivered == 0 || r.Flits.InFlight != 0 || unfinished != 0 {
			t.Errorf("%v: %d messages did not end, and the flits are %+v", settings, unfinished, r.Flits)
		}
		ran++
	}
	if ran < draws/2 {
		t.Errorf("only %d of %d scenarios are possible", ran, draws)
	}
}

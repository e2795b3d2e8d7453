package experiment_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// Three groups overload node 0, each in its own lane, and the last from three sources.
const rivals = `
warmup = 3000
cycles = 150000
switch = {ports = 8, buffer = 128, lane_weights = [5, 2, 1]}
traffic = [
  {name = "a", lane = 0, sources = 1, destinations = 0, load = 1.0},
  {name = "b", lane = 1, sources = 2, destinations = 0, load = 1.0},
  {name = "c", lane = 2, sources = "3-5", destinations = 0, load = 1.0},
]`

func runLanes(t *testing.T, text, settings string) *experiment.Result {
	s, err := scenario.Parse("lanes", text, strings.Fields(settings)...)
	if err != nil {
		t.Fatal(err)
	}
	return must.Get(experiment.Run(t.Context(), s, experiment.Options{}))
}

func TestSharesFollowTheWeights(t *testing.T) {
	weighted := []float64{5.0 / 8, 2.0 / 8, 1.0 / 8}
	const mixed = "traffic.a.message=3 traffic.b.message=32 traffic.c.message=7 "
	for settings, want := range map[string][]float64{
		"":                                  weighted,
		mixed:                               weighted,
		mixed + "switch.arbiter=pim":        weighted,
		mixed + "switch.arbiter=wavefront":  weighted,
		mixed + "switch.pipelined=true":     weighted,
		mixed + "switch.queues=fifo":        weighted,
		mixed + "switch.speedup=2":          weighted,
		mixed + "network.link_latency=10":   weighted,
		"switch.lane_weights=[1,1,1]":       {1.0 / 3, 1.0 / 3, 1.0 / 3},
		"switch.lane_weights=[1,2,97]":      {0.01, 0.02, 0.97},
		"traffic.a.load=0.1":                {0.1, 0.6, 0.3}, // what one leaves, the others share
		"traffic.b.lane=0 traffic.c.lane=1": {5.0 / 7, 2.0 / 7, 0},
		mixed + "network.topology=fattree network.k=2 network.levels=3": weighted,
	} {
		r := runLanes(t, rivals, settings)
		for lane, got := range r.ByLane {
			if math.Abs(got.Accepted-want[lane]) > 0.01 || math.Abs(got.Share-want[lane]) > 0.01 {
				t.Errorf("%s: lane %d has %.4f, a share of %.4f; want %.4f", settings, lane, got.Accepted, got.Share, want[lane])
			}
		}
		if len(r.ByLane) != len(want) {
			t.Errorf("%s: there are results for %d lanes", settings, len(r.ByLane))
		}
	}
}

// A lane's turn always follows the other lanes', which leave the matcher's pointer in the same place.
func TestTheInputsOfALightLaneAllGetTheirTurn(t *testing.T) {
	const long = "traffic.a.message=8 traffic.b.message=8 traffic.c.message=8"
	for _, settings := range []string{
		"", long, "switch.pipelined=true", "switch.pipelined=true " + long, "switch.arbiter=wavefront",
		"traffic.c.sources=3-7", "switch.speedup=2", "switch.lane_weights=[1,1,1]",
	} {
		if light := runLanes(t, rivals, settings).Traffic[2]; light.Fairness < 0.9 || light.Starved != nil {
			t.Errorf("%s: its sources have a fairness of %.3f, and %v starve", settings, light.Fairness, light.Starved)
		}
	}
}

func TestALaneCarriesTheGroupThatChoseIt(t *testing.T) {
	const text = `
cycles = 5000
traffic = [{lane = 2, load = 0.1}, {lane = 0, load = 0.2, message = 4}, {lane = 1, load = 0.3, priority = 1}]`
	r := runLanes(t, text, "")
	// Each class has three lanes, and the higher priority's come first.
	groups := map[int]int{1: 2, 3: 1, 5: 0}
	for _, lane := range r.ByLane {
		var want experiment.GroupResult
		if group, chosen := groups[lane.Lane]; chosen {
			want = r.Traffic[group]
		}
		sameLatency := fmt.Sprint(lane.NetworkLatency) == fmt.Sprint(want.NetworkLatency)
		if math.Abs(lane.Accepted-want.Accepted*float64(r.Nodes)) > 1e-9 || !sameLatency || lane.Class != lane.Lane/3 {
			t.Errorf("got %+v, want the figures of %+v", lane, want)
		}
	}
	if len(r.ByLane) != 6 {
		t.Errorf("there are results for %d lanes, want 6", len(r.ByLane))
	}
}

func TestAChosenLaneLeavesRoomForSteps(t *testing.T) {
	const text = "cycles = 3000\nnetwork.topology = 'dragonfly'\ntraffic = [{lane = 1, load = 0.2}]"
	r := runLanes(t, text, "")
	if r.Lanes != 3 || r.ByLane[0].Accepted != 0 || r.ByLane[1].Accepted == 0 || r.ByLane[2].Accepted == 0 {
		t.Errorf("got %+v, want flows that begin in lane 1, and may step to lane 2", r.ByLane)
	}
	for settings, says := range map[string]string{
		"switch.lanes=2":                     "cannot begin in lane 1",
		"switch.lanes=2 traffic.main.lane=2": "lanes 0 to 1",
		"traffic.main.lane=16":               "want 0 to 15",
	} {
		if _, err := scenario.Parse("lanes", text, strings.Fields(settings)...); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("%s: got %v, want an error with %q", settings, err, says)
		}
	}
}

func TestLaneZeroIsNotTheSameAsNoChoice(t *testing.T) {
	s := must.Get(scenario.Parse("lanes", "cycles = 1000\nswitch.lanes = 2\ntraffic = [{lane = 0}]"))
	s = must.Get(scenario.Parse("stored", must.Get(s.Encode())))
	shareOfLane1 := func() float64 {
		return must.Get(experiment.Run(t.Context(), s, experiment.Options{})).ByLane[1].Share
	}
	stored := shareOfLane1()
	*s.Traffic[0].Lane = 1
	moved := shareOfLane1()
	s.Traffic[0].Lane = nil
	if spread := shareOfLane1(); stored != 0 || moved != 1 || math.Abs(spread-0.5) > 0.05 {
		t.Errorf("lane 1 has shares of %g, %g and %g; want none, all and half", stored, moved, spread)
	}
}

package experiment_test

import (
	"fmt"
	"strings"
	"testing"

	"hwsim/fault"
	"hwsim/scenario"
)

const pipelined = "warmup = 5000\ncycles = 15000\nswitch = {pipelined = true, buffer = 252}\n[[traffic]]\nload = 1.0"

// Run with -v for the measured values.
func TestAPipelinedSwitchSaturatesHighAtEverySize(t *testing.T) {
	mixes := []string{"[1,2,3,4]", "[1,32]", "[1,8]", "[3,9,27]"}
	for _, size := range []int{1, 2, 3, 4, 5, 8, 9, 32} {
		mixes = append(mixes, fmt.Sprintf("[%d]", size))
	}
	for _, ports := range []int{4, 16} {
		for _, sizes := range mixes {
			got := run(t, pipelined, fmt.Sprintf("switch.ports=%d traffic.main.sizes=%s", ports, sizes)).Traffic[0].Accepted
			t.Logf("%d ports, sizes %s: %.3f", ports, sizes, got)
			if got < 0.85 {
				t.Errorf("%d ports accept %.3f with sizes %s, want 0.85", ports, got, sizes)
			}
		}
	}
}

func TestOneFlowFillsAPipelinedLink(t *testing.T) {
	for _, settings := range []string{"message=1", "message=2", "message=3", "message=4", "message=4 switch.queues=fifo"} {
		const flow = "switch.ports=2 traffic.main.sources=0 traffic.main.destinations=1 traffic.main.outstanding=32 "
		backlog := strings.TrimSuffix(pipelined, "load = 1.0")
		if got := run(t, backlog, flow+"traffic.main."+settings).Traffic[0].Accepted; got < 0.9995 {
			t.Errorf("%s: the flow gets %.4f of its link", settings, got)
		}
	}
}

func TestThePipelineAddsItsStagesToEachHop(t *testing.T) {
	const idle = "cycles = 20000\nnetwork = {topology = 'fattree', k = 2, levels = 2}\n[[traffic]]\n" +
		"load = 0.001\nsources = '0'\ndestinations = '3'"
	for routing, stages := range map[string]int64{"minimal": 8, "random": 12} {
		settings := "network.routing=" + routing
		short := run(t, idle, settings).Traffic[0].Latency.Min
		long := run(t, idle, settings+" switch.pipelined=true").Traffic[0].Latency.Min
		if long-short != 3*stages {
			t.Errorf("%s: three switches take %d cycles more, want %d", routing, long-short, 3*stages)
		}
	}
}

func TestWeightsShareAPipelinedOutput(t *testing.T) {
	const twoLanes = `switch = {pipelined = true, ports = 3, lane_weights = [3, 1]}
traffic = [{name = "a", load = 1.0, sources = "0", destinations = "2", lane = 0},
	{name = "b", load = 1.0, sources = "1", destinations = "2", lane = 1}]`
	for _, size := range []int{1, 4, 32} {
		r := run(t, twoLanes, fmt.Sprintf("traffic.a.message=%d traffic.b.message=%[1]d", size))
		if a, b := r.Traffic[0].Accepted, r.Traffic[1].Accepted; a < 0.73 || b < 0.23 {
			t.Errorf("with %d flits the lanes get %.3f and %.3f, want 0.75 and 0.25", size, a, b)
		}
	}
}

func TestWhatCannotBePipelinedIsRefused(t *testing.T) {
	for setting, reason := range map[string]string{
		"switch.arbiter=pim":       "counts the requests",
		"switch.arbiter=wavefront": "every diagonal",
		"switch.iterations=2":      "waits for the accepts",
		"switch.speedup=2":         "second plane",
	} {
		_, err := scenario.Parse(t.Name(), pipelined, setting)
		if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want the reason %q", setting, err, reason)
		}
	}
}

// A hot spot has outputs favour inputs of every class, while packets are dropped and marked around them.
func TestPipelinedFabricsOutlastAHotSpot(t *testing.T) {
	const hotSpot = `warmup = 0
cycles = 30000
switch = {pipelined = true, buffer = 128}
network = {topology = "fattree", k = 4, levels = 2, routing = "random"}
traffic = [{name = "hot", load = 0.5, destinations = "0", message = 128}, {name = "rest", load = 0.7, message = 70}]`
	for _, settings := range []string{"srp nic.packet=8", "srp switch.queues=fifo", "ecn", "ecn switch.queues=fifo"} {
		r := run(t, hotSpot, "nic.protocol="+settings)
		if hot, rest := r.Traffic[0].Accepted, r.Traffic[1].Accepted; hot < 0.02 || rest < 0.02 {
			t.Errorf("%s: the hot spot gets %.3f, and the rest %.3f", settings, hot, rest)
		}
	}
}

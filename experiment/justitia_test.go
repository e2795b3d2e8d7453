package experiment

import (
	"math"
	"strings"
	"testing"

	"hwsim/scenario"
)

func runJustitia(t *testing.T, file, settings string) *Result {
	t.Helper()
	overrides := strings.Fields("warmup=375000 cycles=3750000 " + settings)
	s, err := scenario.Load("../examples/studies/justitia/"+file, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	r, err := Run(t.Context(), s, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestTheSafeRateFollowsTheReferenceFlow(t *testing.T) {
	const most, step = 0.95 * 48, 0.008 // Gb/s
	for _, c := range []struct {
		name, file, settings string
		safe, floor          float64
	}{
		{"a target that is missed", "latency_bandwidth.toml", "", most / 2, most / 2},
		{"a target that is met", "latency_bandwidth.toml", "nic.justitia.target_us=9", most, most / 2},
		{"a weight", "latency_bandwidth.toml", "traffic.bandwidth.weight=3", most * 3 / 4, most * 3 / 4},
		{"the latency application has left", "latency_bandwidth.toml", "traffic.latency.stop=2000000", most, most},
		{"only the receiver knows of the others", "incast.toml", "", most / 5, most / 5},
		{"it sends elsewhere", "incast.toml", "traffic.latency.destinations=5", most, most},
	} {
		d := runJustitia(t, c.file, c.settings).Justitia[0]
		if math.Abs(d.SafeGbps-c.safe) > 1e-9 || math.Abs(d.FloorGbps-c.floor) > 1e-9 {
			t.Errorf("%s: %+v, want %v above %v", c.name, d, c.safe, c.floor)
		}
	}
	// Once the cause of the misses has gone, and they have left the window,
	// the rate climbs by a step in each of about 360 periods.
	const halted = "nic.justitia.samples=50 traffic.bandwidth.halt=1000000 traffic.bandwidth.message=600"
	d := runJustitia(t, "latency_bandwidth.toml", halted).Justitia[0]
	if steps := d.SafeGbps / step; d.FloorGbps != 0 || steps < 360+most/2/step || *d.ReferenceP99 > 2 {
		t.Errorf("after the misses: %+v", d)
	}
}

// Each anomaly has one cause, and goes with it.
func TestTheAnomaliesComeFromTheMechanisms(t *testing.T) {
	ratio := func(r *Result) float64 { return r.Traffic[1].Gbps / r.Traffic[0].Gbps }
	median := func(r *Result) float64 { return r.Traffic[0].LatencyUs.P50 }
	millions := func(r *Result) float64 { return r.Traffic[0].MessagesPerSecond / 1e6 }
	const alone = "traffic.bandwidth.start=2e12"
	for _, c := range []struct {
		file, settings string
		measure        func(*Result) float64
		low, high      float64
	}{
		{"two_bandwidth.toml", "traffic.second.message=62500000", ratio, 1.1, 1.2},
		{"two_bandwidth.toml", "traffic.second.message=62500000 nic.rdma.wake_ns=0", ratio, 1, 1.03},
		{"latency_bandwidth.toml", "", median, 2.3, 2.6},
		{"latency_bandwidth.toml", "nic.rdma.turn_bytes=512", median, 1.25, 1.45},
		{"throughput_bandwidth.toml", alone + " traffic.throughput.batch=1", millions, 14.9, 15.1},
		{"throughput_bandwidth.toml", alone + " traffic.throughput.queue_pairs=8 cycles=400000", millions, 30, 31.3},
	} {
		if got := c.measure(runJustitia(t, c.file, "nic.isolation=none "+c.settings)); got < c.low || got > c.high {
			t.Errorf("%s with %s: %v, want %v to %v", c.file, c.settings, got, c.low, c.high)
		}
	}
	const named = "nic.isolation=none traffic.latency.class="
	digest := func(class string) string { return runJustitia(t, "latency_bandwidth.toml", named+class).Digest }
	if digest("latency") != digest("bandwidth") {
		t.Error("the NIC knows an application's class")
	}
}

// The NIC's own turns would give every token to the queue pair that follows the latency application's.
func TestNoQueuePairOfAnApplicationStarves(t *testing.T) {
	l := runJustitia(t, "latency_bandwidth.toml", "traffic.bandwidth.queue_pairs=4").Traffic[1].Latency
	if float64(l.Max) > 1.1*float64(l.Min) {
		t.Errorf("equal messages take %+v cycles", l)
	}
}

func TestSharesAreEqual(t *testing.T) {
	const second = "traffic.second.start=0 traffic.second.stop=2e12 "
	for _, c := range []struct{ name, file, settings string }{
		{"in a run that is shorter than a large token", "two_bandwidth.toml", "warmup=0 cycles=50000"},
		{"though one sleeps through its turns", "arrivals.toml", second + "traffic.latency.start=0"},
		{
			"though the NIC's turns favour one", "two_bandwidth.toml",
			"warmup=4500000 cycles=7500000 traffic.first.message=2048 traffic.first.outstanding=4",
		},
	} {
		groups := runJustitia(t, c.file, c.settings).Traffic
		if first, second := groups[len(groups)-2].Gbps, groups[len(groups)-1].Gbps; !(math.Abs(second/first-1) < 0.03) {
			t.Errorf("%s: %v and %v Gb/s", c.name, first, second)
		}
	}
}

// The pacer and the injection scheduler each choose among an application's queue pairs.
func TestJustitiaAndRatesDoNotWaitForEachOther(t *testing.T) {
	const trace = "cycle,source,destination,flits\n0,0,1,30000\n0,0,2,10000\n0,0,3,20000\n"
	if r, _ := runFlows(t, tracedPhases, trace, "nic.isolation=justitia"); r.Completion == nil {
		t.Errorf("the phase does not end: %+v", r.Flits)
	}
}

func TestANewcomerGetsItsShareAtOnce(t *testing.T) {
	const late = "warmup=3750000 traffic.second.start=3750000 traffic.second.message=62500000"
	r := runJustitia(t, "two_bandwidth.toml", late)
	if first, second := r.Traffic[0].Gbps, r.Traffic[1].Gbps; math.Abs(second/first-1) > 0.05 {
		t.Errorf("%v and %v Gb/s", first, second)
	}
}

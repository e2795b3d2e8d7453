package experiment_test

import (
	"math"
	"runtime"
	"testing"

	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

func TestAPermutationRunsAtFullLoadWithoutWaiting(t *testing.T) {
	r := run(t, "[[traffic]]\npattern = 'permutation'\nload = 1.0", "")
	if g := r.Traffic[0]; r.Saturated || g.Accepted != 1 || g.Latency.Max != zeroLoadLatency {
		t.Errorf("got %+v", g)
	}
}

func TestCreditsLimitALongLink(t *testing.T) {
	// A credit can be used again 2 x 20 + 6 cycles after the NIC spent it.
	r := run(t, "[[traffic]]\npattern = 'permutation'\nload = 1.0", "switch.buffer=11 network.link_latency=20")
	if got := r.Traffic[0].Accepted; math.Abs(got-11.0/46) > 0.001 {
		t.Errorf("accepted %.4f, want 11/46", got)
	}
}

const zeroLoadNetwork = 5

const reservedTraffic = "switch.ttw = 50\n[[traffic]]\nsources = '0-7'\ndestinations = '0-3'\nload = 0.35\n"

func TestSpeculationTakesOnlyWhatIsLeft(t *testing.T) {
	const flood = "[[traffic]]\nname = 'flood'\nsources = '8-15'\ndestinations = '0-3'\nload = 0.5\nspeculative = true\n"
	for _, arbiter := range []string{"islip", "pim", "wavefront"} {
		alone := run(t, reservedTraffic, "switch.arbiter="+arbiter).Traffic[0]
		r := run(t, reservedTraffic+flood, "switch.arbiter="+arbiter)
		reserved, speculative := r.Traffic[0], r.Traffic[1]
		t.Logf("%s: reserved latency %.3f alone and %.3f flooded; the flood gets %.3f, loses %.3f, and waits at most %d",
			arbiter, alone.Latency.Mean, reserved.Latency.Mean,
			speculative.Accepted, speculative.Dropped, speculative.NetworkLatency.Max-zeroLoadNetwork)
		if reserved.Latency.Mean >= 1.05*alone.Latency.Mean || reserved.Dropped != 0 {
			t.Error("the flood harms reserved traffic")
		}
		if speculative.NetworkLatency.Max != 50+zeroLoadNetwork || speculative.Accepted < 0.05 || speculative.Dropped < 0.1 {
			t.Error("want a flood that fills the gaps, uses its whole budget and no more, and loses the rest")
		}
	}
}

func TestPriority(t *testing.T) {
	const text = "[[traffic]]\nsources = '0-3'\ndestinations = 9\n" +
		"[[traffic]]\nsources = 4\ndestinations = 9\nload = 0.7\npriority = 1"
	r := run(t, text, "")
	low, high := r.Traffic[0], r.Traffic[1]
	if high.Latency.Max != zeroLoadLatency || math.Abs(low.Accepted-0.3/4) > 0.002 || low.Fairness < 0.999 {
		t.Errorf("high %+v, low %+v", high, low)
	}
}

func TestSaturationIsReportedOnlyWhenReal(t *testing.T) {
	const incast = "traffic.main.destinations=0 "
	for want, cases := range map[bool][]string{
		true: {
			"switch.queues=fifo traffic.main.load=0.61",
			incast + "traffic.main.load=0.065",
			incast + "traffic.main.load=0.068 traffic.main.message=32 traffic.main.pattern=bursty seed=2",
			incast + "traffic.main.load=0.066 traffic.main.message=256",
			incast + "traffic.main.load=0.064 traffic.main.message=32",
			"traffic.main.load=1 traffic.main.message=32 switch.queues=fifo",
		},
		false: {
			"switch.queues=fifo traffic.main.load=0.59",
			"switch.iterations=1 traffic.main.load=0.95",
			"traffic.main.pattern=bursty traffic.main.load=0.7",
			"traffic.main.message=256 traffic.main.load=0.7",
			incast + "traffic.main.load=0.055 traffic.main.message=32",
			"warmup=0 cycles=10",
			"warmup=0 cycles=300 network.link_latency=100",
			"traffic.main.load=0",
		},
	} {
		for _, settings := range cases {
			r := run(t, "", settings)
			if r.Saturated != want || want && r.Traffic[0].Latency != nil {
				t.Errorf("%s: saturated is %t with latency %v", settings, r.Saturated, r.Traffic[0].Latency)
			}
		}
	}
}

func TestResultsDependOnTheSeedAlone(t *testing.T) {
	digest := func(settings string) string { return run(t, "cycles = 2000\nswitch.arbiter = 'pim'", settings).Digest }
	if first := digest(""); first != digest("window=100") || first == digest("seed=2") {
		t.Error("want the same digest for the same seed, and another for another")
	}
}

func TestSeriesFollowsAGroupThatStartsAndStops(t *testing.T) {
	const text = "warmup = 0\ncycles = 3500\nwindow = 1000\n[[traffic]]\nstart = 1000\nstop = 1900"
	series := run(t, text, "").Traffic[0].Series
	if len(series) != 4 {
		t.Fatalf("got %+v", series)
	}
	before, during, after := series[0], series[1], series[3]
	if before.Latency != nil || math.Abs(during.Accepted-0.45) > 0.02 || during.Cycle != 1000 || after.Accepted != 0 {
		t.Errorf("got %+v", series)
	}
}

// Once the buffers are full, even a saturated run allocates nothing.
func TestSteadyStateAllocatesNothing(t *testing.T) {
	for _, text := range []string{
		"switch.buffer = 64\nswitch.queues = 'fifo'\n[[traffic]]\nload = 1.0\nmessage = 40",
		"nic.protocol = 'srp'\nnetwork.topology = 'fattree'\n[[traffic]]\noutstanding = 3\nmessage = 100",
		"switch.buffer = 8\n[[traffic]]\n[[traffic]]\nload = 0.9\nspeculative = true",
	} {
		s, err := scenario.Parse("steady", text, "cycles=1e9")
		if err != nil {
			t.Fatal(err)
		}
		f := fabric.New(s.Fabric())
		_, first := f.Advance(200_000)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, second := f.Advance(200_000)
		runtime.ReadMemStats(&after)
		if first != nil || second != nil {
			t.Fatal(first, second)
		}
		// A list or histogram may still meet a new record now and then.
		allocations, bytes := after.Mallocs-before.Mallocs, after.TotalAlloc-before.TotalAlloc
		if allocations > 50 || bytes > 1<<20 {
			t.Errorf("%d allocations of %d bytes in 200000 cycles of\n%s", allocations, bytes, text)
		}
	}
}

func TestAShortOverloadAfterAWarmUpIsSaturated(t *testing.T) {
	if r := run(t, "", "switch.queues=fifo warmup=2000 cycles=5000 traffic.main.load=0.65"); !r.Saturated {
		t.Errorf("got %+v", r.Traffic[0])
	}
}

func TestLongPathsAreNotTakenForSaturation(t *testing.T) {
	for _, settings := range []string{
		"network.topology=dragonfly network.global_latency=300 network.routing=valiant " +
			"warmup=500 cycles=2000 traffic.main.load=0.1",
		"network.link_latency=500 switch.buffer=4096 warmup=5000 cycles=1000 traffic.main.load=0.05 seed=3",
	} {
		if run(t, "", settings).Saturated {
			t.Errorf("%s is called saturated", settings)
		}
	}
}

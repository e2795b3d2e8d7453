package experiment_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/scenario"
)

func run(t testing.TB, text, overrides string) *experiment.Result {
	t.Helper()
	s, err := scenario.Parse(t.Name(), text, strings.Fields(overrides)...)
	if err != nil {
		t.Fatal(err)
	}
	r, err := experiment.Run(t.Context(), s, experiment.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if f := r.Flits; f.Injected != f.Delivered+f.Dropped+f.InFlight {
		t.Errorf("flits are not conserved: %+v", f)
	}
	return r
}

const zeroLoadLatency = 8

// Saturation throughputs must be within 0.01. Run with -v for the measured values.
func TestReferenceSaturation(t *testing.T) {
	cases := map[string]float64{
		"switch.arbiter=pim switch.iterations=1":                                                1 - math.Pow(15.0/16, 16),
		"switch.iterations=1 switch.buffer=65536":                                               0.997,
		"switch.ports=64 switch.iterations=6 traffic.main.pattern=diagonal switch.buffer=65536": 0.830,
		"switch.ports=64 switch.queues=fifo":                                                    0.586,
	}
	// Karol, Hluchyj and Morgan, 1987.
	for i, throughput := range []float64{0.7500, 0.6825, 0.6552, 0.6399, 0.6302, 0.6234, 0.6184} {
		cases[fmt.Sprint("switch.queues=fifo switch.ports=", i+2)] = throughput
	}
	for settings, want := range cases {
		t.Run(settings, func(t *testing.T) {
			t.Parallel()
			got := run(t, "[[traffic]]\nload = 1.0", settings).Traffic[0].Accepted
			t.Logf("measured %.4f, reference %.4f", got, want)
			if math.Abs(got-want) > 0.01 {
				t.Fail()
			}
		})
	}
}

// Waits must be within 3%, and no shorter than with output queueing.
func TestReferenceWaits(t *testing.T) {
	for _, c := range []struct {
		ports, iterations int
		load, wait        float64
	}{
		{16, 1, 0.5, 1.30}, {16, 1, 0.9, 113}, {16, 2, 0.8, 4.59}, {16, 4, 0.9, 9.76},
		{64, 7, 0.5, 0.756}, {64, 7, 0.7, 2.08}, {64, 7, 0.8, 3.88}, {64, 7, 0.9, 9.61}, {64, 7, 0.95, 22.0},
	} {
		settings := fmt.Sprintf("switch.ports=%d switch.iterations=%d traffic.main.load=%g", c.ports, c.iterations, c.load)
		t.Run(settings, func(t *testing.T) {
			t.Parallel()
			r := run(t, "cycles = 200000", settings)
			if r.Saturated {
				t.Fatal("saturated")
			}
			got := r.Traffic[0].Latency.Mean - zeroLoadLatency
			bound := float64(c.ports-1) / float64(c.ports) * c.load / (2 * (1 - c.load))
			t.Logf("measured %.4g, reference %.4g, bound %.3g", got, c.wait, bound)
			if math.Abs(got/c.wait-1) > 0.03 || got < bound {
				t.Fail()
			}
		})
	}
}

// One output serves its queues as one queue would, so the closed form holds exactly.
func TestOneOutputWaitsAsQueueingTheorySays(t *testing.T) {
	const sources, load = 16.0, 0.8
	for _, arbiter := range []string{"islip", "pim", "wavefront"} {
		r := run(t, "cycles = 1e6\n[[traffic]]\ndestinations = 3\nload = 0.05", "switch.arbiter="+arbiter)
		got := r.Traffic[0].Latency.Mean - zeroLoadLatency
		if want := (sources - 1) / sources * load / (2 * (1 - load)); math.Abs(got/want-1) > 0.03 {
			t.Errorf("%s: the wait is %.3f, want %.3f", arbiter, got, want)
		}
	}
}

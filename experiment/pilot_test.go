package experiment_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/internal/must"
	"hwsim/scenario"
)

const (
	smallSwitch = "switch.ports = 4\n"
	phases      = "[[traffic]]\nname = 'work'\npattern = 'permutation'\nphases = 3\nmessage = 4096\n"
	background  = "[[traffic]]\nname = 'rest'\nload = 0.2\nmessage = 4\n"
)

func lengthsOf(r *experiment.Result) string {
	return fmt.Sprintf(" warmup=%d cycles=%d", r.Warmup, r.Cycles)
}

func TestTheLengthsThatARunFoundRepeatIt(t *testing.T) {
	for _, c := range []struct{ text, settings string }{
		{smallSwitch, ""},
		{smallSwitch, "cycles=777 window=100"},
		{smallSwitch, "warmup=123 traffic.main.message=40 switch.speedup=2 switch.output_buffer=4096"},
		{smallSwitch, "traffic.main.start=30000 nic.protocol=srp traffic.main.message=70 traffic.main.load=0.3"},
		{smallSwitch, "traffic.main.stop=5000"},
		{smallSwitch + phases, ""},
		{smallSwitch + phases + background, "window=1000"},
	} {
		found := run(t, c.text, c.settings)
		given := run(t, c.text, c.settings+lengthsOf(found))
		if a, b := must.Get(json.Marshal(found)), must.Get(json.Marshal(given)); string(a) != string(b) {
			t.Errorf("%s%s found\n%s\nbut given the same lengths\n%s", c.text, c.settings, a, b)
		}
	}
}

func TestThreadsDoNotChangeTheLengthsFound(t *testing.T) {
	const tree = "network = {topology = 'fattree', k = 8, levels = 4, link_latency = 4}\n" +
		"nic.protocol = 'srp'\n[[traffic]]\n"
	for _, traffic := range []string{
		"sources = '0-99'\nload = 0.01\nstop = 3000",
		"pattern = 'shift'\nshift = 999\nphases = 1\nmessage = 70",
	} {
		s := must.Get(scenario.Parse("threads", tree+traffic))
		var results [2]string
		for i := range results {
			r := must.Get(experiment.Run(t.Context(), s, experiment.Options{Threads: 1 + 3*i}))
			results[i] = string(must.Get(json.Marshal(r)))
		}
		if results[0] != results[1] {
			t.Errorf("one thread gives\n%s\nand four\n%s", results[0], results[1])
		}
	}
}

func TestAnEasyRunEndsEarly(t *testing.T) {
	r := run(t, "", "")
	if g := r.Traffic[0]; !g.Steady || r.Warmup+r.Cycles >= 110_000 || *g.Interval.Latency > 0.01*g.Latency.Mean {
		t.Errorf("%s: %+v", lengthsOf(r), g)
	}
}

func TestLengthsThatAProgramSetsAreObeyed(t *testing.T) {
	s := must.Get(scenario.Parse("set", smallSwitch))
	s.Warmup, s.Cycles = 12, 345
	if r := must.Get(experiment.Run(t.Context(), s, experiment.Options{})); r.Warmup != 12 || r.Cycles != 345 {
		t.Error(lengthsOf(r))
	}
}

// The messages of a closed loop are all made at once, so latency climbs until the last of those has arrived.
func TestASlowWarmUpIsFound(t *testing.T) {
	const text = "switch.ports = 2\n[[traffic]]\nsources = 0\ndestinations = 1\noutstanding = 2000\nmessage = 32"
	for _, settings := range []string{"", "cycles=600000"} {
		r := run(t, text, settings)
		if g := r.Traffic[0]; !g.Steady || math.Abs(g.Latency.Mean/64_000-1) > 0.001 { // by Little's law
			t.Errorf("%s: a latency of %v, and %q", lengthsOf(r), g.Latency.Mean, g.Doubt)
		}
	}
	if g := run(t, text, "warmup=10000 cycles=100000").Traffic[0]; g.Steady {
		t.Errorf("a cold run is steady, with a latency of %v", g.Latency.Mean)
	}
}

func TestTheWarmUpOutlastsALateStartAndLongLinks(t *testing.T) {
	for _, settings := range []string{"traffic.main.start=50000", "network.link_latency=10000 switch.buffer=32768"} {
		r := run(t, smallSwitch, settings)
		if g := r.Traffic[0]; !g.Steady || math.Abs(g.Accepted-0.5) > 0.006 {
			t.Errorf("%s:%s accepted %v, and %q", settings, lengthsOf(r), g.Accepted, g.Doubt)
		}
	}
}

func TestFiniteWorkIsMeasuredWhole(t *testing.T) {
	r := run(t, smallSwitch+phases, "")
	g := r.Traffic[0]
	if r.Warmup != 0 || r.Cycles != *r.Completion+1 || g.Accepted < 0.99 || !g.Steady || g.Unfinished != 0 {
		t.Errorf("%s: %+v", lengthsOf(r), g)
	}
	r = run(t, smallSwitch+phases+background, "traffic.work.message=50000")
	if flits := r.Traffic[0].Accepted * float64(r.Cycles); math.Abs(flits-150_000) > 0.5 || r.Completion == nil {
		t.Errorf("beside other traffic, %v flits of each source were measured in%s", flits, lengthsOf(r))
	}
	r = run(t, smallSwitch, "traffic.main.stop=3000")
	if g := r.Traffic[0]; r.Warmup != 0 || g.Accepted != g.Offered || math.Abs(g.Offered-0.5) > 0.02 || !g.Steady {
		t.Errorf("a group that stops:%s: %+v", lengthsOf(r), g)
	}
}

func TestFiniteWorkThatGivenLengthsCutIsNotSteady(t *testing.T) {
	if g := run(t, smallSwitch+phases, "cycles=5000").Traffic[0]; g.Steady || g.Unfinished != 8 {
		t.Errorf("got %+v", g)
	}
	g := run(t, smallSwitch+phases, "warmup=10000").Traffic[0]
	if g.Steady || !strings.Contains(g.Doubt, "8 of its 12") {
		t.Errorf("got %+v", g)
	}
}

func TestUnfinishedMessagesAreCounted(t *testing.T) {
	r := run(t, incast(100, 1.5), "warmup=0 cycles=20000")
	g := r.Traffic[0]
	made := math.Round(g.Offered * 4 * 20000 / 100)
	if delivered := float64(r.Flits.Delivered / 100); float64(g.Unfinished) != made-delivered || g.Unfinished < 50 {
		t.Errorf("%d are unfinished, of %v made and %v delivered", g.Unfinished, made, delivered)
	}
}

func TestHugeMessagesInAShortRunAreNeitherSteadyNorSaturated(t *testing.T) {
	const webSearch = "[[traffic]]\nload = 0.3\nsizes = [94, 875, 24219, 218750]\nweights = [30, 30, 30, 10]"
	for seed := range 20 {
		g := run(t, webSearch, fmt.Sprint("warmup=10000 cycles=100000 seed=", seed)).Traffic[0]
		if g.Steady || g.Saturated {
			t.Errorf("seed %d: %+v", seed, g)
		}
	}
}

func TestTheBudgetEndsARunThatCannotBeSteady(t *testing.T) {
	r := run(t, smallSwitch, "traffic.main.load=1e-8")
	var text strings.Builder
	must.Succeed(r.WriteText(&text))
	if r.Steady || !r.BudgetSpent || r.Cycles > 1e9 || !strings.Contains(text.String(), "NOT STEADY: main") {
		t.Error(text.String())
	}
}

func TestALoadOverTheBoundIsSaturatedInAnyRun(t *testing.T) {
	g := run(t, incast(2048, 1.08), "warmup=0 cycles=1000").Traffic[0]
	if !g.Saturated || g.Bound.Load != 0.25 {
		t.Errorf("got %+v", g)
	}
}

// Two groups overload one link together, so that neither's bound tells. Only one source of the first feels it.
func TestOneOverloadedSourceSaturatesItsGroup(t *testing.T) {
	const text = "switch.ports = 64\n" +
		"[[traffic]]\nsources = '0-62'\ndestinations = '0-62'\npattern = 'shift'\nload = 0.1\n" +
		"[[traffic]]\nname = 'hog'\nsources = 63\ndestinations = 1\nload = 0.95\npriority = 1"
	if r := run(t, text, "warmup=10000 cycles=100000"); !r.Traffic[0].Saturated || r.Traffic[1].Saturated {
		t.Errorf("saturated: %t and %t", r.Traffic[0].Saturated, r.Traffic[1].Saturated)
	}
}

func TestUsageCoversARunThatFindsItsLength(t *testing.T) {
	for _, text := range []string{smallSwitch + phases, incast(64, 0.5)} {
		s := must.Get(scenario.Parse("usage", text))
		r := must.Get(experiment.Run(t.Context(), s, experiment.Options{Samples: 100}))
		bounds, flits := r.Usage.Cycles, 0.0
		for _, link := range r.Usage.Links {
			for i, busy := range link.Busy {
				if strings.HasPrefix(link.From, "nic") {
					flits += float64(busy) * float64(bounds[i+1]-bounds[i])
				}
			}
		}
		spans := len(bounds) - 1
		missing := math.Abs(flits - float64(r.Flits.Injected))
		if spans != 100 || bounds[spans] != r.Warmup+r.Cycles || missing > 256 {
			t.Errorf("%d spans to %d hold %v flits, of %d in%s", spans, bounds[spans], flits, r.Flits.Injected, lengthsOf(r))
		}
	}
}

package experiment_test

import (
	"slices"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/scenario"
)

// On a fat tree of 16 nodes, every other one overloads node 1 from cycle 8000.
const onset = `warmup = 2000
cycles = 30000
window = 2000
switch.buffer = 128
network = {topology = "fattree", routing = "random"}
nic = {packet = 8, ecn = {queue = 64, period = 40, step = 2, idle = 4}, srp = {n_min = 16, epsilon = 0.5}}
[[traffic]]
name = "rest"
sources = "0-15,!0-15:2"
destinations = "0-15,!1"
load = 0.5
message = 8
[[traffic]]
name = "hot"
sources = "0-15:2"
destinations = 1
load = 0.45
message = 100
start = 8000
`

func TestRecoveryFromAHotSpot(t *testing.T) {
	calm := run(t, onset, "traffic.hot.load=0 window=500").Traffic[0].Recovery
	if calm.Depth < 0.05 || calm.Depth > 4*calm.Noise || *calm.Time != 0 || calm.Relief != nil {
		t.Errorf("without a hot spot: %v", calm)
	}
	lasting := run(t, onset, "").Traffic[0].Recovery
	if lasting.Onset != 8000 || lasting.Depth < 0.3 || lasting.Time != nil {
		t.Errorf("with a lasting one: %v", lasting)
	}
	if early := run(t, onset, "traffic.hot.start=0").Traffic[0].Recovery; early.Level < 0.49 || early.Depth < 0.3 {
		t.Errorf("with one from reset: %v", early)
	}
	// Node 1 needs 3.6 times as long for the messages as they took to make.
	stopped := run(t, onset, "traffic.hot.stop=12000").Traffic[0].Recovery
	outlasts := *stopped.Outlasts
	if *stopped.Relief != 12000 || outlasts < 6000 || outlasts > 14000 || *stopped.Time != outlasts+4000 {
		t.Errorf("with one that stops: %v", stopped)
	}
	halted := run(t, onset, "traffic.hot.halt=12000").Traffic[0].Recovery
	if *halted.Relief != 12000 || *halted.Outlasts > 2000 {
		t.Errorf("with one that is halted: %v", halted)
	}
}

func TestAProtocolThatStartsLate(t *testing.T) {
	for _, protocol := range []string{"ecn", "srp"} {
		settings := "traffic.hot.load=0.25 nic.protocol=" + protocol
		prompt, never := run(t, onset, settings).Traffic[0], run(t, onset, settings+" nic.protocol_start=1e9")
		late := run(t, onset, settings+" nic.protocol_start=16000").Traffic[0]
		if never.Flits.Dropped > 0 || never.Traffic[0].Recovery.Time != nil || prompt.Recovery.Depth > 0.15 {
			t.Errorf("%s: at once %v; never %v", protocol, prompt.Recovery, never.Traffic[0].Recovery)
		}
		alike := func(a, b experiment.Point) bool { return a.Accepted == b.Accepted }
		same := slices.EqualFunc(late.Series[:7], never.Traffic[0].Series[:7], alike)
		if r := late.Recovery; !same || r.Time == nil || *r.Time < 8000 {
			t.Errorf("%s, late: %v; the same until then: %t", protocol, r, same)
		}
	}
	if run(t, onset, "nic.protocol=ecn nic.protocol_start=1e9").Digest != run(t, onset, "").Digest {
		t.Error("ECN acts before its start")
	}
}

func TestUsageAndDistribution(t *testing.T) {
	s, err := scenario.Parse("usage", onset, "warmup=0", "cycles=10001")
	if err != nil {
		t.Fatal(err)
	}
	r, err := experiment.Run(t.Context(), s, experiment.Options{Samples: 50})
	if err != nil || r.Digest != run(t, onset, "warmup=0 cycles=10001 window=0").Digest || len(r.Usage.Cycles) != 51 {
		t.Fatal("sampling fails, or changes the run:", err)
	}
	var flits float64
	for _, l := range r.Usage.Links {
		for i, busy := range l.Busy {
			if strings.HasPrefix(l.To, "nic") {
				flits += float64(busy) * float64(r.Usage.Cycles[i+1]-r.Usage.Cycles[i])
			}
		}
		switch {
		case slices.Max(l.Busy) > 1 || (l.Buffer == nil) != strings.HasPrefix(l.To, "nic"),
			l.To == "nic:1" && (l.Busy[38] != 0 || l.Busy[48] != 1),
			l.From == "nic:4" && (l.Buffer[38] != 0 || l.Buffer[49] < 0.85):
			t.Errorf("%+v", l)
		}
	}
	if extra := flits - float64(r.Flits.Delivered+r.Packets.Control); extra < -20 || extra > 200 {
		t.Errorf("links to NICs carried %.0f flits, and %+v", flits, r.Flits)
	}
	g := run(t, "cycles = 2000", "").Traffic[0]
	var count, sum int64
	for _, bin := range g.Distribution {
		count, sum = count+bin.Count, sum+bin.Count*bin.Latency
	}
	if float64(sum)/float64(count) != g.Latency.Mean || g.Distribution[0].Latency != g.Latency.Min {
		t.Errorf("the distribution %v is not that of %+v", g.Distribution, g.Latency)
	}
}

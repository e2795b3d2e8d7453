package experiment_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/internal/textfile"
)

// The targets for SRP on the 256-node fat tree. Run with -v for the measured values.

func hotSpot(t *testing.T) (network, traffic string) {
	text, err := textfile.Read("../examples/hotspot.toml")
	if err != nil {
		t.Fatal(err)
	}
	at := strings.Index(text, "[[traffic]]")
	return text[:at], text[at:]
}

func TestSRPShieldsBystandersFromAHotSpot(t *testing.T) {
	t.Parallel()
	network, traffic := hotSpot(t)
	undisturbed := run(t, network+traffic, "nic.protocol=none traffic.hot.load=0").Traffic[1].Accepted
	for _, protocol := range []string{"none", "ecn", "srp"} {
		r := run(t, network+traffic, "nic.protocol="+protocol)
		kept, busy, fairness := r.Traffic[1].Accepted/undisturbed, 40*r.Traffic[0].Accepted, r.Traffic[0].Fairness
		t.Logf("%s: the rest keep %.3f; the hot node is %.3f busy, with Jain's index %.4f", protocol, kept, busy, fairness)
		if protocol == "none" && kept > 0.5 || protocol == "srp" && (kept < 0.97 || busy < 0.9 || fairness < 0.95) {
			t.Fail()
		}
	}
}

func TestASuddenHotSpotDisturbsLessWithSRPThanECN(t *testing.T) {
	t.Parallel()
	network, traffic := hotSpot(t)
	const window = 1000
	settings := fmt.Sprint("warmup=20000 cycles=80000 traffic.hot.start=20000 window=", window, " nic.protocol=")
	worst, lasts := map[string]float64{}, map[string]int{}
	for _, protocol := range []string{"ecn", "srp"} {
		calm := run(t, network+traffic, settings+protocol+" traffic.hot.load=0").Traffic[1].Series
		for i, p := range run(t, network+traffic, settings+protocol).Traffic[1].Series {
			ratio := *p.Latency / *calm[i].Latency
			worst[protocol] = max(worst[protocol], ratio)
			if ratio > 1.5 {
				lasts[protocol] += window
			}
		}
		t.Logf("%s: the rest's latency rises at most %.2f times, and by over half for %d cycles",
			protocol, worst[protocol], lasts[protocol])
	}
	if worst["srp"] >= worst["ecn"] || lasts["srp"] >= lasts["ecn"] {
		t.Fail()
	}
}

func TestSRPCostsLittleOnUniformTraffic(t *testing.T) {
	t.Parallel()
	network, _ := hotSpot(t)
	uniform := func(protocol string, flits int, load float64) *experiment.Result {
		const settings = "warmup=20000 cycles=50000 nic.protocol=%s traffic.main.message=%d traffic.main.load=%g"
		return run(t, network, fmt.Sprintf(settings, protocol, flits, load))
	}
	for load, most := range map[float64]float64{0.1: 1.15, 0.3: 1.15, 0.5: 1.30} {
		ratio := uniform("srp", 256, load).Traffic[0].Latency.Mean / uniform("none", 256, load).Traffic[0].Latency.Mean
		if t.Logf("load %g: %.3f times the latency", load, ratio); ratio > most {
			t.Fail()
		}
	}
	if accepted := uniform("srp", 256, 1).Traffic[0].Accepted; accepted < 0.85 {
		t.Errorf("at full load it accepts %.3f", accepted)
	} else {
		t.Logf("at full load it accepts %.3f", accepted)
	}
	if uniform("srp", 32, 0.5).Digest != uniform("none", 32, 0.5).Digest {
		t.Error("one-packet messages do not run exactly as without SRP")
	}
}

// Without speculation to fill the gaps, reservations alone leave epsilon free.
func TestReservationsLeaveTheirHeadroom(t *testing.T) {
	const text = "switch.ttw = 0\nnic.protocol = 'srp'\n" +
		"[[traffic]]\nsources = '1-15'\ndestinations = 0\nmessage = 2048\nload = 1.0"
	for _, epsilon := range []float64{0.25, 0.5} {
		r := run(t, text, fmt.Sprint("nic.srp.overtaking=nack nic.srp.epsilon=", epsilon))
		busy := 15 * r.Traffic[0].Accepted
		if math.Abs(busy-1/(1+epsilon)) > 0.01 || r.Traffic[0].Fairness < 0.99 {
			t.Errorf("epsilon %g: the node is %.3f busy, with Jain's index %.3f", epsilon, busy, r.Traffic[0].Fairness)
		}
	}
}

package experiment_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

var transports = []string{"dcqcn", "nscc"}

func TestAnIncastIsFairAndSparesBystanders(t *testing.T) {
	text, err := os.ReadFile("../examples/incast.toml")
	if err != nil {
		t.Fatal(err)
	}
	for _, protocol := range append(transports, "none") {
		r := run(t, string(text), "nic.protocol="+protocol)
		incast, bystanders := r.Traffic[0], r.Traffic[1]
		busy, kept := 16*incast.Accepted, bystanders.Accepted/bystanders.Offered
		t.Logf("%s: the hot link is %.3f busy, Jain's index is %.3f, and bystanders keep %.3f",
			protocol, busy, incast.Fairness, kept)
		if controlled := busy >= 0.85 && incast.Fairness >= 0.9 && kept >= 0.95; controlled != (protocol != "none") {
			t.Errorf("%s: want that only with a protocol", protocol)
		}
	}
}

// Four flows join one after another and leave in the same order. Each spell's second half is measured.
func TestFlowsThatJoinAndLeaveGetEqualShares(t *testing.T) {
	const flows, spell = 4, 10 // ms
	var text strings.Builder
	text.WriteString("network = {topology = 'clos', radix = 4, levels = 3, routing = 'ecmp', link_rate = '100Gb/s', " +
		"link_latency = '1us'}\nswitch.width = 512\nnic.packet = '4KiB'\n")
	for flow := range flows {
		fmt.Fprintf(&text, "[[traffic]]\nsources = [%d]\ndestinations = [0]\nmessage = '64KiB'\noutstanding = 8\n"+
			"start = '%dms'\nstop = '%dms'\n", 2+4*flow, flow*spell, (flows+flow)*spell)
	}
	for _, protocol := range transports {
		for _, step := range []int{1, 3, 5} {
			first, last := max(step-flows+1, 0), min(step, flows-1)
			settings := fmt.Sprintf("nic.protocol=%s warmup=%dms cycles=%dms", protocol, step*spell+spell/2, spell/2)
			var sum, squares float64
			for _, group := range run(t, text.String(), settings).Traffic[first : last+1] {
				sum += group.Accepted
				squares += group.Accepted * group.Accepted
			}
			jain := sum * sum / squares / float64(last-first+1)
			t.Logf("%s: together they get %.3f, and Jain's index is %.3f", settings, sum, jain)
			if sum < 0.85 || jain < 0.9 {
				t.Error("want 0.85 and 0.9")
			}
		}
	}
}

func TestTransportsFillALinkOfAnyLength(t *testing.T) {
	for name, network := range permutations {
		for _, protocol := range transports {
			for _, latency := range []int{1, 2000} {
				for _, size := range [][2]int{{64, 16384}, {16, 256}} {
					settings := fmt.Sprintf("network.link_latency=%d network.global_latency=%[1]d warmup=%d cycles=%d "+
						"nic.packet=%d traffic.main.message=%d traffic.main.outstanding=%d "+
						"network.routing=minimal nic.protocol=%s %s",
						latency, 10000+30*latency, 20000+30*latency, size[0], size[1], 100000/size[1], protocol, network)
					if got := run(t, "traffic.pattern = 'shift'", settings).Traffic[0].Accepted; got < 0.85 {
						t.Errorf("%s, %s: it carries %.3f", name, settings, got)
					}
				}
			}
		}
	}
}

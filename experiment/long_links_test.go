package experiment_test

import (
	"flag"
	"fmt"
	"testing"
)

var allLinks = flag.Bool("all-links", false, "try the defaults on more lengths of link, and log what they carry")

// permutations are those that no two flows share a link in, on their preferred routes.
var permutations = map[string]string{
	"one switch":   "switch.ports=4 traffic.main.shift=1",
	"two levels":   "network.topology=fattree traffic.main.shift=4",
	"three levels": "network.topology=fattree network.k=2 network.levels=3 traffic.main.shift=4",
	"flatfly":      "network.topology=flatfly network.k=3 network.p=1 traffic.main.shift=4 traffic.main.sources=0-2",
	"dragonfly":    "network.topology=dragonfly traffic.main.shift=13 traffic.main.sources=0,24,48",
}

func TestTheDefaultsFillALinkOfAnyLength(t *testing.T) {
	latencies, sizes := []int{1, 2000}, [][2]int{{64, 16384}, {32, 256}}
	if *allLinks {
		latencies = []int{1, 5, 14, 50, 250, 781, 2000}
		sizes = append(sizes, [2]int{256, 16384}, [2]int{8, 4096}, [2]int{64, 1000})
	}
	protocols := map[string]float64{"nic.protocol=none": 0.97, "nic.protocol=srp": 0.8, "nic.protocol=ecn": 0.85}
	for name, network := range permutations {
		for protocol, least := range protocols {
			if protocol == "nic.protocol=ecn" && name != "dragonfly" { // which has one minimal path
				protocol += " network.routing=random"
			}
			for _, latency := range latencies {
				for _, size := range sizes {
					settings := fmt.Sprintf("network.link_latency=%d network.global_latency=%[1]d warmup=%d cycles=%d "+
						"nic.packet=%d traffic.main.message=%d traffic.main.outstanding=%d %s",
						latency, 10000+30*latency, 40000+30*latency, size[0], size[1], 100000/size[1], protocol)
					got := run(t, "traffic.pattern = 'shift'", network+" "+settings).Traffic[0].Accepted
					if *allLinks {
						t.Logf("%.3f %s, %s", got, name, settings)
					}
					if got < least {
						t.Errorf("%s, %s: it carries %.3f, want %v", name, settings, got, least)
					}
				}
			}
		}
	}
}

func TestShortMessagesOnLongLinks(t *testing.T) {
	const tree = "network.topology=fattree network.link_latency=781 warmup=20000 cycles=40000 nic.packet=64 " +
		"traffic.main.shift=4 traffic.main.load=0.8 traffic.main.message=65 "
	for settings, carried := range map[string]bool{
		"network.routing=random":              true,
		"network.routing=random nic.slots=64": false,
		"nic.protocol=srp":                    true,
		"nic.protocol=srp nic.srp.window=1":   false,
	} {
		if got := run(t, "traffic.pattern = 'shift'", tree+settings).Traffic[0].Accepted; got > 0.78 != carried {
			t.Errorf("%s: it carries %.3f of 0.8", settings, got)
		}
	}
}

// Hosts with applications or phases post a long message in pieces too.
func TestEveryKindOfHostFillsALongLinkWithSRP(t *testing.T) {
	const link = "switch.ports=2 network.link_latency=1000 nic.protocol=srp warmup=20000 cycles=40000 "
	for _, settings := range []string{
		"traffic.main.outstanding=1 traffic.main.queue_pairs=2",
		"traffic.main.outstanding=2 nic.profile=rdma",
		"traffic.main.outstanding=2 nic.protocol_start=5000",
		"traffic.main.phases=1",
	} {
		if got := run(t, "traffic = {pattern = 'shift', message = 100000}", link+settings).Traffic[0].Accepted; got < 0.8 {
			t.Errorf("%s: it carries %.3f", settings, got)
		}
	}
}

func TestBystandersAreProtectedOnLongLinks(t *testing.T) {
	const hotSpot = `
warmup = 250000
cycles = 100000
network = {topology = "fattree", k = 6, link_latency = 781, routing = "random"}
traffic = [
	{name = "hot", sources = "6-35:3", destinations = 0, load = 0.4, message = 256},
	{name = "rest", sources = "1-35,!6-35:3", destinations = "1-35", load = 0.4, message = 256},
]`
	const senders = 10
	for protocol, leastHot := range map[string]float64{"none": 0.99, "srp": 0.94, "ecn": 0.5} {
		r := run(t, hotSpot, "nic.protocol="+protocol)
		hot, rest := senders*r.Traffic[0].Accepted, r.Traffic[1].Accepted/0.4
		if hot < leastHot || (rest > 0.95) != (protocol != "none") {
			t.Errorf("%s: the hot node is %.2f busy, and bystanders keep %.2f", protocol, hot, rest)
		}
	}
}

package main

import (
	"fmt"
)

// feature is a change to a plain scenario.
type feature struct{ name, text, settings string }

const (
	speculation = "[[traffic]]\n[[traffic]]\nspeculative = true\n"
	justitia    = `nic = {profile = 'rdma', isolation = 'justitia'}
[[traffic]]
[[traffic]]
class = 'latency'
outstanding = 1
`
)

// featuresTable sets scenarios of every kind beside the plain ones.
func (b *bench) featuresTable() {
	t := newTarget("Any feature against the plain case, per packet-hop", atMost, 2, times)
	header("`run`, one thread", "ns per packet-hop", "MB", "against the plain case, "+t.String())
	family := func(name, plain string, features ...feature) {
		sides := []side{b.run("", plain)}
		for _, f := range features {
			sides = append(sides, b.run(f.text, plain+" "+f.settings))
		}
		best := race(0.6, sides...)
		row("**"+name+"**", whole(best[0].hopCost()), best[0].memory(), "")
		for i, f := range features {
			run := best[i+1]
			row(f.name, whole(run.hopCost()), run.memory(), b.judge(t, run.hopCost()/best[0].hopCost()))
		}
	}
	family("16 ports, one-flit packets, load 0.5", "cycles=2e5",
		feature{"7 ports", "", "switch.ports=7 cycles=4e5"},
		feature{"61 ports", "", "switch.ports=61 cycles=5e4"},
		feature{"16 lanes", "", "switch.lanes=16"},
		feature{"512-bit flits", "", "switch.width=512"},
		feature{"PIM", "", "switch.arbiter=pim"},
		feature{"wavefront", "", "switch.arbiter=wavefront"},
		feature{"speedup 2", "", "switch.speedup=2"},
		feature{"speculation", speculation, "traffic.main.load=0.4 cycles=1e5"},
		feature{"bursts", "", "traffic.main.burst=16"},
		feature{"saturated", "", "traffic.main.load=1 cycles=1e5"},
		feature{"saturated FIFOs", "", "traffic.main.load=1 switch.queues=fifo"},
		feature{"nearly idle: load 0.001", "", "traffic.main.load=0.001 cycles=1e8"},
		feature{"a time series", "", "window=100"},
	)
	family("fat tree, 256 nodes, 256-flit messages, load 0.4", tree256+"traffic.main.message=256 cycles=8e4",
		feature{"SRP", "", "nic.protocol=srp"},
		feature{"ECN", "", "nic.protocol=ecn"},
		feature{"DCQCN", "", "nic.protocol=dcqcn"},
		feature{"NSCC", "", "nic.protocol=nscc"},
		feature{"the RDMA profile", "", "nic.profile=rdma"},
		feature{"Justitia", justitia, ""},
		feature{"adaptive routing", "", "network.routing=adaptive"},
		feature{"circuits, with phases and rates", "", "network.routing=circuit nic.rates=phase " +
			"traffic.main.pattern=permutation traffic.main.phases=8 traffic.main.message=4096"},
		feature{"all-to-all, on 64 queue pairs", "", "traffic.main.pattern=all-to-all"},
		feature{"a ring all-reduce", "", "traffic.main.pattern=all-reduce traffic.main.message=65536 cycles=14e4"},
		feature{"saturated", "", "traffic.main.load=1 cycles=4e4"},
		feature{"a hot spot",
			"[[traffic]]\n[[traffic]]\nsources = '0-39'\ndestinations = 255\nload = 0.1\nmessage = 256\n", "cycles=3e5"},
		feature{"nearly idle: load 0.001", "", "traffic.main.load=0.001 cycles=4e7"},
		feature{"a trace of a million messages", "", fmt.Sprint(b.trace(1, 1e6, 0), " cycles=1e6")},
		feature{"a CSV row for every message", "", "--messages=" + b.path("messages.csv")},
	)
	family("dragonfly, 1,056 nodes, 32 flits, load 0.4", dragonfly+"warmup=0 cycles=15000",
		feature{"Valiant routing", "", "network.routing=valiant"},
		feature{"UGAL routing", "", "network.routing=ugal"},
	)
}

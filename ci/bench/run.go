package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"hwsim/experiment"
	"hwsim/internal/must"
)

// Scenarios are settings as --set takes them, with spaces between. A later one overrides an earlier.
const (
	fabric    = "switch.buffer=512 switch.iterations=1 traffic.main.load=0.4 traffic.main.message=32 "
	tree256   = fabric + "network.topology=fattree network.routing=random network.k=16 "
	tree4096  = tree256 + "network.levels=3 "
	tree32768 = tree4096 + "network.k=32 "
	dragonfly = fabric + "network.topology=dragonfly network.p=4 network.a=8 network.h=4 " +
		"network.link_latency=10 network.global_latency=100 "
)

// scenarioFile returns a scenario's file, and the arguments that apply its settings.
// Settings that begin with -- are flags of the command.
func (b *bench) scenarioFile(text, settings string) []string {
	file := must.Get(os.CreateTemp(b.scratch, "*.toml"))
	must.Get(file.WriteString(text))
	arguments := []string{must.Get(file.Name(), file.Close())}
	for setting := range strings.FieldsSeq(settings) {
		if !strings.HasPrefix(setting, "--") {
			setting = "--set=" + setting
		}
		arguments = append(arguments, setting)
	}
	return arguments
}

// run returns a side that runs a scenario, on one thread unless its settings have --jobs.
func (b *bench) run(text, settings string) side {
	return b.command(append([]string{"run", "--json", "--jobs=1"}, b.scenarioFile(text, settings)...)...)
}

// result returns what a run printed.
func (t timing) result() (r experiment.Result) {
	must.Succeed(json.Unmarshal([]byte(t.output), &r))
	return r
}

// cycleRate returns a run's cycles per second.
func (t timing) cycleRate() float64 {
	r := t.result()
	return float64(r.Warmup+r.Cycles) / t.seconds
}

// hopCost returns a run's nanoseconds per packet-hop: one packet of any kind that crosses one switch.
func (t timing) hopCost() float64 {
	r := t.result()
	return 1e9 * t.seconds / float64(r.Packets.Hops)
}

func (b *bench) threadsTable() {
	// Where the default is one thread, the two sides are the same but for the machine's noise.
	large := newTarget("One run of 4,096 nodes or more, two threads against one", atLeast, 1.6, times)
	never := newTarget("A smaller run, two threads against one, allowing 5% for noise", atLeast, 0.95, times)
	header("`run`, with equal digests", "one thread", "two threads", "target", "ratio")
	for _, c := range []struct {
		name, settings string
		target         *target
	}{
		{"16 ports", "cycles=4e5", never},
		{"fat tree, 256 nodes", tree256 + "cycles=2e5", never},
		{"dragonfly, 1,056 nodes", dragonfly + "cycles=2e4", never},
		{"fat tree, 4,096 nodes", tree4096 + "warmup=0 cycles=12000", large},
		{"fat tree, 32,768 nodes", tree32768 + "warmup=0 cycles=3000", large},
	} {
		best := race(2, b.run("", c.settings), b.run("", c.settings+" --jobs=2"))
		if one, two := best[0].result().Digest, best[1].result().Digest; one != two {
			panic(fmt.Sprintf("%s: the digest is %s on one thread, and %s on two", c.name, one, two))
		}
		row(c.name, duration(best[0].seconds), duration(best[1].seconds),
			c.target.String(), b.judge(c.target, best[0].seconds/best[1].seconds))
	}
}

func (b *bench) growthTable() {
	header("`run`, one thread", "first", "second", "target", "ratio")
	compare := func(name string, t *target, first, second float64, format func(float64) string) {
		row(name, format(first), format(second), t.String(), b.judge(t, second/first))
	}
	best := race(2, b.run("", tree256+"cycles=3e5"), b.run("", tree32768+"warmup=0 cycles=3000"))
	compare("ns per packet-hop: 256 nodes, and 32,768",
		newTarget("Time per packet-hop, 32,768 nodes against 256", atMost, 3, times),
		best[0].hopCost(), best[1].hopCost(), whole)

	spells := func(gap int64) side {
		return b.run("", fmt.Sprint(tree256, b.trace(1000, 500, gap), " cycles=", 1001*gap))
	}
	best = race(1.5, spells(2000), spells(2e5))
	compare("1,000 spells of traffic: in 2 million cycles, and in 200 million",
		newTarget("The same traffic with a hundred times the idle time", atMost, 1.1, times),
		best[0].seconds, best[1].seconds, duration)

	memory := newTarget("Memory for ten times the cycles", atMost, 1.1, times)
	for _, c := range []struct {
		name, settings string
		cycles         int
	}{
		{"16 ports", "", 2e5},
		{"256 nodes with SRP", tree256 + "traffic.main.message=256 nic.protocol=srp ", 5e4},
		{"dragonfly, 1,056 nodes", dragonfly, 1e4},
	} {
		best = race(0, b.run("", fmt.Sprint(c.settings, "cycles=", c.cycles)),
			b.run("", fmt.Sprint(c.settings, "cycles=", 10*c.cycles)))
		compare(fmt.Sprintf("MB, %s: %s cycles, and ten times that", c.name, whole(float64(c.cycles))),
			memory, best[0].megabytes, best[1].megabytes, whole)
	}
}

// trace writes one for 256 nodes, and returns the settings that play it. It has spells of
// that many 32-flit messages at load 0.4, which begin a period apart.
func (b *bench) trace(spells, messages, period int64) (settings string) {
	const nodes, flits, load = 256, 32, 0.4
	file := must.Get(os.CreateTemp(b.scratch, "*.csv"))
	w, draws := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 1))
	fmt.Fprintln(w, "cycle,source,destination,flits")
	for spell := range spells {
		for message := range messages {
			cycle := spell*period + int64(float64(message)*flits/nodes/load)
			fmt.Fprintf(w, "%d,%d,%d,%d\n", cycle, draws.IntN(nodes), draws.IntN(nodes), flits)
		}
	}
	must.Succeed(errors.Join(w.Flush(), file.Close()))
	return "warmup=0 traffic.main.pattern=trace traffic.main.file=" + file.Name()
}

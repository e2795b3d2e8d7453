package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"

	"hwsim/experiment"
)

// runCase is one network under uniform traffic, as hwsim and as BookSim 2 describe it.
type runCase struct {
	name, scenario, booksim string
	rounds                  int // of whatever is slow
}

const booksimCommon = `routing_delay = 0; vc_allocator = piggyback; speculative = 1;
traffic = uniform; injection_rate_uses_flits = 1;
sim_type = latency; latency_thres = 100000.0; warmup_periods = 1; max_samples = 3;
`

// oneSwitch is, to BookSim, a one-stage butterfly with a virtual channel per output.
func oneSwitch(ports, iterations int, load float64) runCase {
	return runCase{
		fmt.Sprintf("%d ports, load %g, iSLIP x%d", ports, load, iterations),
		fmt.Sprintf("switch = {ports = %d, iterations = %d}\ntraffic = [{load = %g}]", ports, iterations, load),
		fmt.Sprintf(`topology = fly; n = 1; k = %[1]d; routing_function = dest_tag; num_vcs = %[1]d; noq = 1; vc_buf_size = 1024;
sw_allocator = islip(%[2]d); packet_size = 1; injection_rate = %[3]g; sample_period = 10000;`, ports, iterations, load),
		2,
	}
}

func fabricScenario(network string, flits int) string {
	return fmt.Sprintf("cycles = 20000\nswitch = {buffer = 512, iterations = 1}\nnetwork = {%s}\ntraffic = [{load = 0.4, message = %d}]\n", network, flits)
}

func fabric(name, network, booksim string, flits int) runCase {
	return runCase{
		name, fabricScenario(network, flits),
		fmt.Sprintf("%s num_vcs = 2; vc_buf_size = 512; sw_allocator = islip(1); packet_size = %d; injection_rate = 0.4; sample_period = 1000;", booksim, flits),
		1,
	}
}

const (
	fatTree          = "topology = 'fattree', routing = 'random', "
	dragonfly        = "topology = 'dragonfly', p = 4, a = 8, h = 4, link_latency = 10, global_latency = 100"
	booksimDragonfly = "topology = dragonflynew; k = 4; n = 1; routing_function = min;"
)

var (
	switchCases = []runCase{oneSwitch(16, 1, 0.5), oneSwitch(16, 1, 0.9), oneSwitch(16, 4, 0.9), oneSwitch(64, 1, 0.5), oneSwitch(64, 4, 0.9)}
	fabricCases = []runCase{
		fabric("fat tree, 256 nodes, 32 flits", fatTree+"k = 16, levels = 2", "topology = fattree; k = 16; n = 2; routing_function = nca;", 32),
		fabric("fat tree, 4,096 nodes, 32 flits", fatTree+"k = 16, levels = 3", "topology = fattree; k = 16; n = 3; routing_function = nca;", 32),
		fabric("dragonfly, 1,056 nodes, 32 flits", dragonfly, booksimDragonfly, 32),
		fabric("dragonfly, 1,056 nodes, 4 flits", dragonfly, booksimDragonfly, 4),
	}
)

// run times a scenario on one thread.
func (b bench) run(scenario string, rounds int) (t timing, r experiment.Result) {
	t = race(rounds, b.command("run", b.file("run.toml", scenario), "--jobs", "1", "--json"))[0]
	return t, must(r, json.Unmarshal([]byte(t.output), &r))
}

// lastFigure returns the number that BookSim last printed after a label.
func lastFigure(output, label string) float64 {
	matches := regexp.MustCompile(label+` ([\d.]+)`).FindAllStringSubmatch(output, -1)
	return must(strconv.ParseFloat(matches[len(matches)-1][1], 64))
}

func (b bench) runTable(cases []runCase) {
	const booksimSuccess = 255
	booksim := os.Getenv("BOOKSIM")
	if booksim == "" {
		fmt.Println("\n$BOOKSIM is not set, so there is no ratio to BookSim 2.")
	}
	header("`run`, one thread", "cycles/s", "MB", "hops", "accepted", "BookSim 2: cycles/s", "MB", "hops", "accepted", "ratio")
	product := 1.0
	for _, c := range cases {
		t, r := b.run(c.scenario, 2*c.rounds+1)
		ours := float64(r.Warmup+r.Cycles) / t.seconds
		fmt.Printf("| %s | %.0f | %.0f | %.3f | %.3f |", c.name, ours, t.megabytes, r.Traffic[0].Hops, r.Traffic[0].Accepted)
		if booksim == "" {
			fmt.Println(" | | | | |")
			continue
		}
		t = race(c.rounds, func() timing {
			return timed(booksimSuccess, booksim, b.file("booksim.cfg", booksimCommon+c.booksim+"\n"))
		})[0]
		theirs := lastFigure(t.output, "Time taken is") / t.seconds
		fmt.Printf(" %.0f | %.0f | %.3f | %.3f | %.1fx |\n", theirs, t.megabytes,
			lastFigure(t.output, "Hops average ="), lastFigure(t.output, "Accepted flit rate average ="), ours/theirs)
		product *= ours / theirs
	}
	if booksim != "" {
		fmt.Printf("\nGeometric mean: %.1fx.\n", math.Pow(product, 1/float64(len(cases))))
	}
}

// costTable sets SRP and a far larger fabric beside the plain case.
func (b bench) costTable() {
	header("`run`, one thread, load 0.4", "ns per packet", "against the first", "MB")
	const tree = fatTree + "k = 16, levels = 2"
	var plain float64
	for _, c := range []runCase{
		{name: "fat tree, 256 nodes, 256-flit messages", scenario: fabricScenario(tree, 256), rounds: rounds},
		{name: "the same with SRP, counting its control packets", rounds: rounds, scenario: "nic.protocol = 'srp'\n" + fabricScenario(tree, 256)},
		{name: "fat tree, 32,768 nodes, 32 flits", rounds: 1, scenario: "warmup = 0\n" + fabricScenario(fatTree+"k = 32, levels = 3", 32)},
	} {
		t, r := b.run(c.scenario, c.rounds)
		cost := 1e9 * t.seconds / float64(r.Packets.Data+r.Packets.Control)
		if plain == 0 {
			plain = cost
		}
		fmt.Printf("| %s | %.0f | %.2fx | %.0f |\n", c.name, cost, cost/plain, t.megabytes)
	}
}

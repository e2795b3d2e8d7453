package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strconv"

	"hwsim/internal/must"
)

// network is one under uniform traffic, as hwsim and as BookSim 2 describe it.
type network struct{ name, settings, booksim string }

const booksimCommon = `routing_delay = 0; vc_allocator = piggyback; speculative = 1;
traffic = uniform; injection_rate_uses_flits = 1;
sim_type = latency; latency_thres = 100000.0; warmup_periods = 1; max_samples = 3;
`

// oneSwitch is, to BookSim, a one-stage butterfly with a virtual channel per output.
func oneSwitch(ports, iterations int, load float64) network {
	return network{
		fmt.Sprintf("%d ports, load %g, iSLIP x%d", ports, load, iterations),
		fmt.Sprintf("switch.ports=%d switch.iterations=%d traffic.main.load=%g", ports, iterations, load),
		fmt.Sprintf(`topology = fly; n = 1; k = %[1]d; routing_function = dest_tag;
num_vcs = %[1]d; noq = 1; vc_buf_size = 1024;
sw_allocator = islip(%[2]d); packet_size = 1; injection_rate = %[3]g; sample_period = 10000;`, ports, iterations, load),
	}
}

func oneFabric(name, settings, booksim string, flits int) network {
	return network{
		fmt.Sprintf("%s, %d flits", name, flits), fmt.Sprint(settings, "cycles=20000 traffic.main.message=", flits),
		fmt.Sprintf(`%s num_vcs = 2; vc_buf_size = 512; sw_allocator = islip(1);
packet_size = %d; injection_rate = 0.4; sample_period = 1000;`, booksim, flits),
	}
}

func (b *bench) switchTable() {
	booksimHeader()
	b.againstBookSim(newTarget("`run`, one switch, against BookSim 2: each case", atLeast, 20, times),
		newTarget("`run`, one switch, against BookSim 2: geometric mean", atLeast, 40, times),
		oneSwitch(16, 1, 0.5), oneSwitch(16, 1, 0.9), oneSwitch(16, 4, 0.9), oneSwitch(64, 1, 0.5), oneSwitch(64, 4, 0.9))
}

func (b *bench) fabricTable() {
	const theirTree = "topology = fattree; k = 16; routing_function = nca; "
	const theirDragonfly = "topology = dragonflynew; k = 4; n = 1; routing_function = min;"
	booksimHeader()
	b.againstBookSim(newTarget("`run`, fabrics, 32 flits, against BookSim 2: each case", atLeast, 150, times),
		newTarget("`run`, fabrics, 32 flits, against BookSim 2: geometric mean", atLeast, 300, times),
		oneFabric("fat tree, 256 nodes", tree256, theirTree+"n = 2;", 32),
		oneFabric("fat tree, 4,096 nodes", tree4096, theirTree+"n = 3;", 32),
		oneFabric("dragonfly, 1,056 nodes", dragonfly, theirDragonfly, 32))
	b.againstBookSim(newTarget("`run`, dragonfly, 4 flits, against BookSim 2", atLeast, 50, times), nil,
		oneFabric("dragonfly, 1,056 nodes", dragonfly, theirDragonfly, 4))
}

// booksim returns a side that runs BookSim 2, or none if it is absent.
func (b *bench) booksim(n network) []side {
	const success = 255
	program := os.Getenv("BOOKSIM")
	if program == "" {
		return nil
	}
	return []side{func() timing {
		return timed(success, exec.Command(program, b.file("booksim.cfg", booksimCommon+n.booksim+"\n")))
	}}
}

const noBookSim = "\n$BOOKSIM is not set, so there is no ratio to BookSim 2."

func booksimHeader() {
	if os.Getenv("BOOKSIM") == "" {
		fmt.Println(noBookSim)
	}
	header("`run`, one thread", "cycles/s", "MB", "hops", "accepted",
		"BookSim 2: cycles/s", "MB", "hops", "accepted", "target", "ratio")
}

// figure returns the number that BookSim last printed after a label.
func (t timing) figure(label string) float64 {
	matches := regexp.MustCompile(label+` ([\d.]+)`).FindAllStringSubmatch(t.output, -1)
	return must.Get(strconv.ParseFloat(matches[len(matches)-1][1], 64))
}

func (t timing) booksimRate() float64 { return t.figure("Time taken is") / t.seconds }

// againstBookSim prints a row for each network and, unless mean is nil, one for them all.
func (b *bench) againstBookSim(each, mean *target, networks ...network) {
	describe := func(t timing, rate, hops, accepted float64) string {
		return fmt.Sprintf("%s | %s | %.3f | %.3f", whole(rate), t.memory(), hops, accepted)
	}
	product := 1.0
	for _, n := range networks {
		best := race(2.5, append(b.booksim(n), b.run("", n.settings))...)
		ours, theirs := best[len(best)-1], best[0]
		group := ours.result().Traffic[0]
		cells := describe(ours, ours.cycleRate(), group.Hops, group.Accepted)
		if len(best) == 1 {
			row(n.name, cells, "| | | | |")
			continue
		}
		ratio := ours.cycleRate() / theirs.booksimRate()
		hops, accepted := theirs.figure("Hops average ="), theirs.figure("Accepted flit rate average =")
		row(n.name, cells, describe(theirs, theirs.booksimRate(), hops, accepted), each.String(), b.judge(each, ratio))
		product *= ratio
	}
	if mean != nil && len(each.values) > 0 {
		row("geometric mean of those", "| | | | | | |", mean.String(),
			b.judge(mean, math.Pow(product, 1/float64(len(networks)))))
	}
}

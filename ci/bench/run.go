package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"strconv"

	"hwsim/scenario"
)

// switchCase is one switch under uniform one-flit traffic.
type switchCase struct {
	ports, iterations int
	load              float64
}

var switchCases = []switchCase{{16, 1, 0.5}, {16, 1, 0.9}, {16, 4, 0.9}, {64, 1, 0.5}, {64, 4, 0.9}}

func (c switchCase) scenario() string {
	return fmt.Sprintf("switch.ports = %d\nswitch.iterations = %d\n[[traffic]]\nload = %g\n", c.ports, c.iterations, c.load)
}

// booksim describes the same switch: a one-stage butterfly with a virtual channel per output.
func (c switchCase) booksim() string {
	return fmt.Sprintf(`topology = fly; n = 1; k = %[1]d; routing_function = dest_tag; routing_delay = 0;
num_vcs = %[1]d; noq = 1; vc_buf_size = 1024;
sw_allocator = islip(%[2]d); vc_allocator = piggyback; speculative = 1;
traffic = uniform; packet_size = 1; injection_rate = %[3]g; injection_rate_uses_flits = 1;
sim_type = latency; latency_thres = 100000.0; warmup_periods = 1; max_samples = 3; sample_period = 10000;
`, c.ports, c.iterations, c.load)
}

var booksimCycles = regexp.MustCompile(`Time taken is (\d+) cycles`)

func (b bench) runTable() {
	const booksimSuccess = 255
	booksim := os.Getenv("BOOKSIM")
	if booksim == "" {
		fmt.Println("\n$BOOKSIM is not set, so there is no ratio to BookSim 2.")
	}
	header("`run`, one thread", "cycles/s", "BookSim 2", "ratio")
	product := 1.0
	for _, c := range switchCases {
		path := b.file("run.toml", c.scenario())
		cycles := float64(must(scenario.Load(path)).End())
		sides := []func() timing{func() timing { return race(rounds, b.command("run", path, "--jobs", "1"))[0] }}
		if booksim != "" {
			config := b.file("booksim.cfg", c.booksim())
			sides = append(sides, func() timing { return timed(booksimSuccess, booksim, config) })
		}
		best := race(3, sides...)
		ours := cycles / best[0].seconds
		fmt.Printf("| %d ports, load %g, iSLIP x%d | %.0f |", c.ports, c.load, c.iterations, ours)
		if booksim == "" {
			fmt.Println(" | |")
			continue
		}
		theirs := must(strconv.ParseFloat(booksimCycles.FindStringSubmatch(best[1].output)[1], 64)) / best[1].seconds
		fmt.Printf(" %.0f | %.1fx |\n", theirs, ours/theirs)
		product *= ours / theirs
	}
	if booksim != "" {
		fmt.Printf("| geometric mean | | | %.1fx |\n", math.Pow(product, 1/float64(len(switchCases))))
	}
}

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
)

// sweepTable sets two cores against one, for whole sweeps with their reports.
func (b bench) sweepTable() {
	header("Sweep", "Runs", "One core (s)", "Two cores (s)", "Ratio")
	for _, c := range []struct {
		name, scenario string
		seeds          int
	}{
		{"16 ports, 30,000 cycles", "cycles = 20000", 1},
		{"16 ports, 110,000 cycles", "", 2},
		{"256 nodes, 32-flit messages, 30,000 cycles", "cycles = 20000\nnetwork = {topology = 'fattree', k = 16}\ntraffic = [{message = 32}]", 1},
	} {
		file, out, tables := b.file("sweep.toml", c.scenario), filepath.Join(b.scratch, "sweep"), map[string]bool{}
		side := func(jobs string) func() timing {
			return func() timing {
				t := timed(0, b.hwsim, "sweep", file, "--vary", "switch.queues=fifo,voq", "--vary", "traffic.main.load=0.1:1:0.1",
					"--seeds", fmt.Sprint(c.seeds), "--jobs", jobs, "--out", out)
				tables[string(must(os.ReadFile(filepath.Join(out, "results.csv"))))] = true
				return must(t, os.RemoveAll(out))
			}
		}
		best := race(rounds, side("1"), side("2"))
		if len(tables) != 1 {
			log.Panicf("%s: results.csv differs between sweeps", c.name)
		}
		fmt.Printf("| %s | %d | %.2f | %.2f | %.2f |\n", c.name, 20*c.seeds, best[0].seconds, best[1].seconds, best[0].seconds/best[1].seconds)
	}
}

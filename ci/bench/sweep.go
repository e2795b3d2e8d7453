package main

import (
	"fmt"
	"os"
	"path/filepath"

	"hwsim/internal/must"
)

// sweepTable sets two cores against one, for whole sweeps with their reports.
func (b *bench) sweepTable() {
	header("`sweep` of 20 runs, with equal results", "one core", "two cores", "ratio")
	for _, c := range []struct{ name, settings string }{
		{"16 ports, 30,000 cycles", "cycles=20000"},
		{"256 nodes, 32-flit messages, 30,000 cycles", tree256 + "cycles=20000"},
	} {
		out, results := b.path("sweep"), map[string]bool{}
		on := func(jobs int) side {
			command := []string{
				"sweep", "--vary=switch.queues=fifo,voq", "--vary=traffic.main.load=0.1:1:0.1",
				fmt.Sprint("--jobs=", jobs), "--out", out,
			}
			sweep := b.command(append(command, b.scenarioFile("", c.settings)...)...)
			return func() timing {
				t := sweep()
				results[string(must.Get(os.ReadFile(filepath.Join(out, "results.csv"))))] = true
				return must.Get(t, os.RemoveAll(out))
			}
		}
		best := race(2.5, on(1), on(2))
		if len(results) != 1 {
			panic(fmt.Sprintf("%s: results.csv differs between sweeps", c.name))
		}
		row(c.name, duration(best[0].seconds), duration(best[1].seconds), times(best[0].seconds/best[1].seconds))
	}
}

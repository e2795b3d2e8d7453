package experiment_test

import (
	"flag"
	"fmt"
	"math"
	"testing"
)

var (
	seeds = flag.Int("seeds", 0, "hold saturation and intervals to their promises over this many seeds, at every size")
	given = flag.String("given", "", "with -seeds: lengths for those runs, such as 'warmup=10000 cycles=100000'")
)

// incast offers one link a load from four sources.
func incast(flits int, load float64) string {
	const text = "switch.ports = 5\nnic.packet = 256\n" +
		"[[traffic]]\nsources = '0-3'\ndestinations = 4\nmessage = %d\nload = %v"
	return fmt.Sprintf(text, flits, load/4)
}

// blocked offers two FIFO ports a share of their capacity, which is 0.75 and which no bound foretells.
func blocked(flits int, share float64) string {
	const text = "switch.ports = 2\nswitch.queues = 'fifo'\nnic.packet = 256\n[[traffic]]\nmessage = %d\nload = %v"
	return fmt.Sprintf(text, flits, share*0.75)
}

func TestSaturationAndIntervalsOverManySeeds(t *testing.T) {
	count, sizes := 20, []int{1}
	if *seeds > 0 {
		count, sizes = *seeds, []int{1, 32, 256, 2048}
	}
	for name, scenario := range map[string]func(int, float64) string{"incast": incast, "blocked": blocked} {
		for _, flits := range sizes {
			t.Run(fmt.Sprint(name, flits), func(t *testing.T) {
				checkOverload(t, scenario(flits, 1.08), count)
				checkStable(t, scenario(flits, 0.8), flits, count)
			})
		}
	}
}

func checkOverload(t *testing.T, text string, count int) {
	saturated, steady := 0, 0
	for seed := range count {
		r := run(t, text, fmt.Sprint(*given, " seed=", seed))
		saturated += tally(r.Saturated)
		steady += tally(r.Steady)
	}
	t.Logf("at 108%%, of %d: %d saturated, %d steady", count, saturated, steady)
	if steady > 0 || saturated < count && *given == "" {
		t.Error("want all saturated")
	}
}

func checkStable(t *testing.T, text string, flits, count int) {
	long := run(t, text, fmt.Sprintf("seed=1000 warmup=%d cycles=%d", 10_000*flits, 50_000*flits*count)).Traffic[0]
	var saturated, steady, accepted, latency int
	var cycles int64
	for seed := range count {
		r := run(t, text, fmt.Sprint(*given, " seed=", seed))
		g := r.Traffic[0]
		cycles += r.Warmup + r.Cycles
		saturated += tally(g.Saturated)
		steady += tally(g.Steady)
		if g.Interval.Latency != nil {
			accepted += tally(math.Abs(g.Accepted-long.Accepted) <= g.Interval.Accepted)
			latency += tally(math.Abs(g.Latency.Mean-long.Latency.Mean) <= *g.Interval.Latency)
		}
	}
	t.Logf("at 80%%, of %d: %d saturated, %d steady; intervals cover accepted in %d and latency in %d; %d cycles a run",
		count, saturated, steady, accepted, latency, cycles/int64(count))
	if saturated > 0 {
		t.Error("want none saturated")
	}
	if *given == "" && 10*min(steady, accepted, latency) < 9*count {
		t.Error("want nine in ten steady, and covered")
	}
}

func tally(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

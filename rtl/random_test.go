package rtl_test

import (
	"flag"
	"fmt"
	"sync/atomic"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/hwmodel/random"
	"hwsim/rtl"
	"hwsim/scenario"
)

// `make soak` raises these.
var (
	configurations = flag.Int("configurations", 6, "random switches to check")
	portCycles     = flag.Int("port-cycles", 200_000, "cycles for each, times its ports")
	firstSeed      = flag.Int("seed", 1, "of the first")
)

// randomSwitch draws a scenario. The first seeds have the sizes that most often hide faults.
func randomSwitch(seed int) string {
	draws := random.New(uint64(seed))
	upTo := func(most int) int { return 1 + draws.Below(most)>>draws.Below(5) }
	oneOf := func(choices ...string) string { return choices[draws.Below(len(choices))] }
	ports := 1 + upTo(63)>>draws.Below(2)
	if sizes := []int{2, 3, 5, 17, 64}; seed <= len(sizes) {
		ports = sizes[seed-1]
	}
	ports = max(ports, 2)
	packet, groups := max(upTo(256)>>draws.Below(5), 1), upTo(4)
	lanes := draws.Below(2) * max(upTo(16), groups+1)
	text := fmt.Sprintf("seed = %d\nwarmup = 0\ncycles = %d\nnic.packet = %d\n", seed, *portCycles/ports, packet)
	text += fmt.Sprintf("[switch]\nports = %d\nbuffer = %d\nwidth = %d\nlanes = %d\nqueues = %q\narbiter = %q\niterations = %d\n",
		ports, packet-1+upTo(4*packet+40), 7+upTo(505), lanes, oneOf("voq", "voq", "fifo"), oneOf("islip", "pim", "wavefront"), upTo(8))
	text += fmt.Sprintf("ttw = %d\nnacks = %d\nrules = %d\ntag_bits = %d\ncounter_bits = %d\n",
		upTo(8*packet+30)-1, upTo(9), upTo(12), upTo(64), draws.Below(33))
	for group := range groups {
		text += fmt.Sprintf("[[traffic]]\npattern = %q\nload = %.2f\nmessage = %d\ndestinations = '0-%d'\n",
			oneOf("uniform", "uniform", "bursty", "diagonal", "log-diagonal"), float64(20+draws.Below(81))/100/float64(upTo(groups)),
			upTo(2*packet)+packet*draws.Below(2), max(ports-1-draws.Below(2)*draws.Below(ports), 0))
		if group == 1 || draws.OneIn(4) {
			text += "speculative = true\n"
		} else {
			text += fmt.Sprintln("priority =", draws.Below(3))
		}
	}
	return text
}

func TestRandomSwitches(t *testing.T) {
	sources, err := verilator.ReadSources("rtl", rtl.Files)
	if err != nil {
		t.Fatal(err)
	}
	target, err := verilator.New(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	var cycles atomic.Int64
	t.Cleanup(func() { t.Logf("%d cycles in all, in %s", cycles.Load(), target.Tools.Verilator.Short()) })
	for seed := *firstSeed; seed < *firstSeed+*configurations; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Parse(t.Name(), randomSwitch(seed))
			if err != nil {
				t.Fatal(err)
			}
			result, err := cosim.Checker{Target: target}.Scenario(t.Context(), s)
			if err != nil || result.Events.Packets == 0 {
				t.Fatalf("%v, in the scenario\n%s", err, randomSwitch(seed))
			}
			cycles.Add(result.Cycles)
			t.Logf("%d cycles of %s: %+v", result.Cycles, result.Spec.Settings(), *result.Events)
		})
	}
}

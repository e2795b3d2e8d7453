package rtl_test

import (
	"flag"
	"fmt"
	"io/fs"
	"strings"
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
	configurations = flag.Int("configurations", 3, "random switches to check; there are fewer NICs and systems")
	portCycles     = flag.Int("port-cycles", 200_000, "cycles for each, times its ports")
	firstSeed      = flag.Int("seed", 1, "of the first")
	onlyProtocol   = flag.String("protocol", "", "of all of them; by default they differ")
)

// dice draws the parts of a scenario.
type dice struct{ random.Stream }

// upTo favours small numbers.
func (d *dice) upTo(most int) int { return 1 + d.Below(most)>>d.Below(5) }

func (d *dice) oneOf(choices ...any) any { return choices[d.Below(len(choices))] }

// randomScenario draws one for a unit. The first seeds have the sizes that most often hide faults.
func randomScenario(unit string, seed int, pipelined bool) string {
	d := dice{random.New(uint64(seed), uint64(len(unit)), uint64(unit[1]))}
	ports := max(1+d.upTo(63)>>d.Below(2), 2)
	packet := max(d.upTo(256)>>d.Below(5), 1)
	groups := d.upTo(4)
	protocol := d.oneOf("none", "ecn", "srp", "dcqcn", "nscc")
	network := fmt.Sprintf("routing = %q", d.oneOf("minimal", "random", "ecmp", "adaptive"))
	if sizes := []int{2, 3, 5, 17, 64}; unit != "switch" {
		ports, packet = 1+d.upTo(5), d.upTo(12)
		protocol = []string{"srp", "ecn", "srp", "none", "dcqcn", "nscc"}[seed%6]
	} else if seed <= len(sizes) {
		ports = sizes[seed-1]
	} else if seed%3 == 0 {
		ports, groups, protocol = 7, d.upTo(2), "none"
		network = fmt.Sprintf("topology = 'flatfly', k = 3, p = 3, routing = %q", d.oneOf("valiant", "ugal"))
	}
	if unit == "switch" && seed > 5 && seed%3 != 0 {
		switch seed % 7 {
		case 0:
			ports, groups, protocol = 5, d.upTo(2), "none"
			network = "topology = 'torus', k = 5"
		case 1:
			ports, network = 4, fmt.Sprintf("topology = 'fattree', k = 2, routing = %q", d.oneOf("circuit", "lightest"))
		case 3:
			protocol = "dcqcn"
		}
	}
	if *onlyProtocol != "" {
		protocol = *onlyProtocol
	}
	if protocol == "nscc" && unit != "switch" && !d.OneIn(4) {
		network = `routing = "ecmp"` // which gives it entropies
	}
	text := fmt.Sprintf("unit = %q\nseed = %d\nwarmup = 0\ncycles = %d\nnetwork = {%s}\n",
		unit, seed, *portCycles/ports, network)
	buffer := packet - 1 + d.upTo(4*packet+40)
	if pipelined && seed%4 != 0 { // which leaves room for trains
		buffer += 16
	}
	lanes := fmt.Sprint("lanes = ", d.Below(2)*max(d.upTo(16), 2*groups+3))
	if unit == "switch" && seed%5 == 2 && !strings.Contains(network, "topology") {
		lanes = fmt.Sprintf("lane_weights = [%d, %d]", d.upTo(9), d.upTo(256))
	}
	text += fmt.Sprintf("[switch]\nports = %d\nbuffer = %d\nwidth = %d\n%s\nqueues = %q\n",
		ports, buffer, 7+d.upTo(505), lanes, d.oneOf("voq", "voq", "fifo"))
	if pipelined {
		text += "pipelined = true\n"
	} else {
		text += fmt.Sprintf("arbiter = %q\niterations = %d\nspeedup = %d\n",
			d.oneOf("islip", "pim", "wavefront"), d.upTo(8), d.oneOf(1, 2))
	}
	text += fmt.Sprintf(
		"output_buffer = %d\nttw = %d\nnacks = %d\nrules = %d\ntag_bits = %d\ncounter_bits = %d\n",
		packet+d.Below(3*packet), d.upTo(8*packet+30)-1, d.upTo(9), d.upTo(12), d.upTo(64), d.Below(33))
	text += fmt.Sprintf("[nic]\npacket = %d\nprotocol = %q\nslots = %d\nlabel_bits = %d\n",
		packet, protocol, 1+d.upTo(20), d.upTo(16))
	window, backoff := 1, "linear"
	if seed%3 != 0 {
		window, backoff = packet*(1+seed%40), "exponential"
	}
	text += fmt.Sprintf("srp = {n_min = %d, n_max = %d, epsilon = 0.%d, overtaking = %q, early_drop = %t, window = %d}\n",
		d.Below(3*packet), packet*d.upTo(20), d.Below(99), d.oneOf("accept", "nack"), !d.OneIn(4), window)
	text += fmt.Sprintf(
		"ecn = {queue = %d, low = %d, high = %d, step = %d, cap = %d, period = %d, idle = %d, backoff = %q}\n",
		d.upTo(9*packet), packet+d.Below(3), packet+2+d.Below(packet), d.upTo(5), d.upTo(20), d.upTo(60), d.Below(4), backoff)
	text += d.transportKeys(protocol, packet)
	for group := range groups {
		text += fmt.Sprintf("[[traffic]]\npattern = %q\nload = %.2f\nmessage = %d\ndestinations = '0-%d'\n",
			d.oneOf("uniform", "uniform", "bursty", "diagonal", "log-diagonal"),
			float64(20+d.Below(81))/100/float64(d.upTo(groups)),
			d.upTo(2*packet)+packet*d.Below(2)*d.upTo(30), max(ports-1-d.Below(2)*d.Below(ports), 0))
		if group == 1 || group > 1 && d.OneIn(4) {
			text += "speculative = true\n"
		} else {
			text += fmt.Sprintln("priority =", d.Below(3))
		}
	}
	return text
}

// transportKeys draws the table of DCQCN or NSCC.
func (d *dice) transportKeys(protocol any, packet int) string {
	share := func() float64 { return float64(d.upTo(5000)) / 10000 }
	queue := d.upTo(4 * packet)
	marks := fmt.Sprintf("queue = %d, full = %d", queue, queue+d.Below(9*packet))
	switch protocol {
	case "dcqcn":
		return fmt.Sprintf("dcqcn = {%s, period = %d, notice_period = %d, quota = %d, gain_shift = %d, fast_steps = %d, "+
			"increase = %g, hyper_increase = %g, least_rate = %g}\n",
			marks, d.upTo(300), d.upTo(200)-1, d.upTo(30*packet)-1, d.upTo(12), d.upTo(8)-1, share(), share(), share())
	case "nscc":
		trip := d.upTo(600)
		return fmt.Sprintf("nscc = {%s, round_trip = %d, target = %d, gain = %g, acknowledge = %d, entropy_bits = %d}\n",
			marks, trip, d.upTo(trip), 0.01+19*share(), d.upTo(8*packet), d.upTo(16))
	}
	return ""
}

func newTarget(t *testing.T, files fs.FS) *verilator.Target {
	sources, err := verilator.ReadSources("rtl", files)
	if err != nil {
		t.Fatal(err)
	}
	target, err := verilator.New(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

func TestRandomSwitches(t *testing.T) { checkRandom(t, "switch", *configurations) }

func TestRandomPipelinedSwitches(t *testing.T) { checkDrawn(t, "switch", *configurations, true) }

func TestRandomPipelinedSystems(t *testing.T) { checkDrawn(t, "system", *configurations/6, true) }

func TestRandomNICs(t *testing.T) { checkRandom(t, "nic", *configurations*2/3) }

func TestRandomNICsWithSlowMemory(t *testing.T) { checkRandom(t, "nic_dma", *configurations/3) }

func TestRandomSystems(t *testing.T) { checkRandom(t, "system", *configurations/3) }

func checkRandom(t *testing.T, unit string, count int) { checkDrawn(t, unit, count, false) }

func checkDrawn(t *testing.T, unit string, count int, pipelined bool) {
	target := newTarget(t, rtl.Files)
	var cycles atomic.Int64
	t.Cleanup(func() { t.Logf("%d cycles in all, in %s", cycles.Load(), target.Tools.Verilator.Short()) })
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			text := randomScenario(unit, seed, pipelined)
			s, err := scenario.Parse(t.Name(), text)
			if err != nil {
				t.Fatal(err)
			}
			result, err := cosim.Checker{Target: target}.Scenario(t.Context(), s)
			if err != nil || result.Events.Packets == 0 {
				t.Fatalf("%v, in the scenario\n%s", err, text)
			}
			cycles.Add(result.Cycles)
			t.Logf("%d cycles of %s: %+v", result.Cycles, result.Spec.Settings(), *result.Events)
		})
	}
}

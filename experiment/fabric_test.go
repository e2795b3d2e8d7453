package experiment_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/fault"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

const ring = "network.topology=file network.file=../examples/ring.csv"

var (
	shortest  = []string{"minimal", "random", "adaptive"}
	detouring = []string{"minimal", "random", "adaptive", "valiant", "ugal"}
)

// networks lists every topology, with each routing that it has.
var networks = map[string][]string{
	"switch.ports=5": {"minimal"},
	"network.topology=fattree network.k=3 network.levels=3":                        shortest,
	"network.topology=dragonfly network.p=2 network.a=3 network.h=1":               detouring,
	"network.topology=flatfly network.k=3 network.dims=2 network.global_latency=1": detouring,
	ring: shortest,
}

func TestZeroLoadLatency(t *testing.T) {
	for _, c := range []struct {
		settings                 string
		to, switches, wires, cut int
	}{
		{"", 1, 1, 2, 0},
		{"network.link_latency=100", 0, 1, 200, 0},
		{"network.topology=fattree network.levels=3 network.link_latency=5", 63, 5, 30, 0},
		{"network.topology=fattree network.levels=3 network.routing=adaptive", 4, 3, 4, 0},
		{"network.topology=dragonfly network.global_latency=100", 8, 2, 102, 0},
		{"network.topology=flatfly network.dims=3 network.link_latency=2", 127, 4, 10, 0},
		{ring, 5, 2, 22, 0},
	} {
		for _, flits := range []int{1, 32, 300} {
			for speedup := 1; speedup <= 2; speedup++ {
				const varied = "%s switch.speedup=%d traffic.main.message=%d traffic.main.destinations=%d"
				settings := fmt.Sprintf(varied, c.settings, speedup, flits, c.to)
				g := run(t, "cycles = 5000\nwarmup = 0\n[[traffic]]\nsources = 0\noutstanding = 1", settings).Traffic[0]
				// The formula of docs/fabrics.md.
				want := int64(3 + c.switches*(2+speedup) + c.wires + flits - 1)
				if g.Latency.Min != want || g.Latency.Max != want || g.Hops != float64(c.switches) {
					t.Errorf("%s: latency %+v over %g switches, want %d over %d", settings, *g.Latency, g.Hops, want, c.switches)
				}
			}
		}
	}
}

// Each case overloads a random small fabric with tight buffers, and then lets it drain.
func TestEveryCombinationDrains(t *testing.T) {
	for network, routings := range networks {
		for _, routing := range routings {
			for _, protocol := range []string{"none", "ecn", "srp"} {
				settings := fmt.Sprintf("%s network.routing=%s nic.protocol=%s", network, routing, protocol)
				t.Run(settings, func(t *testing.T) {
					t.Parallel()
					for seed := range uint64(6) {
						drains(t, settings, seed)
					}
				})
			}
		}
	}
}

func drains(t *testing.T, settings string, seed uint64) {
	draws := random.New(seed, uint64(len(settings)))
	pick := func(choices ...any) any { return choices[draws.Below(len(choices))] }
	packet := 1 + draws.Below(6)
	text := fmt.Sprintf(`seed = %d
warmup = 0
cycles = 150000
switch = {buffer = %d, speedup = %d, queues = %q, arbiter = %q, iterations = %d, ttw = %d, nacks = %d}
network.link_latency = %d
[nic]
packet = %d
slots = %d
srp = {n_min = %d, n_max = 18, overtaking = %q}
ecn = {queue = 4, step = 2, cap = 6, period = 30, idle = 1}
[[traffic]]
load = 1.0
sizes = [1, 6, 40]
stop = 400
pattern = %q
[[traffic]]
load = 0.5
message = 25
destinations = 1
stop = 400
`, seed,
		packet+draws.Below(2*packet), pick(1, 2), pick("voq", "fifo"), pick("islip", "pim", "wavefront"),
		pick(1, 3), draws.Below(20), pick(1, 4),
		pick(1, 4), packet, pick(2, 8), pick(0, 7), pick("accept", "nack"), pick("uniform", "tornado", "permutation"))
	s, err := scenario.Parse("drains", text, strings.Fields(settings)...)
	if err != nil {
		t.Fatal(err)
	}
	f := fabric.New(s.Fabric())
	seen, flits := map[fabric.Delivery]bool{}, int64(0)
	f.Ledger.OnMessage = func(d fabric.Delivery) {
		d.Delivered = 0
		if seen[d] {
			t.Errorf("%+v is delivered twice", d)
		}
		seen[d], flits = true, flits+int64(d.Flits)
	}
	_, err = f.Advance(math.MaxInt32)
	l := f.Ledger
	offered := l.Groups[0].Offered + l.Groups[1].Offered
	if err != nil || l.InFlight != 0 || l.Delivered != flits || flits != offered || flits == 0 {
		t.Errorf("%v: %d flits in whole messages, %d delivered, %d in flight, %d offered\n%s",
			err, flits, l.Delivered, l.InFlight, offered, text)
	}
}

func TestADeadlockIsRefusedOrReported(t *testing.T) {
	const text = "switch = {lanes = 1, buffer = 4}\n[[traffic]]\npattern = 'shift'\nshift = 2\nload = 1.0\nmessage = 4"
	_, err := scenario.Parse("ring", text, strings.Fields(ring)...)
	if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), "allow the cycle switch") {
		t.Errorf("got %v", err)
	}
	s, err := scenario.Parse("ring", text, strings.Fields(ring+" network.allow_deadlock=true cycles=1e12")...)
	if err == nil {
		_, err = experiment.Run(t.Context(), s, experiment.Options{})
	}
	stuck, ok := errors.AsType[*fabric.StuckError](err)
	if !ok || len(stuck.Cycle) != 6 || fault.KindOf(err) != fault.Wrong {
		t.Errorf("got %v", err)
	}
}

// Uniform traffic crosses these many switches on average. The throughputs are the bottlenecks' shares.
func TestHopsAndBottlenecks(t *testing.T) {
	const (
		shifted = "network.topology=dragonfly traffic.main.pattern=shift traffic.main.shift=8 switch.buffer=128 " +
			"traffic.main.load=0.3 "
		transposed = "network.topology=fattree traffic.main.pattern=transpose traffic.main.load=0.9 " +
			"traffic.main.sources=1-3,4,6-9,11-14 "
	)
	for _, c := range []struct {
		settings       string
		hops, accepted float64 // 0 hops are not checked
	}{
		{"network.topology=fattree network.k=16 traffic.main.load=0.4", 1 + 2*15.0/16, 0.4},
		{"network.topology=flatfly network.dims=3 traffic.main.load=0.4", 1 + 3*3.0/4, 0.4},
		{"network.topology=dragonfly traffic.main.load=0.4", 1 + 3.0/36 + 8.0/9*(1+2*0.75), 0.4},
		{shifted, 0, 0.125},
		{shifted + "network.routing=valiant", 0, 0.3},
		{shifted + "network.routing=ugal", 0, 0.3},
		{"switch.queues=fifo switch.speedup=2 traffic.main.load=0.95", 1, 0.95},
		{"traffic.main.pattern=diagonal switch.speedup=2 traffic.main.load=0.99", 1, 0.99},
		{transposed, 3, 1.0 / 3},
		{transposed + "network.routing=adaptive", 3, 0.9},
	} {
		g := run(t, "warmup = 5000\ncycles = 10000", c.settings).Traffic[0]
		if c.hops != 0 && math.Abs(g.Hops-c.hops) > 0.01 || math.Abs(g.Accepted-c.accepted) > 0.005 {
			t.Errorf("%.3f hops and %.3f accepted, want %+v", g.Hops, g.Accepted, c)
		}
	}
}

func TestAClosedLoopKeepsItsMessagesInFlight(t *testing.T) {
	// A message is replaced two cycles after its delivery.
	g := run(t, "[[traffic]]\noutstanding = 3\npattern = 'tornado'", "network.link_latency=20").Traffic[0]
	if want := 3.0 / (zeroLoadLatency + 2*19 + 2); math.Abs(g.Accepted-want) > 0.001 || g.Saturated {
		t.Errorf("accepted %.4f, want %.4f", g.Accepted, want)
	}
}

func TestAMessageLogReplaysAsATrace(t *testing.T) {
	const network = "warmup = 0\ncycles = 5000\nnetwork.topology = 'fattree'\nnic.protocol = 'srp'\n" +
		"[[traffic]]\nname = '=1+1'\n"
	s, _ := scenario.Parse("first", network+"stop = 2000\nsizes = [3, 200]\nweights = [9, 1]")
	var log bytes.Buffer
	first, err := experiment.Run(t.Context(), s, experiment.Options{Messages: &log})
	path := filepath.Join(t.TempDir(), "log.csv")
	err = errors.Join(err, os.WriteFile(path, log.Bytes(), 0o666))
	if err != nil || !strings.Contains(log.String(), "\n'=1+1,") {
		t.Fatal(err, log.String())
	}
	second := run(t, network+"queue_pairs = 1\npattern = 'trace'\nfile = '"+path+"'", "")
	if second.Digest != first.Digest || first.Completion != nil || second.Completion == nil ||
		!strings.Contains(log.String(), fmt.Sprintf(",%d,", *second.Completion)) {
		t.Errorf("digests %s and %s, completion %v", first.Digest, second.Digest, second.Completion)
	}
}

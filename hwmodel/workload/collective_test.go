package workload_test

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/workload"
	"hwsim/internal/inputtest"
	"hwsim/scenario"
)

// parse takes settings with spaces between them, and the name and text of each file beside the scenario.
func parse(t *testing.T, text, settings string, files ...string) *scenario.Scenario {
	t.Helper()
	folder := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		inputtest.Write(t, filepath.Join(folder, file[0]), file[1])
	}
	s, err := scenario.Parse(filepath.Join(folder, "s.toml"), text, strings.Fields(settings)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t *testing.T, s *scenario.Scenario) *experiment.Result {
	t.Helper()
	r, err := experiment.Run(t.Context(), s, experiment.Options{})
	if err != nil || r.Completion == nil {
		t.Fatalf("%v: %+v", err, r)
	}
	return r
}

// deliveries returns those of the first group, which must end, in the order of their creation.
func deliveries(t *testing.T, s *scenario.Scenario) (all []fabric.Delivery) {
	t.Helper()
	config := s.Fabric()
	config.Warmup, config.Cycles = 0, run(t, s).Cycles
	f := fabric.New(config)
	f.Ledger.OnMessage = func(d fabric.Delivery) {
		if d.Group == 0 {
			all = append(all, d)
		}
	}
	if err := f.Run(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	slices.SortStableFunc(all, func(a, b fabric.Delivery) int { return cmp.Compare(a.Created, b.Created) })
	return all
}

func collective(operation, algorithm string, ranks, flits int) string {
	const text = "switch.ports = %d\n[[traffic]]\npattern = %q\nalgorithm = %q\nmessage = %d\n"
	return fmt.Sprintf(text, ranks, operation, algorithm, flits)
}

func eachAlgorithm(visit func(operation, algorithm string)) {
	for operation, algorithms := range workload.Algorithms {
		for _, algorithm := range algorithms {
			visit(operation, algorithm)
		}
	}
}

func TestOnOneSwitchTheClosedFormsHold(t *testing.T) {
	const latency = 50
	const alpha = 2*latency + 5 + hwmodel.ReceiveDelay // from a step's start to the next one's, besides its flits
	for _, ranks := range []int{2, 5, 8, 13, 32} {
		for _, part := range []int{1, 40, 700} {
			flits, p := ranks*part, float64(ranks)
			moved := (p - 1) / p * float64(flits)
			forms := map[string]float64{workload.Ring: (p-1)*alpha + moved}
			if bits.OnesCount(uint(ranks)) == 1 {
				forms[workload.HalvingDoubling] = math.Log2(p)*alpha + moved
			}
			for algorithm, once := range forms {
				for operation, rounds := range map[string]float64{"all-reduce": 2, "reduce-scatter": 1, "all-gather": 1} {
					s := parse(t, collective(operation, algorithm, ranks, flits), fmt.Sprint("network.link_latency=", latency))
					g := run(t, s).Traffic[0]
					want := rounds*once - hwmodel.ReceiveDelay
					busbw := rounds * moved * 64 / want
					c := g.Collective
					if c.Time != math.Round(want) || float64(c.Bound) != math.Round(rounds*moved) || g.HeldUpBy != nil ||
						math.Abs(g.BusbwGbps/busbw-1) > 1e-9 || math.Abs(g.AlgbwGbps*want/float64(64*flits)-1) > 1e-9 {
						t.Errorf("%+v with busbw %v; want %v cycles and %v", c, g.BusbwGbps, want, busbw)
					}
				}
			}
		}
	}
}

// heard returns, for each rank, those from which a chain of messages has reached it, each sent after the last arrived.
func heard(ranks int, all []fabric.Delivery) []uint64 {
	carried := make([]uint64, len(all))
	before := func(rank int, cycle int64) uint64 {
		known := uint64(1) << rank
		for i, d := range all {
			if d.Destination == rank && d.Delivered < cycle {
				known |= carried[i]
			}
		}
		return known
	}
	for i, d := range all {
		carried[i] = before(d.Source, d.Created)
	}
	var known []uint64
	for rank := range ranks {
		known = append(known, before(rank, hwmodel.Never))
	}
	return known
}

func TestOnAnyNumberOfRanksAllHearFromAllAndNoneBeatsTheBound(t *testing.T) {
	for _, ranks := range []int{2, 3, 4, 5, 6, 7, 9, 12, 15, 16, 17, 23} {
		for _, flits := range []int{1, 301} {
			eachAlgorithm(func(operation, algorithm string) {
				s := parse(t, collective(operation, algorithm, ranks, flits), "")
				all, c := deliveries(t, s), run(t, s).Traffic[0].Collective
				want, needs := uint64(1)<<ranks-1, flits*(ranks-1)/ranks
				if operation == workload.Broadcast {
					want, needs = 1, flits
				}
				sent, received := make([]int, ranks), make([]int, ranks)
				for _, d := range all {
					sent[d.Source] += d.Flits
					received[d.Destination] += d.Flits
				}
				for rank, known := range heard(ranks, all) {
					short := received[rank] < needs && rank > 0 && operation != workload.ReduceScatter
					if known&want != want || short {
						t.Errorf("%+v: rank %d hears from %b, and gets %d flits", c, rank, known, received[rank])
					}
				}
				if busiest := max(slices.Max(sent), slices.Max(received)); c.Bound != int64(busiest) || c.Time < float64(busiest) {
					t.Errorf("%+v: its busiest rank moves %d flits", c, busiest)
				}
			})
		}
	}
}

func TestTheCheckOfHearingFindsAStepThatDoesNotWait(t *testing.T) {
	all := deliveries(t, parse(t, collective("all-gather", "ring", 4, 40), ""))
	all[len(all)-1].Created = 0
	if !slices.ContainsFunc(heard(4, all), func(known uint64) bool { return known != 0b1111 }) {
		t.Error("all still hear from all")
	}
}

// A tree keeps all links full with several flows each, which a crossbar matches only with speedup.
func TestLargeTreesAndBroadcastsComeNearTheirBounds(t *testing.T) {
	const flits = 100_000
	for _, c := range []struct {
		operation, algorithm string
		arrays               float64
	}{{"broadcast", "ring", 1}, {"broadcast", "tree", 1}, {"all-reduce", "tree", 2}} {
		g := run(t, parse(t, collective(c.operation, c.algorithm, 14, flits), "switch.speedup=2")).Traffic[0]
		if got := g.Collective; float64(got.Bound) != c.arrays*flits || got.Time > 1.04*c.arrays*flits || g.HeldUpBy != nil {
			t.Errorf("%+v", got)
		}
	}
}

func TestASmallTreeTakesAStepForEachLevel(t *testing.T) {
	const latency, levels = 1000, 5
	s := parse(t, collective("all-reduce", "tree", 1<<levels, 2), fmt.Sprint("network.link_latency=", latency))
	if steps := run(t, s).Traffic[0].Collective.Time / (2 * latency); math.Round(steps) != 2*levels {
		t.Errorf("it takes %v steps", steps)
	}
}

const besideOthers = `
network = {topology = "clos", radix = 8, levels = 2, routing = "random"}
traffic = [{name = "job", pattern = "all-reduce", message = 6400}, {name = "other", message = 32, load = 0.3}]`

func TestEachStepOfARingWaitsForTheOneBeforeAndItsComputingAlone(t *testing.T) {
	const ranks, compute = 32, 7
	arrivals, sends := make([][]int64, ranks), make([][]int64, ranks)
	for _, d := range deliveries(t, parse(t, besideOthers, fmt.Sprint("traffic.job.compute=", compute))) {
		arrivals[d.Destination] = append(arrivals[d.Destination], d.Delivered)
		sends[d.Source] = append(sends[d.Source], d.Created)
	}
	for rank, made := range sends {
		if len(made) != 2*(ranks-1) || made[0] != 0 {
			t.Fatalf("rank %d sends in the cycles %v", rank, made)
		}
		for step := 1; step < len(made); step++ {
			if want := max(arrivals[rank][step-1]+hwmodel.ReceiveDelay, made[step-1]) + compute; made[step] != want {
				t.Fatalf("rank %d sends step %d in cycle %d, want %d", rank, step, made[step], want)
			}
		}
	}
}

func TestRepeatsFollowEachOtherAfterTheirPauses(t *testing.T) {
	const repeats, pause, start = 4, 1_000_000, 500
	eachAlgorithm(func(operation, algorithm string) {
		text := collective(operation, algorithm, 8, 800)
		once := run(t, parse(t, text, ""))
		r := run(t, parse(t, text+fmt.Sprintf("repeat = %d\npause = %d\nstart = %d", repeats, pause, start), ""))
		one, c := once.Traffic[0].Collective, r.Traffic[0].Collective
		if r.Flits.Delivered != repeats*once.Flits.Delivered || *r.Completion < start+(repeats-1)*pause ||
			c.Time < float64(c.Bound) || c.Time > 1.1*one.Time {
			t.Errorf("once %+v, and repeated %+v", one, c)
		}
	})
}

func TestJobsThatShareTheirNodesShareTheLinks(t *testing.T) {
	const text = `traffic = [{pattern = "all-reduce"}, {pattern = "all-reduce"}]`
	r := run(t, parse(t, text, "traffic.*.message=32000"))
	for _, g := range r.Traffic {
		if share := g.BusbwGbps / g.Collective.BoundBusbwGbps; math.Abs(share-0.5) > 0.02 || *g.Completion > *r.Completion {
			t.Errorf("%s gets %.3f of its bound", g.Name, share)
		}
	}
}

func TestTheRankAndLinkThatHoldACollectiveUpAreNamed(t *testing.T) {
	const text = `network = {topology = "clos", radix = 8, levels = 2}
traffic = [{name = "job", pattern = "all-reduce", message = 64000, sources = "4-27"},
	{name = "hot", sources = "0-1", destinations = 14, load = 0.45, message = 32}]`
	want := experiment.Holdup{Rank: 9, Node: "nic:13", Peer: 10, Link: "switch:3 to nic:14"}
	h := run(t, parse(t, text, "")).Traffic[0].HeldUpBy
	if h != nil {
		want.Cycles = h.Cycles
	}
	if h == nil || *h != want {
		t.Errorf("got %+v, want %+v", h, want)
	}
}

func TestARunThatEndsFirstCountsAllThatIsToCome(t *testing.T) {
	s := parse(t, collective("all-reduce", "ring", 4, 4000), "warmup=0 cycles=1500")
	r, err := experiment.Run(t.Context(), s, experiment.Options{})
	if g := r.Traffic[0]; err != nil || r.Completion != nil || g.Collective != nil || g.Unfinished != 4*5 {
		t.Errorf("%v: %+v", err, g)
	}
}

func TestMemoryDoesNotGrowWithTheSteps(t *testing.T) {
	f := fabric.New(parse(t, collective("all-reduce", "tree", 8, 1e9)+"chunk = 1", "warmup=1e9 switch.buffer=32").Fabric())
	heldAfter := func(cycles int64) int64 {
		if _, err := f.Advance(cycles); err != nil {
			t.Fatal(err)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	early, late := heldAfter(10_000), heldAfter(30_000)
	if messages := f.Ledger.Groups[0].Ended; late-early > messages || messages < 100_000 {
		t.Errorf("over %d messages it grew from %d bytes to %d", messages, early, late)
	}
}

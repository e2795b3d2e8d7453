package axis

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/internal/must"
	"hwsim/scenario"
)

var (
	seeds = flag.Int("seeds", 1, "of each right design")
	crowd = flag.Int("crowd", 20, "inputs of the largest")
)

type widths = map[string]int

var (
	narrow   = widths{"tdata": 8}
	framed   = widths{"tdata": 8, "tlast": 1}
	usual    = widths{"tdata": 32, "tlast": 1}
	complete = widths{"tdata": 32, "tkeep": 4, "tstrb": 4, "tlast": 1, "tid": 3, "tuser": 5}
)

// newSwitch describes one with these signals on both sides, and a tdest that has a bit to spare.
func newSwitch(inputs, outputs int, signals widths, waived ...string) *Switch {
	s := &Switch{
		In: Side{Ports: inputs, Bits: maps.Clone(signals)}, Out: Side{Ports: outputs, Bits: maps.Clone(signals)},
		Unroutable: Dropped, Waived: waived, ShortestReset: 1, Timeout: 500,
	}
	s.In.Bits["tdest"] = bits.Len(uint(outputs))
	s.In.Bits["tready"], s.Out.Bits["tready"] = 1, 1
	for output := range outputs {
		s.Routes = append(s.Routes, []uint64{uint64(output)})
	}
	return s
}

func check(t *testing.T, s *Switch, b behaviour, overrides ...string) (cosim.Result, error) {
	ports := fmt.Sprint("switch.ports=", max(s.In.Ports, s.Out.Ports, 2))
	sc := must.Get(scenario.Parse("s.toml", "warmup = 100\ncycles = 1000", append(overrides, ports)...))
	return s.Check(t.Context(), sc, func() (cosim.Session, error) { return newModel(s, b), nil }, nil)
}

func mustPass(t *testing.T, s *Switch, b behaviour, overrides ...string) cosim.Result {
	t.Helper()
	result, err := check(t, s, b, overrides...)
	if err != nil {
		t.Fatal(overrides, err)
	}
	return result
}

func mustFail(t *testing.T, s *Switch, b behaviour, kind string, overrides ...string) cosim.Violation {
	t.Helper()
	_, err := check(t, s, b, overrides...)
	v, _ := errors.AsType[*cosim.Violation](err)
	if v == nil || kind != "" && v.Kind != kind {
		t.Fatalf("want %s, got: %v", kind, err)
	}
	if v.Cycle < v.First || v.Cycle >= v.First+int64(v.Frames.Len()) {
		t.Errorf("the waveform has %d cycles from %d, and misses: %v", v.Frames.Len(), v.First, v)
	}
	return *v
}

func equalWeights(inputs int) []int { return slices.Repeat([]int{1}, inputs) }

func choosingAtRandom(inputs int) behaviour {
	return behaviour{depth: 9, weights: equalWeights(inputs)}
}

// pack moves a packet's kept bytes together.
func pack(_ *model, p testPacket) []testPacket {
	var packed testPacket
	filled := 4
	for _, beat := range p {
		for lane := range members(beat[tkeep]) {
			if filled == 4 {
				packed = append(packed, testBeat{tid: beat[tid], tdest: beat[tdest]})
				filled = 0
			}
			to := &packed[len(packed)-1]
			to[tdata] |= beat[tdata] >> (8 * lane) & 0xff << (8 * filled)
			to[tkeep] |= 1 << filled
			to[tstrb] |= beat[tstrb] >> lane & 1 << filled
			to[tuser] = beat[tuser]
			filled++
		}
	}
	if packed == nil {
		packed = p[:1]
	}
	packed[len(packed)-1][tlast] = 1
	return []testPacket{packed}
}

func TestRightDesignsPassAndReachEveryGoal(t *testing.T) {
	for name, c := range map[string]struct {
		*Switch
		behaviour
	}{
		"one to one":         {newSwitch(1, 1, complete), behaviour{}},
		"more outputs":       {newSwitch(2, 5, complete), behaviour{depth: 20}},
		"packs bytes":        {newSwitch(3, 2, complete), behaviour{edit: pack}},
		"odd lanes":          {newSwitch(2, 1, widths{"tdata": 27, "tkeep": 3, "tlast": 1}), behaviour{}},
		"tkeep, no tlast":    {newSwitch(3, 1, widths{"tdata": 8, "tkeep": 1}), behaviour{}},
		"tstrb, no tlast":    {newSwitch(8, 1, widths{"tdata": 8, "tstrb": 1}), choosingAtRandom(8)},
		"narrow":             {newSwitch(4, 4, narrow), choosingAtRandom(4)},
		"narrow and crowded": {newSwitch(*crowd, 1, narrow), choosingAtRandom(*crowd)},
		"narrow, interleaving": {
			newSwitch(8, 2, framed, interleaving), behaviour{depth: 9, interleaves: true, weights: equalWeights(8)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range *seeds {
				result := mustPass(t, c.Switch, c.behaviour, fmt.Sprint("seed=", seed+1))
				if len(result.NotReached) > 0 {
					t.Errorf("seed %d does not reach %v", seed+1, result.NotReached)
				}
			}
		})
	}
}

// rarely applies a fault to one packet in 300.
func rarely(fault func(m *model, p testPacket) []testPacket) behaviour {
	return behaviour{depth: 20, edit: func(m *model, p testPacket) []testPacket {
		if m.arrived%300 != 0 {
			return []testPacket{p}
		}
		return fault(m, p)
	}}
}

// eachBeat applies a fault to every beat.
func eachBeat(fault func(p testPacket, index int)) behaviour {
	return behaviour{edit: func(_ *model, p testPacket) []testPacket {
		for index := range p {
			fault(p, index)
		}
		return []testPacket{p}
	}}
}

var deliveryFaults = map[string]behaviour{
	loss:        rarely(func(*model, testPacket) []testPacket { return nil }),
	duplication: rarely(func(_ *model, p testPacket) []testPacket { return []testPacket{p, p} }),
	corruption: rarely(func(_ *model, p testPacket) []testPacket {
		p[0][tdata] ^= 0x10
		return []testPacket{p}
	}),
	misrouting: rarely(func(_ *model, p testPacket) []testPacket {
		for i := range p {
			p[i][tdest] ^= 1
		}
		return []testPacket{p}
	}),
}

// swapping exchanges an input's first two packets now and then.
var swapping = behaviour{depth: 20, edit: func(m *model, p testPacket) []testPacket {
	for i := range m.sources {
		if queue := m.sources[i].queue; len(queue) > 2 && m.arrived%300 == 0 {
			queue[1], queue[2] = queue[2], queue[1]
		}
	}
	return []testPacket{p}
}}

// Each rule catches its fault, names its waiver, and with that waiver still catches the others.
func TestRulesAndTheirWaivers(t *testing.T) {
	faults := maps.Clone(deliveryFaults)
	faults[order] = swapping
	faults[interleaving] = behaviour{interleaves: true}
	faults[starvation] = behaviour{depth: 20, weights: []int{1 << 30, 1}}
	faults[stall] = behaviour{blocks: func(m *model, _ int) bool { return m.arrived > 5000 }}
	for rule, b := range faults {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			heavy := []string{"traffic.main.load=1", "traffic.main.message=2", "cycles=6000"}
			if v := mustFail(t, newSwitch(2, 2, usual), b, rule, heavy...); v.Waive != rule {
				t.Errorf("want the waiver %s, got: %v", rule, &v)
			}
			waiving := newSwitch(2, 2, usual, rule)
			if result := mustPass(t, waiving, b); !slices.Equal(result.Waived, []string{rule}) {
				t.Errorf("waived: %v", result.Waived)
			}
			for other, b := range deliveryFaults {
				if other != rule && rule != corruption {
					mustFail(t, waiving, b, "")
				}
			}
		})
	}
}

func TestFaultsShowAmongPacketsThatLookAlike(t *testing.T) {
	for _, b := range append(slices.Collect(maps.Values(deliveryFaults)), swapping) {
		mustFail(t, newSwitch(4, 2, narrow), b, "")
	}
}

func TestStimulusAndItsWaivers(t *testing.T) {
	for name, b := range map[string]behaviour{
		userByBeat:   eachBeat(func(p testPacket, i int) { p[i][tuser] = p[0][tuser] }),
		sparseStrobe: eachBeat(func(p testPacket, i int) { p[i][tstrb] = p[i][tkeep] }),
		sparseKeep:   eachBeat(func(p testPacket, i int) { p[i][tkeep] |= 0xf * (1 - p[i][tlast]) }),
		nullBeats: eachBeat(func(p testPacket, i int) {
			if p[i][tkeep] == 0 {
				p[i][tkeep] = 1
			}
		}),
		emptyPackets: {edit: func(_ *model, p testPacket) []testPacket {
			if !slices.ContainsFunc(p, func(beat testBeat) bool { return beat[tkeep] != 0 }) {
				return nil
			}
			return []testPacket{p}
		}},
		longStalls: {depth: 1 << 30, edit: dropWhenFull},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if v := mustFail(t, newSwitch(1, 1, complete), b, ""); v.Waive != name {
				t.Errorf("want the waiver %s, got: %v", name, &v)
			}
			mustPass(t, newSwitch(1, 1, complete, name), b)
		})
	}
}

// dropWhenFull loses the packets that do not fit a buffer of 65,536 beats.
func dropWhenFull(m *model, p testPacket) []testPacket {
	if m.sources[0].beats+len(p) > 65536 {
		return nil
	}
	return []testPacket{p}
}

func TestStarvationOfEveryShape(t *testing.T) {
	waits := func(m *model, input int) bool { return len(m.sources[input].queue) > 0 }
	for name, blocks := range map[string]func(m *model, input int) bool{
		"long packets wait for short ones": func(m *model, input int) bool {
			return input == 2 && len(m.sources[2].queue[0]) > 32 && waits(m, 1) && len(m.sources[1].queue[0]) == 1
		},
		"one waits for another while the rest are silent": func(m *model, input int) bool {
			return input == 3 && waits(m, 0) && !waits(m, 1) && !waits(m, 2)
		},
		"one output waits for another": func(m *model, input int) bool {
			return m.outputOf(m.sources[input].queue[0]) == 1 && m.outputs[0].valid
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := behaviour{depth: 20, blocks: blocks}
			mustFail(t, newSwitch(4, 2, usual), b, starvation, "traffic.main.load=0.1")
		})
	}
}

func TestLongStallsComeOnEveryBeatOfEveryOutput(t *testing.T) {
	for _, place := range [][2]bool{{true, false}, {false, false}, {false, true}} {
		watchdog := func(port int, o *testOutput) {
			if port == 2 && o.stalled == longestHold && place == [2]bool{!o.inPacket, o.beat[tlast] != 0} {
				o.beat[tdata]++
			}
		}
		mustFail(t, newSwitch(2, 3, usual), behaviour{stalls: watchdog}, handshake)
	}
}

func TestOnlyTheScenariosPairs(t *testing.T) {
	unjoined := behaviour{blocks: func(m *model, input int) bool {
		return m.outputOf(m.sources[input].queue[0]) == input
	}}
	if v := mustFail(t, newSwitch(2, 2, usual), unjoined, stall, "traffic.main.pattern=shift"); v.Waive != allPairs {
		t.Errorf("want the waiver %s, got: %v", allPairs, &v)
	}
	result := mustPass(t, newSwitch(2, 2, usual, allPairs), unjoined, "traffic.main.pattern=shift")
	if result.Reached[goalPairs] != 2 {
		t.Errorf("reached %v", result.Reached)
	}
}

func TestLongest(t *testing.T) {
	wraps := func(at int) behaviour {
		return eachBeat(func(p testPacket, i int) { p[i][tdata] = p[i%at][tdata] })
	}
	s := newSwitch(1, 1, usual)
	if v := mustFail(t, s, wraps(64), corruption); !strings.Contains(v.Advice, "more than 64 beats") {
		t.Errorf("the advice does not give the limit: %v", &v)
	}
	mustPass(t, s, wraps(300))
	mustFail(t, s, wraps(300), corruption, "traffic.main.message=301", "cycles=5000")
	s.Longest = 64
	mustPass(t, s, wraps(64), "traffic.main.message=100")
	s.Longest = 65536
	mustFail(t, s, wraps(65535), corruption)
}

func TestHangIsDatedWhenItBegan(t *testing.T) {
	const hang = 700
	for name, inputs := range map[string]uint64{"all inputs": all, "one input": 2} {
		b := behaviour{blocks: func(m *model, input int) bool { return m.cycle > hang && inputs>>input&1 != 0 }}
		v := mustFail(t, newSwitch(2, 2, usual), b, stall, "cycles=20000")
		if v.Cycle < hang-10 || v.Cycle > hang+10 {
			t.Errorf("%s: want cycle %d or so, got: %v", name, hang, &v)
		}
	}
}

func TestSharesAndLimits(t *testing.T) {
	unfair := behaviour{depth: 20, weights: []int{2, 1, 1}}
	const load = "traffic.main.load=0.5" // of which the one output carries two thirds
	p := mustPass(t, newSwitch(3, 1, usual), unfair, load).Performance
	for input, want := range []float64{0.5, 0.25, 0.25} {
		if got := p.Shares[0].Inputs[input]; math.Abs(got-want) > 0.05 {
			t.Errorf("input %d has a share of %.3f, want %.2f", input, got, want)
		}
	}
	for kind, limit := range map[string]func(s *Switch, strict bool){
		"fairness":   func(s *Switch, strict bool) { s.MinFairness = pick(strict, 0.95, 0.8) },
		"throughput": func(s *Switch, strict bool) { s.MinAccepted = pick(strict, 0.75, 0.6) },
		"latency":    func(s *Switch, strict bool) { s.MaxLatency = pick[int64](strict, 100, 1100) },
	} {
		s := newSwitch(3, 1, usual)
		limit(s, true)
		mustFail(t, s, unfair, kind, load)
		limit(s, false)
		mustPass(t, s, unfair, load)
	}
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

func TestWhatIsNotReachedIsListed(t *testing.T) {
	s := newSwitch(1, 1, usual)
	s.Unroutable, s.Out.Bits["tid"] = Unknown, 2
	want := []string{goalFills, "outputs' tid (not checked)", "unroutable packets (not checked)"}
	if result := mustPass(t, s, behaviour{depth: 1 << 30}); !slices.Equal(result.NotReached, want) {
		t.Errorf("not reached: %q, want %q", result.NotReached, want)
	}
}

func TestNoWaiverPassesADeadDesign(t *testing.T) {
	for rule, b := range map[string]behaviour{
		loss:  {edit: func(*model, testPacket) []testPacket { return nil }},
		stall: {blocks: func(*model, int) bool { return true }},
	} {
		if v := mustFail(t, newSwitch(2, 2, usual, rule, starvation), b, loss); v.Waive != "" {
			t.Errorf("with %s waived, it offers another waiver: %v", rule, &v)
		}
	}
}

func TestNullBeatsDoNotCountAsThroughput(t *testing.T) {
	padding := behaviour{depth: 20, edit: func(_ *model, p testPacket) []testPacket {
		var padded testPacket
		for _, beat := range p {
			padded = append(padded, testBeat{tid: beat[tid], tdest: beat[tdest]}, beat)
		}
		return []testPacket{padded}
	}}
	s := newSwitch(1, 1, complete)
	s.MinAccepted = 0.95
	_, err := check(t, s, padding, "traffic.main.load=0.9")
	if v, _ := errors.AsType[*cosim.Violation](err); v == nil || v.Kind != "throughput" {
		t.Errorf("want a shortfall of throughput, got: %v", err)
	}
}

package experiment

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"hwsim/hwmodel/host"
	"hwsim/scenario"
)

// runFlows runs a scenario, beside a trace flows.csv, and returns each phase's flows too.
func runFlows(t *testing.T, text, trace string, overrides ...string) (r *Result, flows [][]host.Flow) {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "flows.csv"), []byte(trace), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Parse(filepath.Join(folder, "s.toml"), "warmup = 0\ncycles = 1000000\n"+text, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	r, err = Run(t.Context(), s, Options{OnFlow: func(phase int, flow *host.Flow) {
		if phase == len(flows) {
			flows = append(flows, nil)
		}
		flows[phase] = append(flows[phase], *flow)
	}})
	if err != nil {
		t.Fatal(err)
	}
	return r, flows
}

const tracedPhases = `switch = {ports = 4, buffer = 64, speedup = 2}
nic.rates = 'phase'
traffic = {pattern = 'trace', file = 'flows.csv'}
`

func TestRatesFollowTheWorstLinkOfEachPath(t *testing.T) {
	// Node 0 sends 40,000 flits, node 2 gets 50,000, and the last flow meets no other.
	const trace = "cycle,source,destination,flits\n0,0,1,30000\n0,0,2,10000\n0,1,2,40000\n0,3,0,20000\n"
	for finish, want := range map[string][]float64{"path": {0.75, 0.2, 0.8, 1}, "common": {0.6, 0.2, 0.8, 0.4}} {
		r, flows := runFlows(t, tracedPhases, trace, "nic.finish="+finish)
		for i, flow := range flows[0] {
			measured := float64(flow.Flits) / float64(flow.Delivered)
			if flow.Rate != want[i] || math.Abs(measured/want[i]-1) > 0.01 {
				t.Errorf("%s: flow %d gets %v and has %v, want %v", finish, i, flow.Rate, measured, want[i])
			}
		}
		p := r.Phases[0]
		bounded := p.Bound == 50000 && *p.WorstFlits == 50000 && *p.WorstFlows == 2
		timely := *r.Completion == p.Completion && 50000 <= p.Completion && p.Completion <= 50200
		if len(r.Phases) != 1 || !bounded || !timely {
			t.Errorf("%s: %+v", finish, r.Phases)
		}
	}
}

func TestTracesFormPhases(t *testing.T) {
	many := "cycle,source,destination,flits\n" + strings.Repeat("0,0,1,40\n", 70)
	const numbered = "phase,cycle,source,destination,flits\n" +
		"7,0,0,1,99\n2,0,1,2,99\n2,500,2,3,99\n7,0,3,3,1\n9,0,0,1,1\n"
	for _, c := range []struct{ trace, rates, want string }{
		{numbered, "none", "[2 2 1]"},
		{numbered, "phase", "[2 2 1]"},
		{"cycle,source,destination,flits\n0,0,1,900\n5,1,2,99\n9,2,3,99\n90000,0,1,5\n", "phase", "[1 2 1]"},
		{many, "phase", "[64 6]"},
		{many, "none", "[]"},
	} {
		r, flows := runFlows(t, tracedPhases, c.trace, "nic.rates="+c.rates)
		var counts []int
		barrier := int64(-1)
		for i, p := range r.Phases {
			for _, flow := range flows[i] {
				if p.Start <= barrier || flow.Created < p.Start || flow.Delivered <= flow.Created {
					t.Errorf("phase %d starts in cycle %d, after a barrier in %d, with %+v", i, p.Start, barrier, flow)
				}
			}
			counts, barrier = append(counts, p.Flows), p.Start+p.Completion
		}
		if fmt.Sprint(counts) != c.want || r.Completion == nil || r.Saturated {
			t.Errorf("rates %s: phases of %v flows, want %s, from\n%.90s", c.rates, counts, c.want, c.trace)
		}
	}
}

func TestPatternsOfPhases(t *testing.T) {
	partners := func(text string) (sent map[[2]int]int, r *Result) {
		r, phases := runFlows(t, "network = {topology = 'fattree', k = 9}\n[[traffic]]\nmessage = 3\n"+text, "")
		sent = map[[2]int]int{}
		for _, flows := range phases {
			for _, flow := range flows {
				sent[[2]int{flow.Source, flow.Destination}]++
			}
		}
		return sent, r
	}
	sent, r := partners("pattern = 'all-to-all'")
	if len(sent) != 81*80 || sent[[2]int{5, 5}] != 0 || len(r.Phases) != 1 || r.Flits.Delivered != 3*81*80 {
		t.Errorf("all-to-all joins %d pairs in %d phases", len(sent), len(r.Phases))
	}
	if sent, _ := partners("pattern = 'all-to-all'\nsources = '0-2'\ndestinations = '5-8'"); len(sent) != 3*4 {
		t.Errorf("all-to-all from 3 nodes to 4 others joins %d pairs", len(sent))
	}
	sent, _ = partners("pattern = 'stencil'\ngrid = [3, 1, 9, 3]\nphases = 2")
	for _, neighbour := range []int{1, 2, 3, 24, 27, 54} {
		if sent[[2]int{0, neighbour}] != 2 || sent[[2]int{neighbour, 0}] != 2 || len(sent) != 6*81 {
			t.Errorf("a stencil joins %d pairs, and nodes 0 and %d %d times", len(sent), neighbour, sent[[2]int{0, neighbour}])
		}
	}
	sent, r = partners("pattern = 'permutation'\nflows = 3\nphases = 2")
	if len(sent) < 5*81 || r.Phases[1].Bound != 9 || r.Phases[1].Flows != 3*81 {
		t.Errorf("six permutations join %d pairs: %+v", len(sent), r.Phases)
	}
	r, _ = runFlows(t, "traffic = {phases = 9, message = 500}", "", "cycles=2000")
	if !r.Unfinished || r.Completion != nil || r.Saturated {
		t.Errorf("a run that is too short gives %+v", r)
	}
}

// overtakings counts the messages that arrive before an earlier one between the same nodes.
func overtakings(t *testing.T, overrides ...string) (count int, r *Result) {
	const text = `warmup = 0
cycles = 4000
switch.buffer = 16
network = {topology = 'fattree', k = 3, levels = 3}
traffic = {load = 0.8, sizes = [1, 8]}`
	s, err := scenario.Parse("s", text, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	var log strings.Builder
	r, err = Run(t.Context(), s, Options{Messages: &log})
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := csv.NewReader(strings.NewReader(log.String())).ReadAll()
	latest := map[[2]string]int{}
	for _, row := range rows[1:] {
		made, _ := strconv.Atoi(row[1])
		if pair := [2]string{row[2], row[3]}; made < latest[pair] {
			count++
		} else {
			latest[pair] = made
		}
	}
	return count, r
}

func TestCircuitsKeepFlowsInOrder(t *testing.T) {
	if count, _ := overtakings(t, "network.routing=adaptive"); count == 0 {
		t.Error("adaptive routing keeps the order too, so this test shows nothing")
	}
	for _, settings := range []string{
		"", "network.circuit.entries=2", "network.topology=flatfly network.dims=3", "network.topology=dragonfly",
	} {
		count, r := overtakings(t, strings.Fields("network.routing=circuit "+settings)...)
		if count != 0 || r.Packets.Control != 0 || r.Flits.Delivered < 10000 {
			t.Errorf("%s: %d overtakings in %+v", settings, count, r.Flits)
		}
	}
}

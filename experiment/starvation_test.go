package experiment

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hwsim/internal/must"
)

// docs/switch.md explains how the matcher can starve an input for good, and so leave idle a link that has a backlog.
func TestRoundRobinLocksInStepWithCredits(t *testing.T) {
	const text = `seed = 2
warmup = 5000
cycles = 5000
switch.buffer = 128
network = {topology = 'dragonfly', global_latency = 10}
traffic = {pattern = 'shift', shift = 8, sizes = [8], load = 1.0}
`
	for _, c := range []struct {
		settings, starved string // of nodes 7, 70 and 71
		stuck             bool
	}{
		{"", "nic:7 nic:70 nic:71", true},
		{"traffic.main.sources=0-55,58-71", "nic:7", false},  // the input of 70 and 71 has nothing else to do
		{"traffic.main.sources=0-63,66-71", "nic:71", false}, // no other lane moves the pointer past node 7
		{"switch.arbiter=pim", "", false},
		{"traffic.main.sizes=[7,8]", "", false},
	} {
		var links bytes.Buffer
		r, err := Run(t.Context(), parseBeside(t, text, "", c.settings), Options{Links: &links})
		if err != nil {
			t.Fatal(err)
		}
		var busy string
		var starved []string
		rows, _ := csv.NewReader(&links).ReadAll()
		for _, row := range rows {
			if row[0] == "switch:32" && row[2] == "switch:3" {
				busy = row[5]
			} else if slices.Contains([]string{"nic:7", "nic:70", "nic:71"}, row[0]) && row[4] == "0" {
				starved = append(starved, row[0])
			}
		}
		if strings.Join(starved, " ") != c.starved || c.stuck && busy != "0.800000" || !c.stuck && busy < "0.9" {
			t.Errorf("%s: the link is %s busy, and %v starve", c.settings, busy, starved)
		}
		named := r.Traffic[0].Starved
		unnamed := func(source string) bool { return !slices.Contains(named, source) }
		if slices.ContainsFunc(starved, unnamed) || c.settings == "switch.arbiter=pim" && named != nil {
			t.Errorf("%s: %v starve, and the run names %v", c.settings, starved, named)
		}
	}
}

// docs/results.md explains this wait.
func TestAShortFlowWaitsBetweenLongOnesThatAreOutOfStep(t *testing.T) {
	const text = "switch.ports = 4\nnic.packet = 32\ntraffic = {pattern = 'trace', file = 'flows.csv'}"
	for _, c := range []struct {
		offset      int // of the long flows' packets
		settings    string
		least, most int64
	}{
		{16, "", 90_000, 100_000}, {16, "switch.arbiter=pim", 90_000, 100_000}, {0, "", 0, 100},
		{16, "switch.pipelined=true", 0, 64*4*32 + 500}, {16, "switch.queues=fifo", 0, 100},
	} {
		rows := fmt.Sprintf("%s0,0,2,100000\n%d,1,3,100000\n1000,0,3,4\n", traceHeader, c.offset)
		r := must.Get(Run(t.Context(), parseBeside(t, text, rows, c.settings), Options{}))
		if latency := r.Traffic[0].Latency.Min; latency < c.least || latency > c.most {
			t.Errorf("%+v: it takes %d cycles", c, latency)
		}
	}
}

func TestARunNamesStarvedSources(t *testing.T) {
	const hogged = measuredSpan + `switch.buffer = 16
[[traffic]]
sources = '0-3'
destinations = '4-7'
pattern = 'shift'
shift = 0
outstanding = 1
[[traffic]]
name = 'hog'
sources = 8
destinations = 5
load = 1
priority = 1
`
	const rare = measuredSpan + "traffic = {load = 0.01, message = 256}" // some sources make no message
	for text, want := range map[string]string{hogged: "STARVED: main: nic:1 got under 5%", rare: ""} {
		r := must.Get(Run(t.Context(), parseBeside(t, text, "", ""), Options{}))
		var printed strings.Builder
		must.Succeed(r.WriteText(&printed))
		if got := regexp.MustCompile("STARVED.*%").FindString(printed.String()); got != want {
			t.Errorf("want %q in\n%s", want, &printed)
		}
	}
}

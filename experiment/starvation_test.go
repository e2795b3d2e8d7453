package experiment

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strings"
	"testing"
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
		if _, err := Run(t.Context(), parseBeside(t, text, "", c.settings), Options{Links: &links}); err != nil {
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
	}
}

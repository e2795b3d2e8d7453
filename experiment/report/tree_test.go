package report

import (
	"slices"
	"testing"

	"hwsim/experiment"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

func TestATreeGrowsFromItsRoot(t *testing.T) {
	s, err := scenario.Parse("hot", `
warmup = 0
cycles = 3000
switch.buffer = 64
network = {topology = "fattree", k = 4, levels = 2}
[[traffic]]
sources = "8-15"
destinations = [5]
load = 0.2
start = 1000`)
	if err != nil {
		t.Fatal(err)
	}
	_, detail, err := Measure(t.Context(), s, experiment.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// Routing by destination merges all of it into one link down, which is where it first queues.
	if root := detail.Tree.Root; root != "switch:5 to switch:1" {
		t.Fatalf("the root is %s", root)
	}
	reached := spans / 3
	for _, band := range detail.Tree.Bands[1:3] {
		full := slices.IndexFunc(band.Buffer[0], func(share float32) bool { return share > 0.8 })
		if full <= reached {
			t.Errorf("%s fills in span %d, want after %d", band.Name, full, reached)
		}
		reached = full
	}
}

func TestATailKeepsTheRareAndStaysSmall(t *testing.T) {
	var bins []fabric.Bin
	for latency := range int64(4000) {
		bins = append(bins, fabric.Bin{Latency: latency + 1, Count: 250})
	}
	tail := TailOf(append(bins, fabric.Bin{Latency: 90000, Count: 1}))
	if len(tail) > 200 || tail[0] != [2]float64{1, 1} || tail[len(tail)-1] != [2]float64{90000, 1.0 / 1000001} {
		t.Errorf("got %d points: %v", len(tail), tail)
	}
}

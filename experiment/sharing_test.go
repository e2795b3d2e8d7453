package experiment

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"hwsim/scenario"
)

// parseBeside reads a scenario that has a trace flows.csv beside it.
func parseBeside(t *testing.T, text, rows, settings string) *scenario.Scenario {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "flows.csv"), []byte(rows), 0o666); err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Parse(filepath.Join(folder, "s.toml"), text, strings.Fields(settings)...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type delivery struct{ created, source, destination, flits, delivered int }

const (
	traceHeader = "cycle,source,destination,flits\n"
	tracedTree  = `warmup = 0
cycles = 2000000
network = {topology = 'fattree', k = 18}
traffic = {pattern = 'trace', file = 'flows.csv'}`
)

// play runs a whole trace on 324 nodes, and returns its messages in order of delivery.
func play(t *testing.T, rows, settings string) (deliveries []delivery) {
	t.Helper()
	var log strings.Builder
	if _, err := Run(t.Context(), parseBeside(t, tracedTree, rows, settings), Options{Messages: &log}); err != nil {
		t.Fatalf("%s: %v", settings, err)
	}
	table, _ := csv.NewReader(strings.NewReader(log.String())).ReadAll()
	for _, row := range table[1:] {
		cell := func(i int) int {
			n, _ := strconv.Atoi(row[i])
			return n
		}
		deliveries = append(deliveries, delivery{cell(1), cell(2), cell(3), cell(4), cell(5)})
	}
	if want := strings.Count(rows, "\n") - 1; len(deliveries) != want {
		t.Fatalf("%s: %d of %d messages arrive", settings, len(deliveries), want)
	}
	return deliveries
}

var everyNIC = []string{
	"", "nic.protocol=ecn", "nic.protocol=srp", "network.routing=random", "nic.slots=4",
	"nic.protocol=srp nic.protocol_start=3000",
}

func TestAShortFlowPassesALongOne(t *testing.T) {
	const rows = traceHeader + "0,0,1,100000\n700,0,2,64\n"
	for _, settings := range everyNIC {
		if first := play(t, rows, settings)[0]; first.flits != 64 || first.delivered-first.created > 200 {
			t.Errorf("%s: first comes %+v", settings, first)
		}
	}
	if first := play(t, rows, "traffic.main.queue_pairs=1")[0]; first.flits != 100000 {
		t.Errorf("on one queue pair, first comes %+v", first)
	}
}

func TestHundredsOfFlowsProceedTogether(t *testing.T) {
	const flows, flits = 300, 4096
	for name, spacing := range map[string]int{"at once": 0, "one by one": 10} {
		rows := traceHeader + "20000,0,320,64\n"
		for i := range flows {
			rows += fmt.Sprintf("%d,0,%d,%d\n", i*spacing, i+1, flits)
		}
		for _, settings := range everyNIC {
			all := play(t, rows, settings)
			short, last := all[0], all[flows].delivered
			for _, d := range all {
				if d.flits == 64 {
					short = d
				}
			}
			// A turn is a packet of each queue pair, or with SRP a reservation.
			turn := 64 * 32
			if strings.Contains(settings, "srp") {
				turn = 64 * 512
			}
			if latency := short.delivered - short.created; latency > 5*turn {
				t.Errorf("%s, %s: the short flow takes %d cycles", name, settings, latency)
			}
			// Up to 32 flows that came early were posted whole.
			if all[40].delivered < last*6/10 || last > flows*flits*105/100 {
				t.Errorf("%s, %s: the 40th ends at %d, the last at %d", name, settings, all[40].delivered, last)
			}
		}
	}
}

func TestAFlowKeepsItsOrder(t *testing.T) {
	rows := traceHeader
	for i := range 2000 {
		rows += fmt.Sprintf("%d,%d,%d,%d\n", 3*i, i%2, 2+i*7%201, 1+i*37%150)
	}
	for _, settings := range []string{"", "nic.protocol=ecn", "traffic.main.queue_pairs=3", "nic.profile=rdma"} {
		latest := map[[2]int]int{}
		for _, d := range play(t, rows, settings) {
			flow := [2]int{d.source, d.destination}
			if d.created < latest[flow] {
				t.Fatalf("%s: %+v comes after a message of cycle %d", settings, d, latest[flow])
			}
			latest[flow] = d.created
		}
	}
}

func TestAPhaseHasNoFurtherBarriers(t *testing.T) {
	const text = "warmup = 0\ncycles = 100000\nnetwork = {topology = 'fattree', k = 12, link_latency = 50}\n"
	rows := "phase," + traceHeader
	for i := range 140 {
		rows += fmt.Sprintf("0,0,0,%d,64\n1,0,%d,0,1\n", i+1, i+1)
	}
	for traffic, flows := range map[string]int64{
		"traffic = {pattern = 'all-to-all', message = 64, phases = 2}": 143,
		"traffic = {pattern = 'trace', file = 'flows.csv'}":            140,
	} {
		for _, settings := range []string{"", "traffic.main.queue_pairs=1", "traffic.main.queue_pairs=64"} {
			r, err := Run(t.Context(), parseBeside(t, text+traffic, rows, settings), Options{})
			if err != nil {
				t.Fatal(err)
			}
			const flight = 4 * 55
			p := r.Phases[0]
			if len(r.Phases) != 2 || p.Bound != 64*flows || p.Completion > (p.Bound+flight)*110/100 {
				t.Errorf("%s %s: %+v", traffic, settings, r.Phases)
			}
		}
		r, err := Run(t.Context(), parseBeside(t, text+traffic, rows, "traffic.main.flows=64"), Options{})
		if err != nil || len(r.Phases) < 4 || r.Phases[0].Bound != 64*64 {
			t.Errorf("%s with barriers: %+v, %v", traffic, r, err)
		}
	}
}

package unit

import (
	"fmt"
	"reflect"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/topology"
	"hwsim/scenario"
)

// drawMechanisms returns a small fabric with any mix of the RDMA profile, Justitia, circuits, rates and phases.
func drawMechanisms(draws *random.Stream) string {
	pick := func(choices ...string) string { return choices[draws.Below(len(choices))] }
	text := fmt.Sprintf(`warmup = 0
cycles = 2500
switch = {buffer = %d, width = 8, ttw = 10, speedup = %s}
network = {topology = %q, k = 2, levels = 3, dims = 2, p = 2, routing = %q, circuit = {entries = %s}}
[nic]
packet = 4
slots = %d
protocol = %q
srp = {n_min = 3, n_max = 8}
profile = %q
isolation = %q
rdma = {request_ns = %d, pair_ns = %d, turn_bytes = %d, turn_requests = 3, post_ns = %d, jitter_ns = 3, poll_ns = %d, spin_ns = 60, wake_ns = 20}
justitia = {period_us = 0.07, target_us = 0.03, samples = 5, reference_bytes = %s, token_bytes = 40, chunk_bytes = 5, token_ops = 16, step_mb_per_s = 90, bank = %s}
`, 4+draws.Below(12), pick("1", "2"), pick("fattree", "fattree", "flatfly"), pick("circuit", "circuit", "minimal"), pick("1", "8"), 2+draws.Below(4),
		pick("none", "srp", "ecn"), pick("rdma", "ideal"), pick("justitia", "none"), draws.Below(4), draws.Below(9), 1+draws.Below(20), draws.Below(9), draws.Below(3), pick("1", "6"), pick("1", "3"))
	phases := !draws.OneIn(3)
	if phases {
		text += fmt.Sprintf("rates = %q\n[[traffic]]\nphases = 50\nflows = %s\nsizes = [1, 9, 30]\n", pick("phase", "phase", "none"), pick("1", "3"))
	}
	if !phases || draws.OneIn(2) {
		text += `[[traffic]]
class = "latency"
sources = "0-2"
outstanding = 1
start = 500
stop = 1500
[[traffic]]
outstanding = 4
batch = 4
sources = "1-3"
weight = 2
[[traffic]]
load = 0.1
queue_pairs = 2
sizes = [2, 50]
halt = 2000
speculative = ` + pick("false", "false", "true")
	}
	return text
}

// A run skips the cycles in which a unit has nothing to decide, and a unit at its pins does not.
func TestAFabricOfPinsEqualsTheRun(t *testing.T) {
	draws, phases := random.New(1), 0
	for range 60 {
		text := drawMechanisms(&draws)
		s, err := scenario.Parse("drawn", text)
		if err != nil {
			t.Fatal(err)
		}
		config := s.Fabric()
		run, atPins := fabric.New(config), fabric.New(config)
		for _, place := range []topology.Peer{{Index: 1, IsNode: true}, {Index: 2, IsNode: true}, {Index: 0}, {Index: len(config.Network.Switches) - 1}} {
			n, err := ForPlace(s, place)
			if err != nil {
				t.Fatal(err)
			}
			model, in, out := n.NewModel(), make(pins.Frame, n.Inputs.Words()), make(pins.Frame, n.Outputs.Words())
			n.Plug(atPins, &config, place, func(drive func(pins.Frame)) (pins.Frame, error) {
				clear(in)
				drive(in)
				return out, model.Step(in, out)
			})
		}
		for _, f := range []*fabric.Fabric{run, atPins} {
			if _, err := f.Advance(2 * s.End()); err != nil {
				t.Fatalf("%v in\n%s", err, text)
			}
		}
		want, got := run.Ledger, atPins.Ledger
		if want.Delivered == 0 || got.Digest != want.Digest || !reflect.DeepEqual(got.Phases, want.Phases) || want.Injected != want.Delivered+want.Dropped+want.InFlight {
			t.Fatalf("%d flits at the pins, %d in the run; phases %v and %v, in\n%s", got.Delivered, want.Delivered, got.Phases, want.Phases, text)
		}
		phases += len(want.Phases)
	}
	if phases < 100 {
		t.Errorf("only %d phases ended", phases)
	}
}

package nic

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/hwmodel/fabric"
	"hwsim/hwmodel/random"
	"hwsim/hwmodel/topology"
	"hwsim/scenario"
)

// Parts of a small fabric's scenario. One of the words in each <list> is drawn.
const (
	mechanisms = `warmup = 0
cycles = 2500
switch = {buffer = <4 5 7 8 11 15>, width = 8, ttw = 10, speedup = <1 2>}
[network]
topology = "<fattree fattree flatfly>"
k = 2
levels = 3
dims = 2
p = 2
routing = "<circuit circuit minimal>"
circuit.entries = <1 8>
[nic]
packet = 4
slots = <2 3 4 5>
protocol = "<none srp ecn>"
srp = {n_min = 3, n_max = 8}
profile = "<rdma ideal>"
isolation = "<justitia none>"
rdma.request_ns = <0 1 2 3>
rdma.pair_ns = <0 1 4 8>
rdma.turn_bytes = <1 2 7 12 20>
rdma.turn_requests = 3
rdma.post_ns = <0 1 4 8>
rdma.jitter_ns = 3
rdma.poll_ns = <0 1 2>
rdma.spin_ns = 60
rdma.wake_ns = 20
justitia.period_us = 0.07
justitia.target_us = 0.03
justitia.samples = 5
justitia.reference_bytes = <1 6>
justitia.token_bytes = 40
justitia.chunk_bytes = 5
justitia.token_ops = 16
justitia.step_mb_per_s = 90
justitia.bank = <1 3>
`
	phasedTraffic = `rates = "<phase phase none>"
[[traffic]]
phases = 50
flows = <1 3>
sizes = [1, 9, 30]
`
	applications = `[[traffic]]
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
speculative = <false false true>`
)

var choiceList = regexp.MustCompile(`<.*?>`)

// drawMechanisms returns a fabric with any mix of the RDMA profile, Justitia, circuits, rates and phases.
func drawMechanisms(draws *random.Stream) string {
	traffic := []string{phasedTraffic, applications, phasedTraffic + applications}
	text := mechanisms + traffic[draws.Below(len(traffic))]
	return choiceList.ReplaceAllStringFunc(text, func(list string) string {
		choices := strings.Fields(strings.Trim(list, "<>"))
		return choices[draws.Below(len(choices))]
	})
}

// newFabricOfPins returns one in which two NICs and two switches are twins at their pins.
func newFabricOfPins(t *testing.T, s *scenario.Scenario) *fabric.Fabric {
	config := s.Fabric()
	f := fabric.New(config)
	lastSwitch := len(config.Network.Switches) - 1
	places := []topology.Peer{{Index: 1, IsNode: true}, {Index: 2, IsNode: true}, {Index: 0}, {Index: lastSwitch}}
	for _, place := range places {
		n, err := unit.ForPlace(s, place)
		if err != nil {
			t.Fatal(err)
		}
		model, in, out := n.NewModel(), make(pins.Frame, n.Inputs.Words()), make(pins.Frame, n.Outputs.Words())
		n.Plug(f, &config, place, func(drive func(pins.Frame)) (pins.Frame, error) {
			clear(in)
			drive(in)
			return out, model.Step(in, out)
		})
	}
	return f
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
		run, atPins := fabric.New(s.Fabric()), newFabricOfPins(t, s)
		for _, f := range []*fabric.Fabric{run, atPins} {
			if _, err := f.Advance(2 * s.End()); err != nil {
				t.Fatalf("%v in\n%s", err, text)
			}
		}
		want, got := run.Ledger, atPins.Ledger
		alike := got.Digest == want.Digest && reflect.DeepEqual(got.Phases, want.Phases)
		conserved := want.Injected == want.Delivered+want.Dropped+want.InFlight
		if want.Delivered == 0 || !alike || !conserved {
			const format = "%d flits at the pins, %d in the run; phases %v and %v, in\n%s"
			t.Fatalf(format, got.Delivered, want.Delivered, got.Phases, want.Phases, text)
		}
		phases += len(want.Phases)
	}
	if phases < 100 {
		t.Errorf("only %d phases ended", phases)
	}
}

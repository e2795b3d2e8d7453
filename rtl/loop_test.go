package rtl_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"hwsim/cosim"
	"hwsim/experiment"
	"hwsim/fault"
	"hwsim/rtl"
	"hwsim/scenario"
)

// bugged returns the RTL with one change.
func bugged(t *testing.T, file, old, replacement string) fs.FS {
	files := fstest.MapFS{}
	names, _ := fs.Glob(rtl.Files, "*")
	for _, name := range names {
		data, _ := rtl.Files.ReadFile(name)
		files[name] = &fstest.MapFile{Data: data}
	}
	text := string(files[file].Data)
	if !strings.Contains(text, old) {
		t.Fatalf("%s has no %q", file, old)
	}
	files[file].Data = []byte(strings.Replace(text, old, replacement, 1))
	return files
}

func runInLoop(t *testing.T, s *scenario.Scenario, files fs.FS, free bool, places ...string) (*experiment.Result, error) {
	options := experiment.Options{Free: free}
	for _, name := range places {
		place, err := s.Place(name)
		if err != nil {
			t.Fatal(err)
		}
		options.InLoop = append(options.InLoop, cosim.InLoop{Place: place, Target: newTarget(t, files)})
	}
	return experiment.Run(t.Context(), s, options)
}

// agrees checks that tapped vectors pass, and that RTL in the loop changes no result.
func agrees(t *testing.T, s *scenario.Scenario, places ...string) (digest string) {
	pure, err := runInLoop(t, s, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	for _, free := range []bool{false, true} {
		r, err := runInLoop(t, s, rtl.Files, free, places...)
		if err != nil {
			t.Fatalf("free %t: %v", free, err)
		} else if r.Digest != pure.Digest || r.Flits != pure.Flits || r.Traffic[0].Hops != pure.Traffic[0].Hops || r.InLoop[0].Cycles < s.End() {
			t.Errorf("free %t: %+v, and the model alone gives %+v", free, r, pure)
		}
	}
	for _, place := range places {
		text, _ := s.Encode()
		tapped, err := scenario.Parse("../examples/tapped", text, "tap="+place)
		if err != nil {
			t.Fatal(err)
		}
		var file strings.Builder
		if _, err = cosim.Generate(t.Context(), tapped, &file, nil); err != nil {
			t.Fatal(err)
		}
		result, err := cosim.Checker{Target: newTarget(t, rtl.Files)}.Vector(t.Context(), place, strings.NewReader(file.String()))
		if err != nil || result.Cycles != s.End() || result.Events.Packets+result.Events.Messages == 0 {
			t.Errorf("%s: %v after %d cycles", place, err, result.Cycles)
		}
	}
	return pure.Digest
}

// shows checks that a bug fails a checked run, and fails or changes a free one.
func shows(t *testing.T, s *scenario.Scenario, digest string, files fs.FS, place string) {
	_, err := runInLoop(t, s, files, false, place)
	if _, diverged := errors.AsType[*cosim.Mismatch](err); !diverged || fault.KindOf(err) != fault.Wrong {
		t.Errorf("%s, checked: %v", place, err)
	}
	if r, err := runInLoop(t, s, files, true, place); fault.KindOf(err) != fault.Wrong && (err != nil || r.Digest == digest) {
		t.Errorf("%s, free: the bug does not show (%v)", place, err)
	}
}

const smallFabric = `
warmup = 0
cycles = 2500
switch = {buffer = 12, width = 8, ttw = 10, iterations = 2}
network = {topology = "single", k = 2, levels = 3, dims = 2, p = 1, a = 2, h = 2, ugal_threshold = 2}
traffic = [{load = 0.4, sizes = [2, 4, 18]}, {load = 0.2, message = 18, destinations = 1}]
[nic]
packet = 4
slots = 3
srp = {n_min = 3, n_max = 8}
ecn = {queue = 8, step = 2, cap = 7, period = 25, idle = 2}
`

// The rows pair each topology with each of its routings, and take the protocols and speedups in turn.
func TestEveryTopologyRoutingAndProtocolInTheLoop(t *testing.T) {
	row := 0
	for _, topology := range []string{"fattree", "dragonfly", "flatfly", "file"} {
		for _, routing := range []string{"minimal", "random", "adaptive", "valiant", "ugal"} {
			detours := routing == "valiant" || routing == "ugal"
			if detours && (topology == "fattree" || topology == "file") || topology == "dragonfly" && !detours && routing != "minimal" {
				continue
			}
			row++
			settings := fmt.Sprintf("network.topology=%s network.routing=%s nic.protocol=%s switch.speedup=%d",
				topology, routing, []string{"none", "ecn", "srp"}[row%3], 1+row%2)
			if topology == "file" {
				settings += " network.file=ring.csv"
			}
			t.Run(settings, func(t *testing.T) {
				t.Parallel()
				s, err := scenario.Parse("../examples/small", smallFabric, strings.Fields(settings)...)
				if err != nil {
					t.Fatal(err)
				}
				digest := agrees(t, s, "switch:0", "switch:3", "nic:1")
				shows(t, s, digest, bugged(t, "islip.sv", "if (iteration == 0) first_round = match_o;", ""), "switch:0")
			})
		}
	}
}

func TestTheHotSpotInTheLoop(t *testing.T) {
	t.Parallel()
	s, err := scenario.Load("../examples/hotspot.toml", "warmup=0", "cycles=5000")
	if err != nil {
		t.Fatal(err)
	}
	// The hot node's leaf, a spine, the hot node, and one of its senders.
	digest := agrees(t, s, "switch:2", "switch:16", "nic:32", "nic:16")
	shows(t, s, digest, bugged(t, "budget_timer.sv", "now_q + 1'b1 + TimeBits", "now_q - 8'd9 + TimeBits"), "switch:2")
	shows(t, s, digest, bugged(t, "reservation_arbiter.sv", " + headroom", ""), "nic:32")
}

func TestAFreeRunHoldsRTLToTheInvariants(t *testing.T) {
	for want, bug := range map[string][4]string{
		"payload is corrupted":    {"switch:0", "output_port.sv", "? flit[0+:Width] :", "? flit[0+:Width] | 1'b1 :"},
		"corrupted or duplicated": {"switch:0", "nack_queue.sv", "[`SOURCE]      = from", "[`SOURCE]      = to"},
		"and is owed":             {"switch:0", "input_port.sv", "CreditBits'(dropped_flits_q)", "CreditBits'(dropped_flits_q) + 1'b1"},
		"and needs 4":             {"switch:0", "output_port.sv", "32'(credits) >= MaxPacket", "32'(credits) >= MaxPacket - 1"},
		"has not had":             {"switch:0", "input_port.sv", "{dropping, credit};", "{dropping, credit & {Lanes * CreditBits{~number_i[0]}}};"},
		"has done none":           {"nic:1", "nic_admission.sv", "valid_i[q] && !(&used_i)", "1'b0"},
		"with a budget of":        {"switch:0", "input_port.sv", "label[`BUDGET] = left;", ""},
		"exactly at its last":     {"nic:1", "nic_receiver.sv", "counted ? missing == '0 :", "counted ? 1'b1 :"},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			s, _ := scenario.Parse("small", smallFabric, "nic.protocol=srp", "switch.ports=4", "switch.buffer=7", "cycles=6000")
			if _, err := runInLoop(t, s, bugged(t, bug[1], bug[2], bug[3]), true, bug[0]); fault.KindOf(err) != fault.Wrong || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

const longLinks = `
warmup = 0
cycles = 6000
switch.width = 8
network = {topology = "fattree", k = 2, link_latency = 40, routing = "random"}
nic.packet = 4
traffic = [{load = 0.9, sizes = [5, 70, 700], destinations = 0}]
`

func TestLongLinksInTheLoop(t *testing.T) {
	for settings, bug := range map[string][3]string{
		"nic.protocol=srp":                  {"nic_admission.sv", "booked +=", "booked |="},
		"nic.protocol=ecn nic.ecn.queue=20": {"nic_throttle.sv", "noticed ? 0 :", "1'b0 ? 0 :"},
	} {
		t.Run(settings, func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Parse("long", longLinks, strings.Fields(settings+" nic.slots=16")...)
			if err != nil {
				t.Fatal(err)
			}
			digest := agrees(t, s, "nic:3", "nic:0")
			shows(t, s, digest, bugged(t, bug[0], bug[1], bug[2]), "nic:3")
		})
	}
}

func TestOver64SlotsInTheLoop(t *testing.T) {
	t.Parallel()
	load := func(slots string) *scenario.Scenario {
		s, err := scenario.Parse("long", longLinks, "traffic.main.sizes=[5]", "traffic.main.destinations=0-3", slots)
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	fewer, err := runInLoop(t, load("nic.slots=65"), nil, false)
	if err != nil {
		t.Fatal(err)
	}
	if agrees(t, load("nic.slots=66"), "nic:3") == fewer.Digest {
		t.Error("the last slot makes no difference")
	}
}

package rtl_test

import (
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

func runInLoop(
	t *testing.T, s *scenario.Scenario, files fs.FS, free bool, places ...string,
) (*experiment.Result, error) {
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
		}
		same := r.Digest == pure.Digest && r.Flits == pure.Flits && r.Traffic[0].Hops == pure.Traffic[0].Hops
		if !same || r.InLoop[0].Cycles < s.End() {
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
		checker := cosim.Checker{Target: newTarget(t, rtl.Files)}
		result, err := checker.Vector(t.Context(), place, strings.NewReader(file.String()))
		if err != nil || result.Cycles != s.End() || result.Events.Packets+result.Events.Messages == 0 {
			t.Errorf("%s: %v after %d cycles", place, err, result.Cycles)
		}
	}
	return pure.Digest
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

func TestAFreeRunHoldsRTLToTheInvariants(t *testing.T) {
	for want, bug := range map[string][4]string{
		"payload is corrupted":    {"switch:0", "output_port.sv", "? flit[0+:Width] :", "? flit[0+:Width] | 1'b1 :"},
		"corrupted or duplicated": {"switch:0", "nack_queue.sv", "[`HWSIM_SOURCE]      = from", "[`HWSIM_SOURCE]      = to"},
		"and is owed": {
			"switch:0", "input_port.sv", "CreditBits'(dropped_flits_q)", "CreditBits'(dropped_flits_q) + 1'b1",
		},
		"and needs 4": {
			"switch:0", "output_port.sv", "32'(credits) >= MaxPacket", "32'(credits) >= MaxPacket - 1",
		},
		"has not had": {
			"switch:0", "input_port.sv", "{dropping, credit};", "{dropping, credit & {Lanes * CreditBits{~number_i[0]}}};",
		},
		"has done none":       {"nic:1", "nic_admission.sv", "valid_i & admissible_i", "'0"},
		"with a budget of":    {"switch:0", "input_port.sv", "label[`HWSIM_BUDGET] = left;", ""},
		"exactly at its last": {"nic:1", "nic_receiver.sv", "counted ? all_counted :", "counted ? 1'b1 :"},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			s, _ := scenario.Parse("small", smallFabric, "nic.protocol=srp", "switch.ports=4", "switch.buffer=7", "cycles=6000")
			_, err := runInLoop(t, s, bugged(t, bug[1], bug[2], bug[3]), true, bug[0])
			if fault.KindOf(err) != fault.Wrong || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

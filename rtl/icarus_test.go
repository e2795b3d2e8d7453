package rtl_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/cosim/vector"
)

// Icarus has four states and another scheduler, so it finds unknown values and
// combinational loops that Verilator does not.
func TestIcarusReplaysVectors(t *testing.T) {
	for _, name := range []string{
		"switch/small", "switch/no_budget", "switch/speedup", "switch/speedup_fifo", "nic/srp", "nic/ecn", "system/hot_spot",
		"splitter/pairs_2", "execution_unit/short_turns", "token_pacer/small_tokens", "injection_scheduler/flows_3", "circuit_table/two_circuits", "shaped_nic/all_parts",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			bench, program := filepath.Join(folder, "bench.sv"), filepath.Join(folder, "bench")
			if err := os.WriteFile(bench, []byte(benchFor(t, "../vectors/"+name+".hwv", 400)), 0o666); err != nil {
				t.Fatal(err)
			}
			sources, _ := filepath.Glob("*.sv")
			for _, command := range [][]string{append([]string{"iverilog", "-g2012", "-s", "bench", "-o", program, bench}, sources...), {"timeout", "-s", "KILL", "60", "vvp", program}} {
				output, err := exec.Command(command[0], command[1:]...).CombinedOutput()
				if err != nil || command[0] != "iverilog" && string(output) != "all equal\n" {
					t.Fatalf("%s: %v\n%s", command[0], err, output)
				}
			}
		})
	}
}

// benchFor writes out the start of a vector as a Verilog test bench.
func benchFor(t *testing.T, path string, cycles int) string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	r, err := vector.NewReader(path, file)
	if err != nil {
		t.Fatal(err)
	}
	in, out := r.Inputs.Frames(cycles), r.Outputs.Frames(cycles)
	if cycles, err = r.Read(in, out, nil); cycles < 300 {
		t.Fatal(cycles, err)
	}
	var text strings.Builder
	var params []string
	for _, p := range r.Params {
		if p.Value[0] > '9' {
			p.Value = `"` + p.Value + `"`
		}
		params = append(params, fmt.Sprintf(".%s(%s)", p.Name, p.Value))
	}
	text.WriteString("module bench; reg clk_i = 0;\n")
	for _, p := range r.Inputs {
		fmt.Fprintf(&text, "reg [%d:0] %s_i;\n", p.Width()-1, p.Name)
	}
	for _, p := range r.Outputs {
		fmt.Fprintf(&text, "wire [%d:0] %s_o;\n", p.Width()-1, p.Name)
	}
	fmt.Fprintf(&text, "%s #(%s) dut(.*);\ninitial begin\n#1;", r.Unit, strings.Join(params, ", "))
	for cycle := -1; cycle < cycles; cycle++ {
		inputs := append(pins.Frame{1}, make(pins.Frame, in.Stride)...)
		if cycle >= 0 {
			inputs = in.At(cycle)
		}
		for _, p := range r.Inputs {
			p.Bits, p.Count = p.Width(), 1
			fmt.Fprintf(&text, "%s_i = %d'h%x; ", p.Name, p.Bits, p.Value(inputs, 0))
		}
		text.WriteString("#1;\n")
		for _, p := range r.Outputs {
			for e := 0; cycle >= 0 && e < p.Count; e++ {
				if r.Outputs.Meaningful(out.At(cycle), &p, e) {
					fmt.Fprintf(&text, "if (%s_o[%d+:%d] !== %[3]d'h%x) $fatal(1, \"cycle %d: %[1]s\");\n", p.Name, e*p.Bits, p.Bits, p.Value(out.At(cycle), e), cycle)
				}
			}
		}
		text.WriteString("clk_i = 1; #1 clk_i = 0;\n")
	}
	return text.String() + "$display(\"all equal\"); end endmodule\n"
}

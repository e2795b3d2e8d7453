package equivalence_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/cache"
	"hwsim/internal/verilog"
	"hwsim/verify/prove/equivalence"
)

const top = `module top (
  input  logic clk_i, rst_i,
  input  logic [31:0] key_i,
  output logic valid_o, late_o, rare_o, picked_o, idle_o,
  output logic [1:0] data_o, ring_o, copy_o
);
  logic [5:0] count_q;
  logic [0:0] one;
  logic       spare, unreset;

  assign one      = key_i[4];
  assign valid_o  = key_i[0];
  assign data_o   = valid_o ? key_i[2:1] : 2'd0;
  assign rare_o   = key_i[3] && key_i != 32'h1234567f;
  assign picked_o = one[0];
  assign late_o   = count_q > 6'd40;
  assign idle_o   = unreset;

  always_ff @(posedge clk_i) begin
    if (rst_i) count_q <= 6'd0;
    else count_q <= count_q + 1'b1;
  end

  ring u_ring (.clk_i, .rst_i, .key_i(key_i[5]), .state_o(ring_o), .spare_o(spare));
  flag u_flag (.clk_i, .rst_i(key_i[6]), .high_o(unreset));

  always @* for (int b = 0; b < 2; b++) copy_o[b] = key_i[b];
endmodule`

// Its two bits are never both high after a reset.
const ring = `module ring (input logic clk_i, rst_i, key_i, output logic [1:0] state_o, output logic spare_o);
  assign spare_o = ~key_i;
  always_ff @(posedge clk_i) begin
    if (rst_i) state_o <= 2'b01;
    else state_o <= {state_o[0] && !state_o[1], state_o[1]};
  end
endmodule`

// It stays set once it has been reset, but its parent need not reset it.
const flag = `module flag (input logic clk_i, rst_i, output logic high_o);
  logic set_q;
  always_ff @(posedge clk_i) if (rst_i) set_q <= 1'b1;
  always_ff @(posedge clk_i) high_o <= !rst_i && set_q;
endmodule`

func TestOnlyEquivalentMutantsAreProved(t *testing.T) {
	cases := []struct {
		name, fault string
		want        equivalence.Verdict
	}{
		{"data that is not valid", "top.sv:13: 2'd0  ->  2'd0 ^ 1'sb1", equivalence.Proved},
		{"an unreachable state", "ring.sv:5: state_o[0] && !state_o[1]  ->  state_o[0] && 1'b1", equivalence.Proved},
		{"an output that the parent ignores", "ring.sv:2: ~key_i  ->  key_i", equivalence.Proved},
		{"data that is valid", "top.sv:13: valid_o  ->  !valid_o", equivalence.Differs},
		{"one input in 2^32", "top.sv:14: key_i[3] && key_i != 32'h1234567f  ->  key_i[3] && 1'b1", equivalence.Differs},
		{"a bit beyond the end", "top.sv:15: 0  ->  0 ^ 2'sd1", equivalence.Differs},
		{"a late cycle", "top.sv:16: count_q > 6'd40  ->  count_q >= 6'd40", equivalence.Differs},
		{"a missing reset", "top.sv:20: count_q <= 6'd0;  ->  ;", equivalence.Differs},
		{"a latch", "top.sv:27: for (int b = 0; b < 2; b++)  ->  for (int b = 0; b < 2 - 1; b++)", equivalence.Differs},
		{"a part that need not be reset", "flag.sv:4: !rst_i && set_q  ->  (!rst_i) && 1'b1", equivalence.Differs},
	}
	files := cache.Files{"top.sv": []byte(top), "ring.sv": []byte(ring), "flag.sv": []byte(flag)}
	rtl := &verilator.Sources{Files: files}
	source, err := verilog.Read(rtl.Files, "top")
	if err != nil {
		t.Fatal(err)
	}
	prover, err := equivalence.New(t.Context(), time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	spec := &pins.Spec{Unit: "top", Outputs: pins.Bus{{Name: "data", Count: 1, Bits: 2, When: "valid"}}}
	for _, c := range cases {
		i := slices.IndexFunc(source.Mutants, func(m *verilog.Mutant) bool { return m.String() == c.fault })
		if i < 0 {
			t.Fatalf("there is no mutant %s", c.fault)
		}
		design, err := prover.Build(t.Context(), rtl, source, spec, source.Mutants[i:i+1])
		if err != nil {
			t.Fatal(err)
		}
		if got, err := design.Prove(t.Context(), source.Mutants[i]); got != c.want || err != nil {
			t.Errorf("%s: %s, want %s (%v)", c.name, got, c.want, err)
		}
	}
}

// proveIn returns the verdict on the mutant of top.sv that has this text.
func proveIn(t *testing.T, files cache.Files, faulty string) (equivalence.Verdict, error) {
	source, err := verilog.Read(files, "top")
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(source.Mutants, func(m *verilog.Mutant) bool { return m.To == faulty })
	if i < 0 {
		t.Fatalf("there is no mutant %s", faulty)
	}
	prover, err := equivalence.New(t.Context(), time.Hour)
	if err != nil {
		t.Fatal(err)
	}
	rtl := &verilator.Sources{Files: files}
	design, err := prover.Build(t.Context(), rtl, source, &pins.Spec{Unit: "top"}, source.Mutants[i:i+1])
	if err != nil {
		return equivalence.Undecided, err
	}
	return design.Prove(t.Context(), source.Mutants[i])
}

func TestAnOpenInputIsNotItsNamesakeInTheTop(t *testing.T) {
	files := cache.Files{
		"top.sv": []byte(`module top (input logic key_i, output logic both_o);
  logic copy;
  part u_part (.key_i(), .copy_o(copy));
  assign both_o = key_i && copy;
endmodule`),
		"part.sv": []byte("module part (input logic key_i, output logic copy_o); assign copy_o = key_i; endmodule"),
	}
	got, err := proveIn(t, files, "key_i && 1'b1")
	if got != equivalence.Differs || err != nil {
		t.Errorf("the verdict is %s (%v)", got, err)
	}
}

// Only Verilator sees the line that shows the mutant.
func TestCodeThatYosysSkipsIsRefused(t *testing.T) {
	const shown = "\nif (key_i) out_o = inverse;\n"
	for _, hidden := range []string{
		"`ifndef SYNTHESIS" + shown + "`endif",
		"`ifdef VERILATOR" + shown + "`endif",
		"// synthesis translate_off" + shown + "// synthesis translate_on",
	} {
		text := `module top (input logic key_i, other_i, output logic out_o);
  logic inverse;
  assign inverse = ~other_i;
  always_comb begin
    out_o = key_i;
` + hidden + "\nend endmodule"
		got, err := proveIn(t, cache.Files{"top.sv": []byte(text)}, "other_i")
		if err == nil || !strings.Contains(err.Error(), "top.sv:6: yosys reads other code") {
			t.Errorf("%q: the verdict is %s (%v)", hidden, got, err)
		}
	}
}

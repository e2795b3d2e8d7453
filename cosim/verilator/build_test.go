package verilator_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/cache"
	"hwsim/internal/must"
)

func TestFlagsAndPlusargsReachTheDesign(t *testing.T) {
	rtl := &verilator.Sources{Files: cache.Files{"probe.sv": []byte(`
module probe (input clk_i, input rst_i, output logic [7:0] value_o);
  logic [7:0] given /* verilator public */;  // which needs another part of the library
  initial if (!$value$plusargs("given=%d", given)) given = 0;
  always @(posedge clk_i) if (rst_i) value_o <= given + ` + "`" + `MORE;
endmodule`)}}
	spec := &pins.Spec{Unit: "probe"}
	spec.Inputs.Add(pins.Pin{Name: "rst", Count: 1, Bits: 1})
	spec.Outputs.Add(pins.Pin{Name: "value", Count: 1, Bits: 8})
	target := must.Get(verilator.New(t.Context(), rtl))
	program := target.Unit(spec)
	program.Flags = []string{"--coverage", "-DMORE=2"}
	counts := filepath.Join(t.TempDir(), "coverage.dat")
	compiled := must.Get(target.Compile(t.Context(), program))
	session := must.Get(target.Launch(t.Context(), compiled, spec, 1, "+given=40", "+coverage="+counts))
	defer session.Close()

	outputs := spec.Outputs.Frames(1)
	must.Succeed(session.Send(spec.Inputs.Frames(1)))
	must.Get(session.Receive(t.Context(), outputs))
	must.Succeed(session.Finish())
	if got := outputs.At(0)[0]; got != 42 {
		t.Errorf("value is %d, want 42", got)
	}
	if text := string(must.Get(os.ReadFile(counts))); !strings.Contains(text, "probe.sv") {
		t.Errorf("no counts in %q", text)
	}
}

package dut_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/dut"
	"hwsim/cosim/verilator"
	"hwsim/internal/must"
	"hwsim/rtl"
	"hwsim/scenario"
)

const examples = "../../examples/designs/"

func open(t testing.TB, path string) cosim.Target {
	return must.Get(dut.New(t.Context(), must.Get(dut.Load(path)))).Checked()
}

// A design whose outputs are late must be followed across batches, resets and pauses.
func TestLatencyAndEnable(t *testing.T) {
	folder := t.TempDir()
	must.Succeed(os.WriteFile(filepath.Join(folder, "late.sv"), []byte(`
module late (input clk_i, rst_i, enable_i, advance_i, input [4:0] request_i, output logic [4:0] grant_o);
  logic [4:0] grant, first_q, second_q;
  rr_arbiter #(.Ports(5)) arbiter (.grant_o(grant), .*);
  always @(posedge clk_i) if (enable_i) {grant_o, second_q, first_q} <= {second_q, first_q, grant};
endmodule`), 0o666))
	t.Setenv("RTL", must.Get(filepath.Abs("../../rtl")))
	s := must.Get(scenario.Load(examples + "arbiter.toml"))
	for latency, passes := range map[string]bool{"2": false, "3": true} {
		path := filepath.Join(folder, "late.toml")
		design := "top = 'late'\nfiles = 'late.sv'\nlibraries = '$RTL'\nlatency = " + latency
		must.Succeed(os.WriteFile(path, []byte(design), 0o666))
		result, err := cosim.Checker{Target: open(t, path)}.Scenario(t.Context(), s)
		// One cycle in 32 is a pause, which hides the three after it.
		share := float64(result.Bits) / float64(5*s.End())
		if (err == nil) != passes || passes && (result.Cycles != s.End() || share < 0.90 || share > 0.92) {
			t.Errorf("latency %s: %d cycles, %.3f compared: %v", latency, result.Cycles, share, err)
		}
		if !passes {
			continue
		}
		// Every cycle more brings one answer more, wherever a batch ends.
		var unseen int64
		for i, full := int64(0), int64(cosim.BatchCycles(result.Spec)); i < 6; i++ {
			steady := []string{"warmup=0", "stimulus.resets=false", "stimulus.pauses=false"}
			s := must.Get(scenario.Load(examples+"arbiter.toml", append(steady, fmt.Sprint("cycles=", full-4+i))...))
			result := must.Get(cosim.Checker{Target: open(t, path)}.Scenario(t.Context(), s))
			if i == 0 {
				unseen = s.End() - result.Bits/5
			} else if result.Cycles != s.End() || result.Bits/5 != s.End()-unseen {
				t.Errorf("of %d cycles, %d ran and %d were compared", s.End(), result.Cycles, result.Bits/5)
			}
		}
	}
}

// rate returns the cycles that are checked in a second, once the design is built.
func rate(b *testing.B, target cosim.Target, path string, overrides ...string) float64 {
	checker := cosim.Checker{Target: target}
	must.Get(checker.Scenario(b.Context(), must.Get(scenario.Load(examples+path))))
	s, start := must.Get(scenario.Load(examples+path, overrides...)), time.Now()
	return float64(must.Get(checker.Scenario(b.Context(), s)).Cycles) / time.Since(start).Seconds()
}

// BenchmarkDesigns sets the check of a user's design beside that of hwsim's own unit.
func BenchmarkDesigns(b *testing.B) {
	own := must.Get(verilator.New(b.Context(), must.Get(verilator.ReadSources("rtl", rtl.Files))))
	for _, c := range []struct{ design, scenario, cycles string }{
		{"my_arbiter", "arbiter.toml", "cycles=10000000"}, {"switch_axis", "frames.toml", "cycles=500000"},
	} {
		b.Run(c.design, func(b *testing.B) {
			for b.Loop() {
				design := rate(b, open(b, examples+c.design+".toml"), c.scenario, c.cycles)
				b.ReportMetric(design, "cycles/s")
				b.ReportMetric(design/rate(b, own, c.scenario, c.cycles), "of-own-unit")
			}
		})
	}
}

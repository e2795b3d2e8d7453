package strength

import (
	"strings"
	"testing"

	"hwsim/cosim/verilator"
	"hwsim/internal/verilog"
	"hwsim/rtl"
	"hwsim/verify/prove/equivalence"
)

func TestEveryArguedMutantIsNamed(t *testing.T) {
	score := Score{Prover: "Yosys", Results: []*Outcome{
		{Reached: true, Proof: &Proof{Verdict: equivalence.Proved}},
		{Reached: true, Proof: &Proof{Verdict: equivalence.Differs, FailsIn: "a.hwv"}},
		{Reached: true, Crashed: true},
		{Reached: false},
	}}
	for _, o := range score.Results {
		o.Mutant, o.Equivalent = &verilog.Mutant{}, "a reason"
	}
	score.count()
	if score.Proved != 1 || score.Argued != 3 || strings.Count(score.String(), "ARGUED") != 3 {
		t.Error(&score)
	}
}

func TestACompilerThatDiesKillsNoMutant(t *testing.T) {
	ctx := t.Context()
	sources := must(verilator.ReadSources("rtl", rtl.Files))(t)
	target := must(verilator.New(ctx, sources))(t)
	vectors := must(Load(ctx, target, "builtin:rr_arbiter/ports_5.hwv"))(t)
	design := must(readDesign(sources, vectors))(t)
	target.Tools.Compiler.Path = "false"
	o := &Outcome{Mutant: design.Mutants[0]}
	rebuild{target, design, vectors}.try(ctx, o, "")
	if !o.isAlive() || !o.Crashed {
		t.Errorf("its outcome is %+v", *o)
	}
}

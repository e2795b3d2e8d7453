package strength

import (
	"flag"
	"strings"
	"testing"
	"time"

	"hwsim/cosim/verilator"
	"hwsim/internal/verilog"
	"hwsim/rtl"
	"hwsim/verify/prove/equivalence"
)

var crossChecked = flag.String("cross-check", "builtin:rr_arbiter/ports_5.hwv,builtin:splitter/pairs_2.hwv",
	"the vectors whose kills the prover is held against")

// Verilator and the prover share nothing but the text of the mutants.
func TestNoKilledMutantIsProved(t *testing.T) {
	ctx := t.Context()
	sources := must(verilator.ReadSources("rtl", rtl.Files))(t)
	mutation := Mutation{Target: must(verilator.New(ctx, sources))(t)}
	prover := must(equivalence.New(ctx, 10*time.Second))(t)
	for name := range strings.SplitSeq(*crossChecked, ",") {
		vectors := must(Load(ctx, mutation.Target, name))(t)
		design := must(readDesign(sources, vectors))(t)
		var killed []*verilog.Mutant
		for i, o := range must(mutation.Run(ctx, vectors))(t).Results {
			if o.KilledBy != "" {
				killed = append(killed, design.Mutants[i])
			}
		}
		if len(killed) == 0 {
			t.Fatalf("%s kills nothing", name)
		}
		gates := must(prover.Build(ctx, sources, design, &vectors[0].Spec, killed))(t)
		verdicts := map[equivalence.Verdict]int{}
		for _, mutant := range killed {
			verdict := must(gates.Prove(ctx, mutant))(t)
			verdicts[verdict]++
			if verdict == equivalence.Proved || verdict == equivalence.Absent {
				t.Errorf("%s kills %s, of which the prover says: %s", name, mutant, verdict)
			}
		}
		t.Log(name, verdicts)
	}
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

package streamsuite

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"hwsim/cosim"
	"hwsim/internal/must"
	"hwsim/verify/regress"
	"hwsim/verify/target"
)

var full = flag.Bool("full", false, "try 100 seeds of each right design, and 10 of each wrong one")

// fault is a wrong version of a design.
type fault struct {
	name, effect string
	kinds        []string // of violation, one of which must be reported
}

var declaration = regexp.MustCompile("(?m)^ *`FAULT\\((\\w+)\\) +// ([a-z ]+): (.+)$")

func faultsOf(t *testing.T, source string) (faults []fault) {
	text := string(must.Get(os.ReadFile(source)))
	for _, match := range declaration.FindAllStringSubmatch(text, -1) {
		faults = append(faults, fault{name: match[1], kinds: strings.Fields(match[2]), effect: match[3]})
	}
	if len(faults) == 0 || len(faults) != strings.Count(text, "`FAULT") {
		t.Fatalf("%s: want faults that are declared as fault.svh says", source)
	}
	return faults
}

func open(t testing.TB, designFile string) *target.Target {
	options := target.Options{DUT: designFile, Timeout: 10 * time.Minute, Log: io.Discard}
	design := must.Get(options.Open(t.Context(), target.Verilator))
	t.Cleanup(func() { design.Close() })
	return design
}

// check returns the result for each seed of a design that has this fault, or none.
func check(t *testing.T, design *target.Target, fault string, seeds int) []*regress.Result {
	t.Setenv("FAULT", fault)
	cases := must.Get(regress.Fresh(t.Context(), "testdata/defaults.toml", nil, nil, seeds))
	suite := regress.Suite{Checker: cosim.Checker{Target: design.Target}, Jobs: runtime.GOMAXPROCS(0), Out: t.TempDir()}
	suite.NoReplays = true
	results := must.Get(suite.Run(t.Context(), cases)).Results
	if len(results) != seeds {
		t.Fatalf("%d results for %d seeds", len(results), seeds)
	}
	return results
}

func TestVerdicts(t *testing.T) {
	rightSeeds, wrongSeeds := 2, 1
	if *full {
		rightSeeds, wrongSeeds = 100, 10
	}
	for _, source := range must.Get(filepath.Glob("testdata/*.sv")) {
		stem := strings.TrimSuffix(source, ".sv")
		t.Run(filepath.Base(stem), func(t *testing.T) {
			design := open(t, stem+".toml")
			t.Run("right", func(t *testing.T) {
				for _, result := range check(t, design, "", rightSeeds) {
					if result.Status != regress.Pass {
						t.Errorf("the right design does not pass: %s", result)
					}
				}
			})
			for _, f := range faultsOf(t, source) {
				t.Run(f.name, func(t *testing.T) {
					for _, result := range check(t, design, f.name, wrongSeeds) {
						f.expect(t, result)
					}
				})
			}
		})
	}
}

func TestCreditsOfLanesThatTheDesignChooses(t *testing.T) {
	design := open(t, "testdata/any_lane.toml")
	for _, result := range check(t, design, "", 2) {
		if result.Status != regress.Pass {
			t.Errorf("the right design does not pass: %s", result)
		}
	}
	lost := fault{name: "credit_is_lost", effect: "an output misses a credit", kinds: []string{"credits"}}
	lost.expect(t, check(t, design, lost.name, 1)[0])
}

func TestBeatsHeldAreThoseInside(t *testing.T) {
	const depth = 8
	result := check(t, open(t, "testdata/crossing.toml"), "", 1)[0]
	if held := result.Reached["beats_held"]; held != depth {
		t.Errorf("beats_held is %d, want %d", held, depth)
	}
}

func (f fault) expect(t *testing.T, result *regress.Result) {
	switch {
	case result.Status == regress.Pass:
		t.Errorf("%s passes, though %s", result.Name, f.effect)
	case result.Violation == nil || !slices.Contains(f.kinds, result.Violation.Kind):
		t.Errorf("%s: want %s, got: %s", result.Name, strings.Join(f.kinds, " or "), result.Message)
	default:
		t.Log(result.Message)
	}
}

// BenchmarkCheck also feeds the profile that guides the compiler.
func BenchmarkCheck(b *testing.B) {
	const file = "testdata/crossbar.toml"
	design := open(b, file)
	cases := must.Get(regress.Bare(b.Context(), file, []string{"cycles=2000000"}, nil, 1))
	suite := regress.Suite{Checker: cosim.Checker{Target: design.Target}, Out: b.TempDir()}
	for b.Loop() {
		if result := must.Get(suite.Run(b.Context(), cases)).Results[0]; result.Status != regress.Pass {
			b.Fatal(result)
		}
	}
}

package vectors_test

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/directed"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/internal/must"
	"hwsim/scenario"
	"hwsim/verify/strength"
)

var update = flag.Bool("update", false, "write the vectors anew from their scenarios")

// isLarge tells whether a unit has a switch in it.
func isLarge(name string) bool { return name == "switch" || strings.HasPrefix(name, "system") }

func TestTheModelHasNotDrifted(t *testing.T) {
	scenarios, _ := filepath.Glob("*/*.toml")
	scenarios = slices.DeleteFunc(scenarios, func(path string) bool { return filepath.Dir(path) == "live" })
	size, reached, covered, largeBuilds := 0, map[string]int64{}, map[string]bool{}, map[string]bool{}
	changed := map[string]bool{}
	for _, path := range scenarios {
		s, err := scenario.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		var fresh bytes.Buffer
		var result cosim.Result
		typed, _ := filepath.Glob(strings.TrimSuffix(path, ".toml") + ".csv")
		if typed != nil {
			result, err = directed.Write(t.Context(), s, typed[0], &fresh)
		} else {
			result, err = cosim.Generate(t.Context(), s, &fresh, nil)
		}
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		path = strings.TrimSuffix(path, ".toml") + ".hwv"
		frozen, _ := os.ReadFile(path)
		if !bytes.Equal(frozen, fresh.Bytes()) {
			// Without a new revision, every older vector would blame the new design.
			_, err := cosim.Checker{}.Vector(t.Context(), path, bytes.NewReader(frozen))
			if fault.KindOf(err) == fault.Wrong {
				changed[s.Unit] = true
			} else if !*update {
				t.Errorf("%s is not what its scenario gives now. If that is meant, run `make vectors`.", path)
			} else if err := os.WriteFile(path, fresh.Bytes(), 0o666); err != nil {
				t.Error(err)
			}
		}
		size += fresh.Len()
		covered[s.Unit] = true
		for field, count := range reflect.ValueOf(*result.Events).Fields() {
			reached[field.Name] += count.Int()
		}
		if isLarge(s.Unit) {
			largeBuilds[result.Spec.Settings()] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		t.Errorf("The model of %s has changed. If that is meant, "+
			"raise its revision in cosim/unit and rtl/%[1]s.sv, and run `make vectors`.", name)
	}
	live, _ := filepath.Glob("live/*.toml")
	for _, path := range live { // a unit whose every build is large may have no frozen vector
		if name := must.Get(scenario.Load(path)).Unit; isLarge(name) {
			covered[name] = true
		}
	}
	frozen, _ := filepath.Glob("*/*.hwv")
	if len(frozen) != len(scenarios) || len(covered) != len(unit.Names()) {
		t.Errorf("%d vectors for %d scenarios cover %d of %d units",
			len(frozen), len(scenarios), len(covered), len(unit.Names()))
	}
	if size >= 5e6 || len(largeBuilds) > 12 {
		t.Errorf("the set has %d bytes and %d large builds; keep it under 5 MB and a dozen", size, len(largeBuilds))
	}
	for event, count := range reached {
		if count < 20 {
			t.Errorf("the set reaches %s only %d times", event, count)
		}
	}
}

// The last line of each one's vector, with its cycles and checksum, stands in a file beside it.
func TestLiveScenariosHaveNotDrifted(t *testing.T) {
	scenarios, _ := filepath.Glob("live/*.toml")
	for _, path := range scenarios {
		var fresh bytes.Buffer
		must.Get(cosim.Generate(t.Context(), must.Get(scenario.Load(path)), &fresh, nil))
		ending := fresh.Bytes()[bytes.LastIndex(fresh.Bytes(), []byte("\nend "))+1:]
		sum := strings.TrimSuffix(path, ".toml") + ".sum"
		pinned, _ := os.ReadFile(sum)
		if bytes.Equal(pinned, ending) {
			continue
		}
		if !*update {
			t.Errorf("%s gives %q, and %s has %q. If that is meant, run `make vectors`.", path, ending, sum, pinned)
		} else if err := os.WriteFile(sum, ending, 0o666); err != nil {
			t.Error(err)
		}
	}
	if sums, _ := filepath.Glob("live/*.sum"); len(sums) != len(scenarios) {
		t.Errorf("live/ has %d checksums for %d scenarios", len(sums), len(scenarios))
	}
}

func TestTheSetReachesEveryCorner(t *testing.T) {
	vectors, err := strength.Load(t.Context(), nil, ".")
	if err != nil {
		t.Fatal(err)
	}
	coverage, err := strength.Cover(vectors)
	if err != nil || len(coverage.Missed()) > 0 {
		t.Error(err, coverage)
	}
}

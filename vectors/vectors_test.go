package vectors_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/directed"
	"hwsim/cosim/unit"
	"hwsim/experiment/strength"
	"hwsim/scenario"
)

var update = flag.Bool("update", false, "write the vectors anew from their scenarios")

func TestTheModelHasNotDrifted(t *testing.T) {
	scenarios, _ := filepath.Glob("*/*.toml")
	size, reached, covered, largeBuilds := 0, map[string]int64{}, map[string]bool{}, map[string]bool{}
	for _, path := range scenarios {
		s, err := scenario.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		var fresh bytes.Buffer
		var result cosim.Result
		if typed, _ := filepath.Glob(strings.TrimSuffix(path, ".toml") + ".csv"); typed != nil {
			result, err = directed.Write(t.Context(), s, typed[0], &fresh)
		} else {
			result, err = cosim.Generate(t.Context(), s, &fresh, nil)
		}
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		path = strings.TrimSuffix(path, ".toml") + ".hwv"
		if *update {
			err = os.WriteFile(path, fresh.Bytes(), 0o666)
		}
		if frozen, _ := os.ReadFile(path); err != nil || !bytes.Equal(frozen, fresh.Bytes()) {
			t.Errorf("%s is not what its scenario gives now. If that is meant, run `make vectors`; if the unit's behaviour changed, raise its revision first.", path)
		}
		size, covered[s.Unit] = size+fresh.Len(), true
		for field, count := range reflect.ValueOf(*result.Events).Fields() {
			reached[field.Name] += count.Int()
		}
		if s.Unit == "switch" || s.Unit == "system" {
			largeBuilds[result.Spec.Settings()] = true
		}
	}
	if frozen, _ := filepath.Glob("*/*.hwv"); len(frozen) != len(scenarios) || len(covered) != len(unit.Names()) {
		t.Errorf("%d vectors for %d scenarios cover %d of %d units", len(frozen), len(scenarios), len(covered), len(unit.Names()))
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

func TestTheSetReachesEveryCorner(t *testing.T) {
	vectors, err := strength.Load(t.Context(), nil, ".")
	if err != nil {
		t.Fatal(err)
	}
	if coverage, err := strength.Cover(vectors); err != nil || len(coverage.Missed()) > 0 {
		t.Error(err, coverage)
	}
}

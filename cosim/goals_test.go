package cosim_test

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/internal/inputtest"
	"hwsim/internal/must"
	"hwsim/scenario"
)

func checkModel(t *testing.T, text, settings string) (cosim.Result, error) {
	s := must.Get(scenario.Parse("test", text, strings.Fields(settings)...))
	return cosim.Checker{}.Scenario(t.Context(), s)
}

func TestEveryUnitHasManyResetsAndOneLongSpan(t *testing.T) {
	onlyInFabrics := func(name string) bool { return strings.HasPrefix(name, "shaped_nic") }
	for _, name := range slices.DeleteFunc(unit.Names(), onlyInFabrics) {
		result, err := checkModel(t, "", "switch.ports=3 warmup=0 cycles=30000 unit="+name)
		if err != nil || result.Reached["reset after work"] < 40 || result.Reached["cycles without a reset"] < 19990 {
			t.Errorf("%s: %v, %v", name, result.Reached, err)
		}
	}
}

func TestARunWithoutWorkIsBadInput(t *testing.T) {
	for _, name := range []string{"unit=switch", "unit=nic", "unit=system", "tap=switch:0", "tap=nic:1"} {
		for _, idle := range []string{"traffic.main.load=0", "traffic.main.start=9000"} {
			_, err := checkModel(t, "", "switch.ports=2 warmup=0 cycles=5000 "+name+" "+idle)
			if fault.KindOf(err) != fault.BadInput || !strings.Contains(err.Error(), "nothing to check") {
				t.Errorf("%s %s: %v", name, idle, err)
			}
		}
	}
}

func TestAPassNamesTheCornersThatItMissed(t *testing.T) {
	const corner = "output out of credits"
	for _, stalls := range []bool{false, true} {
		result := must.Get(checkModel(t, "", fmt.Sprint("switch.ports=2 switch.buffer=64 stimulus.stalls=", stalls)))
		if result.Reached[corner] > 0 != stalls || slices.Contains(result.NotReached, corner) == stalls {
			t.Errorf("stalls %t: reached %v, and not %v", stalls, result.Reached, result.NotReached)
		}
		if slices.Contains(result.NotReached, "detour") {
			t.Errorf("a switch without detours misses %v", result.NotReached)
		}
	}
}

func traceScenario(file string) string {
	return fmt.Sprintf("switch.ports = 2\n[[traffic]]\npattern = 'trace'\nfile = %q", file)
}

func TestATraceIsCoveredWhole(t *testing.T) {
	// A burst that outlasts the default run, and a last message long after it.
	const burst, flits = 4000, 32
	path := filepath.Join(t.TempDir(), "trace.csv")
	inputtest.Write(t, path, "cycle,source,destination,flits\n"+strings.Repeat(fmt.Sprintln("10,0,1,", flits), burst))
	late := filepath.Join(t.TempDir(), "late.csv")
	inputtest.Write(t, late, "cycle,source,destination,flits\n10,0,1,1\n150000,1,0,1\n")
	for file, least := range map[string]int64{path: burst * flits, late: 150000} {
		text := traceScenario(file)
		for _, name := range []string{"unit=switch", "unit=nic", "unit=system", "tap=switch:0"} {
			result, err := checkModel(t, text, name)
			reached := result.Reached
			if err != nil || reached["end of the trace"] != 1 || reached["cycles without a reset"] < least {
				t.Errorf("%s on %s: %v, %v", name, file, result.Reached, err)
			}
		}
		cut := must.Get(checkModel(t, text, "cycles=1000"))
		if !slices.Contains(cut.NotReached, "end of the trace") {
			t.Errorf("%s, cut short, misses only %v", file, cut.NotReached)
		}
	}
}

func TestTheVectorOfATraceHoldsAllOfIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "late.csv")
	inputtest.Write(t, path, "cycle,source,destination,flits\n120000,0,1,1\n120001,1,0,1\n")
	s := must.Get(scenario.Parse("test", traceScenario(path)))
	var vector bytes.Buffer
	must.Get(cosim.Generate(t.Context(), s, &vector, nil))
	if result := must.Get(cosim.Checker{}.Vector(t.Context(), "late", &vector)); result.Events.Packets != 2 {
		t.Errorf("it holds %d packets, want 2", result.Events.Packets)
	}
}

// An arbiter's pointer that misses its reset shows only if inputs contend before they overwrite it.
func TestLightTrafficRushesAfterResets(t *testing.T) {
	light := "switch.ports=4 traffic.main.load=0.002 stimulus.stalls=false "
	for resets, busy := range map[string]bool{"stimulus.resets=true": true, "stimulus.resets=false": false} {
		result := must.Get(checkModel(t, "", light+resets))
		if hits := result.Reached["every output busy"]; hits >= 50 != busy {
			t.Errorf("%s: every output is busy %d times", resets, hits)
		}
	}
}

const twoGroups = "switch.ports = 2\nwarmup = 0\n[[traffic]]\nname = 'early'\n[[traffic]]\nname = 'late'\n"

func TestALateGroupSendsOrIsListed(t *testing.T) {
	for _, name := range []string{"unit=switch", "unit=nic", "unit=system", "tap=switch:0"} {
		for start, listed := range map[int]bool{19000: false, 21000: true} {
			result := must.Get(checkModel(t, twoGroups, fmt.Sprint(name, " cycles=20000 traffic.late.start=", start)))
			missed := result.NotReached
			if slices.Contains(missed, "traffic.late") != listed || slices.Contains(missed, "traffic.early") {
				t.Errorf("%s, from cycle %d: it misses %v", name, start, missed)
			}
		}
	}
}

func TestLateTrafficStillHasManyResets(t *testing.T) {
	for _, name := range []string{"unit=switch", "unit=nic", "unit=system"} {
		result := must.Get(checkModel(t, "", "switch.ports=2 warmup=0 cycles=40000 traffic.main.start=36000 "+name))
		if result.Reached["reset after work"] < 40 {
			t.Errorf("%s: %v", name, result.Reached)
		}
	}
}

func TestAPassSaysThatItHadFewResets(t *testing.T) {
	for settings, few := range map[string]bool{"": false, "warmup=0 cycles=2000": true, "stimulus.resets=false": true} {
		result := must.Get(checkModel(t, "unit = 'rr_arbiter'", settings))
		if slices.Contains(result.NotReached, "100 resets") != few {
			t.Errorf("%q: %d resets, and it misses %v", settings, result.Events.Resets, result.NotReached)
		}
	}
}

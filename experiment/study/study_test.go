package study

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// reproduce runs a study, or only some of its experiments.
func reproduce(t *testing.T, name string, options Options, overrides string, experiments ...func(*lab) error) []Claim {
	t.Helper()
	chosen, err := Find([]string{name})
	if err != nil {
		t.Fatal(err)
	}
	if experiments != nil {
		chosen[0].experiments = experiments
	}
	options.Overrides = strings.Fields(overrides)
	if options.Folder == "" {
		options.Folder, options.Jobs = t.TempDir(), 2
	}
	report, err := Reproduce(t.Context(), chosen, options)
	if err != nil {
		t.Fatal(err)
	}
	return report.Claims
}

func TestNoClaimHoldsIfNothingIsMeasured(t *testing.T) {
	for _, name := range []string{"hol", "islip", "srp", "recovery", "pipeline", "transports"} {
		report := Report{Claims: reproduce(t, name, Options{}, "warmup=0 cycles=1")}
		if _, targets := report.Count(Target); targets < 3 {
			t.Errorf("%s has %d targets", name, targets)
		}
		for _, c := range report.Claims {
			if c.Holds {
				t.Errorf("%+v", c)
			}
		}
	}
}

// Each case is cut down, and must hold as it is. A planted fault must then fail the targets that it concerns.
func TestAPlantedFaultFailsItsTargets(t *testing.T) {
	for _, c := range []struct {
		study, cutDown, fault string
		experiment            func(*lab) error
		fails                 []string
	}{
		{"islip", "warmup=2000 cycles=10000", "switch.queues=fifo", islipByPattern, []string{"iSLIP x6 throughput"}},
		{
			"srp", "warmup=20000 cycles=40000", "nic.srp.epsilon=0.5 switch.ttw=0", srpCombined,
			[]string{"The hot node stays"},
		},
		{
			"recovery", smallNetworks, "nic.protocol=srp", recoveryByLength,
			[]string{"Cycles that damage outlasts", "Every network recovers"},
		},
	} {
		for overrides, want := range map[string][]string{c.cutDown: nil, c.cutDown + " " + c.fault: c.fails} {
			var failed []string
			for _, claim := range reproduce(t, c.study, Options{}, overrides, c.experiment) {
				if claim.Kind == Target && !claim.Holds {
					failed = append(failed, claim.Claim+": "+claim.Measured)
				}
			}
			if !slices.EqualFunc(failed, want, strings.HasPrefix) {
				t.Errorf("%s with %s: these fail: %q; want %q", c.study, overrides, failed, want)
			}
		}
	}
}

// smallNetworks puts one of 64 nodes in the place of each.
const smallNetworks = "network.topology=flatfly network.k=4 network.dims=2 network.p=4 network.routing=ugal " +
	"warmup=0 cycles=28000 window=4000 traffic.rest.message=16 " +
	"traffic.rest.sources=0-63,!0-63:4 traffic.rest.destinations=0-63,!1 traffic.hot.sources=0-63:4"

func TestACountermeasureThatIsNeverInTimeHasNoBoundary(t *testing.T) {
	const idle = smallNetworks + " cycles=8000 traffic.hot.halt=1e9 nic.protocol=none"
	for _, c := range reproduce(t, "recovery", Options{}, idle, recoveryBoundary) {
		if c.Holds || !strings.Contains(c.Measured, "never") {
			t.Errorf("%+v", c)
		}
	}
}

func TestResultsDoNotDependOnJobs(t *testing.T) {
	folders := []string{t.TempDir(), t.TempDir()}
	for i, folder := range folders {
		reproduce(t, "islip", Options{Folder: folder, Jobs: 1 + 3*i}, "warmup=0 cycles=500")
	}
	for _, name := range []string{"results.csv", "claims.csv", "report.html"} {
		one, err := os.ReadFile(filepath.Join(folders[0], "islip", name))
		four, _ := os.ReadFile(filepath.Join(folders[1], "islip", name))
		if err != nil || string(one) != string(four) {
			t.Errorf("%s differs: %v", name, err)
		}
	}
}

func TestTheSearchFindsABoundary(t *testing.T) {
	for edge, want := range map[float64]string{
		-1: "never", 100: "63", 1300: "1250", 4000: "4000", math.Inf(1): "over 8000",
	} {
		b, _ := findBoundary(func(delay float64) (float64, error) { return tolerated - 0.5 + delay - edge, nil })
		if b.String() != want || b.inTime > edge || b.tooLate <= edge && b.bounded() {
			t.Errorf("an edge at %g gives %+v, want %s", edge, b, want)
		}
	}
}

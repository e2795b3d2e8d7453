package study

import (
	"slices"
	"strings"
	"testing"
)

func TestJustitiaAndPhasesClaimNothingWithoutMeasuring(t *testing.T) {
	for _, name := range []string{"justitia", "phases"} {
		for _, c := range reproduce(t, name, Options{}, "warmup=0 cycles=1") {
			if c.Holds {
				t.Errorf("%+v", c)
			}
		}
	}
}

// Each case is cut down. Its claims hold, and fail once the mechanism is taken away.
func TestJustitiaAndPhasesNeedTheirMechanisms(t *testing.T) {
	for _, c := range []struct {
		study, cutDown, without, claim string
		experiment                     func(*lab) error
	}{
		{"justitia", "warmup=0 cycles=2000000", "nic.isolation=none", "1 and 16 QPs", justitiaShares},
		{"phases", "traffic.main.phases=2", "nic.rates=none", "One switch, speedup 2", phasesOnOneSwitch},
	} {
		for overrides, want := range map[string]bool{c.cutDown: true, c.cutDown + " " + c.without: false} {
			claims := reproduce(t, c.study, Options{}, overrides, c.experiment)
			claims = slices.DeleteFunc(claims, func(claim Claim) bool { return !strings.HasPrefix(claim.Claim, c.claim) })
			if len(claims) != 2 || claims[0].Holds != want || claims[1].Holds != want {
				t.Errorf("%s with %s: %+v", c.study, overrides, claims)
			}
		}
	}
}

func TestFittedRowsAreNoTargets(t *testing.T) {
	report := Report{Claims: reproduce(t, "justitia", Options{}, "warmup=0 cycles=1", justitiaTable)}
	_, targets := report.Count(Target)
	if _, calibrations := report.Count(Calibration); targets != 0 || calibrations != len(fittedCells) {
		t.Errorf("%d targets and %d rows of calibration", targets, calibrations)
	}
}

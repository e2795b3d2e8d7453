package study

import (
	"slices"
	"strings"
	"testing"
)

func TestCollectivesClaimNothingWithoutMeasuring(t *testing.T) {
	for _, c := range reproduce(t, "collectives", Options{}, "warmup=0 cycles=1", collectivesByRouting) {
		if c.Holds {
			t.Errorf("%+v", c)
		}
	}
}

func TestCollectivesNeedTheirRoutings(t *testing.T) {
	const cutDown = "network.levels=2 traffic.job.sources=0-31:4,1-31:4,2-31:4,3-31:4 traffic.job.message=256KiB"
	for overrides, want := range map[string]bool{cutDown: true, cutDown + " network.routing=ecmp": false} {
		claims := reproduce(t, "collectives", Options{}, overrides, collectivesByRouting)
		claims = slices.DeleteFunc(claims, func(c Claim) bool { return !strings.Contains(c.Claim, "circuits") })
		if len(claims) != 2 || claims[0].Holds != want || claims[1].Holds != want {
			t.Errorf("with %s: %+v", overrides, claims)
		}
	}
}

func TestWithoutVerilatorTheRTLIsLeftUnchecked(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	claims := reproduce(t, "collectives", Options{}, "warmup=0 cycles=1", collectiveWithRTL)
	if c := claims[0]; c.Holds || !c.Unchecked || !strings.Contains(c.Measured, "verilator") {
		t.Errorf("%+v", c)
	}
}

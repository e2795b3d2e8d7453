package study

import (
	"math"
	"slices"
	"strings"
	"testing"

	"hwsim/experiment"
	"hwsim/internal/must"
	"hwsim/scenario"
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

func TestOnlyTheStudyByNameNeedsVerilator(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	claims := reproduce(t, "collectives", Options{}, "warmup=0 cycles=1")
	if c := claims[len(claims)-1]; c.Holds || !c.Unchecked || !strings.Contains(c.Measured, "verilator") {
		t.Errorf("%+v", c)
	}
	all := slices.DeleteFunc(must.Get(Find(nil)), func(s Study) bool { return s.Name != "collectives" })
	options := Options{Folder: t.TempDir(), Overrides: []string{"warmup=0", "cycles=1"}}
	unnamed := must.Get(Reproduce(t.Context(), all, options)).Claims
	if !slices.Equal(unnamed, claims[:len(claims)-1]) {
		t.Errorf("among all studies, it claims %+v", unnamed)
	}
}

// Speculative lanes are FIFOs. Without drops, SRP costs what FIFOs alone do.
func TestSRPCostsACollectiveWhatFIFOsDo(t *testing.T) {
	busbw := func(overrides ...string) float64 {
		overrides = append(overrides, "traffic.job.algorithm=halving-doubling", "network.routing=adaptive")
		s := must.Get(scenario.Load("../../examples/studies/collectives/clos.toml", overrides...))
		return must.Get(experiment.Run(t.Context(), s, experiment.Options{})).Traffic[0].BusbwGbps
	}
	plain, fifos, srp := busbw(), busbw("switch.queues=fifo"), busbw("nic.protocol=srp", "switch.ttw=100000")
	if fifos > 0.9*plain || math.Abs(srp/fifos-1) > 0.05 {
		t.Errorf("busbw is %.1f, with FIFOs %.1f, and with SRP %.1f", plain, fifos, srp)
	}
}

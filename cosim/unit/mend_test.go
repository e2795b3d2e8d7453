package unit_test

import (
	"path/filepath"
	"slices"
	"testing"

	_ "hwsim/cosim" // for the built-in units
	"hwsim/cosim/unit"
	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// Stimulus with stretches cut out of it is illegal. Mended, the model takes it.
func TestMendingMakesCutStimulusLegal(t *testing.T) {
	for _, name := range []string{
		"switch/small", "switch/speedup_fifo", "nic/srp", "nic/ecn",
		"voq_buffer/queues_5", "splitter/pairs_2", "token_pacer/small_tokens",
	} {
		t.Run(name, func(t *testing.T) {
			s, err := scenario.Load(filepath.Join("../../vectors", name+".toml"), "stimulus.resets=false")
			if err != nil {
				t.Fatal(err)
			}
			checkMending(t, s)
		})
	}
}

func checkMending(t *testing.T, s *scenario.Scenario) {
	n, err := unit.For(s)
	if err != nil {
		t.Fatal(err)
	}
	g, draws := n.NewGenerator(s), random.New(1, 0)
	uncut, mender, judge := n.NewModel(), n.NewModel(), n.NewModel()
	in, want, got := n.Inputs.Frames(1).At(0), n.Outputs.Frames(1).At(0), n.Outputs.Frames(1).At(0)
	mended, cutting := false, false
	for cycle := range 3000 {
		if err := g.Next(in, want); err != nil {
			t.Fatal(err)
		}
		original := slices.Clone(in)
		if err := uncut.Mend(in, got); err != nil || !slices.Equal(in, original) {
			t.Fatalf("cycle %d was legal, and is changed: %v", cycle, err)
		}
		if cycle > 100 && draws.OneIn(20) {
			cutting = !cutting
		}
		if cutting {
			continue
		}
		if err := mender.Mend(in, want); err != nil {
			t.Fatalf("cycle %d is not mended: %v", cycle, err)
		}
		if err := judge.Step(in, got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("cycle %d, once mended, is refused or answered otherwise: %v", cycle, err)
		}
		mended = mended || !slices.Equal(in, original)
	}
	if !mended {
		t.Error("nothing needed mending")
	}
}

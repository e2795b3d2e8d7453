package unit

import (
	"path/filepath"
	"slices"
	"testing"

	"hwsim/hwmodel/random"
	"hwsim/scenario"
)

// Stimulus with stretches cut out of it is unlawful. Mended, the model takes it.
func TestMendingMakesCutStimulusLawful(t *testing.T) {
	for _, name := range []string{"switch/small", "switch/speedup_fifo", "nic/srp", "nic/ecn", "voq_buffer/queues_5", "splitter/pairs_2", "token_pacer/small_tokens"} {
		s, err := scenario.Load(filepath.Join("../../vectors", name+".toml"), "stimulus.resets=false")
		if err != nil {
			t.Fatal(err)
		}
		n, err := For(s)
		if err != nil {
			t.Fatal(err)
		}
		g, whole, mender, judge, draws := n.NewGenerator(s), n.NewModel(), n.NewModel(), n.NewModel(), random.New(1, 0)
		in, want, got := n.Inputs.Frames(1).At(0), n.Outputs.Frames(1).At(0), n.Outputs.Frames(1).At(0)
		mended, skipping := 0, false
		for cycle := range 3000 {
			if err := g.Next(in, want); err != nil {
				t.Fatal(err)
			}
			lawful := slices.Clone(in)
			if err := whole.Mend(in, got); err != nil || !slices.Equal(in, lawful) {
				t.Fatalf("%s: cycle %d was lawful, and is changed: %v", name, cycle, err)
			}
			if skipping = cycle > 100 && skipping != draws.OneIn(20); skipping {
				continue
			}
			if err := mender.Mend(in, want); err != nil {
				t.Fatalf("%s: cycle %d is not mended: %v", name, cycle, err)
			} else if err := judge.Step(in, got); err != nil || !slices.Equal(got, want) {
				t.Fatalf("%s: cycle %d, once mended, is refused or answered otherwise: %v", name, cycle, err)
			}
			mended += int(flag(!slices.Equal(in, lawful)))
		}
		if mended == 0 {
			t.Errorf("%s: nothing needed mending", name)
		}
	}
}

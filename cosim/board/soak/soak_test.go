package soak_test

import (
	"testing"

	_ "hwsim/cosim" // for the built-in units
	"hwsim/cosim/board/soak"
	"hwsim/cosim/unit"
	"hwsim/scenario"
)

func testFor(t testing.TB, example string, overrides ...string) *soak.Test {
	t.Helper()
	s, err := scenario.Load("../../../examples/"+example+".toml", overrides...)
	if err != nil {
		t.Fatal(err)
	}
	instance, err := unit.For(s)
	if err != nil {
		t.Fatal(err)
	}
	return soak.For(instance)
}

// The model refuses inputs that break the protocol, so a run without an error obeyed the credits.
func TestStimulusIsLegalAndHarsh(t *testing.T) {
	for _, c := range []struct {
		example   string
		overrides []string
		drops     bool
	}{
		{"hx8k", nil, true},
		{"icebreaker", nil, true},
		{"hx8k", []string{
			"switch.ports=5", "switch.lanes=5", "nic.packet=3", "switch.buffer=3", "switch.address_bits=6", "switch.speedup=2",
		}, true},
		{"hx8k", []string{
			"switch.ports=33", "nic.packet=1", "switch.address_bits=0", "switch.arbiter=pim", "switch.queues=fifo",
		}, true},
		{"hx8k", []string{"unit=voq_buffer", "switch.ports=3"}, false},
		{"hx8k-nic", nil, true},
		{"hx8k-nic", []string{"nic.srp.overtaking=nack", "nic.srp.n_min=0", "switch.buffer=7", "switch.lanes=7"}, true},
		{"hx8k-nic", []string{"nic.protocol=ecn", "nic.ecn.cap=2", "nic.ecn.idle=1"}, false},
		{"hx8k-nic", []string{"nic.protocol=none", "switch.buffer=4", "nic.slots=2"}, false},
		{"hx8k-nic", []string{"unit=system", "switch.ports=3"}, true},
	} {
		engine := testFor(t, c.example, c.overrides...).Start(0x9e3779b97f4a7c15)
		if _, err := engine.Run(40000); err != nil {
			t.Errorf("%s %v: %v", c.example, c.overrides, err)
		} else if e := engine.Model.Events; e.FullBuffers < 10 || c.drops && e.Drops < 10 {
			t.Errorf("%s %v reaches only %+v", c.example, c.overrides, e)
		}
	}
}

func BenchmarkSignature(b *testing.B) {
	for _, example := range []string{"hx8k", "icebreaker", "hx8k-nic"} {
		b.Run(example, func(b *testing.B) {
			if _, err := testFor(b, example).Start(0x9e3779b97f4a7c15).Run(int64(b.N)); err != nil {
				b.Fatal(err)
			}
		})
	}
}

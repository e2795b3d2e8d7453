package main

import (
	"testing"

	"hwsim/experiment"
	"hwsim/hwmodel"
	"hwsim/hwmodel/fabric"
	"hwsim/scenario"
)

func parse(t *testing.T, text string, overrides ...string) *scenario.Scenario {
	s, err := scenario.Parse("test", text, overrides...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func completion(t *testing.T, text string, overrides ...string) int64 {
	result, err := experiment.Run(t.Context(), parse(t, text, overrides...), experiment.Options{})
	if err != nil || result.Completion == nil {
		t.Fatalf("%v: %+v", err, result)
	}
	return *result.Completion
}

func TestOnOneSwitchEachStepTakesAsLongAsOneMessage(t *testing.T) {
	const steps = 2 * (8 - 1)
	one := completion(t, "traffic = [{pattern = 'shift', phases = 1, message = 1000}]", "switch.ports=8")
	all := completion(t, "traffic = [{pattern = 'my-ring', message = 1000}]", "switch.ports=8")
	if want := steps*one + (steps-1)*hwmodel.ReceiveDelay; all != want {
		t.Errorf("the ring ends in cycle %d, want %d", all, want)
	}
}

func TestEachChunkWaitsForTheOneBeforeAndForNoOther(t *testing.T) {
	const ranks, steps = 16, 2 * (16 - 1)
	var delivered [steps][ranks]int64 // by step, then receiver
	count := 0
	f := fabric.New(parse(t, tree, "traffic.other.load=0.3", "warmup=0", "cycles=100000").Fabric())
	f.Ledger.OnMessage = func(d fabric.Delivery) {
		if d.Group != 0 {
			return
		}
		count++
		delivered[d.ID][d.Destination] = d.Delivered
		if d.ID > 0 && d.Created != delivered[d.ID-1][d.Source]+hwmodel.ReceiveDelay {
			t.Errorf("%+v does not follow the arrival in cycle %d", d, delivered[d.ID-1][d.Source])
		}
	}
	if err := f.Run(t.Context(), nil); err != nil || count != ranks*steps {
		t.Errorf("%d chunks were delivered: %v", count, err)
	}
}

func TestARunThatIsTooShortSaysSo(t *testing.T) {
	result, err := experiment.Run(t.Context(), parse(t, tree, "warmup=0", "cycles=5000"), experiment.Options{})
	if err != nil || result.Completion != nil || result.Traffic[0].Unfinished == 0 {
		t.Errorf("%v: %+v", err, result)
	}
}

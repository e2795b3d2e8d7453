package stack

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/scenario"
)

// setUp returns a checker of this folder's RTL, with one text in it replaced, and a scenario.
func setUp(t *testing.T, old, replacement string) (cosim.Checker, *scenario.Scenario) {
	sources, err := verilator.ReadSources(".", os.DirFS("."))
	if err != nil {
		t.Fatal(err)
	}
	sources.Files["stack.sv"] = bytes.Replace(sources.Files["stack.sv"], []byte(old), []byte(replacement), 1)
	target, err := verilator.New(t.Context(), sources)
	if err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Parse("stack", `unit = "stack"`, "switch.buffer=6", "switch.width=16")
	if err != nil {
		t.Fatal(err)
	}
	return cosim.Checker{Target: target}, s
}

func TestRTLMatchesTheTwin(t *testing.T) {
	checker, s := setUp(t, "", "")
	if result, err := checker.Scenario(t.Context(), s); err != nil || result.Cycles != s.End() {
		t.Errorf("%d cycles: %v", result.Cycles, err)
	}
}

func TestVectorChecksTheRTL(t *testing.T) {
	checker, s := setUp(t, "", "")
	var vector bytes.Buffer
	if _, err := cosim.Generate(t.Context(), s, &vector, nil); err != nil {
		t.Fatal(err)
	}
	if result, err := checker.Vector(t.Context(), "stack.hwv", &vector); err != nil || result.Cycles != s.End() {
		t.Errorf("%d cycles: %v", result.Cycles, err)
	}
}

func TestPlantedBugIsCaught(t *testing.T) {
	checker, s := setUp(t, "used_q >> 1", "{1'b0, used_q[Depth-2], used_q[Depth-2:1]}")
	_, err := checker.Scenario(t.Context(), s)
	mismatch, ok := errors.AsType[*cosim.Mismatch](err)
	if !ok || mismatch.Signal != "valid" {
		t.Fatalf("got %v, want a mismatch of valid", err)
	}
	t.Log(mismatch.Report())
}

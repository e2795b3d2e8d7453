//go:build long

package streamsuite

import (
	"errors"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/export"
	"hwsim/cosim/replay"
	"hwsim/internal/must"
	"hwsim/verify/regress"
)

// eachDesign runs a test for each of some, given the path of its files without an extension.
func eachDesign(t *testing.T, names string, test func(t *testing.T, stem string)) {
	for name := range strings.FieldsSeq(names) {
		t.Run(name, func(t *testing.T) { test(t, filepath.Join("testdata", name)) })
	}
}

// measured lists the faults that a part of the check finds by a count of its own, and that so have no replay.
var measured = []string{"credit_is_lost", "overflow_needs_a_gap"}

// A replay must be legal, whole and shrunk: the right design passes it.
func TestFailuresReplayAndShrink(t *testing.T) {
	eachDesign(t, "copier credit_router crossbar crossing demux dropper fanout mux", func(t *testing.T, stem string) {
		design := open(t, stem+".toml")
		cases := must.Get(regress.Bare(t.Context(), stem+".toml", []string{"warmup=0", "cycles=5000"}, nil, 1))
		for _, f := range faultsOf(t, stem+".sv") {
			t.Run(f.name, func(t *testing.T) {
				t.Setenv("FAULT", f.name)
				suite := regress.Suite{Checker: cosim.Checker{Target: design.Target}, Out: t.TempDir()}
				result := must.Get(suite.Run(t.Context(), cases)).Results[0]
				if result.Shrink == "" {
					if !slices.Contains(measured, f.name) {
						t.Errorf("%s: %s: %s", f.name, result.Message, result.Vector)
					}
					return
				}
				file := must.Get(replay.Load(t.Context(), design.Target.(replay.Target), result.Vector))
				passesWithoutFault := func() {
					t.Setenv("FAULT", "")
					_, err := file.Play(t.Context())
					if v, wrong := errors.AsType[*cosim.Violation](err); wrong {
						t.Errorf("%s: the right design fails %v: %v", f.name, file, v)
					}
					t.Setenv("FAULT", f.name)
				}
				passesWithoutFault()
				short, err := file.Shrink(t.Context(), time.Second)
				if err != nil {
					t.Fatalf("%s: %v", f.name, err)
				}
				passesWithoutFault()
				t.Logf("%s: %s to %s in %d tries, finished %v", f.name, short.Before, short.After, short.Tries, short.Finished)
			})
		}
	})
}

// beyondExport lists the faults that the exported bench misses, besides those that only starve a packet.
var beyondExport = []string{"credit_is_lost", "lane_blocks_link"}

func TestExportedBenches(t *testing.T) {
	folder := t.TempDir() // for all, so that Verilator's library is compiled once
	eachDesign(t, "copier credit_router crossbar crossing packer selector wormhole", func(t *testing.T, stem string) {
		source, bench, err := export.OpenDesign(t.Context(), stem+".toml", "", []string{"warmup=0", "cycles=8000"})
		if err != nil {
			t.Fatal(err)
		}
		files := must.Get(source.Write(t.Context(), folder, bench))
		build := exec.Command("verilator", "--binary", "--assert", "-Wno-fatal", "-fno-dfg", "-Itestdata", "--Mdir", folder,
			"--prefix", "Vbench", "-MAKEFLAGS", "--old-file=Vbench.mk OPT_FAST=-O0 OPT_GLOBAL=-O0", "-o", "bench",
			stem+".sv", files[len(files)-1])
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		run := func(fault string) (passed bool, output []byte) {
			t.Setenv("FAULT", fault)
			output, err := exec.Command(filepath.Join(folder, "bench"), "+folder="+folder).CombinedOutput()
			return err == nil && strings.Contains(string(output), "PASS"), output
		}
		if passed, output := run(""); !passed {
			t.Fatalf("the right design does not pass: %s", output)
		}
		for _, f := range faultsOf(t, stem+".sv") {
			passed, _ := run(f.name)
			t.Logf("%s: passed %v", f.name, passed)
			if passed && !slices.Contains(f.kinds, "starvation") && !slices.Contains(beyondExport, f.name) {
				t.Errorf("%s passes, though %s", f.name, f.effect)
			}
		}
	})
}

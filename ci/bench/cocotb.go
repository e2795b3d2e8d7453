package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"hwsim/cosim/vector"
	"hwsim/internal/must"
)

//go:embed cocotb/replay.py
var replaySource string

// cocotbTable has cocotb replay a shorter vector of the same scenario. Only its loop
// is timed, with the values ready in memory.
func (b *bench) cocotbTable() {
	folders := os.Getenv("COCOTB")
	if folders == "" {
		fmt.Println("\n$COCOTB is not set, so there is no ratio to cocotb.")
		return
	}
	short := b.record(fourPorts, 100)
	b.command("export", short.vector, "--bench", "--name", "replay", "-o", b.scratch)()
	file := must.Get(os.Open(short.vector))
	defer file.Close()
	spec := must.Get(vector.NewReader(short.vector, file)).Spec
	var flags []string
	for _, p := range spec.Params {
		flags = append(flags, "-G"+p.Name+"="+p.Literal())
	}
	job := must.Get(json.Marshal(map[string]any{
		"unit": spec.Unit, "flags": flags, "inputs": spec.Inputs, "outputs": spec.Outputs, "stem": b.path("replay"),
	}))
	replay := exec.Command("env", "PATH="+folders+string(os.PathListSeparator)+os.Getenv("PATH"),
		"python3", b.file("replay.py", replaySource), b.file("job.json", string(job)))
	theirs := short.cycles / timed(0, replay).figure("The replay took")

	r := b.record(fourPorts, 1)
	ours := r.cycles / race(2, b.command("verify", "--vectors", r.vector))[0].seconds
	t := newTarget("Warm `verify` from a file, against cocotb", atLeast, 100, times)
	header("warm `verify` from a file", "cycles/s", "cocotb: cycles/s", "ratio, "+t.String())
	row(fourPorts.name, whole(ours), whole(theirs), b.judge(t, ours/theirs))
}

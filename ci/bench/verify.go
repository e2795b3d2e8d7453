package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"hwsim/cosim/vector"
	"hwsim/cosim/verilator"
	"hwsim/internal/must"
	"hwsim/verify/regress"
)

//go:embed bare/bare.cpp
var bareSource string

var simulator = sync.OnceValue(func() *verilator.Target {
	return must.Get(verilator.New(context.Background(), must.Get(regress.FindRTL(""))))
})

// design is a scenario for a unit, with the cycles that Verilator runs in most of a second.
type design struct {
	name, text, settings string
	cycles               int
}

const speculativeTraffic = `[[traffic]]
load = 0.4
message = 8
[[traffic]]
load = 0.4
message = 8
speculative = true
`

var (
	fourPorts    = design{"4 ports, one-flit packets", "", "switch.ports=4", 15e5}
	sixteenPorts = design{"16 ports, the default scenario", "", "", 4e5}
	designs      = []design{
		fourPorts,
		{"4 ports, speculation", speculativeTraffic, "switch.ports=4 switch.buffer=64", 1e6},
		sixteenPorts,
		{"16 ports, load 0.9", "", "traffic.main.load=0.9", 4e5},
		{"7 ports, PIM, 512-bit flits", speculativeTraffic, "switch.ports=7 switch.arbiter=pim switch.width=512", 3e5},
		{"64 ports, speculation", speculativeTraffic, "switch.ports=64 switch.buffer=64", 25e3},
		{"NIC with SRP", "", "unit=nic nic.protocol=srp traffic.main.message=256", 2e5},
	}
)

// recording is a design's vector, and the bare loop that is the limit for it.
type recording struct {
	scenario []string // as arguments
	vector   string
	cycles   float64
	bare     side // times only its loop
}

// record writes a design's vector over the last one, with its length divided.
func (b *bench) record(d design, divisor int) recording {
	r := recording{
		scenario: b.scenarioFile(d.text, fmt.Sprint(d.settings, " warmup=0 cycles=", d.cycles/divisor)),
		vector:   b.path("vector.hwv"), cycles: float64(d.cycles / divisor),
	}
	b.command(r.with("gen", "-o", r.vector)...)()
	file, stimulus := must.Get(os.Open(r.vector)), b.path("stimulus")
	defer file.Close()
	reader := must.Get(vector.NewReader(r.vector, file))
	must.Succeed(saveInputs(reader, stimulus))

	var building sync.WaitGroup
	building.Go(func() { must.Get(simulator().Compile(context.Background(), simulator().Unit(&reader.Spec))) })
	program := must.Get(simulator().Build(context.Background(), &reader.Spec, bareSource))
	building.Wait()
	syscall.Sync() // so that the disk is at rest
	r.bare = bareLoop(program, stimulus)
	return r
}

// bareLoop returns a side that runs bare.cpp, and times only its loop.
func bareLoop(program, stimulus string) side {
	return func() timing {
		output := timed(0, exec.Command(program, stimulus)).output
		return timing{seconds: must.Get(strconv.ParseFloat(strings.TrimSpace(output), 64))}
	}
}

// with returns a command's arguments, followed by the scenario.
func (r recording) with(arguments ...string) []string { return append(arguments, r.scenario...) }

// saveInputs writes a vector's input frames as the bare loop reads them.
func saveInputs(reader *vector.Reader, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w, in, out := bufio.NewWriter(file), reader.Inputs.Frames(256), reader.Outputs.Frames(256)
	for cycles := 0; err == nil; {
		cycles, err = reader.Read(in, out, nil)
		must.Get(w.Write(in.Slice(0, cycles).Bytes()))
	}
	if err != io.EOF {
		return err
	}
	return errors.Join(w.Flush(), file.Close())
}

func (b *bench) verifyTable() {
	fromFile := newTarget("Warm `verify` from a file, against the bare Verilator loop", atLeast, 0.9, percent)
	live := newTarget("Warm `verify`, live, against the bare Verilator loop", atLeast, 0.9, percent)
	header("warm `verify`, "+simulator().Tools.Verilator.Short(), "bare loop, cycles/s",
		"from a file, "+fromFile.String(), "live, "+live.String(), "MB", "MB at a tenth of the length")
	for _, d := range designs {
		tenth := b.command("verify", "--vectors", b.record(d, 10).vector)()
		r := b.record(d, 1)
		best := race(1.5, r.bare, b.command("verify", "--vectors", r.vector), b.command(r.with("verify")...))
		row(d.name, whole(r.cycles/best[0].seconds), b.judge(fromFile, best[0].seconds/best[1].seconds),
			b.judge(live, best[0].seconds/best[2].seconds),
			best[1].memory(), tenth.memory())
	}
}

// vectorsTable sets the commands that make and read vectors beside the bare loop that consumes them.
func (b *bench) vectorsTable() {
	against := func(what string) *target {
		return newTarget(what+", against the bare Verilator loop", atLeast, 1, times)
	}
	gen, model, export := against("`gen`"), against("`verify --on model`"), against("`export`")
	formats := []string{"--bench", "--csv", "--vcd", "--pcapng"}
	titles := []string{"against the bare loop, " + gen.String(), "`gen`", "`verify --on model`"}
	for _, format := range formats {
		titles = append(titles, "`export "+format+"`")
	}
	header(titles...)
	for _, d := range designs {
		r, out := b.record(d, 4), b.path("out")
		sides := []side{r.bare, b.into(out, r.with("gen", "-o", out)...),
			b.command("verify", "--on", "model", "--vectors", r.vector)}
		for _, format := range formats {
			sides = append(sides, b.into(out, "export", r.vector, format, "-o", out))
		}
		best := race(0.4, sides...)
		cells := []string{d.name}
		for i, t := range []*target{gen, model, export, export, export, export} {
			cells = append(cells, b.judge(t, best[0].seconds/best[i+1].seconds))
		}
		row(cells...)
	}
}

func (b *bench) hilTable() {
	near := newTarget("`run --hil`, against the slower of the model and Verilator", atMost, 1.5, times)
	busy := oneSwitch(16, 4, 0.9)
	var checkedRate float64
	header("unit in the loop", "`run`", "bare loop", "`run --hil`", "against the slower, "+near.String())
	for i, c := range []struct {
		design
		place string
	}{
		{design{"the switch: " + busy.name, "", busy.settings, 3e5}, "switch:0"},
		{design{"a switch of a dragonfly, 72 nodes", "", fabric + "network.topology=dragonfly", 4e5}, "switch:3"},
		{design{"a NIC of a fat tree, 256 nodes", "", tree256, 2e5}, "nic:0"},
	} {
		settings := fmt.Sprint(c.settings, " warmup=0 cycles=", c.cycles)
		c.settings += " --tap=" + c.place
		model := b.run("", settings+" --jobs=2")
		best := race(1.5, model, b.record(c.design, 1).bare, b.run("", settings+" --jobs=2 --hil="+c.place+"=verilator"))
		row(c.name, duration(best[0].seconds), duration(best[1].seconds), duration(best[2].seconds),
			b.judge(near, best[2].seconds/max(best[0].seconds, best[1].seconds)))
		if i == 0 {
			checkedRate = best[2].cycleRate()
		}
	}
	peer := b.booksim(busy)
	if peer == nil {
		fmt.Println(noBookSim)
		return
	}
	t := newTarget("The RTL in Verilator, checked against the model, against BookSim 2", atLeast, 3, times)
	theirs := race(2, peer...)[0].booksimRate()
	header("the RTL in the loop", "cycles/s", "BookSim 2: cycles/s", "ratio, "+t.String())
	row(busy.name, whole(checkedRate), whole(theirs), b.judge(t, checkedRate/theirs))
}

package main

import (
	"bufio"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/experiment/regress"
	"hwsim/scenario"
)

//go:embed bare/bare.cpp
var bareSource string

const speculativeTraffic = "[[traffic]]\nload = 0.4\nmessage = 8\n[[traffic]]\nload = 0.4\nmessage = 8\nspeculative = true\n"

var verifyCases = []struct{ name, scenario string }{
	{"4 ports, one-flit packets", "cycles = 2e6\nswitch.ports = 4"},
	{"4 ports, speculation", "cycles = 2e6\nswitch.ports = 4\nswitch.buffer = 64\n" + speculativeTraffic},
	{"16 ports, the default scenario", "cycles = 7e5"},
	{"16 ports, load 0.9", "cycles = 6e5\n[[traffic]]\nload = 0.9"},
	{"7 ports, PIM, 512-bit flits", "cycles = 4e5\n[switch]\nports = 7\narbiter = 'pim'\nwidth = 512\n" + speculativeTraffic},
	{"64 ports, speculation", "cycles = 5e4\nswitch.ports = 64\nswitch.buffer = 64\n" + speculativeTraffic},
}

func (b bench) verifyTable() {
	ctx := context.Background()
	target := must(verilator.New(ctx, must(regress.FindRTL(""))))
	header("warm `verify`, "+target.Tools.Verilator.Short(), "bare loop, cycles/s", "from a file", "live", "MB", "MB at a tenth of the length")
	for _, c := range verifyCases {
		path, vector, short := b.file("verify.toml", c.scenario), filepath.Join(b.scratch, "long.hwv"), filepath.Join(b.scratch, "short.hwv")
		s := must(scenario.Load(path))
		instance := must(unit.For(s))
		bare, stimulus := must(target.Build(ctx, &instance.Spec, bareSource)), must(b.saveStimulus(instance, s))
		b.command("gen", path, "-o", vector)()
		b.command("gen", path, "-o", short, "--set", "warmup=0", "--set", fmt.Sprint("cycles=", s.End()/10))()
		tenth := race(2, b.command("verify", "--vectors", short))[0] // the first round may have to build
		best := race(rounds, func() timing {
			return timing{seconds: must(strconv.ParseFloat(strings.TrimSpace(timed(0, bare, stimulus).output), 64))}
		}, b.command("verify", "--vectors", vector), b.command("verify", path))
		fmt.Printf("| %s | %.0f | %.0f%% | %.0f%% | %.0f | %.0f |\n", c.name, float64(s.End())/best[0].seconds,
			100*best[0].seconds/best[1].seconds, 100*best[0].seconds/best[2].seconds, best[1].megabytes, tenth.megabytes)
	}
}

// saveStimulus writes a scenario's input frames as the bare loop reads them.
func (b bench) saveStimulus(instance *unit.Instance, s *scenario.Scenario) (path string, err error) {
	file, err := os.Create(filepath.Join(b.scratch, "stimulus"))
	if err != nil {
		return "", err
	}
	w, generator := bufio.NewWriter(file), instance.NewGenerator(s)
	in, out := instance.Inputs.Frames(1), instance.Outputs.Frames(1)
	for cycle := int64(0); cycle < s.End() && err == nil; cycle++ {
		if err = generator.Next(in.At(0), out.At(0)); err == nil {
			_, err = w.Write(in.Bytes())
		}
	}
	return file.Name(), errors.Join(err, w.Flush(), file.Close())
}

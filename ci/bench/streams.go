package main

import (
	"bufio"
	"context"
	"fmt"
	"maps"
	"os"
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/dut"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/must"
	"hwsim/scenario"
)

// streamDesign has the ports aclk, aresetn, s_axis_* and m_axis_*.
type streamDesign struct {
	top, file  string
	parameters string // in Verilog, with a verb for the ports
}

var streamDesigns = []streamDesign{
	{"switch_axis", "examples/designs/switch_axis.toml", ".Ports(%d), .DataWidth(32), .Buffer(64), .MaxPacket(8)"},
	{"crossbar", "ci/bench/bare/crossbar.toml", ".Ports(%d)"},
}

const frameScenario = "examples/designs/frames.toml"

func (b *bench) streamsTable() {
	near := newTarget("The check of packets, against the bare Verilator loop", atLeast, 0.7, percent)
	header("the check of packets", "cycles", "bare loop, cycles/s", "warm `verify --dut`, "+near.String(),
		"by CPU time", "MB", "MB at ten times the scenario's length")
	for _, d := range streamDesigns {
		for _, ports := range []int{4, 16} {
			size, cycles := fmt.Sprint("switch.ports=", ports), 800_000/ports
			check := func(cycles int) side {
				length := fmt.Sprint("cycles=", cycles)
				return b.command("verify", frameScenario, "--dut", d.file, "--set", size, "--set", length)
			}
			s := must.Get(scenario.Load(frameScenario, size, fmt.Sprint("cycles=", cycles)))
			bare, checked := b.recordStreams(d, s)
			best := race(2, bare, check(cycles))
			row(fmt.Sprintf("%s, %d ports", d.top, ports), whole(checked), whole(checked/best[0].seconds),
				b.judge(near, best[0].seconds/best[1].seconds), percent(best[0].seconds/best[1].cpu),
				best[1].memory(), check(10*cycles)().memory())
		}
	}
}

// recordStreams checks a design, and saves what enters its ports. It returns a side that feeds
// that to the design alone, without the bench, and the cycles.
func (b *bench) recordStreams(d streamDesign, s *scenario.Scenario) (side, float64) {
	ctx := context.Background()
	target := must.Get(dut.New(ctx, must.Get(dut.Load(d.file))))
	design, start, err := target.Stream(ctx, s)
	must.Succeed(err)
	file := must.Get(os.Create(b.path("stimulus")))
	defer file.Close()
	t := newTap(design.Spec().Outputs, bufio.NewWriter(file))
	result := must.Get(design.Check(ctx, s, func() (cosim.Session, error) {
		t.Session = must.Get(start())
		return t, nil
	}, nil))
	must.Succeed(t.file.Flush())

	rtl := target.RTL()
	files := maps.Clone(rtl.Files)
	files["bare.sv"] = append([]byte(t.module(d, s.Switch.Ports)), files[d.top+".sv"]...)
	delete(files, d.top+".sv")
	sources := &verilator.Sources{Origin: d.file, Digest: files.Digest(), Files: files, Preprocessed: true}
	program := must.Get(must.Get(verilator.New(ctx, sources)).Build(ctx, &t.spec, bareSource))
	return bareLoop(program, file.Name()), float64(result.Cycles)
}

// tap is a session that saves the design's inputs, as the bench shows them.
type tap struct {
	cosim.Session
	shown pins.Bus
	spec  pins.Spec // of the design alone
	file  *bufio.Writer
}

func newTap(shown pins.Bus, file *bufio.Writer) *tap {
	t := &tap{shown: shown, file: file, spec: pins.Spec{Unit: "bare"}}
	for _, p := range shown {
		pin := pins.Pin{Name: p.Name, Count: p.Count, Bits: p.Bits}
		if strings.HasPrefix(p.Name, "m_") == strings.HasSuffix(p.Name, "ready") {
			t.spec.Inputs.Add(pin)
		} else {
			t.spec.Outputs.Add(pin)
		}
	}
	return t
}

func (t *tap) Receive(ctx context.Context, outputs pins.Frames) (int, error) {
	cycles, err := t.Session.Receive(ctx, outputs)
	saved := t.spec.Inputs.Frames(cycles)
	for _, p := range t.spec.Inputs {
		from := t.shown.Find(p.Name)
		for cycle := range cycles {
			copy(p.Of(saved.At(cycle)), from.Of(outputs.At(cycle)))
		}
	}
	must.Get(t.file.Write(saved.Bytes()))
	return cycles, err
}

// module returns one that joins those pins to the design.
func (t *tap) module(d streamDesign, ports int) string {
	var declared, joined strings.Builder
	for direction, bus := range []pins.Bus{t.spec.Inputs, t.spec.Outputs} {
		for _, p := range bus {
			name := p.Name + []string{"_i", "_o"}[direction]
			fmt.Fprintf(&declared, ", %s wire [%d:0] %s", []string{"input", "output"}[direction], p.Width()-1, name)
			if p.Name != "rst" {
				fmt.Fprintf(&joined, ", .%s(%s)", strings.Replace(p.Name, "_", "_axis_", 1), name)
			}
		}
	}
	const text = "module bare (input wire clk_i%s);\n  %s #(%s) dut (.aclk(clk_i), .aresetn(!rst_i)%s);\nendmodule\n"
	return fmt.Sprintf(text, &declared, d.top, fmt.Sprintf(d.parameters, ports), &joined)
}

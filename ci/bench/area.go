package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"hwsim/internal/must"
	"hwsim/verify/synth"
)

// example returns the text of a scenario in examples.
func example(name string) string { return string(must.Get(os.ReadFile("examples/" + name + ".toml"))) }

// synth takes what run does.
func (b *bench) synth(text, settings string) (report synth.Report) {
	output := b.command(append([]string{"synth", "--json"}, b.scenarioFile(text, settings)...)...)().output
	must.Succeed(json.Unmarshal([]byte(output), &report))
	return report
}

const (
	pipelined = "switch.pipelined=true "
	onHX8K    = "--board=hx8k --placements=3 "
	asBlock   = "switch.buffer=256 --dut=examples/designs/"
)

// areaTable synthesizes typical sizes. Only the iCE40 has a free placer, so what is too large for it has no clock rate.
func (b *bench) areaTable() {
	header("design", "depth", "LUT6", "flip-flops", "RAM bits", "HX8K: logic cells", "MHz")
	measure := func(name, text, settings string) {
		r := b.synth(text, settings)
		cells, rate := "", ""
		if r.Board != nil {
			cells, rate = whole(float64(r.Board.LUTs)), fmt.Sprintf("%.1f", *r.Board.FmaxMHz)
		}
		row(name, fmt.Sprint(r.Depth), whole(float64(r.LUTs)), whole(float64(r.FlipFlops)), whole(float64(r.RAMBits)),
			cells, rate)
	}
	for _, kind := range []struct{ name, settings string }{{"single-cycle", ""}, {"pipelined", pipelined}} {
		for _, size := range []struct{ name, settings string }{
			{"`switch`, 4 ports", onHX8K},
			{"`switch`, 8 ports", "switch.ports=8 switch.address_bits=3"},
			{"`switch`, 16 ports", "switch.ports=16 switch.address_bits=4"},
			{"`switch`, 4 ports, 3 lanes with speculation", "switch.lanes=3 traffic.main.speculative=true"},
			{"`switch_axis`, 4 ports", onHX8K + asBlock + "switch_axis.toml"},
			{"`switch_axis`, 4 ports of 512 bits", "switch.width=512 " + asBlock + "switch_axis.toml"},
			{"`switch_axil`, 4 ports of 64 bits", "switch.width=64 " + asBlock + "switch_axil.toml"},
		} {
			measure(size.name+", "+kind.name, example("timing"), kind.settings+size.settings)
		}
	}
	for _, slots := range []int{2, 4, 8} {
		measure(fmt.Sprintf("`nic` with SRP, %d slots", slots), example("hx8k-nic"), fmt.Sprint(onHX8K, "nic.slots=", slots))
	}
}

// peerDesign is a design file for verilog-axis's switch, with no side-bands.
const peerDesign = `top = "axis_switch"
files = %q
libraries = %q
parameters = { S_COUNT = "$Ports", M_COUNT = "$Ports", DATA_WIDTH = "$Width", USER_ENABLE = 0 }
ignore = ["tkeep", "tid", "tuser"]
[axis]
shift = 1
`

// contender is a switch of which the flits per second are wanted.
type contender struct {
	name     string
	mhz      float64
	accepted func(settings string) float64 // flits per port and cycle
}

func (b *bench) ownSwitch(name, kind string) contender {
	accepted := func(settings string) float64 {
		return b.run(example("timing"), kind+settings)().result().Traffic[0].Accepted
	}
	return contender{name, *b.synth(example("timing"), kind+onHX8K).Board.FmaxMHz, accepted}
}

func (b *bench) peerSwitch(checkout string) contender {
	folder := must.Get(filepath.Abs(filepath.Join(checkout, "rtl")))
	design := "--dut=" + b.file("peer.toml", fmt.Sprintf(peerDesign, filepath.Join(folder, "axis_switch.v"), folder)) + " "
	accepted := func(settings string) float64 {
		var report struct {
			Results []struct {
				Performance struct{ Design struct{ Accepted float64 } }
			}
		}
		arguments := b.scenarioFile(example("timing"), design+settings)
		output := b.command(append([]string{"verify", "--json", "-o", b.path("out")}, arguments...)...)().output
		must.Succeed(json.Unmarshal([]byte(output), &report))
		return report.Results[0].Performance.Design.Accepted
	}
	return contender{"verilog-axis's `axis_switch`", *b.synth(example("timing"), design+onHX8K).Board.FmaxMHz, accepted}
}

// flitsTable multiplies the saturation throughput of uniform traffic by the routed clock rate.
func (b *bench) flitsTable() {
	contenders := []contender{b.ownSwitch("pipelined", pipelined), b.ownSwitch("single-cycle", "")}
	checkout := os.Getenv("VERILOG_AXIS")
	if checkout == "" {
		fmt.Println("\n$VERILOG_AXIS is not set, so there is no ratio to its switch.")
	} else {
		contenders = append(contenders, b.peerSwitch(checkout))
	}
	header("4 ports of 8 bits on the HX8K", "MHz", "saturation with 1 flit", "2", "4", "8", "32",
		"million flits/s per port, geometric mean")
	var rates []float64
	for _, c := range contenders {
		cells := []string{c.name, fmt.Sprintf("%.1f", c.mhz)}
		lengths, product := []int{1, 2, 4, 8, 32}, 1.0
		for _, flits := range lengths {
			// A size that is never drawn keeps the hardware that was routed, which takes 32 flits.
			const saturating = "warmup=20000 cycles=200000 traffic.main.message=1 traffic.main.weights=[1,0] "
			accepted := c.accepted(fmt.Sprintf("%s traffic.main.sizes=[%d,32]", saturating, flits))
			cells = append(cells, fmt.Sprintf("%.3f", accepted))
			product *= accepted
		}
		rate := c.mhz * math.Pow(product, 1/float64(len(lengths)))
		rates = append(rates, rate)
		row(append(cells, fmt.Sprintf("%.1f", rate))...)
	}
	if checkout != "" {
		twice := newTarget("Flits per second on the HX8K, pipelined, against verilog-axis", atLeast, 2, times)
		fmt.Printf("\nThe pipelined switch against the peer: %s.\n", b.judge(twice, rates[0]/rates[2]))
	}
}

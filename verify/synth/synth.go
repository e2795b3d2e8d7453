// Package synth says what a design costs in gates: its logic depth and size, and the clock rate that it reaches on a
// board. docs/synth.md describes the method.
package synth

import (
	"context"
	"fmt"

	"hwsim/cosim/dut"
	"hwsim/cosim/fpga"
	"hwsim/cosim/netlist"
	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/scenario"
	"hwsim/verify/target"
)

// Plan says what to synthesize, and for which board.
type Plan struct {
	target.Options        // the RTL, or a design file
	Board          string // a known board's name, or a board file; "" for none
	fpga.Routing
}

// mapping turns a design into six-input LUTs, flip-flops and RAMs. A memory becomes flip-flops if no RAM has
// so many write ports, or if it is small and is read without a clock or in several places.
// Registers are marked first, since they share their nets with other names later.
const mapping = `proc
setattr -set ` + registerMark + ` 1 t:$*dff* %co:+[Q] w:* %i
chformal -remove
synth -flatten -noshare -run coarse:fine
opt -fast -full
memory_map r:RD_CLK_ENABLE<1 r:RD_PORTS>1 %u r:SIZE<=16 %i r:WR_PORTS>2 %u
opt -full
techmap
opt -fast
abc -lut 6
opt_clean
delete t:$scopeinfo
`

// design is a module with the pins of a unit.
type design struct {
	name, settings string // for reports
	spec           *pins.Spec
	rtl            *verilator.Sources
	scope          string // begins the names of its signals, if the module only wraps it
}

// Run synthesizes the scenario's unit, or the plan's design at the scenario's size. Results are cached.
func (p Plan) Run(ctx context.Context, s *scenario.Scenario) (*Report, error) {
	var board *fpga.Board
	var err error
	if p.Board != "" {
		board, err = fpga.FindBoard(p.Board)
		if err != nil {
			return nil, err
		}
	}
	d, err := p.design(ctx, s)
	if err != nil {
		return nil, err
	}
	report, err := p.measure(ctx, d)
	if err != nil || board == nil {
		return report, err
	}
	announce := func(tool string) { p.Logf("Running %s for %s.\n", tool, board.Name) }
	report.Board, err = board.Route(ctx, d.spec, d.rtl, p.Routing, announce)
	if err != nil {
		return nil, err
	}
	report.Board.Path = withoutScope(report.Board.Path, d.scope)
	return report, nil
}

func (p Plan) design(ctx context.Context, s *scenario.Scenario) (*design, error) {
	if p.DUT != "" {
		return p.usersDesign(ctx, s)
	}
	instance, err := unit.For(s)
	if err != nil {
		return nil, err
	}
	rtl, err := p.Sources()
	return &design{name: instance.Unit, settings: instance.Settings(), spec: &instance.Spec, rtl: rtl}, err
}

func (p Plan) usersDesign(ctx context.Context, s *scenario.Scenario) (*design, error) {
	file, err := dut.Load(p.DUT)
	if err != nil {
		return nil, err
	}
	file.ForSynthesis()
	read, err := dut.New(ctx, file)
	if err != nil {
		return nil, err
	}
	bare, err := read.Bare(ctx, s)
	if err != nil {
		return nil, err
	}
	return &design{name: file.Top, settings: bare.Settings, spec: bare.Spec, rtl: bare.RTL, scope: dut.Scope}, nil
}

func (p Plan) measure(ctx context.Context, d *design) (*Report, error) {
	yosys, err := netlist.FindYosys(ctx)
	if err != nil {
		return nil, err
	}
	yosys.OnBuild = func() { p.Logf("Synthesizing with %s; later runs reuse the netlist.\n", yosys.Short()) }
	product, err := yosys.Product(ctx, d.rtl, d.spec.Unit, d.spec.Params, mapping+"write_json product")
	if err != nil {
		return nil, err
	}
	mapped, err := readCircuit(product, d.scope)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", d.name, err)
	}
	report := &Report{Design: d.name, Settings: d.settings, Tool: yosys.Short()}
	if err := mapped.count(report); err != nil {
		return nil, fault.BadInput.Errorf("%s: %w", d.name, err)
	}
	report.Paths, err = mapped.longestPaths()
	if err != nil {
		return nil, fault.Wrong.Errorf("%s: %w", d.name, err)
	}
	if len(report.Paths) > 0 {
		report.Depth = report.Paths[0].Depth
	}
	return report, nil
}

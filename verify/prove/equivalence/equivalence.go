// Package equivalence proves that a mutant never changes what a unit's checked outputs show.
// yosys turns the RTL into gates, with each mutant behind a switch, and its model checker ABC
// is asked about a miter: the gates with one switch on, beside the gates with none.
package equivalence

import (
	"context"
	_ "embed"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"hwsim/cosim/netlist"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/aig"
	"hwsim/internal/verilog"
)

// Verdict says what is known of a mutant in one design.
type Verdict string

// The verdicts.
const (
	Absent    Verdict = "absent"    // it changes no gate of this design
	Proved    Verdict = "proved"    // for all inputs and all time
	Differs   Verdict = "differs"   // for some inputs, legal or not, or some value of an undefined bit
	Undecided Verdict = "undecided" // the design is too large, or the time too short
)

// The largest circuit and miter that are tried, in gates and flip-flops.
const maxCircuit, maxMiter = 8 << 20, 200_000

const (
	switchWire = "hwsim_mutant"
	clockPort  = "clk_i"
	resetPort  = "rst_i"
)

//go:embed selection.v
var selectionRule []byte

// lowering keeps the hierarchy, so that yosys works on each module once. It takes nothing
// that is undefined for a convenient value, and refuses a flip-flop on another clock.
const lowering = `expose -input w:` + switchWire + `
proc; opt_clean; memory_collect; memory_map
opt -fast -keepdc -nodffe -nosdff; wreduce -keepdc; opt_clean
techmap -map rtl/selection.map; techmap; opt_clean -purge
select -assert-none t:$_DFF_P_ w:clk_i %co:+[C] %d
rename -enumerate; write_blif -icells -conn -impltf -noalias product`

// horizons lists the miters that are tried in turn. Most faults die out close to where they are.
var horizons = []aig.Horizon{
	{Cycles: 0, Gates: 16},
	{Cycles: 1, Gates: 16},
	{Cycles: 2, Gates: 16},
	aig.Whole,
}

// Prover holds the tools.
type Prover struct {
	yosys   *netlist.Yosys
	checker *checker
}

// New finds the tools. The model checker gets so long for each question.
func New(ctx context.Context, timeout time.Duration) (*Prover, error) {
	yosys, err := netlist.FindYosys(ctx)
	if err != nil {
		return nil, err
	}
	checker, err := newChecker(timeout)
	return &Prover{yosys: yosys, checker: checker}, err
}

// String names the tools.
func (p *Prover) String() string { return p.yosys.Short() }

// Design is a unit at one size, with mutants in it. It is safe for parallel use.
type Design struct {
	checker *checker
	spec    *pins.Spec
	top     *module
	numbers map[*verilog.Mutant]int // of their switches
}

// Build turns a unit into gates. The source is the RTL, parsed.
func (p *Prover) Build(ctx context.Context, rtl *verilator.Sources, source *verilog.Design, spec *pins.Spec,
	mutants []*verilog.Mutant) (*Design, error) {
	if place, found := source.ToolDependent(spec.Unit); found {
		return nil, fault.Unchecked.Errorf(
			"the RTL in %s: %s: yosys reads other code here than Verilator, so no proof would hold for both",
			rtl.Origin, place)
	}
	planted := &verilator.Sources{Origin: rtl.Origin, Files: maps.Clone(rtl.Files)}
	maps.Copy(planted.Files, source.WithMutantWire(switchWire, mutants))
	planted.Files["selection.map"] = selectionRule
	text, err := p.yosys.Product(ctx, planted, spec.Unit, spec.Params, lowering)
	if err != nil {
		return nil, err
	}
	top, err := parse(text)
	if err != nil {
		return nil, fault.Unchecked.Errorf("the RTL in %s: %w", rtl.Origin, err)
	}
	d := &Design{checker: p.checker, spec: spec, top: top, numbers: map[*verilog.Mutant]int{}}
	for number, mutant := range mutants {
		d.numbers[mutant] = number
	}
	return d, nil
}

// Prove decides one of the design's mutants.
func (d *Design) Prove(ctx context.Context, mutant *verilog.Mutant) (Verdict, error) {
	a := &attempt{Design: d, number: d.numbers[mutant], verdicts: map[*module]Verdict{}}
	return a.decide(ctx, d.top)
}

// attempt is the work on one mutant.
type attempt struct {
	*Design
	number   int
	verdicts map[*module]Verdict
}

// decide says whether the mutant changes a module's outputs. It asks about the whole
// module only if the mutant is in its own logic, or may show at the outputs of a part.
func (a *attempt) decide(ctx context.Context, m *module) (Verdict, error) {
	if verdict, known := a.verdicts[m]; known {
		return verdict, nil
	}
	verdict, err := a.byParts(ctx, m)
	if verdict == Undecided && err == nil {
		verdict, err = a.whole(ctx, m)
	}
	a.verdicts[m] = verdict
	return verdict, err
}

func (a *attempt) byParts(ctx context.Context, m *module) (Verdict, error) {
	if m.switches[a.number] {
		return Undecided, nil
	}
	all := Absent
	for _, part := range m.parts {
		verdict, err := a.decide(ctx, part.module)
		switch {
		case verdict == Absent:
		case verdict == Proved && part.isReset: // as its proof assumes
			all = Proved
		default:
			return Undecided, err
		}
	}
	return all, nil
}

func (a *attempt) whole(ctx context.Context, m *module) (verdict Verdict, err error) {
	circuit, err := m.flatten()
	if errors.Is(err, aig.ErrTooLarge) || errors.Is(err, aig.ErrLoop) {
		return Undecided, nil
	}
	switches := circuit.Inputs[switchWire]
	question := aig.Question{
		Switches: switches, Fault: switches[a.number], Reset: circuit.Inputs[resetPort], Checks: a.checks(m, circuit),
	}
	for _, horizon := range horizons {
		miter, err := circuit.Miter(question, horizon, maxMiter)
		if errors.Is(err, aig.ErrTooLarge) {
			return Undecided, nil
		}
		verdict, err = a.checker.check(ctx, miter)
		if verdict != Differs { // a wider horizon is harder still
			return verdict, err
		}
	}
	return verdict, nil
}

// checks lists every output bit. Only the unit itself may give any data while its valid bit is low.
func (a *attempt) checks(m *module, circuit *aig.Circuit) (all []aig.Check) {
	for _, port := range slices.Sorted(maps.Keys(circuit.Outputs)) {
		pin := a.spec.Outputs.Find(strings.TrimSuffix(port, "_o"))
		for i, bit := range circuit.Outputs[port] {
			check := aig.Check{Bit: bit, When: aig.High}
			if m == a.top && pin != nil && pin.When != "" {
				check.When = circuit.Outputs[pin.When+"_o"][i/pin.Bits]
			}
			all = append(all, check)
		}
	}
	return all
}

package prove

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/dut"
	"hwsim/cosim/netlist"
	"hwsim/cosim/pins"
	"hwsim/cosim/property"
	"hwsim/cosim/unit"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/aig"
	"hwsim/internal/parallel"
	"hwsim/scenario"
)

//go:embed arbiter.sv
var arbiterBench string

const proofTop = "hwsim_proof"

// claim is a rule of package property, as a proof.
type claim struct{ name, rule, promise string }

var arbiterClaims = []claim{
	{"only_requested", property.Unrequested, "only what is requested is granted"},
	{"one_per_port", property.Conflict, "no port has two grants"},
	{"index_agrees", property.Index, "index and valid, if it has them, name the grant"},
	{"never_idle", property.Idle, "some request is granted"},
	{"maximal", property.NotMaximal, "no requested pair of ports is left free"},
	{"bounded_waiting", property.Starvation, "a request that stays up waits for at most %d other grants"},
	{"fair_shares", property.Shares, "in every subset of steady requesters, the shares are within their ratio"},
}

// Design proves the properties of a user's arbiter or matcher, for all inputs and all time, at its size
// in a scenario. The timeout bounds each proof.
func Design(ctx context.Context, path string, s *scenario.Scenario, jobs int, timeout time.Duration) (*Report, error) {
	file, err := dut.Load(path)
	if err != nil {
		return nil, err
	}
	if file.IsStream() {
		return nil, fault.BadInput.Errorf("%s is a stream design, and only arbiters and matchers can be proved; "+
			"`hwsim verify --dut` checks it", path)
	}
	file.ForSynthesis()
	target, err := dut.New(ctx, file)
	if err != nil {
		return nil, err
	}
	arbiter, err := target.Arbiter(ctx, s)
	if err != nil {
		return nil, err
	}
	p, err := newArbiterProver(ctx, arbiter, s)
	if err != nil {
		return nil, err
	}
	claims := slices.DeleteFunc(slices.Clone(arbiterClaims), func(c claim) bool {
		return arbiter.Waives(c.rule) || c.rule == property.NotMaximal && !arbiter.IsMatcher()
	})
	results, err := parallel.Map(ctx, jobs, claims, func(ctx context.Context, c claim) (*Result, error) {
		return p.prove(ctx, c, timeout)
	})
	if err != nil {
		return nil, err
	}
	report := &Report{Tools: p.yosys.Short() + " and its ABC", RTL: target.RTL().String(), Waived: arbiter.Waived}
	for _, result := range results {
		report.Add(result)
	}
	return report, nil
}

// arbiterProver holds a design inside arbiter.sv.
type arbiterProver struct {
	*dut.Arbiter
	yosys   *netlist.Yosys
	checker *modelChecker

	waits     []int64          // the bounds that are tried, since a tight one is the easiest to prove
	contested int              // a cycle in which a grant leaves another request waiting, or -1
	simulated *cosim.Violation // what the check finds, or nil. A long wait is beyond a model checker's search
}

func newArbiterProver(ctx context.Context, a *dut.Arbiter, s *scenario.Scenario) (p *arbiterProver, err error) {
	p = &arbiterProver{Arbiter: a, waits: ladder(int64(a.Inputs*a.Outputs-1), a.LongestWait()), contested: -1}
	p.yosys, err = netlist.FindYosys(ctx)
	if err != nil {
		return nil, err
	}
	circuit, err := p.circuit(ctx)
	if err != nil {
		return nil, err
	}
	p.checker, err = newModelChecker(circuit.FromReset(circuit.Inputs["rst_i"][0]))
	if err != nil {
		return nil, err
	}
	run, err := p.checker.reach(ctx, p.checker.Outputs["contested"][0])
	if err != nil {
		return nil, err
	}
	p.contested = len(run) - 1
	_, err = a.Check(ctx, s, a.Start, nil)
	if v, wrong := errors.AsType[*cosim.Violation](err); wrong {
		p.simulated, err = v, nil
	}
	return p, err
}

// rungs is the length of a ladder.
const rungs = 6

// ladder returns bounds that double from the first, and end at the last.
func ladder(first, last int64) (bounds []int64) {
	for rung := range rungs - 1 {
		bounds = append(bounds, min(first<<rung, last))
	}
	return append(bounds, last)
}

// arbiterLowering leaves the design's own assertions to the simulation.
const arbiterLowering = `proc; chformal -remove; memory_collect; memory_map; flatten; opt_clean; check -assert
opt -keepdc -nodffe -nosdff; wreduce -keepdc; techmap; opt -fast -keepdc -nodffe -nosdff`

func (p *arbiterProver) circuit(ctx context.Context) (*aig.Circuit, error) {
	files := maps.Clone(p.RTL.Files)
	files[proofTop+".sv"] = []byte(arbiterBench)
	rtl := &verilator.Sources{Origin: p.RTL.Origin, Files: files}
	circuit, err := p.yosys.Circuit(ctx, rtl, proofTop, p.parameters(), arbiterLowering)
	if err == nil || !strings.Contains(err.Error(), "mix of lookahead") {
		return circuit, err
	}
	// yosys 0.23 refuses {a, b} <= 0 beside b[i] <= 1, unless it is told to make a case statement of the latter.
	files[p.Top+".sv"] = variable.ReplaceAll(files[p.Top+".sv"], []byte("$1(* nowrshmsk *) $2"))
	return p.yosys.Circuit(ctx, rtl, proofTop, p.parameters(), arbiterLowering)
}

var variable = regexp.MustCompile(`(?m)((?:^|;)\s*)(reg|logic|output reg|output logic)\b`)

// parameters returns those of arbiter.sv.
func (p *arbiterProver) parameters() []pins.Param {
	const hundredths = 100
	scale := int64(1)
	if p.ShareRatio != math.Trunc(p.ShareRatio) {
		scale = hundredths
	}
	ratios := func(rivals int) (scaled []int64) {
		for asking := range rivals + 1 {
			scaled = append(scaled, int64(math.Ceil(float64(scale)*p.Ratio(max(asking, 2), max(rivals, 2)))))
		}
		return scaled
	}
	ofOutputs, ofInputs := ratios(p.Outputs), ratios(p.Inputs)
	var weights []int64
	for _, weight := range p.Weights {
		weights = append(weights, int64(weight))
	}
	step := slices.Max(slices.Concat(ofOutputs, ofInputs)) * slices.Max(append(weights, 1)) // of a lead, at most
	leads := ladder(2*step, min(step*p.LongestWait(), math.MaxInt32/2))
	return unit.Params(
		"Inputs", p.Inputs, "Outputs", p.Outputs, "Latency", p.Latency, "Stays", p.Waives(property.Withdrawals),
		"Rungs", rungs, "Bits", bits.Len64(uint64(max(leads[rungs-1]+step, p.LongestWait()+1))),
		"Waits", packed(p.waits), "Leads", packed(leads), "Weights", packed(weights),
		"Scale", scale, "OutputRatios", packed(ofOutputs), "InputRatios", packed(ofInputs),
	)
}

// packed returns a number that has 32 bits for each of these, the first in the low bits.
func packed(numbers []int64) *big.Int {
	all := new(big.Int)
	for _, number := range slices.Backward(numbers) {
		all.Lsh(all, 32).Or(all, big.NewInt(number))
	}
	return all
}

func (p *arbiterProver) prove(ctx context.Context, c claim, timeout time.Duration) (*Result, error) {
	r := &Result{Name: c.name, Status: Failed, Bench: p.Spec().Unit, Parameters: p.Spec().Settings()}
	broken := p.checker.Outputs["broken_"+c.rule]
	if p.simulated != nil && p.simulated.Kind == c.rule && len(broken) > 1 {
		r.Message = fmt.Sprintf("in cycle %d of `hwsim verify`, %s", p.simulated.Cycle, p.simulated.Message)
		return r, nil
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	for rung, failure := range broken {
		r.Promises = []string{strings.Replace(c.promise, "%d", fmt.Sprint(p.waits[rung]), 1)}
		run, err := p.checker.reach(limited, failure)
		switch {
		case err != nil && ctx.Err() == nil && limited.Err() != nil:
			r.Status, r.Trace = Undecided, nil
			r.Message = fmt.Sprintf("%q was not decided in %v (see --timeout); try a smaller size", r.Promises[0], timeout)
			return r, nil
		case err != nil:
			return nil, err
		case run == nil && p.contested < 0:
			r.Message, r.Trace = "the promise is empty: no request is ever granted while another waits", nil
			return r, nil
		case run == nil:
			r.Status, r.Message, r.Trace = Proved, "", nil
			r.Covers = map[string]int{"a contest": p.contested}
			return r, nil
		}
		r.Message = fmt.Sprintf("this run breaks %q in cycle %d", r.Promises[0], len(run)-1)
		r.Trace = p.checker.trace(run, "rst", "request", "advance", "grant")
	}
	return r, nil
}

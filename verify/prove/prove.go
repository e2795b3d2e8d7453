// Package prove proves the promises of the benches in rtl/formal for all time, by
// k-induction. yosys turns a bench into gates, and z3 answers questions about them.
// It also proves the properties of a user's arbiter or matcher, with the model checker of yosys.
package prove

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"hwsim/cosim/netlist"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/tool"
	"hwsim/rtl/formal"
)

// Proof is a bench at one size.
type Proof struct {
	Name    string
	bench   string
	params  string // as Name=Value, separated by spaces
	depth   int    // cycles in which the claims hold, that must make them hold in the next
	horizon int    // cycles from reset that are searched for covers, and for a broken promise
}

// known lists all proofs.
var known = []Proof{
	{"islip_matches", "matching_bench", "Ports=3 Matcher=islip Iterations=3", 0, 2},
	{"pim_matches", "matching_bench", "Ports=3 Matcher=pim Iterations=2", 0, 2},
	{"wavefront_matches", "matching_bench", "Ports=3 Matcher=wavefront", 0, 2},
	{"arbiter_fairness", "arbiter_bench", "Ports=5", 1, 8},
	{"islip_fairness", "islip_bench", "Ports=3 Iterations=1 LongestWait=10", 12, 14},
	{"fifo_order", "fifo_bench", "Depth=3", 1, 10},
	{"voq_order", "voq_bench", "Depth=3", 1, 10},
	{"reservations", "reservation_bench", "FlitBits=2 TimeBits=5", 1, 32},
	{"fifo_switch", "switch_bench", "Voq=0 MaxPacket=2 Buffer=3", 6, 8},
	{"voq_switch", "switch_bench", "Voq=1 MaxPacket=1 Buffer=2", 4, 8},
	{"pipelined_matches", "pipeline_bench", "MaxPacket=5 Buffer=11", 8, 16},
	{"pipelined_waiting", "waiting_bench", "Round=4 LongestWait=32", 36, 40},
}

// Status is the verdict on a proof.
type Status string

// The verdicts.
const (
	Proved    Status = "proved"
	Failed    Status = "failed"    // a promise is broken, or a cover is out of reach
	Undecided Status = "undecided" // no broken promise was found, yet the induction fails
)

// Result is the outcome of a proof.
type Result struct {
	Name       string         `json:"name"`
	Status     Status         `json:"status"`
	Bench      string         `json:"bench"`
	Parameters string         `json:"parameters"`
	Promises   []string       `json:"promises"`
	Covers     map[string]int `json:"covers,omitempty"` // by name, a cycle in which it is reached
	Message    string         `json:"message,omitempty"`

	// Trace has the inputs that break a promise: their names, then a row in hex for each cycle.
	Trace [][]string `json:"trace,omitempty"`
}

// prover holds the tools, and the RTL with the benches beside it.
type prover struct {
	yosys *netlist.Yosys
	z3    *tool.Tool
	rtl   *verilator.Sources
}

// newProver finds the tools. The benches are those in the RTL's folder formal, or failing that the built-in ones.
func newProver(ctx context.Context, rtl *verilator.Sources) (*prover, error) {
	yosys, err := netlist.FindYosys(ctx)
	if err != nil {
		return nil, err
	}
	z3, err := tool.FindVersion(ctx, "z3", "z3", "--version")
	if err != nil {
		return nil, err
	}
	all, err := verilator.ReadSources(rtl.Origin, formal.Files)
	if err != nil {
		return nil, err
	}
	for name, text := range rtl.Files {
		all.Files[strings.TrimPrefix(name, "formal/")] = text
	}
	return &prover{yosys, z3, all}, nil
}

// tools names them with their numbers.
func (p *prover) tools() string { return p.yosys.Short() + " and " + p.z3.Short() }

// lowering keeps every flip-flop and RAM word under its own name until the lemmas
// are joined to them, and takes nothing that is undefined for a convenient value.
const lowering = `proc; memory_collect; memory_map; setundef -undriven -undef * %s %%d; flatten
expose w:promise_* w:lemma_* w:cover_*; opt_clean; check -assert
opt -keepdc -nodffe -nosdff; wreduce -keepdc; techmap; opt -fast -keepdc -nodffe -nosdff
setundef -undriven -anyseq; abc -g AND -script +strash;dc2;ifraig;map`

// prove runs one proof.
func (p *prover) prove(ctx context.Context, proof Proof) (*Result, error) {
	commands := fmt.Sprintf(lowering, proof.bench)
	circuit, err := p.yosys.Circuit(ctx, p.rtl, proof.bench, pins.ParseSettings(proof.params), commands)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", proof.Name, err)
	}
	b := bench{Circuit: circuit, z3: p.z3}
	promises, covers := b.claims("promise_"), b.claims("cover_")
	if len(promises) == 0 || len(covers) == 0 || len(b.Inputs["rst_i"]) != 1 {
		return nil, fault.BadInput.Errorf("%s.sv needs an input rst_i, a promise and a cover", proof.bench)
	}
	for _, name := range slices.Sorted(maps.Keys(b.Outputs)) {
		if bits := len(b.Outputs[name]); bits != 1 {
			return nil, fault.BadInput.Errorf("%s.sv: %s has %d bits; a claim has one", proof.bench, name, bits)
		}
	}
	r := &Result{Name: proof.Name, Status: Proved, Bench: proof.bench, Parameters: proof.params}
	r.Promises = slices.Sorted(maps.Keys(promises))
	failed, err := b.induct(ctx, proof.depth)
	if err != nil {
		return nil, fmt.Errorf("%s.sv: %w", proof.bench, err)
	}
	if failed != "" {
		return r, r.explain(ctx, b, promises, failed, proof.horizon)
	}
	r.Covers = map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(covers)) {
		run, err := b.reach(ctx, claims{name: covers[name]}, proof.horizon)
		if err != nil {
			return nil, err
		}
		if run == nil {
			r.Status = Failed
			r.Message = fmt.Sprintf("the promises may be empty: %d cycles do not reach the cover \"%s\"",
				proof.horizon, name)
			break
		}
		r.Covers[name] = run.cycle
	}
	return r, nil
}

// explain looks for a run that breaks a promise. A broken lemma alone blames nobody.
func (r *Result) explain(ctx context.Context, b bench, promises claims, failed string, horizon int) error {
	run, err := b.reach(ctx, promises.inverted(), horizon)
	if run == nil {
		r.Status = Undecided
		r.Message = fmt.Sprintf("the promises hold for %d cycles, but induction fails at \"%s\"; "+
			"if the RTL is right, the bench's lemmas no longer fit it", horizon, failed)
	} else {
		r.Status, r.Trace = Failed, run.inputs
		r.Message = fmt.Sprintf("these inputs break \"%s\" in cycle %d", run.claim, run.cycle)
	}
	return err
}

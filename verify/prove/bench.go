package prove

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"hwsim/fault"
	"hwsim/internal/aig"
	"hwsim/internal/tool"
)

// bench asks z3 about a circuit. Cycle 0 is in reset, from any state, and claims count from cycle 1.
type bench struct {
	*aig.Circuit
	z3 *tool.Tool
}

// claims holds outputs by their names in words.
type claims map[string]aig.Literal

func (b bench) claims(prefix string) claims {
	found := claims{}
	for name, bits := range b.Outputs {
		if words, ok := strings.CutPrefix(name, prefix); ok {
			found[strings.ReplaceAll(words, "_", " ")] = bits[0]
		}
	}
	return found
}

func (c claims) inverted() claims {
	opposite := claims{}
	for name, holds := range c {
		opposite[name] = holds.Not()
	}
	return opposite
}

func (b bench) solve(ctx context.Context, f *aig.Formula) (aig.Solution, error) {
	job := tool.Job{Arguments: []string{"-dimacs", "-model", "-in"}, Input: bytes.NewReader(f.DIMACS())}
	answer, err := b.z3.Do(ctx, job)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return aig.ParseSolution(answer)
}

// fromReset returns a formula whose first cycle is in reset.
func (b bench) fromReset() *aig.Formula {
	f := b.Unroll()
	f.Fix(0, b.Inputs["rst_i"][0], aig.High)
	return f
}

// induct returns a promise or lemma that fails within `depth` cycles, or in a cycle
// that follows as many in which all held. If there is none, all hold for ever.
func (b bench) induct(ctx context.Context, depth int) (failed string, err error) {
	all := b.claims("promise_")
	for name, holds := range b.claims("lemma_") {
		if _, taken := all[name]; taken {
			return "", fault.BadInput.Errorf("a promise and a lemma are both named \"%s\"", name)
		}
		all[name] = holds
	}
	broken := all.inverted()
	// Each cycle may count on those before it, which makes for easier questions.
	ask := func(f *aig.Formula, first, last int) (*run, error) {
		for cycle := first; cycle < last; cycle++ {
			for _, name := range slices.Sorted(maps.Keys(all)) {
				f.Require(f.At(cycle, all[name]))
			}
		}
		return b.find(ctx, f, broken, last, last)
	}
	var found *run
	for cycle := 1; cycle <= depth && found == nil && err == nil; cycle++ {
		found, err = ask(b.fromReset(), 1, cycle)
	}
	if found == nil && err == nil {
		found, err = ask(b.Unroll(), 0, depth)
	}
	if found == nil {
		return "", err
	}
	return found.claim, nil
}

// run is a way from reset to a claim.
type run struct {
	claim  string
	cycle  int
	inputs [][]string
}

// reach returns a run that makes one of the goals high within the horizon, or nil.
// It looks for short ones first.
func (b bench) reach(ctx context.Context, goals claims, horizon int) (found *run, err error) {
	for first, last := 1, 0; first <= horizon && found == nil && err == nil; first = last + 1 {
		last = min(first+first/2, horizon)
		found, err = b.find(ctx, b.fromReset(), goals, first, last)
	}
	return found, err
}

// find returns a solution in which a goal is high in one of these cycles, or nil.
func (b bench) find(ctx context.Context, f *aig.Formula, goals claims, first, last int) (*run, error) {
	names := slices.Sorted(maps.Keys(goals))
	var hits []aig.Literal
	for cycle := first; cycle <= last; cycle++ {
		for _, name := range names {
			hits = append(hits, f.At(cycle, goals[name]))
		}
	}
	f.Require(hits...)
	solution, err := b.solve(ctx, f)
	if solution == nil {
		return nil, err
	}
	hit := slices.IndexFunc(hits, solution.High)
	cycle := first + hit/len(names)
	return &run{names[hit%len(names)], cycle, b.inputs(f, solution, cycle)}, nil
}

// inputs lists those of a solution up to a cycle.
func (b bench) inputs(f *aig.Formula, solution aig.Solution, last int) [][]string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(b.Inputs)), func(name string) bool { return name == "clk_i" })
	rows := [][]string{append([]string{"cycle"}, names...)}
	for cycle := range last + 1 {
		row := []string{fmt.Sprint(cycle)}
		for _, name := range names {
			value := new(big.Int)
			for bit, input := range b.Inputs[name] {
				if solution.High(f.At(cycle, input)) {
					value.SetBit(value, bit, 1)
				}
			}
			row = append(row, value.Text(16))
		}
		rows = append(rows, row)
	}
	return rows
}

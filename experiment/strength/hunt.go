package strength

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/cosim/verilator"
	"hwsim/internal/fault"
	"hwsim/internal/parallel"
	"hwsim/internal/tool"
	"hwsim/internal/verilog"
)

var (
	//go:embed harness/mutant.h
	mutantHeader []byte
	//go:embed harness/hunt.cpp
	huntSource []byte
)

// The letters of harness/hunt.cpp.
const (
	killed     = 'k'
	notReached = '-'
	crashed    = 'c'
)

// hunt is one build that holds many mutants.
type hunt struct {
	program string
	mutants []*Outcome // by their numbers in it
}

func newHunt(ctx context.Context, target *verilator.Target, design *verilog.Design, r *cosim.Recording, mutants []*Outcome) (h hunt, err error) {
	switches := map[*verilog.Mutant]string{}
	for number, o := range mutants {
		switches[o.Mutant] = fmt.Sprintf(`$c1("Mutant(%d)")`, number)
	}
	program := programOf(target, r, design.WithMutants(switches))
	program.Flags = append(program.Flags, "-FI", "mutant.h")
	program.Harness["main.cpp"] = huntSource
	program.Harness["mutant.h"] = bytes.ReplaceAll(mutantHeader, []byte("kMutants"), fmt.Append(nil, len(mutants)))
	h.program, err = target.Compile(ctx, program)
	h.mutants = mutants
	return h, err
}

// play runs a vector on the mutants that are still alive, in that many processes.
func (h hunt) play(ctx context.Context, r *cosim.Recording, jobs int) error {
	shares := make([][]int, jobs)
	for number, o := range h.mutants {
		if o.KilledBy == "" {
			shares[number%jobs] = append(shares[number%jobs], number)
		}
	}
	cycles := interleave(r)
	_, err := parallel.Map(ctx, jobs, slices.DeleteFunc(shares, func(s []int) bool { return s == nil }), func(ctx context.Context, share []int) (any, error) {
		job := tool.Job{Arguments: []string{verilator.Seed(r.Seed), fmt.Sprint(r.In.Len())}, Input: bytes.NewReader(cycles)}
		for _, number := range share {
			job.Arguments = append(job.Arguments, fmt.Sprint(number))
		}
		verdicts, err := (&tool.Tool{Path: h.program}).Do(ctx, job)
		if err != nil {
			return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("%s: the simulator died: %w", r.Name, err))
		} else if len(verdicts) != len(share) {
			return nil, fails(r, fault.Wrong.Errorf("it fails with no fault planted"))
		}
		for i, verdict := range verdicts {
			o := h.mutants[share[i]]
			if o.Reached = o.Reached || verdict != notReached; verdict == killed {
				o.KilledBy = r.Name
			} else if verdict == crashed {
				o.Crashed = true
			}
		}
		return nil, nil
	})
	return err
}

// interleave returns a vector's cycles as the harness reads them.
func interleave(r *cosim.Recording) []byte {
	var all pins.Frames
	ones := r.Outputs.Ones()
	for cycle := range r.In.Len() {
		want, checked := r.Want.At(cycle), make(pins.Frame, len(ones))
		for i := range r.Outputs {
			for p, element := &r.Outputs[i], 0; element < p.Count; element++ {
				if r.Outputs.Meaningful(want, p, element) {
					checked.Copy(p.At(element), ones, p.At(element), p.Bits)
				}
			}
		}
		all.Words = append(append(append(all.Words, r.In.At(cycle)...), want...), checked...)
	}
	return all.Bytes()
}

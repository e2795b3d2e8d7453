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
	"hwsim/fault"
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

// firstStates is how many a mutant is tried from, if its fate depends on them.
const firstStates = 16

// hunt is one build that holds many mutants.
type hunt struct {
	program string
	vectors []*cosim.Recording
	mutants []*Outcome // by their numbers in it
}

func newHunt(ctx context.Context, target *verilator.Target, design *verilog.Design, vectors []*cosim.Recording,
	mutants []*Outcome) (h hunt, err error) {
	if len(mutants) == 0 {
		return h, nil
	}
	switches := map[*verilog.Mutant]string{}
	for number, o := range mutants {
		switches[o.Mutant] = fmt.Sprintf(`$c1("Mutant(%d)")`, number)
	}
	program := programOf(target, vectors[0], design.WithMutants(switches))
	program.Flags = append(program.Flags, "-FI", "mutant.h")
	program.Harness["main.cpp"] = huntSource
	program.Harness["mutant.h"] = bytes.ReplaceAll(mutantHeader, []byte("kMutants"), fmt.Append(nil, len(mutants)))
	h.program, err = target.Compile(ctx, program)
	h.vectors, h.mutants = vectors, mutants
	return h, err
}

// run plays each vector on the mutants that are still alive.
func (h hunt) run(ctx context.Context, jobs int) error {
	for _, r := range h.vectors {
		if err := h.play(ctx, r, r.Seed, jobs, (*Outcome).isAlive); err != nil {
			return err
		}
	}
	return nil
}

// retry plays the vectors from other first states, on the survivors that leave a register
// unloaded. Which first state a seed gives differs between builds, so one alone is luck.
func retry(ctx context.Context, hunts []hunt, jobs int) error {
	dependsOnLuck := func(o *Outcome) bool { return o.isAlive() && o.To == ";" && o.Equivalent == "" }
	for state := int64(1); state < firstStates; state++ {
		for _, h := range hunts {
			for _, r := range h.vectors {
				if err := h.play(ctx, r, r.Seed+state<<16, jobs, dependsOnLuck); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// play runs a vector from the first state of a seed on some of the mutants, in that many processes.
func (h hunt) play(ctx context.Context, r *cosim.Recording, seed int64, jobs int, wanted func(*Outcome) bool) error {
	if !slices.ContainsFunc(h.mutants, wanted) {
		return nil
	}
	jobs = max(jobs, 1)
	shares := make([][]int, jobs)
	for number, o := range h.mutants {
		if wanted(o) {
			shares[number%jobs] = append(shares[number%jobs], number)
		}
	}
	shares = slices.DeleteFunc(shares, func(share []int) bool { return share == nil })
	cycles := interleave(r)
	_, err := parallel.Map(ctx, jobs, shares, func(ctx context.Context, share []int) (any, error) {
		job := tool.Job{Input: bytes.NewReader(cycles)}
		job.Arguments = []string{verilator.Seed(seed), fmt.Sprint(r.In.Len())}
		for _, number := range share {
			job.Arguments = append(job.Arguments, fmt.Sprint(number))
		}
		verdicts, err := (&tool.Tool{Path: h.program}).Do(ctx, job)
		if err != nil {
			return nil, cmp.Or(context.Cause(ctx), fmt.Errorf("%s: the simulator died: %w", r.Name, err))
		}
		if len(verdicts) != len(share) {
			return nil, fails(r, fault.Wrong.Errorf("it fails with no fault planted"))
		}
		for i, verdict := range verdicts {
			o := h.mutants[share[i]]
			o.Reached = o.Reached || verdict != notReached
			o.Crashed = o.Crashed || verdict == crashed
			if verdict == killed {
				o.KilledBy, o.ByLuck = r.Name, seed != r.Seed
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
			p := &r.Outputs[i]
			for element := range p.Count {
				if r.Outputs.Meaningful(want, p, element) {
					checked.Copy(p.At(element), ones, p.At(element), p.Bits)
				}
			}
		}
		all.Words = append(all.Words, r.In.At(cycle)...)
		all.Words = append(all.Words, want...)
		all.Words = append(all.Words, checked...)
	}
	return all.Bytes()
}

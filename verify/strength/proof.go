package strength

import (
	"context"
	"fmt"
	"slices"

	"hwsim/cosim"
	"hwsim/internal/parallel"
	"hwsim/internal/verilog"
	"hwsim/verify/prove/equivalence"
)

// Proof says how far a survivor is proved equivalent. It ends at the first design in which it fails.
type Proof struct {
	Verdict equivalence.Verdict `json:"verdict"`
	Designs int                 `json:"designs"`            // that hold the mutant, and in which it is proved
	FailsIn string              `json:"fails_in,omitempty"` // a vector of the design
}

func (p *Proof) String() string {
	failure := "undecided"
	switch {
	case p.Verdict == equivalence.Proved:
		return "proved equivalent at the sizes of these vectors: only another size can kill it"
	case p.FailsIn == "":
		return "it changes the design's structure, which the prover cannot compare"
	case p.Verdict == equivalence.Differs:
		failure = "some inputs, which may be illegal, tell it apart"
	}
	return fmt.Sprintf("%s in the design of %s; proved in %d smaller ones", failure, p.FailsIn, p.Designs)
}

// prove tries the survivors in each design, the smallest first.
func (m *Mutation) prove(ctx context.Context, design *verilog.Design, builds [][]*cosim.Recording,
	outcomes []*Outcome) error {
	for _, o := range outcomes {
		o.Proof = o.firstProof()
	}
	switched, _ := byKind(outcomes)
	for _, vectors := range builds {
		open := slices.DeleteFunc(aliveIn(design, vectors[0].Unit, switched), func(o *Outcome) bool {
			return !o.isProved()
		})
		if len(open) == 0 {
			continue
		}
		if m.OnProve != nil {
			m.OnProve(vectors[0], len(open))
		}
		if err := m.proveIn(ctx, design, vectors[0], open); err != nil {
			return fmt.Errorf("%s: %w", vectors[0].Name, err)
		}
	}
	return nil
}

// firstProof returns what is known before the prover sees any design. It is nil
// for code that never ran: that no size builds it is no credit to the vectors.
func (o *Outcome) firstProof() *Proof {
	switch {
	case o.KilledBy != "" || o.Crashed:
		return nil
	case o.Structural && o.Reached:
		return &Proof{Verdict: equivalence.Undecided}
	case o.Structural, o.Reached: // the first changes no build
		return &Proof{Verdict: equivalence.Proved}
	}
	return nil
}

// proveIn adds the design of a vector to the proofs of some mutants.
func (m *Mutation) proveIn(ctx context.Context, design *verilog.Design, r *cosim.Recording, open []*Outcome) error {
	var mutants []*verilog.Mutant
	for _, o := range open {
		mutants = append(mutants, o.Mutant)
	}
	gates, err := m.Prover.Build(ctx, m.Target.RTL, design, &r.Spec, mutants)
	if err != nil {
		return err
	}
	verdicts, err := parallel.Map(ctx, m.Jobs, mutants, gates.Prove)
	for i, verdict := range verdicts {
		proof := open[i].Proof
		switch verdict {
		case equivalence.Proved:
			proof.Designs++
		case equivalence.Differs, equivalence.Undecided:
			proof.Verdict, proof.FailsIn = verdict, r.Name
		}
	}
	return err
}

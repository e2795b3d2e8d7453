package prove

import (
	"context"
	"fmt"
	"slices"
	"time"

	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/parallel"
	"hwsim/internal/suggest"
)

// Names lists the proofs.
func Names() (names []string) {
	for _, proof := range known {
		names = append(names, proof.Name)
	}
	return names
}

// Find returns the proofs of these names, or all if there are none.
func Find(names []string) (proofs []Proof, err error) {
	if len(names) == 0 {
		return known, nil
	}
	for _, name := range names {
		name, err = suggest.Find("proof", name, Names())
		if err != nil {
			return nil, fault.BadInput.Errorf("%w", err)
		}
		proofs = append(proofs, known[slices.Index(Names(), name)])
	}
	return proofs, nil
}

// Run runs proofs of the RTL, several at a time. The timeout bounds each.
func Run(ctx context.Context, rtl *verilator.Sources, proofs []Proof, jobs int,
	timeout time.Duration) (*Report, error) {
	p, err := newProver(ctx, rtl)
	if err != nil {
		return nil, err
	}
	results, err := parallel.Map(ctx, jobs, proofs, func(ctx context.Context, proof Proof) (*Result, error) {
		late := fmt.Errorf("%s was not decided in %v (see --timeout)", proof.Name, timeout)
		ctx, cancel := context.WithTimeoutCause(ctx, timeout, late)
		defer cancel()
		return p.prove(ctx, proof)
	})
	if err != nil {
		return nil, err
	}
	report := &Report{Tools: p.tools(), RTL: rtl.String()}
	for _, result := range results {
		report.Add(result)
	}
	return report, nil
}

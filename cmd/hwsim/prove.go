package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hwsim/experiment/prove"
	"hwsim/internal/fault"
	"hwsim/internal/parallel"
	"hwsim/internal/suggest"
)

func init() { commands = append(commands, proveCommand) }

func proveCommand(flags *common) *cobra.Command {
	var rtl rtlFlags
	var names []string
	for _, proof := range prove.Proofs {
		names = append(names, proof.Name)
	}
	command := &cobra.Command{
		Use:     "prove [PROOF...]",
		Short:   "Prove the RTL's promises for all time, at small sizes",
		Long:    "Prove the RTL's promises for all time, at small sizes, with yosys and z3. With none named, it runs all:\n\n  " + strings.Join(names, "\n  "),
		Example: "  hwsim prove\n  hwsim prove voq_order --rtl my_rtl",
		RunE: func(command *cobra.Command, args []string) error {
			var proofs []prove.Proof
			for _, name := range args {
				name, err := suggest.Find("proof", name, names)
				if err != nil {
					return fault.BadInput.Errorf("%w", err)
				}
				proofs = append(proofs, prove.Proofs[slices.Index(names, name)])
			}
			if proofs == nil {
				proofs = prove.Proofs
			}
			report, err := runProofs(command.Context(), &rtl, proofs, flags.jobs)
			if err != nil {
				return err
			}
			return conclude(flags, report, report.Kind())
		},
	}
	rtl.addRTL(command)
	command.Flags().DurationVar(&rtl.timeout, "timeout", 10*time.Minute, "give up if one proof takes longer than this")
	return command
}

func runProofs(ctx context.Context, rtl *rtlFlags, proofs []prove.Proof, jobs int) (*prove.Report, error) {
	if rtl.timeout <= 0 {
		return nil, fault.BadInput.Errorf("--timeout must be above 0")
	}
	sources, err := rtl.findRTL()
	if err != nil {
		return nil, err
	}
	prover, err := prove.New(ctx, sources)
	if err != nil {
		return nil, err
	}
	results, err := parallel.Map(ctx, jobs, proofs, func(ctx context.Context, proof prove.Proof) (*prove.Result, error) {
		ctx, cancel := context.WithTimeoutCause(ctx, rtl.timeout, fmt.Errorf("%s was not decided in %v (see --timeout)", proof.Name, rtl.timeout))
		defer cancel()
		return prover.Prove(ctx, proof)
	})
	if err != nil {
		return nil, err
	}
	report := &prove.Report{Tools: prover.Tools(), RTL: sources.String()}
	for _, result := range results {
		report.Add(result)
	}
	return report, nil
}

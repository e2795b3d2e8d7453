package cli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hwsim/scenario"
	"hwsim/verify/prove"
)

type proveFlags struct {
	*common
	targetFlags
	overrides []string
}

func proveCommand(shared *common) *cobra.Command {
	f := proveFlags{common: shared, targetFlags: newTargetFlags()}
	command := &cobra.Command{
		Use:   "prove ([PROOF...] | --dut DESIGN [SCENARIO])",
		Short: "Prove the RTL's promises for all time, or the properties of your arbiter",
		Long: "Prove the RTL's promises for all time, at small sizes, with yosys and z3. " +
			"With --dut, prove the properties of your own arbiter or matcher. " +
			"With neither that nor a proof named, it runs all:\n\n  " + strings.Join(prove.Names(), "\n  "),
		Example: "  hwsim prove\n  hwsim prove voq_order --rtl my_rtl\n" +
			"  hwsim prove examples/designs/arbiter.toml --dut examples/designs/my_arbiter.toml",
		ValidArgsFunction: words(prove.Names()...),
		Args: func(_ *cobra.Command, args []string) error {
			if f.DUT == "" && f.overrides != nil {
				return errors.New("--set sizes your own design, so it needs --dut")
			}
			if f.DUT != "" && len(args) > 1 {
				return errors.New("with --dut, prove takes at most one scenario")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			run := f.proveRTL
			if f.DUT != "" {
				run = f.proveDesign
			}
			report, err := run(command.Context(), args)
			if err != nil {
				return err
			}
			return f.conclude(report, report.Kind())
		},
	}
	f.addRTL(command)
	f.addDUT(command)
	addSet(command, &f.overrides)
	command.Flags().DurationVar(&f.Timeout, "timeout", 10*time.Minute, "give up if one proof takes longer than this")
	return command
}

func (f *proveFlags) proveRTL(ctx context.Context, names []string) (*prove.Report, error) {
	proofs, err := prove.Find(names)
	if err != nil {
		return nil, err
	}
	sources, err := f.Sources()
	if err != nil {
		return nil, err
	}
	return prove.Run(ctx, sources, proofs, f.jobs, f.Timeout)
}

func (f *proveFlags) proveDesign(ctx context.Context, paths []string) (*prove.Report, error) {
	s, err := scenario.Parse("the default scenario", "", f.overrides...)
	if len(paths) > 0 {
		s, err = scenario.Load(paths[0], f.overrides...)
	}
	if err != nil {
		return nil, err
	}
	return prove.Design(ctx, f.DUT, s, f.jobs, f.Timeout)
}

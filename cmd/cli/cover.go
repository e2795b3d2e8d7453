package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"hwsim/cosim/verilator"
	"hwsim/verify/strength"
	"hwsim/verify/target"
)

func coverCommand(flags *common) *cobra.Command {
	f := subjectFlags{targetFlags: newTargetFlags()}
	command := &cobra.Command{
		Use:   "cover [PATH...]",
		Short: "List the corners, lines and toggles that vectors miss",
		Long: `List the corners, lines and toggles that vectors miss. With no vector files or folders
named, it takes the shipped set. With --dut it measures the check of your own design, with the
scenarios or vectors that are named. Exits 1 if a corner or a line is missed.`,
		Example: `  hwsim cover --on model
  hwsim cover builtin:voq_buffer
  hwsim cover my_vectors --rtl my_rtl --json
  hwsim cover examples/designs/frames.toml --dut examples/designs/my_switch.toml`,
		ValidArgsFunction: files("hwv", "toml"),
		RunE: func(command *cobra.Command, paths []string) error {
			ctx := command.Context()
			on, err := f.chosen()
			if err = cmp.Or(err, f.checkUse()); err != nil {
				return err
			}
			if f.DUT != "" && on == target.Verilator {
				return coverDesign(ctx, flags, &f, paths)
			}
			design, err := f.Open(ctx, on)
			if err != nil {
				return err
			}
			set, err := strength.Load(ctx, design.Target, orShipped(paths)...)
			if err != nil {
				return err
			}
			coverage, err := strength.Cover(set)
			if simulator, ok := design.Target.(*verilator.Target); ok && err == nil {
				err = coverage.CoverRTL(ctx, simulator, set, flags.jobs)
			}
			if err != nil {
				return err
			}
			return flags.conclude(coverage, coverage.Kind())
		},
	}
	f.addOn(command, "verilator, or model, which needs no tools and counts only corners", target.Model, target.Verilator)
	f.add(command)
	return command
}

func coverDesign(ctx context.Context, flags *common, f *subjectFlags, paths []string) error {
	subject, err := f.subject(ctx, paths)
	if err != nil {
		return err
	}
	coverage, err := subject.Cover(ctx)
	if err != nil {
		return err
	}
	return flags.conclude(coverage, coverage.Kind())
}

package cli

import (
	"github.com/spf13/cobra"

	"hwsim/cosim/verilator"
	"hwsim/verify/strength"
	"hwsim/verify/target"
)

func coverCommand(flags *common) *cobra.Command {
	f := newTargetFlags()
	command := &cobra.Command{
		Use:   "cover [PATH...]",
		Short: "List the corners, lines and toggles that vectors miss",
		Long: `List the corners, lines and toggles that vectors miss. With no vector files or folders
named, it takes the shipped set. Exits 1 if a corner or a line is missed.`,
		Example: `  hwsim cover --on model
  hwsim cover builtin:voq_buffer
  hwsim cover my_vectors --rtl my_rtl --json`,
		ValidArgsFunction: files("hwv"),
		RunE: func(command *cobra.Command, paths []string) error {
			ctx := command.Context()
			on, err := f.chosen()
			if err != nil {
				return err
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
	f.addRTL(command)
	return command
}

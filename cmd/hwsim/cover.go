package main

import (
	"github.com/spf13/cobra"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/experiment/strength"
	"hwsim/internal/fault"
	"hwsim/internal/suggest"
)

func init() { commands = append(commands, coverCommand) }

func coverCommand(flags *common) *cobra.Command {
	rtl := rtlFlags{timeout: verilator.DefaultTimeout}
	var on string
	command := &cobra.Command{
		Use:   "cover [PATH...]",
		Short: "List the corners, lines and toggles that vectors miss",
		Long: `List the corners, lines and toggles that vectors miss. With no vector files or folders
named, it takes the shipped set. Exits 1 if a corner or a line is missed.`,
		Example: `  hwsim cover --on model
  hwsim cover builtin:voq_buffer
  hwsim cover my_vectors --rtl my_rtl --json`,
		RunE: func(command *cobra.Command, paths []string) (err error) {
			ctx := command.Context()
			var simulator *verilator.Target
			var target cosim.Target
			if on, err = suggest.Find("target", on, []string{"model", "verilator"}); err != nil {
				return fault.BadInput.Errorf("--on: %w", err)
			} else if on == "model" {
				_, err = openModel(ctx, &rtl)
			} else {
				simulator, err = rtl.verilator(ctx)
				target = simulator
			}
			if err != nil {
				return err
			}
			set, err := strength.Load(ctx, target, orShipped(paths)...)
			if err != nil {
				return err
			}
			coverage, err := strength.Cover(set)
			if err == nil && simulator != nil {
				err = coverage.CoverRTL(ctx, simulator, set, flags.jobs)
			}
			if err != nil {
				return err
			}
			return conclude(flags, coverage, coverage.Kind())
		},
	}
	command.Flags().StringVar(&on, "on", "verilator", "the `target`: verilator, or model, which needs no tools and counts only corners")
	rtl.addRTL(command)
	return command
}

package cli

import (
	"github.com/spf13/cobra"

	"hwsim/fault"
	"hwsim/scenario"
	"hwsim/verify/synth"
)

func synthCommand(flags *common) *cobra.Command {
	rtl := newTargetFlags()
	var plan synth.Plan
	var overrides []string
	command := &cobra.Command{
		Use:   "synth SCENARIO",
		Short: "Give a design's logic depth, size and longest path, and its clock rate on a board",
		Example: `  hwsim synth examples/hx8k.toml
  hwsim synth examples/hx8k.toml --board hx8k --placements 3
  hwsim synth examples/designs/frames.toml --dut examples/designs/switch_axis.toml`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: inOrder(files("toml")),
		RunE: func(command *cobra.Command, args []string) error {
			if plan.Board == "" && (command.Flags().Changed("placements") || plan.ClockEnable) {
				return fault.BadInput.Errorf("--placements and --clock-enable need --board")
			}
			if plan.Placements < 1 || plan.Placements > 100 {
				return fault.BadInput.Errorf("--placements is %d, want 1 to 100", plan.Placements)
			}
			s, err := scenario.LoadContext(command.Context(), args[0], overrides...)
			if err != nil {
				return err
			}
			plan.Options = rtl.Options
			report, err := plan.Run(command.Context(), s)
			if err != nil {
				return err
			}
			return flags.conclude(report, report.Kind())
		},
	}
	addSet(command, &overrides)
	rtl.addRTL(command)
	rtl.addDUT(command)
	command.Flags().StringVar(&plan.Board, "board", "", "also place and route it on this `board`, a name or a file")
	command.Flags().IntVar(&plan.Placements, "placements", 1, "place it this many times, and give the median clock rate")
	command.Flags().BoolVar(&plan.ClockEnable, "clock-enable", false,
		"on the board, feed a unit's clock enable as any other input (default: tie it high)")
	command.MarkFlagsMutuallyExclusive("clock-enable", "dut")
	complete(command, "board", boardNames)
	return command
}

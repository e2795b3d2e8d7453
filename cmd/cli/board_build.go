package cli

import (
	"github.com/spf13/cobra"

	"hwsim/fault"
	"hwsim/verify/rig"
)

// planFlags holds those that say what goes on a board.
type planFlags struct {
	targetFlags
	overrides []string
	engine    string
}

func (f *planFlags) add(command *cobra.Command) {
	f.addRTL(command)
	addSet(command, &f.overrides)
	command.Flags().StringVar(&f.engine, "engine", "auto",
		"`which` goes beside the unit: player, soak, both, or auto for both if they fit and else the player")
	command.Flags().IntVar(&f.Baud, "baud", 0, "the UART's `rate` (default: the board's)")
	complete(command, "engine", words(rig.Engines...))
	command.ValidArgsFunction = inOrder(boardNames, files("toml", "hwv"))
}

// plan takes the board, and any scenario or vector.
func (f *planFlags) plan(args []string) rig.Plan {
	p := rig.Plan{Options: f.Options, Board: args[0], Overrides: f.overrides, Engine: f.engine}
	if len(args) > 1 {
		p.Source = args[1]
	}
	return p
}

func boardBuildCommand(flags *common) *cobra.Command {
	f := planFlags{targetFlags: newTargetFlags()}
	var out string
	command := &cobra.Command{
		Use:   "build BOARD (SCENARIO | VECTOR)",
		Short: "Build a bitstream that holds a unit and the firmware",
		Example: `  hwsim board build hx8k examples/hx8k.toml --out build
  hwsim board build my_board.toml builtin:boards/icebreaker.hwv --rtl my_rtl`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			built, err := f.plan(args).Build(command.Context(), out)
			if err != nil {
				return err
			}
			return flags.conclude(built, fault.None)
		},
	}
	f.add(command)
	addOut(command, &out, "the `folder` for the bitstream, netlist and logs")
	return command
}

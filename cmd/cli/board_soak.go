package cli

import (
	"github.com/spf13/cobra"

	"hwsim/cosim/board"
	"hwsim/verify/rig"
)

func boardSoakCommand(shared *common) *cobra.Command {
	f := newTargetFlags()
	var test board.Soak
	var out string
	command := &cobra.Command{
		Use:               "soak --port PORT",
		Short:             "Check a board at its full clock rate, on stimulus that it makes itself",
		Example:           "  hwsim board soak --port /dev/ttyUSB1 --cycles 1000000000",
		Args:              cobra.NoArgs,
		ValidArgsFunction: inOrder(),
		RunE: func(command *cobra.Command, _ []string) error {
			bar := newProgress(test.Cycles)
			test.Jobs, test.Progress = shared.jobs, bar.add
			soaked, err := rig.Soak(command.Context(), f.Options, test, out)
			bar.clear()
			if err != nil {
				return err
			}
			return shared.conclude(soaked, soaked.Kind())
		},
	}
	flags := command.Flags()
	flags.Int64Var(&test.Cycles, "cycles", 100_000_000, "check this many cycles")
	flags.Int64Var(&test.Seed, "seed", 1, "the first round's; the others count up from it")
	flags.Int64Var(&test.Round, "round", 0,
		"the `cycles` from one reset to the next (default: 262144, or more on a slow line)")
	addOut(command, &out, "the `folder` for the vector and waveform of a failure")
	f.addRTL(command)
	flags.Lookup("rtl").Usage = "refuse a board that was not built from the RTL in this `folder`"
	f.addPort(command)
	return command
}

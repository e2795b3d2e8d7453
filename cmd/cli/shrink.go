package cli

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"hwsim/fault"
	"hwsim/verify/generate"
	"hwsim/verify/target"
)

func shrinkCommand(flags *common) *cobra.Command {
	f := newTargetFlags()
	var out string
	var limit time.Duration
	command := &cobra.Command{
		Use:   "shrink (FILE.hwv | FILE.hwr)",
		Short: "Cut a failing vector to a short one that fails the same way",
		Example: `  hwsim shrink hwsim-out/failed.hwv --rtl my_rtl
  hwsim shrink builtin:switch/small.hwv --rtl my_rtl -o short.hwv`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: inOrder(files("hwv", "hwr")),
		RunE: func(command *cobra.Command, args []string) error {
			on, err := f.chosen()
			if err != nil {
				return err
			}
			out = cmp.Or(out, filepath.Join(defaultOut, generate.ShortName(args[0])))
			shrunk, err := generate.Shrink(command.Context(), f.Options, on, args[0], out, limit)
			if err != nil {
				return err
			}
			return flags.conclude(shrunk, fault.None)
		},
	}
	command.Flags().StringVarP(&out, "out", "o", "", "the vector `file` to write (default: hwsim-out/NAME-short.hwv)")
	command.Flags().DurationVar(&limit, "limit", 45*time.Second,
		"search for at most this long, and keep the shortest so far")
	f.addOn(command, "verilator, icarus, netlist or board", target.Names...)
	f.addRTL(command)
	f.addDUT(command)
	f.addPort(command)
	f.addTimeout(command)
	return command
}

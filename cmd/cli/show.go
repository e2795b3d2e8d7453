package cli

import (
	"math"
	"os"

	"github.com/spf13/cobra"

	"hwsim/cosim/vector"
	"hwsim/fault"
	"hwsim/verify/regress"
)

func showCommand(flags *common) *cobra.Command {
	var first, last int64
	command := &cobra.Command{
		Use:               "show FILE.hwv",
		Short:             "Print a vector, decoded into fields",
		Long:              "Print a vector, decoded into fields. Pins that are zero or mean nothing are left out.",
		Example:           "  hwsim show builtin:switch/small.hwv --from 40 --to 45",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: inOrder(files("hwv")),
		RunE: func(command *cobra.Command, args []string) error {
			if !command.Flags().Changed("to") {
				last = math.MaxInt64
			}
			if first < 0 || last < first {
				return fault.BadInput.Errorf("--from %d --to %d holds no cycle", first, last)
			}
			file, err := regress.OpenVector(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			reader, err := vector.NewReader(args[0], file)
			if err != nil {
				return err
			}
			if flags.json {
				return reader.ShowJSON(command.Context(), os.Stdout, first, last)
			}
			return reader.Show(command.Context(), os.Stdout, first, last)
		},
	}
	command.Flags().Int64Var(&first, "from", 0, "the first `cycle` to print")
	command.Flags().Int64Var(&last, "to", 0, "the last `cycle` to print (default: the vector's last)")
	return command
}

package cli

import (
	"github.com/spf13/cobra"

	"hwsim/verify/target"
)

func doctorCommand(flags *common) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Say which tools were found, and how to get the rest",
		Long: "Say which tools were found, and how to get the rest. " +
			"Exits 3 if `verify` could not use Verilator.",
		Example:           "  hwsim doctor",
		Args:              cobra.NoArgs,
		ValidArgsFunction: inOrder(),
		RunE: func(command *cobra.Command, _ []string) error {
			diagnosis, err := target.Diagnose(command.Context())
			if err != nil {
				return err
			}
			return flags.conclude(diagnosis, diagnosis.Kind())
		},
	}
}

package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hwsim/verify/prove"
)

func proveCommand(flags *common) *cobra.Command {
	rtl := newTargetFlags()
	command := &cobra.Command{
		Use:   "prove [PROOF...]",
		Short: "Prove the RTL's promises for all time, at small sizes",
		Long: "Prove the RTL's promises for all time, at small sizes, with yosys and z3. " +
			"With none named, it runs all:\n\n  " + strings.Join(prove.Names(), "\n  "),
		Example:           "  hwsim prove\n  hwsim prove voq_order --rtl my_rtl",
		ValidArgsFunction: words(prove.Names()...),
		RunE: func(command *cobra.Command, names []string) error {
			proofs, err := prove.Find(names)
			if err != nil {
				return err
			}
			sources, err := rtl.Sources()
			if err != nil {
				return err
			}
			report, err := prove.Run(command.Context(), sources, proofs, flags.jobs, rtl.Timeout)
			if err != nil {
				return err
			}
			return flags.conclude(report, report.Kind())
		},
	}
	rtl.addRTL(command)
	command.Flags().DurationVar(&rtl.Timeout, "timeout", 10*time.Minute, "give up if one proof takes longer than this")
	return command
}

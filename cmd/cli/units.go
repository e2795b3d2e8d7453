package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hwsim/cosim/unit"
	"hwsim/scenario"
)

func unitsCommand(flags *common) *cobra.Command {
	var overrides []string
	command := &cobra.Command{
		Use:               "units [UNIT...]",
		Short:             "List the units that can be tested, with their parameters and pins",
		Example:           "  hwsim units switch --set switch.ports=4",
		ValidArgsFunction: words(unit.Names()...),
		RunE: func(_ *cobra.Command, names []string) error {
			s, err := scenario.Parse("the default scenario", "", overrides...)
			if err != nil {
				return err
			}
			units, err := unit.List(*s, names)
			if err != nil {
				return err
			}
			return flags.print(map[string]any{"units": units}, func(to io.Writer) error { return writeUnits(to, units) })
		},
	}
	addSet(command, &overrides)
	return command
}

func writeUnits(to io.Writer, units []unit.Listed) error {
	w := tabwriter.NewWriter(to, 0, 0, 2, ' ', 0)
	for _, u := range units {
		fmt.Fprintf(w, "%s: %s (revision %d)\n  %s\n", u.Unit, u.Summary, u.Revision, u.Settings())
		for _, p := range u.Inputs {
			fmt.Fprintf(w, "  input\t%s\n", p)
		}
		for _, p := range u.Outputs {
			fmt.Fprintf(w, "  output\t%s\n", p)
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, "Sizes are elements x bits. In the RTL, inputs end in _i and outputs in _o, and the clock is clk_i.")
	return w.Flush()
}

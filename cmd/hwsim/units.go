package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hwsim/cosim/pins"
	"hwsim/cosim/unit"
	"hwsim/scenario"
)

type listedUnit struct {
	pins.Spec
	Summary string `json:"summary"`
}

func init() { commands = append(commands, unitsCommand) }

func unitsCommand(flags *common) *cobra.Command {
	var overrides []string
	command := &cobra.Command{
		Use:     "units [UNIT...]",
		Short:   "List the units that can be tested, with their parameters and pins",
		Example: "  hwsim units switch --set switch.ports=4",
		RunE: func(_ *cobra.Command, names []string) error {
			units, err := listUnits(names, overrides)
			if err != nil {
				return err
			} else if flags.json {
				return printJSON(map[string]any{"units": units})
			}
			w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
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
		},
	}
	addSetFlag(command, &overrides)
	return command
}

func listUnits(names, overrides []string) (units []listedUnit, err error) {
	s, err := scenario.Parse("the default scenario", "", overrides...)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		names = unit.Names()
	}
	for _, s.Unit = range names {
		u, err := unit.Find(s.Unit)
		if err != nil {
			return nil, err
		}
		instance, err := unit.For(s)
		if err != nil {
			return nil, err
		}
		units = append(units, listedUnit{instance.Spec, u.Summary})
	}
	return units, nil
}

package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hwsim/cosim/verilator"
	"hwsim/experiment/regress"
	"hwsim/internal/cache"
	"hwsim/internal/fault"
	"hwsim/internal/tool"
)

func init() { commands = append(commands, doctorCommand) }

func doctorCommand(flags *common) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Say which tools were found, and how to get the rest",
		Long:    "Say which tools were found, and how to get the rest. Exits 3 if `verify` could not use Verilator.",
		Example: "  hwsim doctor",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			found, missing := verilator.FindTools(command.Context())
			viewer, _ := tool.Find("gtkwave", "gtkwave")
			tools := []tool.Tool{found.Verilator, found.Compiler, *viewer}
			sources, err := regress.FindRTL("")
			if err != nil {
				return err
			}
			cache, err := cache.Root()
			if err != nil {
				return err
			}
			if flags.json {
				err = printJSON(map[string]any{
					"ready": missing == nil, "tools": tools, "rtl": sources.String(), "vectors": regress.ShippedVectors(), "cache": cache,
				})
			} else {
				w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
				for _, tool := range tools {
					if tool.Problem != "" {
						fmt.Fprintf(w, "%s\tMISSING: it %s; get it with: %s\n", tool.Name, tool.Problem, tool.Install)
					} else {
						fmt.Fprintf(w, "%s\t%s %s\n", tool.Name, tool.Path, tool.Version)
					}
				}
				fmt.Fprintf(w, "RTL\t%s\nvectors\t%s\ncache\t%s\n", sources, regress.ShippedVectors(), cache)
				fmt.Fprintln(w, "\nChecking RTL needs the first two tools. GTKWave is for looking at failures.\nrun, gen, show and `verify --on model` need none.")
				err = w.Flush()
			}
			if err != nil {
				return err
			}
			return verdict(fault.KindOf(missing))
		},
	}
}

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

var optionalTools = []struct{ name, debianPackage, use string }{
	{"gtkwave", "gtkwave", "looking at failures"},
	{"iverilog", "iverilog", "--on icarus"},
	{"yosys", "yosys", "--on netlist, prove, mutate, board build"},
	{"z3", "z3", "prove"},
	{"nextpnr-ice40", "nextpnr-ice40", "board build"},
	{"icepack", "fpga-icestorm", "board build"},
	{"openFPGALoader", "openfpgaloader", "board flash"},
	{"sbatch", "slurm-client", "--slurm"},
}

func doctorCommand(flags *common) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Say which tools were found, and how to get the rest",
		Long:    "Say which tools were found, and how to get the rest. Exits 3 if `verify` could not use Verilator.",
		Example: "  hwsim doctor",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			found, missing := verilator.FindTools(command.Context())
			tools, uses := []tool.Tool{found.Verilator, found.Compiler}, []string{"checking RTL", "checking RTL"}
			for _, optional := range optionalTools {
				t, _ := tool.Find(optional.name, optional.debianPackage)
				tools, uses = append(tools, *t), append(uses, optional.use)
			}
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
				for i, tool := range tools {
					if tool.Problem != "" {
						fmt.Fprintf(w, "%s\tfor %s\tMISSING: it %s; get it with: %s\n", tool.Name, uses[i], tool.Problem, tool.Install)
					} else {
						fmt.Fprintf(w, "%s\tfor %s\t%s %s\n", tool.Name, uses[i], tool.Path, tool.Version)
					}
				}
				fmt.Fprintf(w, "\nRTL\t%s\nvectors\t%s\ncache\t%s\n", sources, regress.ShippedVectors(), cache)
				fmt.Fprintln(w, "\nrun, sweep, reproduce, gen, show, export and `verify --on model` need no tools.")
				err = w.Flush()
			}
			if err != nil {
				return err
			}
			return verdict(fault.KindOf(missing))
		},
	}
}

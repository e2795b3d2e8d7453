package main

import (
	"os"

	"github.com/spf13/cobra"

	"hwsim/experiment"
	"hwsim/scenario"
)

func runCommand(flags *common) *cobra.Command {
	var overrides []string
	command := &cobra.Command{
		Use:     "run SCENARIO",
		Short:   "Simulate a scenario, and report throughput, latency and fairness",
		Example: "  hwsim run examples/uniform.toml --set switch.queues=fifo --set traffic.main.load=0.9",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			s, err := scenario.Load(args[0], overrides...)
			if err != nil {
				return err
			}
			bar := newProgress(s.End())
			result, err := experiment.Run(command.Context(), s, bar.add)
			if bar.clear(); err != nil {
				return err
			} else if flags.json {
				return printJSON(result)
			}
			return result.WriteText(os.Stdout)
		},
	}
	addSetFlag(command, &overrides)
	return command
}

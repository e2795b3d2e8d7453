package cli

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"hwsim/experiment/figure"
	"hwsim/experiment/study"
	"hwsim/fault"
)

func reproduceCommand(shared *common) *cobra.Command {
	var options study.Options
	command := &cobra.Command{
		Use:   "reproduce [STUDY...]",
		Short: "Repeat published studies, and say which of their claims hold",
		Long: `Repeat published studies, and say which of their claims hold. With none named, all run, but no RTL.
A target is something that hwsim promises, and one that does not hold exits 1; one that needs a missing tool exits 3.
A comparison only sets a published result beside ours. Calibration is what the model was fitted to.

Studies:`,
		Example: `  hwsim reproduce --out studies
  hwsim reproduce hol islip --json
  hwsim reproduce srp --set seed=2`,
		RunE: func(command *cobra.Command, names []string) error {
			chosen, err := study.Find(names)
			if err != nil {
				return err
			}
			options.Version, err = exactVersion()
			if err != nil {
				return err
			}
			bar := newProgress(0)
			options.Jobs, options.Progress = shared.jobs, bar.add
			report, err := study.Reproduce(command.Context(), chosen, options)
			bar.clear()
			if err != nil {
				return err
			}
			err = shared.print(report, report.WriteText)
			for _, s := range chosen {
				fmt.Fprintln(os.Stderr, "Wrote", filepath.Join(options.Folder, s.Name, figure.PageName))
			}
			if kind := report.Verdict(); kind != fault.None && err == nil {
				return verdict(kind)
			}
			return err
		},
	}
	for _, s := range study.All() {
		command.Long += fmt.Sprintf("\n  %-12s %s", s.Name, s.Title)
		command.ValidArgs = append(command.ValidArgs, s.Name)
	}
	addOut(command, &options.Folder, "the `folder` that gets each study's scenarios, figures, tables and page")
	addSet(command, &options.Overrides)
	return command
}

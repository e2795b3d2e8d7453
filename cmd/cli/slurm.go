package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"hwsim/fault"
	"hwsim/internal/batch"
)

// slurmFlags holds those of the commands that can spread their work over a cluster.
type slurmFlags struct {
	slurm     bool
	settings  batch.Slurm
	shortcuts [3]string
	command   *cobra.Command
}

// shortcuts names the options of sbatch that are flags of their own.
var shortcuts = [3]string{"partition", "account", "time"}

func (f *slurmFlags) addSlurm(command *cobra.Command) {
	f.command = command
	flags := command.Flags()
	flags.BoolVar(&f.slurm, "slurm", false, "submit the runs as a Slurm job array, wait, and resubmit what is lost")
	flags.BoolVar(&f.settings.Detach, "detach", false,
		"with --slurm: do not wait; the same command gathers the results later")
	flags.IntVar(&f.settings.Elements, "slurm-tasks", 1000,
		"with --slurm: share the runs among at most this many array tasks")
	flags.StringArrayVar(&f.settings.Options, "sbatch", nil,
		"with --slurm: any other `option` for sbatch, as --sbatch=--mem=4G (repeatable)")
	for i, name := range shortcuts {
		flags.StringVar(&f.shortcuts[i], name, "", "with --slurm: sbatch's --"+name)
	}
}

// cluster returns how to submit, or nil if the work stays here. A node runs this same command.
func (f *slurmFlags) cluster() (*batch.Slurm, error) {
	if !f.slurm && batch.Serving() {
		return nil, fault.BadInput.Errorf("HWSIM_ARRAY is set, which is for the jobs that --slurm submits; unset it")
	}
	if !f.slurm {
		for _, name := range append(shortcuts[:], "detach", "slurm-tasks", "sbatch") {
			if f.command.Flags().Changed(name) {
				return nil, fault.BadInput.Errorf("--%s needs --slurm", name)
			}
		}
		return nil, nil
	}
	if f.settings.Elements < 1 {
		return nil, fault.BadInput.Errorf("--slurm-tasks must be 1 or more")
	}
	slurm := f.settings
	for i, name := range shortcuts {
		if f.shortcuts[i] != "" {
			slurm.Options = append(slurm.Options, "--"+name+"="+f.shortcuts[i])
		}
	}
	program, err := os.Executable()
	slurm.Command = append([]string{program}, os.Args[1:]...)
	return &slurm, cmp.Or(err, slurm.Check())
}

// follow shows a batch's progress and news on standard error.
func follow(b *batch.Batch, bar progress) {
	b.Progress, b.Say = bar.add, func(news string) {
		bar.clear()
		fmt.Fprintln(os.Stderr, strings.ReplaceAll(news, "\n", "\n  "))
	}
}

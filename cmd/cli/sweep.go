package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"hwsim/experiment/report"
	"hwsim/experiment/sweep"
	"hwsim/internal/batch"
)

type sweepFlags struct {
	*common
	slurmFlags
	sweep.Options
	out string
}

func sweepCommand(shared *common) *cobra.Command {
	f := sweepFlags{common: shared}
	command := &cobra.Command{
		Use:   "sweep SCENARIO",
		Short: "Run a scenario at many settings and seeds, and write tables, figures and a page",
		Long: `sweep runs a scenario at every combination of the varied keys, on all cores or on Slurm.

Each run is stored as it ends, so the same command resumes after a crash.`,
		Example: `  hwsim sweep examples/uniform.toml --vary switch.queues=fifo,voq --vary traffic.main.load=0.1:1:0.1 \
    --seeds 3 --out hol
  hwsim sweep examples/uniform.toml --vary switch.arbiter=islip,pim --set switch.iterations=1 --saturation main
  hwsim sweep examples/hotspot.toml --vary nic.protocol=none,ecn,srp --seeds 20 --slurm --partition short --time 30`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: inOrder(files("toml")),
		RunE:              func(command *cobra.Command, args []string) error { return f.sweep(command.Context(), args[0]) },
	}
	flags := command.Flags()
	flags.IntVar(&f.Seeds, "seeds", 1, "run this many seeds at each point, counting up from the scenario's")
	flags.StringVar(&f.Saturation, "saturation", "", "also find the load at which this traffic `group` saturates")
	addOut(command, &f.out, "the `folder` for the report and the stored runs")
	addVary(command, &f.Axes)
	addSet(command, &f.Overrides)
	f.addSlurm(command)
	return command
}

func (f *sweepFlags) sweep(ctx context.Context, path string) error {
	s, err := sweep.New(path, f.Options)
	if err != nil {
		return err
	}
	b := s.Batch(f.out)
	b.Slurm, err = f.cluster()
	if err != nil {
		return err
	}
	b.Jobs = f.jobs
	if batch.Serving() {
		return b.Serve(ctx)
	}
	plan, err := s.Plan(ctx, f.jobs)
	if err != nil {
		return err
	}
	if err := report.Check(f.out, plan.Inputs...); err != nil {
		return err
	}
	printNotes(plan.Notes)
	bar := newProgress(plan.Cycles)
	follow(b, bar)
	failed := func(failure sweep.Failure) { b.Say("FAIL " + failure.Name + "\n" + failure.Message) }
	for _, failure := range plan.Failures {
		failed(failure)
	}
	results, err := plan.Run(ctx, b, failed)
	bar.clear()
	if pending, ok := errors.AsType[*batch.Pending](err); ok {
		return f.print(pending, line(pending.Error()))
	}
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("%w; the same command resumes", err)
	}
	if err != nil {
		return err
	}
	err = writeReport(f.out, func(origin report.Origin) error { return results.Write(f.out, origin) })
	if err != nil {
		return err
	}
	if err := f.print(results, results.WriteText); err != nil {
		return err
	}
	return verdict(results.Kind())
}

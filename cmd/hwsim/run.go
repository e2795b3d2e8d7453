package main

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"hwsim/cosim"
	"hwsim/experiment"
	"hwsim/experiment/regress"
	"hwsim/experiment/report"
	"hwsim/internal/atomicfile"
	"hwsim/internal/fault"
	"hwsim/scenario"
)

type runFlags struct {
	*common
	targetFlags
	overrides, hil       []string
	free, reported       bool
	out, messages, links string
}

func runCommand(shared *common) *cobra.Command {
	f := runFlags{common: shared, targetFlags: newTargetFlags()}
	command := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Simulate a scenario, and report throughput, latency and fairness",
		Example: `  hwsim run examples/uniform.toml --set switch.queues=fifo --set traffic.main.load=0.9
  hwsim run examples/hotspot.toml --set nic.protocol=none --out tree
  hwsim run examples/dragonfly.toml --hil switch:3=verilator --free --rtl my_rtl`,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: inOrder(files("toml")),
		RunE: func(command *cobra.Command, args []string) error {
			f.reported = command.Flags().Changed("out")
			return f.run(command.Context(), args[0])
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&f.hil, "hil", nil, "run RTL as one unit, checked against the model, as `switch:3=verilator` or nic:0=board (repeatable)")
	flags.BoolVar(&f.free, "free", false, "with --hil: the fabric consumes the RTL's own outputs, under the invariants alone")
	flags.StringVar(&f.messages, "messages", "", "write a CSV `file` with a row for every message")
	flags.StringVar(&f.links, "links", "", "write a CSV `file` with a row for every link")
	complete(command, "hil", placesInLoop)
	f.addRTL(command)
	f.addPort(command)
	f.addTimeout(command)
	addOut(command, &f.out, "write a report to this `folder`; given or not, it takes the waveforms of failures")
	addSet(command, &f.overrides)
	return command
}

func (f *runFlags) run(ctx context.Context, path string) error {
	if len(f.hil) == 0 && (f.free || f.RTL != "") {
		return fault.BadInput.Errorf("--free and --rtl need --hil")
	}
	s, err := scenario.LoadContext(ctx, path, f.overrides...)
	if err != nil {
		return err
	}
	options := experiment.Options{Free: f.free, Threads: f.jobs}
	if err = errors.Join(checkOutput("messages", f.messages, s.Files()...), checkOutput("links", f.links, append(s.Files(), f.messages)...)); err != nil {
		return err
	}
	if f.reported {
		if err = report.Check(f.out, append(s.Files(), path, f.messages, f.links)...); err != nil {
			return err
		}
	}
	if err = experiment.FitTraces(ctx, s); err != nil {
		return err
	}
	source := []string{path}
	for _, setting := range f.overrides {
		source = append(source, "--set", setting)
	}
	loop, err := f.OpenLoop(ctx, s, f.hil, source)
	if err != nil {
		return err
	}
	defer loop.Close()
	options.InLoop = loop.Units
	var result *experiment.Result
	var detail *report.Detail
	bar := newProgress(s.End())
	err = writeIfNamed(f.messages, func(messages io.Writer) error {
		return writeIfNamed(f.links, func(links io.Writer) (err error) {
			if options.Progress, options.Messages, options.Links = bar.add, messages, links; f.reported {
				result, detail, err = report.Measure(ctx, s, options)
			} else {
				result, err = experiment.Run(ctx, s, options)
			}
			return err
		})
	})
	bar.clear()
	if failure, ok := errors.AsType[*cosim.InLoopError](err); ok && fault.KindOf(err) == fault.Wrong {
		return f.conclude(regress.InLoopFailure(failure, f.out, commandLine()), fault.Wrong)
	} else if err != nil {
		return err
	}
	if err = f.print(result, result.WriteText); !f.reported {
		return err
	}
	return errors.Join(err, writeReport(f.out, func(origin report.Origin) error {
		return report.WriteRun(f.out, "Run of "+path, origin, s, result, detail)
	}))
}

// writeIfNamed gives write a file that appears only if all goes well, or nil.
func writeIfNamed(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(nil)
	}
	return atomicfile.Write(path, write)
}

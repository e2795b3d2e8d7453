package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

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
	rtlFlags
	overrides, hil  []string
	free, reported  bool
	messages, links string
}

func init() { commands = append(commands, runCommand) }

func runCommand(shared *common) *cobra.Command {
	f := runFlags{common: shared}
	command := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Simulate a scenario, and report throughput, latency and fairness",
		Example: `  hwsim run examples/uniform.toml --set switch.queues=fifo --set traffic.main.load=0.9
  hwsim run examples/hotspot.toml --set nic.protocol=none --out tree
  hwsim run examples/dragonfly.toml --hil switch:3=verilator --free --rtl my_rtl`,
		Args: cobra.ExactArgs(1),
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
	f.add(command)
	flags.Lookup("out").Usage = "write a report to this `folder`; given or not, it takes the waveforms of failures"
	addSetFlag(command, &f.overrides)
	return command
}

func (f *runFlags) run(ctx context.Context, path string) error {
	s, err := scenario.Load(path, f.overrides...)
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
	var release func()
	if options.InLoop, release, err = f.inLoop(ctx, s, path); err != nil {
		return err
	}
	defer release()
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
		return f.report(regress.InLoopFailure(failure, f.out, append([]string{"hwsim"}, os.Args[1:]...)))
	} else if err != nil {
		return err
	} else if f.json {
		err = printJSON(result)
	} else {
		err = result.WriteText(os.Stdout)
	}
	if !f.reported {
		return err
	}
	return errors.Join(err, writeReport(f.out, func(origin report.Origin) error {
		return report.WriteRun(f.out, "Run of "+path, origin, s, result, detail)
	}))
}

func (f *runFlags) report(failure *regress.Result) error {
	if f.json {
		_ = printJSON(failure) // the status says enough if this fails
	} else {
		fmt.Println(failure)
	}
	return verdict(fault.Wrong)
}

// writeIfNamed gives write a file that appears only if all goes well, or nil.
func writeIfNamed(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(nil)
	}
	return atomicfile.Write(path, write)
}

package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"hwsim/cosim"
	"hwsim/experiment"
	"hwsim/experiment/report"
	"hwsim/fault"
	"hwsim/internal/hugepages"
	"hwsim/internal/outfile"
	"hwsim/scenario"
	"hwsim/verify/regress"
)

type runFlags struct {
	*common
	targetFlags
	overrides, hil       []string
	free, reported       bool
	out, messages, links string
	packets              string
	follow, watch        []string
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
	flags.StringArrayVar(&f.hil, "hil", nil,
		"run RTL as one unit, checked against the model, as `switch:3=verilator` or nic:0=board; "+
			"or your stream switch, as switch:3=DESIGN.toml (repeatable)")
	flags.BoolVar(&f.free, "free", false,
		"with --hil: the fabric consumes the RTL's own outputs, under the invariants alone")
	flags.StringVar(&f.messages, "messages", "", "write a CSV `file` with a row for every message")
	flags.StringVar(&f.links, "links", "", "write a CSV `file` with a row for every link")
	flags.StringVar(&f.packets, "packets", "", "write a `file` for Perfetto with packets' waits, hop by hop")
	flags.StringArrayVar(&f.follow, "follow", nil,
		"with --packets: choose them by `KEY=VALUE`: traffic, source, destination, from, every or count (repeatable)")
	flags.StringArrayVar(&f.watch, "watch", nil,
		"with --out: plot the flows of a `unit` such as nic:4, or the queues of one such as switch:0 (repeatable)")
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
	if err := f.checkOutputs(append(s.Files(), path)); err != nil {
		return err
	}
	printNotes(s.Notes())
	source := []string{path}
	for _, setting := range f.overrides {
		source = append(source, "--set", setting)
	}
	loop, err := f.OpenLoop(ctx, s, f.hil, source)
	if err != nil {
		return err
	}
	defer loop.Close()
	result, detail, err := f.simulate(ctx, s, loop.Units)
	if failure, ok := errors.AsType[*cosim.InLoopError](err); ok && fault.KindOf(err) == fault.Wrong {
		return f.conclude(regress.InLoopFailure(failure, f.out, commandLine()), fault.Wrong)
	}
	if err != nil {
		return err
	}
	err = f.print(result, result.WriteText)
	if !f.reported {
		return err
	}
	return errors.Join(err, writeReport(f.out, func(origin report.Origin) error {
		return report.WriteRun(f.out, "Run of "+path, origin, s, result, detail)
	}))
}

// logs returns the files that a run may write as it goes.
func (f *runFlags) logs() (messages, links, packets outfile.File) {
	return outfile.File{Flag: "--messages", Path: f.messages, Kind: outfile.Messages},
		outfile.File{Flag: "--links", Path: f.links, Kind: outfile.Links},
		outfile.File{Flag: "--packets", Path: f.packets, Kind: experiment.PacketLog}
}

// checkOutputs refuses those that would replace an input, or each other.
func (f *runFlags) checkOutputs(inputs []string) error {
	if f.reported {
		others := slices.Concat(inputs, []string{f.messages, f.links, f.packets})
		if err := report.Check(f.out, others...); err != nil {
			return err
		}
	}
	messages, links, packets := f.logs()
	return outfile.Check(inputs, messages, links, packets)
}

// simulate runs a scenario, and writes its logs. There is a detail only if a report is wanted.
func (f *runFlags) simulate(
	ctx context.Context, s *scenario.Scenario, inLoop []cosim.InLoop,
) (result *experiment.Result, detail *report.Detail, err error) {
	config := s.Fabric()
	hugepages.Prepare(config.Bytes()) // it forces a collection, which is for a program to do, and not for a library
	bar := newProgress(knownCycles(s))
	defer bar.clear()
	options := experiment.Options{
		InLoop: inLoop, Free: f.free, Threads: f.jobs, Follow: f.follow, Watch: f.watch, Progress: bar.add,
	}
	messages, links, packets := f.logs()
	err = messages.Write(func(toMessages io.Writer) error {
		return links.Write(func(toLinks io.Writer) error {
			return packets.Write(func(toPackets io.Writer) (err error) {
				options.Messages, options.Links, options.Packets = toMessages, toLinks, toPackets
				if f.reported {
					result, detail, err = report.Measure(ctx, s, options)
				} else {
					result, err = experiment.Run(ctx, s, options)
				}
				return err
			})
		})
	})
	return result, detail, err
}

// knownCycles returns those of a run, or 0 if it finds them itself.
func knownCycles(s *scenario.Scenario) int64 {
	if warmup, cycles := s.LeftOut(); warmup || cycles {
		return 0
	}
	return s.End()
}

// printNotes tells how a scenario was read, before the work begins.
func printNotes(notes []string) {
	for _, note := range notes {
		fmt.Fprintln(os.Stderr, "Note:", note)
	}
}

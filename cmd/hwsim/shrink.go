package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"al.essio.dev/pkg/shellescape"
	"github.com/spf13/cobra"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/experiment/strength"
	"hwsim/internal/atomicfile"
	"hwsim/internal/fault"
)

type shrinkFlags struct {
	rtlFlags
	on, dut string
	limit   time.Duration
}

// shrunk describes the short vector.
type shrunk struct {
	*cosim.Shrunk
	File  string `json:"file"`
	Rerun string `json:"rerun"`
}

func (s shrunk) String() string {
	ending := ""
	if !s.Finished {
		ending = " Time ran out; shrink the new vector to go on."
	}
	return fmt.Sprintf("Shrank %d cycles to %d in %d tries.%s\n%svector: %s\nrerun:  %s", s.From, s.Cycles, s.Tries, ending, s.Mismatch.Report(), s.File, s.Rerun)
}

func init() { commands = append(commands, shrinkCommand) }

func shrinkCommand(shared *common) *cobra.Command {
	var f shrinkFlags
	command := &cobra.Command{
		Use:   "shrink FILE.hwv",
		Short: "Cut a failing vector to a short one that fails the same way",
		Example: `  hwsim shrink hwsim-out/failed.hwv --rtl my_rtl
  hwsim shrink builtin:switch/small.hwv --rtl my_rtl -o short.hwv`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			result, err := f.shrink(command.Context(), args[0])
			if err != nil {
				return err
			}
			return conclude(shared, result, fault.None)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&f.out, "out", "o", "", "the vector `file` to write (default: hwsim-out/NAME-short.hwv)")
	flags.StringVar(&f.on, "on", "verilator", "the `target`: verilator, icarus, netlist or board")
	flags.StringVar(&f.dut, "dut", "", "run your own RTL, which this design `file` describes")
	flags.DurationVar(&f.limit, "limit", 45*time.Second, "search for at most this long, and keep the shortest so far")
	flags.DurationVar(&f.timeout, "timeout", verilator.DefaultTimeout, "stop a simulator that gives no answer for this long")
	f.addRTL(command)
	f.addPort(command)
	command.PreRunE = func(command *cobra.Command, _ []string) error { return f.checkPort(command) }
	command.MarkFlagsMutuallyExclusive("dut", "rtl")
	return command
}

func (f *shrinkFlags) shrink(ctx context.Context, path string) (*shrunk, error) {
	if f.out == "" {
		name := filepath.Base(strings.TrimPrefix(path, "builtin:"))
		f.out = filepath.Join(defaultOut, strings.TrimSuffix(name, filepath.Ext(name))+"-short.hwv")
	}
	source, _ := os.Stat(path)
	if existing, _ := os.Stat(f.out); os.SameFile(source, existing) || source != nil && source.IsDir() || !strings.EqualFold(filepath.Ext(f.out), ".hwv") {
		return nil, fault.BadInput.Errorf("shrink takes one vector, and writes another .hwv file; %s cannot become %s", path, f.out)
	}
	on, err := findTarget(f.on)
	if err != nil {
		return nil, fault.BadInput.Errorf("--on: %w", err)
	} else if on == "model" || f.limit <= 0 {
		return nil, fault.BadInput.Errorf("shrink needs a target that runs RTL, and a --limit above 0")
	}
	open := targets[on]
	if f.dut != "" {
		open = openDesign(f.dut, on)
	}
	design, err := open(ctx, &f.rtlFlags)
	if err != nil {
		return nil, err
	}
	defer design.Close()
	vectors, err := strength.Load(ctx, design.Target, path)
	if err != nil {
		return nil, err
	} else if len(vectors) > 1 {
		return nil, fault.BadInput.Errorf("%s holds %d vectors; name the one that fails", path, len(vectors))
	}
	short, err := cosim.Checker{Target: design.Target}.Shrink(ctx, vectors[0], f.limit)
	if err != nil {
		return nil, err
	} else if err := atomicfile.Write(f.out, short.Write); err != nil {
		return nil, fmt.Errorf("%s was not written: %w", f.out, err)
	}
	return &shrunk{short, f.out, shellescape.QuoteCommand(slices.Concat([]string{"hwsim", "verify", "--vectors", f.out}, design.flags))}, nil
}

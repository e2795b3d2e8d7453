package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"hwsim/cosim"
	"hwsim/fault"
	"hwsim/internal/batch"
	"hwsim/internal/outfile"
	"hwsim/verify/regress"
	"hwsim/verify/target"
)

type verifyFlags struct {
	*common
	targetFlags
	slurmFlags
	vectors, failFast bool
	inner             bool
	out, junit        string
	overrides, axes   []string
	seeds             int
}

func verifyCommand(shared *common) *cobra.Command {
	f := verifyFlags{common: shared, targetFlags: newTargetFlags()}
	command := &cobra.Command{
		Use:   "verify (--vectors [PATH...] | SCENARIO | --dut DESIGN)",
		Short: "Check RTL against the model, with vectors or fresh stimulus",
		Example: `  hwsim verify --vectors
  hwsim verify --vectors builtin:islip --rtl my_rtl --junit report.xml
  hwsim verify examples/speculative.toml --seeds 4 --vary switch.ports=3,5
  hwsim verify examples/speculative.toml --seeds 1000 --slurm --partition short --junit report.xml
  hwsim verify examples/designs/arbiter.toml --dut examples/designs/my_arbiter.toml`,
		ValidArgsFunction: files("hwv", "toml"),
		Args: func(command *cobra.Command, args []string) error {
			if f.vectors || len(args) == 1 || len(args) == 0 && f.DUT != "" {
				return nil
			}
			return fmt.Errorf("%s needs --vectors, or one scenario", command.Name())
		},
		RunE: func(command *cobra.Command, args []string) error { return f.verify(command.Context(), args) },
	}
	flags := command.Flags()
	flags.BoolVar(&f.vectors, "vectors", false, "check vector files or folders; with none named, the shipped set")
	flags.IntVar(&f.seeds, "seeds", 1, "run this many seeds, counting up from the scenario's")
	flags.BoolVar(&f.failFast, "fail-fast", false, "stop at the first check that does not pass")
	flags.BoolVar(&f.inner, "inner", false, "give each failure a waveform of the design's inner signals too")
	flags.StringVar(&f.junit, "junit", "", "write a JUnit report to this `file`")
	f.addOn(command, "verilator, icarus, netlist, board, or model, which needs no tools", target.Names...)
	f.addRTL(command)
	f.addDUT(command)
	f.addPort(command)
	f.addTimeout(command)
	addOut(command, &f.out, "the `folder` for waveforms of failures")
	addVary(command, &f.axes)
	f.addSlurm(command)
	addSet(command, &f.overrides)
	for _, name := range []string{"set", "vary", "seeds"} {
		command.MarkFlagsMutuallyExclusive("vectors", name)
	}
	return command
}

func (f *verifyFlags) verify(ctx context.Context, args []string) error {
	on, err := f.chosen()
	if err != nil {
		return err
	}
	slurm, err := f.cluster()
	if err != nil {
		return err
	}
	if slurm != nil && on == target.Board {
		return fault.BadInput.Errorf("--slurm cannot share one board among nodes")
	}
	if f.inner && (on != target.Verilator || slurm != nil) {
		return fault.BadInput.Errorf("--inner needs Verilator on this machine; add it to the command that repeats a failure")
	}
	junit := outfile.File{Flag: "--junit", Path: f.junit, Kind: outfile.JUnit}
	if err := outfile.Check(args, junit); err != nil {
		return err
	}
	if !batch.Serving() {
		junit.Empty()
	}
	report, err := f.check(ctx, args, on, slurm)
	if batch.Serving() {
		return err // the command that gathers writes the reports
	}
	if f.junit != "" {
		// Even a run that could not start replaces the last one's report.
		written := report
		if err != nil {
			written = regress.Aborted(f.on, err)
		}
		if failure := junit.Write(written.WriteJUnit); failure != nil {
			fmt.Fprintf(os.Stderr, "hwsim: cannot write %s: %v\n", f.junit, failure)
			if err == nil && report.Kind() == fault.None {
				return verdict(fault.Unchecked)
			}
		}
	}
	if err != nil {
		return err
	}
	return f.conclude(report, report.Kind())
}

func (f *verifyFlags) cases(ctx context.Context, args []string) ([]regress.Case, error) {
	if f.vectors {
		return regress.Vectors(orShipped(args)...)
	}
	if len(args) == 0 {
		return regress.Bare(ctx, f.DUT, f.overrides, f.axes, f.seeds)
	}
	return regress.Fresh(ctx, args[0], f.overrides, f.axes, f.seeds)
}

func (f *verifyFlags) check(
	ctx context.Context, args []string, on target.Name, slurm *batch.Slurm,
) (*regress.Report, error) {
	cases, err := f.cases(ctx, args)
	if err != nil {
		return nil, err
	}
	design, err := f.Open(ctx, on)
	if err != nil {
		return nil, err
	}
	defer design.Close()
	suite := &regress.Suite{Jobs: cmp.Or(design.Jobs, f.jobs), FailFast: f.failFast, Out: f.out, Flags: design.Flags}
	if f.inner {
		suite.Traced = f.Traced
	}
	var cycles int64
	for _, c := range cases {
		cycles += c.Cycles
	}
	bar := newProgress(cycles)
	defer bar.clear()
	suite.Checker = cosim.Checker{Target: design.Target, Progress: bar.add}
	suite.OnResult = f.resultPrinter(bar)
	var report *regress.Report
	if slurm == nil {
		report, err = suite.Run(ctx, cases)
	} else {
		described, _ := os.ReadFile(f.DUT) // if there is one, it has just been read
		spread := suite.Spread(cases, slurm, design.String()+string(described))
		follow(spread.Batch, bar)
		if batch.Serving() {
			return nil, spread.Serve(ctx)
		}
		report, err = spread.Gather(ctx)
	}
	if err == nil {
		report.Target, report.Tool, report.RTL = string(on), design.Tool, design.RTL
	}
	return report, err
}

// resultPrinter prints results as they come. An error that many share, such as a syntax error, is given once.
func (f *verifyFlags) resultPrinter(bar progress) func(*regress.Result) {
	firstWith := map[string]string{}
	return func(r *regress.Result) {
		bar.clear()
		switch first, repeated := firstWith[r.Message]; {
		case r.Status != regress.Error:
			if !f.json {
				fmt.Println(r)
			}
		case repeated:
			fmt.Fprintf(os.Stderr, "ERROR %s: as for %s\n", r.Name, first)
		default:
			firstWith[r.Message] = r.Name
			fmt.Fprintln(os.Stderr, r)
		}
	}
}

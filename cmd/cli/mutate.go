package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"hwsim/cosim"
	"hwsim/fault"
	"hwsim/verify/prove/equivalence"
	"hwsim/verify/strength"
)

func mutateCommand(flags *common) *cobra.Command {
	rtl := subjectFlags{targetFlags: newTargetFlags()}
	var mutation strength.Mutation
	var equivalents string
	var prove bool
	var timeout time.Duration
	command := &cobra.Command{
		Use:   "mutate [PATH...]",
		Short: "Plant faults in the RTL, and list those that the vectors miss",
		Long: `Plant faults in the RTL, and list those that the vectors miss. With no vector files or
folders named, it takes the shipped set. With --dut it plants them in your own design, and runs its check
with the scenarios or vectors that are named. Exits 1 if a mutant survives that is not listed as equivalent.`,
		Example: `  hwsim mutate builtin:islip
  hwsim mutate --sample 100 --seed 7
  hwsim mutate builtin:islip --prove
  hwsim mutate my_vectors --rtl my_rtl --only nic_slot.sv
  hwsim mutate examples/designs/arbiter.toml --dut examples/designs/my_arbiter.toml`,
		ValidArgsFunction: files("hwv", "toml"),
		RunE: func(command *cobra.Command, paths []string) (err error) {
			ctx := command.Context()
			if command.Flags().Changed("sample") && mutation.Sample < 1 {
				return fault.BadInput.Errorf("--sample must be 1 or more")
			}
			if timeout <= 0 {
				return fault.BadInput.Errorf("--timeout must be above 0")
			}
			if rtl.DUT == "" || equivalents != "" {
				mutation.Equivalent, err = strength.LoadEquivalents(equivalents)
			}
			if err = cmp.Or(err, rtl.checkUse()); err != nil {
				return err
			}
			mutation.Jobs = flags.jobs
			if rtl.DUT != "" {
				return mutateDesign(ctx, flags, &rtl, &mutation, paths)
			}
			mutation.Target, err = rtl.Verilator(ctx)
			if err != nil {
				return err
			}
			if prove {
				mutation.Prover, err = equivalence.New(ctx, timeout)
				if err != nil {
					return err
				}
			}
			set, err := strength.Load(ctx, mutation.Target, orShipped(paths)...)
			if err != nil {
				return err
			}
			mutation.OnBuild = func(first *cosim.Recording, mutants int) {
				fmt.Fprintf(os.Stderr, "%d mutants in the design of %s\n", mutants, first.Name)
			}
			mutation.OnProve = func(first *cosim.Recording, mutants int) {
				fmt.Fprintf(os.Stderr, "%d mutants to prove in the design of %s\n", mutants, first.Name)
			}
			score, err := mutation.Run(ctx, set)
			if err != nil {
				return err
			}
			return flags.conclude(score, score.Kind())
		},
	}
	command.Flags().IntVar(&mutation.Sample, "sample", 0,
		"plant only this many, drawn from those not listed as equivalent (default: all)")
	command.Flags().Int64Var(&mutation.Seed, "seed", 1, "of the sample")
	command.Flags().StringSliceVar(&mutation.Only, "only", nil,
		"plant only in these files, or only the mutants with these ids, as `A,B`")
	command.Flags().StringVar(&equivalents, "equivalent", "",
		"the TOML `file` that lists equivalent mutants (default: the shipped list)")
	command.Flags().BoolVar(&mutation.Structure, "structure", false,
		"also plant faults in local parameters and generate blocks, each of which needs builds of its own")
	command.Flags().BoolVar(&prove, "prove", false, "try to prove the survivors equivalent, with yosys")
	command.Flags().DurationVar(&timeout, "timeout", 3*time.Second,
		"give up a question of --prove after this much CPU time")
	complete(command, "equivalent", files("toml"))
	rtl.add(command)
	command.MarkFlagsMutuallyExclusive("dut", "structure")
	command.MarkFlagsMutuallyExclusive("dut", "prove")
	return command
}

func mutateDesign(ctx context.Context, flags *common, f *subjectFlags, m *strength.Mutation, paths []string) error {
	subject, err := f.subject(ctx, paths)
	if err != nil {
		return err
	}
	m.OnPlant = func(mutants int) { fmt.Fprintf(os.Stderr, "%d mutants in the sources of %s\n", mutants, f.DUT) }
	m.OnTried = func(number, of int) {
		if number%100 == 0 {
			fmt.Fprintf(os.Stderr, "%d of %d tried\n", number, of)
		}
	}
	score, err := m.RunOn(ctx, subject)
	if err != nil {
		return err
	}
	return flags.conclude(score, score.Kind())
}

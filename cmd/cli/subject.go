package cli

import (
	"context"

	"github.com/spf13/cobra"

	"hwsim/fault"
	"hwsim/verify/regress"
	"hwsim/verify/strength"
)

// subjectFlags holds those with which cover and mutate choose the checks of a user's design.
type subjectFlags struct {
	targetFlags
	overrides []string
	seeds     int
}

func (f *subjectFlags) add(command *cobra.Command) {
	f.addRTL(command)
	f.addDUT(command)
	addSet(command, &f.overrides)
	command.Flags().IntVar(&f.seeds, "seeds", 1, "with --dut: check with this many seeds of each scenario")
}

// checkUse refuses the flags that do nothing without --dut.
func (f *subjectFlags) checkUse() error {
	if f.DUT == "" && (f.overrides != nil || f.seeds != 1) {
		return fault.BadInput.Errorf("--set and --seeds need --dut")
	}
	return nil
}

// subject returns the design, with a check for each scenario and vector.
func (f *subjectFlags) subject(ctx context.Context, paths []string) (*strength.Subject, error) {
	cases, err := regress.OfDesign(ctx, f.DUT, paths, f.overrides, f.seeds)
	return &strength.Subject{File: f.DUT, Cases: cases, Timeout: f.Timeout}, err
}

package main

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"hwsim/cosim/verilator"
	"hwsim/experiment/regress"
	"hwsim/internal/fault"
)

// rtlFlags holds those of the commands that run RTL.
type rtlFlags struct {
	rtl, out string
	port     string // of a board
	baud     int
	timeout  time.Duration
	sources  *verilator.Sources // if not nil, in place of the folder's
}

const defaultOut = "hwsim-out"

func (f *rtlFlags) add(command *cobra.Command) {
	f.addRTL(command)
	command.Flags().StringVarP(&f.out, "out", "o", defaultOut, "the `folder` for waveforms of failures")
	command.Flags().DurationVar(&f.timeout, "timeout", verilator.DefaultTimeout, "stop a simulator that gives no answer for this long")
	if command.Name() == "verify" || command.Name() == "run" {
		f.addPort(command)
		command.PreRunE = func(command *cobra.Command, _ []string) error { return f.checkPort(command) }
	}
}

func (f *rtlFlags) addRTL(command *cobra.Command) {
	command.Flags().StringVar(&f.rtl, "rtl", "", "build the RTL in this `folder` (default: the checkout's, else the built-in copy)")
}

func (f *rtlFlags) findRTL() (*verilator.Sources, error) {
	if f.sources != nil {
		return f.sources, nil
	}
	return regress.FindRTL(f.rtl)
}

// inCheckout tells whether the RTL is the checkout's own.
func (f *rtlFlags) inCheckout() bool { return f.rtl == "" && regress.ShippedVectors() != "builtin:" }

// verilator returns the target that the flags describe.
func (f *rtlFlags) verilator(ctx context.Context) (*verilator.Target, error) {
	if f.timeout <= 0 {
		return nil, fault.BadInput.Errorf("--timeout must be above 0")
	}
	sources, err := f.findRTL()
	if err != nil {
		return nil, err
	}
	target, err := verilator.New(ctx, sources)
	if err != nil {
		return nil, err
	}
	announce := sync.OnceFunc(func() {
		fmt.Fprintf(os.Stderr, "Building with %s; later runs reuse the builds.\n", target.Tools.Verilator.Short())
	})
	target.Timeout, target.OnBuild = f.timeout, announce
	return target, nil
}

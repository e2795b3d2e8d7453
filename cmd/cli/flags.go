package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/verify/regress"
	"hwsim/verify/target"
)

const defaultOut = "hwsim-out"

// common holds the flags of all commands.
type common struct {
	json     bool
	jobs     int
	accepted bool // the usage is right, so an error is the command's own
}

// accept checks what holds for the flags of any command, and applies --jobs.
func (c *common) accept(command *cobra.Command) error {
	if c.jobs < 1 {
		return errors.New("--jobs must be 1 or more")
	}
	if c.jobs < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(c.jobs)
	}
	err := cmp.Or(command.ValidateFlagGroups(), checkRepeats(command, os.Args[1:]))
	command.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Value.String() == "" { // as from a script's unset variable
			err = fmt.Errorf("--%s is empty", flag.Name)
		} else if span, _ := time.ParseDuration(flag.Value.String()); flag.Value.Type() == "duration" && span <= 0 {
			err = fmt.Errorf("--%s must be above 0", flag.Name)
		}
	})
	c.accepted = err == nil
	return err
}

// checkRepeats refuses a flag that holds one value and is given two, since only the last would count.
// A key that is set twice is an override of an override, so that is only told.
func checkRepeats(command *cobra.Command, arguments []string) error {
	if command.DisableFlagParsing { // a shell asks for completions, with another command's flags
		return nil
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.AddFlagSet(command.Flags())
	given := map[string]string{}
	return flags.ParseAll(arguments, func(flag *pflag.Flag, value string) error {
		name := flag.Name
		_, isList := flag.Value.(pflag.SliceValue)
		if flag.Name == "set" {
			key, _, _ := strings.Cut(value, "=")
			name += " " + key
		} else if isList {
			return nil
		}
		earlier, repeated := given[name]
		given[name] = value
		switch {
		case !repeated || earlier == value:
		case isList:
			fmt.Fprintf(os.Stderr, "--set %s replaces --set %s.\n", value, earlier)
		default:
			return fmt.Errorf("--%s is given twice, as %q and %q, and takes one value; run the command once for each",
				name, earlier, value)
		}
		return nil
	})
}

func addSet(command *cobra.Command, overrides *[]string) {
	command.Flags().StringArrayVar(overrides, "set", nil, "override a scenario key, as `KEY=VALUE` (repeatable)")
	complete(command, "set", settings)
}

func addVary(command *cobra.Command, axes *[]string) {
	command.Flags().StringArrayVar(axes, "vary", nil, "run each value, as `KEY=A,B,C` or KEY=FROM:TO:STEP (repeatable)")
	complete(command, "vary", settings)
}

func addOut(command *cobra.Command, folder *string, usage string) {
	command.Flags().StringVarP(folder, "out", "o", defaultOut, usage)
	complete(command, "out", folders)
}

// orShipped returns the paths, or that of the shipped vectors if there are none.
func orShipped(paths []string) []string {
	if len(paths) == 0 {
		return []string{regress.ShippedVectors()}
	}
	return paths
}

// targetFlags holds those of the commands that run RTL. Each command adds the ones that it has.
type targetFlags struct {
	target.Options
	on      string
	choices []target.Name // for on
}

func newTargetFlags() targetFlags {
	return targetFlags{Options: target.Options{Timeout: verilator.DefaultTimeout, Log: os.Stderr}}
}

func (f *targetFlags) addRTL(command *cobra.Command) {
	command.Flags().StringVar(&f.RTL, "rtl", "",
		"build the RTL in this `folder` (default: the checkout's, else the built-in copy)")
	complete(command, "rtl", folders)
}

// addDUT must follow addRTL.
func (f *targetFlags) addDUT(command *cobra.Command) {
	command.Flags().StringVar(&f.DUT, "dut", "", "check your own RTL, which this design `file` describes")
	command.MarkFlagsMutuallyExclusive("dut", "rtl")
	complete(command, "dut", files("toml"))
}

func (f *targetFlags) addTimeout(command *cobra.Command) {
	command.Flags().DurationVar(&f.Timeout, "timeout", f.Timeout, "stop a simulator that gives no answer for this long")
}

func (f *targetFlags) addPort(command *cobra.Command) {
	command.Flags().StringVar(&f.Port, "port", "", "a board's serial `port`, or usb[:SERIAL[:CHANNEL]] for direct USB")
	command.Flags().IntVar(&f.Baud, "baud", 0, "the `rate` that the board was built with (default: try the usual ones)")
}

func (f *targetFlags) addOn(command *cobra.Command, usage string, choices ...target.Name) {
	f.choices = choices
	command.Flags().StringVar(&f.on, "on", string(target.Verilator), "the `target`: "+usage)
	complete(command, "on", words(choices...))
}

// chosen returns the target that --on names.
func (f *targetFlags) chosen() (target.Name, error) {
	on, err := target.Find(f.on, f.choices...)
	if err != nil {
		return "", fault.BadInput.Errorf("--on: %w", err)
	}
	return on, nil
}

// Command hwsim checks switch RTL against a cycle-accurate model, and simulates that model.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hwsim/internal/fault"
)

// common holds the flags of all commands.
type common struct {
	json bool
	jobs int
}

// commands holds what each command's file adds to it.
var commands []func(*common) *cobra.Command

// verdict ends a command that has already said what it found.
type verdict fault.Kind

func (v verdict) Error() string { return fmt.Sprint("exit status ", int(v)) }

func main() { os.Exit(int(execute())) }

func execute() fault.Kind {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	var flags common
	usageAccepted := false
	root := &cobra.Command{
		Use:   "hwsim",
		Short: "Check switch RTL against a cycle-accurate model, and simulate that model",
		Long: `hwsim checks switch RTL against a cycle-accurate model, and simulates that model.

Exit status: 0 all is well; 1 the design or model is wrong; 2 bad usage or bad
input; 3 could not check.`,
		Version: version(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if flags.jobs < 1 {
				return errors.New("--jobs must be 1 or more")
			} else if flags.jobs < runtime.GOMAXPROCS(0) {
				runtime.GOMAXPROCS(flags.jobs)
			}
			err := command.ValidateFlagGroups()
			command.Flags().Visit(func(flag *pflag.Flag) {
				if flag.Value.String() == "" { // as from a script's unset variable
					err = fmt.Errorf("--%s is empty", flag.Name)
				}
			})
			usageAccepted = err == nil
			return err
		},
	}
	root.PersistentFlags().BoolVar(&flags.json, "json", false, "print one JSON document")
	root.PersistentFlags().IntVar(&flags.jobs, "jobs", runtime.GOMAXPROCS(0), "use at most this many threads, and checks at a time")
	for _, command := range commands {
		root.AddCommand(command(&flags))
	}

	command, err := root.ExecuteContextC(ctx)
	if said, ok := errors.AsType[verdict](err); ok || err == nil {
		return fault.Kind(said)
	} else if !usageAccepted {
		err = fault.BadInput.Errorf("%w\nSee `%s --help`.", err, command.CommandPath())
	}
	fmt.Fprintln(os.Stderr, "hwsim:", err)
	if flags.json && command.Name() != "show" { // show may have begun its document
		_ = printJSON(map[string]string{"error": err.Error()}) // the status says enough if this fails
	}
	return fault.KindOf(err)
}

func version() string {
	info, _ := debug.ReadBuildInfo()
	return info.Main.Version
}

func printJSON(document any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(document)
}

// checkOutput refuses to write a report over one of these files, or over what looks like a vector or scenario.
func checkOutput(flag, path string, others ...string) error {
	existing, _ := os.Stat(path)
	same := func(other string) bool {
		info, _ := os.Stat(other)
		return filepath.Clean(other) == filepath.Clean(path) || os.SameFile(info, existing)
	}
	if extension := strings.ToLower(filepath.Ext(path)); extension == ".hwv" || extension == ".toml" || path != "" && slices.ContainsFunc(others, same) {
		return fault.BadInput.Errorf("--%s %s would overwrite a file that has another use; name a new one for the report", flag, path)
	}
	return nil
}

func addSetFlag(command *cobra.Command, overrides *[]string) {
	command.Flags().StringArrayVar(overrides, "set", nil, "override a scenario key, as `KEY=VALUE` (repeatable)")
}

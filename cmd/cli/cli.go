// Package cli is the command hwsim: flags in, text out. A program that registers its
// plug-ins and then calls Main is a whole hwsim.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"hwsim/fault"
	"hwsim/verify/regress"
)

// newCommand makes a command, given the flags of all.
type newCommand func(*common) *cobra.Command

// groups holds the commands, as help lists them.
var groups = []struct {
	title    string
	commands []newCommand
}{
	{"Checking RTL:", []newCommand{
		initCommand, verifyCommand, shrinkCommand, unitsCommand, boardCommand, doctorCommand,
	}},
	{"Building hardware:", []newCommand{synthCommand, registersCommand}},
	{"Vectors:", []newCommand{genCommand, showCommand, exportCommand, serveCommand}},
	{"Testing the tests:", []newCommand{coverCommand, mutateCommand, proveCommand}},
	{"Simulating:", []newCommand{runCommand, sweepCommand, reproduceCommand}},
}

// Main runs the command that the program's arguments name, and exits with its status.
func Main() { os.Exit(int(execute())) }

func execute() fault.Kind {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once

	var flags common
	command, err := rootCommand(&flags).ExecuteContextC(ctx)
	if err == nil {
		return fault.None
	}
	if said, ok := errors.AsType[verdict](err); ok {
		return fault.Kind(said)
	}
	if !flags.accepted {
		err = fault.BadInput.Errorf("%w\nSee `%s --help`.", err, command.CommandPath())
	}
	fmt.Fprintln(os.Stderr, "hwsim:", err)
	if flags.json && command.Name() != "show" { // show may have begun its document
		_ = printJSON(map[string]string{"error": err.Error()}) // the status says enough if this fails
	}
	return fault.KindOf(err)
}

func rootCommand(flags *common) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "hwsim",
		Short: "Check switch RTL against a cycle-accurate model, and simulate that model",
		Long: `hwsim checks switch RTL against a cycle-accurate model, and simulates that model.

Exit status: 0 all is well; 1 the design or model is wrong; 2 bad usage or bad
input; 3 could not check.`,
		Example: `  hwsim verify --vectors
  hwsim run examples/uniform.toml`,
		Version: version(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if file := regress.EditedTwin(); file != "" {
				fmt.Fprintf(os.Stderr, "This program is older than %s, and may hold another model; `make build` renews it.\n", file)
			}
			return flags.accept(command)
		},
	}
	root.PersistentFlags().BoolVar(&flags.json, "json", false, "print one JSON document")
	root.PersistentFlags().IntVar(&flags.jobs, "jobs", runtime.GOMAXPROCS(0),
		"use at most this many threads, and checks at a time")
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, create := range group.commands {
			command := create(flags)
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.AddCommand(completionCommand())
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Example = "  hwsim help board build"
	return root
}

// needsSubcommand runs a command that does nothing by itself.
func needsSubcommand(command *cobra.Command, _ []string) error {
	var names []string
	for _, sub := range command.Commands() {
		names = append(names, sub.Name())
	}
	return fault.BadInput.Errorf("name one of: %s\nSee `%s --help`.", strings.Join(names, ", "), command.CommandPath())
}

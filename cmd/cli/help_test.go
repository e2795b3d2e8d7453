package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"hwsim/scenario"
	"hwsim/verify/regress"
)

const checkoutRoot = "../../"

func TestEveryCommandHasExamplesThatParse(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		shown := command.Hidden
		for _, words := range callsIn(t, command.Example) {
			shown = shown || strings.HasPrefix(strings.Join(words, " "), command.CommandPath())
			if err := parseCommand(words[1:]); err != nil {
				t.Errorf("%s: %v", words, err)
			}
		}
		if !shown {
			t.Errorf("the help of `%s` has no example of it", command.CommandPath())
		}
		for _, sub := range command.Commands() {
			visit(sub)
		}
	}
	visit(rootCommand(&common{}))
}

func TestWrongExamplesDoNotParse(t *testing.T) {
	for _, example := range []string{
		"verfy --vectors", "verify --vector", "verify", "verify --vectors --seeds 2", "board flash hx8k", "board burn",
		"run examples/none.toml", "show builtin:none.hwv", "run examples/uniform.toml --set switch.port=4",
		"sweep examples/uniform.toml --vary switch.queues=voq,lifo",
	} {
		if err := parseCommand(strings.Fields(example)); err == nil {
			t.Errorf("hwsim %s is accepted", example)
		}
	}
}

func parseShell(t *testing.T, script string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%v in:\n%s", err, script)
	}
	return file
}

// callsIn returns the words of each call of hwsim in a script.
func callsIn(t *testing.T, script string) (calls [][]string) {
	for node := range syntax.Preorder(parseShell(t, script)) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() == "hwsim" {
			words, err := expand.Fields(nil, call.Args...)
			if err != nil {
				t.Fatal(err)
			}
			calls = append(calls, words)
		}
	}
	return calls
}

// parseCommand checks all that it can without running the command:
// its usage, and the shipped files and keys that it names.
func parseCommand(arguments []string) error {
	root := rootCommand(&common{})
	root.InitDefaultVersionFlag()
	command, rest, err := root.Find(arguments)
	if err != nil {
		return err
	}
	command.InitDefaultHelpFlag()
	if err := command.ParseFlags(rest); err != nil {
		return err
	}
	err = errors.Join(command.ValidateArgs(command.Flags().Args()), command.ValidateFlagGroups())
	for _, word := range rest {
		var missing error
		if strings.HasPrefix(word, regress.BuiltIn) {
			_, missing = regress.Vectors(word)
		} else if strings.HasPrefix(word, "examples/") || strings.HasPrefix(word, "vectors/") {
			_, missing = os.Stat(checkoutRoot + word)
		}
		err = errors.Join(err, missing)
	}
	return cmp.Or(err, checkKeys(command))
}

// checkKeys loads the example that a command names, with the keys that it sets and varies.
func checkKeys(command *cobra.Command) error {
	i := slices.IndexFunc(command.Flags().Args(), func(word string) bool { return strings.HasPrefix(word, "examples/") })
	if i < 0 || command.Flag("set") == nil {
		return nil
	}
	overrides, _ := command.Flags().GetStringArray("set")
	axes, _ := command.Flags().GetStringArray("vary")
	points, err := scenario.Vary(axes)
	for _, point := range points {
		if _, err := scenario.Load(checkoutRoot+command.Flags().Arg(i), slices.Concat(overrides, point)...); err != nil {
			return fmt.Errorf("with %s: %w", point, err)
		}
	}
	return err
}

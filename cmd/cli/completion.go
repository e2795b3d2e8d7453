package cli

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hwsim/cosim/fpga"
	"hwsim/scenario"
	"hwsim/verify/regress"
	"hwsim/verify/target"
)

func completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use:   "completion (" + strings.Join(shells, " | ") + ")",
		Short: "Print the script that lets a shell complete commands, flags, keys and values",
		Example: `  source <(hwsim completion bash)
  hwsim completion fish > ~/.config/fish/completions/hwsim.fish`,
		ValidArgs: shells,
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			root := command.Root()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(os.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(os.Stdout)
			case "fish":
				return root.GenFishCompletion(os.Stdout, true)
			default:
				return root.GenPowerShellCompletionWithDesc(os.Stdout)
			}
		},
	}
}

// complete says how to complete a flag's value.
func complete(command *cobra.Command, flag string, values cobra.CompletionFunc) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, values))
}

// inOrder completes each argument in its own way, and takes no more than those.
func inOrder(each ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return cobra.NoFileCompletions(command, args, typed)
		}
		return each[len(args)](command, args, typed)
	}
}

func words[Word ~string](choices ...Word) cobra.CompletionFunc {
	return cobra.FixedCompletions(after("", choices), cobra.ShellCompDirectiveNoFileComp)
}

func after[Word ~string](prefix string, choices []Word) (joined []string) {
	for _, choice := range choices {
		joined = append(joined, prefix+string(choice))
	}
	return joined
}

var folders = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)

// files completes those with these extensions, and among vectors the built-in ones too.
func files(extensions ...string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
		if !slices.Contains(extensions, "hwv") || !strings.HasPrefix(typed, regress.BuiltIn) {
			return extensions, cobra.ShellCompDirectiveFilterFileExt
		}
		cases, _ := regress.Vectors(regress.BuiltIn)
		for _, c := range cases {
			names = append(names, c.Name)
		}
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

// boardNames completes a known board, or failing that a file.
func boardNames(_ *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	for _, b := range fpga.Known() {
		if strings.HasPrefix(b.Name, typed) {
			names = append(names, cobra.CompletionWithDesc(b.Name, b.Title))
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// settings completes KEY=VALUE, with the traffic groups of the scenario that the command names.
func settings(_ *cobra.Command, args []string, typed string) (keys []string, _ cobra.ShellCompDirective) {
	s := scenario.New()
	for _, path := range args {
		if named, err := scenario.Load(path); err == nil {
			s = named
		}
	}
	if key, _, hasValue := strings.Cut(typed, "="); hasValue {
		return after(typed[:strings.LastIndexAny(typed, "=,")+1], s.Settable()[key]), cobra.ShellCompDirectiveNoFileComp
	}
	for _, key := range slices.Sorted(maps.Keys(s.Settable())) {
		keys = append(keys, key+"=")
	}
	return keys, moreFollows
}

// places completes the start of a unit's place in a fabric.
var places = cobra.FixedCompletions([]string{"switch:", "nic:"}, moreFollows)

// moreFollows is for a completion that is only the start of a word.
const moreFollows = cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace

// placesInLoop completes PLACE=TARGET.
func placesInLoop(command *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if place, _, hasTarget := strings.Cut(typed, "="); hasTarget {
		return after(place+"=", target.InLoop), cobra.ShellCompDirectiveNoFileComp
	}
	return places(command, args, typed)
}

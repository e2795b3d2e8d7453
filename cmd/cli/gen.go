package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"hwsim/fault"
	"hwsim/verify/generate"
)

type genFlags struct {
	*common
	out, tap, inputs string
	overrides        []string
	refresh          bool
	seeds            int
}

func genCommand(shared *common) *cobra.Command {
	f := genFlags{common: shared}
	command := &cobra.Command{
		Use:   "gen (SCENARIO -o FILE.hwv | SCENARIO --search N -o FOLDER | --refresh PATH...)",
		Short: "Write a vector from a scenario",
		Example: `  hwsim gen examples/speculative.toml -o speculative.hwv --set cycles=2000
  hwsim gen examples/hotspot.toml --tap nic:32 -o hot.hwv
  hwsim gen examples/designs/arbiter.toml --inputs examples/designs/turns.csv -o turns.hwv
  hwsim gen examples/speculative.toml --search 100 -o my_vectors --set warmup=0 --set cycles=500
  hwsim gen --refresh my_vectors`,
		ValidArgsFunction: files("toml", "hwv"),
		Args: func(_ *cobra.Command, args []string) error {
			if f.refresh && len(args) > 0 || len(args) == 1 && f.out != "" {
				return nil
			}
			return errors.New("gen needs a scenario and -o FILE, or --refresh and vectors")
		},
		RunE: func(command *cobra.Command, args []string) error {
			if f.tap != "" {
				f.overrides = append(f.overrides, "tap="+f.tap)
			}
			ctx := command.Context()
			switch {
			case f.refresh:
				return f.renew(ctx, args)
			case command.Flags().Changed("search"):
				return f.search(ctx, args[0])
			default:
				return f.generate(ctx, args[0])
			}
		},
	}
	command.Flags().StringVarP(&f.out, "out", "o", "", "the vector `file` to write; with --search, a folder")
	command.Flags().IntVar(&f.seeds, "search", 0,
		"try this many seeds, and add to the folder the few that reach corners which its vectors miss")
	command.Flags().BoolVar(&f.refresh, "refresh", false,
		"write vector files or folders anew, from the scenarios that they embed")
	command.Flags().StringVar(&f.tap, "tap", "", "record one `unit` of the scenario's fabric, such as switch:3 or nic:0")
	command.Flags().StringVar(&f.inputs, "inputs", "",
		"take each cycle's inputs from this CSV `file`, and only the unit from the scenario")
	command.MarkFlagsMutuallyExclusive("out", "refresh")
	command.MarkFlagsMutuallyExclusive("inputs", "refresh", "tap")
	command.MarkFlagsMutuallyExclusive("search", "inputs", "refresh")
	complete(command, "tap", places)
	complete(command, "inputs", files("csv"))
	addSet(command, &f.overrides)
	return command
}

func (f *genFlags) generate(ctx context.Context, path string) error {
	vector, err := generate.FromScenario(ctx, path, f.inputs, f.out, f.overrides)
	if err == nil {
		err = f.write(ctx, vector)
	}
	if err != nil || !f.json {
		return err
	}
	return printJSON(vector)
}

func (f *genFlags) renew(ctx context.Context, paths []string) error {
	vectors, err := generate.Refresh(ctx, paths, f.overrides)
	if err == nil {
		err = f.write(ctx, vectors...)
	}
	if err != nil || !f.json {
		return err
	}
	return printJSON(map[string]any{"vectors": vectors})
}

func (f *genFlags) search(ctx context.Context, path string) error {
	searched, err := generate.Search(ctx, path, f.out, f.overrides, f.seeds, f.jobs)
	if err == nil {
		err = f.write(ctx, searched.Vectors...)
	}
	if err != nil {
		return err
	}
	return f.conclude(searched, fault.None)
}

func (f *genFlags) write(ctx context.Context, vectors ...*generate.Vector) error {
	for _, v := range vectors {
		bar := newProgress(v.Cycles)
		err := v.Write(ctx, bar.add)
		bar.clear()
		if err != nil {
			return err
		}
		if !f.json {
			fmt.Fprintf(os.Stderr, "Wrote %s: %d cycles of %s.\n", v.File, v.Cycles, v.Unit)
		}
	}
	return nil
}

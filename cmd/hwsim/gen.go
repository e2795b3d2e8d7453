package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/experiment/regress"
	"hwsim/internal/atomicfile"
	"hwsim/internal/fault"
	"hwsim/scenario"
)

// written describes a new vector.
type written struct {
	File   string       `json:"file"`
	Unit   string       `json:"unit"`
	Cycles int64        `json:"cycles"`
	Events *unit.Events `json:"events"`
}

func init() { commands = append(commands, genCommand) }

func genCommand(flags *common) *cobra.Command {
	var overrides []string
	var out, tap, inputs string
	var refresh bool
	var seeds int
	command := &cobra.Command{
		Use:   "gen (SCENARIO -o FILE.hwv | SCENARIO --search N -o FOLDER | --refresh PATH...)",
		Short: "Write a vector from a scenario",
		Example: `  hwsim gen examples/speculative.toml -o speculative.hwv --set cycles=2000
  hwsim gen examples/hotspot.toml --tap nic:32 -o hot.hwv
  hwsim gen examples/designs/arbiter.toml --inputs examples/designs/turns.csv -o turns.hwv
  hwsim gen examples/speculative.toml --search 100 -o my_vectors --set warmup=0 --set cycles=500
  hwsim gen --refresh my_vectors`,
		Args: func(_ *cobra.Command, args []string) error {
			if refresh && len(args) > 0 || len(args) == 1 && out != "" {
				return nil
			}
			return errors.New("gen needs a scenario and -o FILE, or --refresh and vectors")
		},
		RunE: func(command *cobra.Command, args []string) (err error) {
			if tap != "" {
				overrides = append(overrides, "tap="+tap)
			}
			var document any
			if refresh {
				document, err = refreshVectors(command.Context(), flags, args, overrides)
			} else if command.Flags().Changed("search") {
				document, err = searchSeeds(command.Context(), flags, args[0], out, overrides, seeds)
			} else {
				document, err = generateVector(command.Context(), flags, args[0], inputs, out, overrides)
			}
			if err != nil || !flags.json {
				return err
			}
			return printJSON(document)
		},
	}
	command.Flags().StringVarP(&out, "out", "o", "", "the vector `file` to write; with --search, a folder")
	command.Flags().IntVar(&seeds, "search", 0, "try this many seeds, and add to the folder the few that reach corners which its vectors miss")
	command.Flags().BoolVar(&refresh, "refresh", false, "write vector files or folders anew, from the scenarios that they embed")
	command.Flags().StringVar(&tap, "tap", "", "record one `unit` of the scenario's fabric, such as switch:3 or nic:0")
	command.Flags().StringVar(&inputs, "inputs", "", "take each cycle's inputs from this CSV `file`, and only the unit from the scenario")
	command.MarkFlagsMutuallyExclusive("out", "refresh")
	command.MarkFlagsMutuallyExclusive("inputs", "refresh", "tap")
	command.MarkFlagsMutuallyExclusive("search", "inputs", "refresh")
	addSetFlag(command, &overrides)
	return command
}

func generateVector(ctx context.Context, flags *common, from, inputs, to string, overrides []string) (*written, error) {
	s, err := scenario.Load(from, overrides...)
	if err != nil {
		return nil, err
	}
	source, _ := os.Stat(from)
	if existing, err := os.Stat(to); err == nil && (existing.IsDir() || os.SameFile(source, existing)) {
		return nil, fault.BadInput.Errorf("-o %s: want a file for the vector, not a folder or the scenario itself", to)
	}
	generate, err := generatorFor(inputs, to)
	if err != nil {
		return nil, err
	}
	return writeVector(ctx, flags, generate, s, to)
}

func refreshVectors(ctx context.Context, flags *common, paths, overrides []string) (map[string][]*written, error) {
	cases, err := regress.Vectors(paths...)
	if err != nil {
		return nil, err
	}
	// Nothing is rewritten unless everything can be.
	scenarios := make([]*scenario.Scenario, len(cases))
	for i, c := range cases {
		if scenarios[i], err = cosim.ScenarioOf(ctx, c.Name, overrides...); err != nil {
			return nil, err
		}
	}
	files := make([]*written, len(cases))
	for i, c := range cases {
		if files[i], err = writeVector(ctx, flags, cosim.Generate, scenarios[i], c.Name); err != nil {
			return nil, err
		}
	}
	return map[string][]*written{"vectors": files}, nil
}

func writeVector(ctx context.Context, flags *common, generate generator, s *scenario.Scenario, path string) (*written, error) {
	var result cosim.Result
	bar := newProgress(s.End())
	err := atomicfile.Write(path, func(file io.Writer) (err error) {
		result, err = generate(ctx, s, file, bar.add)
		return err
	})
	if bar.clear(); err != nil {
		return nil, fmt.Errorf("%s was not written: %w", path, err)
	}
	if !flags.json {
		fmt.Fprintf(os.Stderr, "Wrote %s: %d cycles of %s.\n", path, result.Cycles, s.Unit)
	}
	return &written{path, s.Unit, result.Cycles, result.Events}, nil
}

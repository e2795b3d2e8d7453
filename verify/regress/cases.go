package regress

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hwsim/cosim"
	"hwsim/cosim/dut"
	"hwsim/cosim/replay"
	"hwsim/cosim/unit"
	"hwsim/fault"
	"hwsim/internal/batch"
	"hwsim/internal/cache"
	"hwsim/internal/textfile"
	"hwsim/internal/tool"
	"hwsim/scenario"
	"hwsim/vectors"
)

// BuiltIn begins the name of a vector inside the program.
const BuiltIn = "builtin:"

// Vectors returns a case for each file, and for each .hwv file in or below each
// folder. A path that begins with "builtin:" lies in the shipped set.
func Vectors(paths ...string) (cases []Case, err error) {
	for _, given := range paths {
		found, err := findVectors(given, 0)
		if err != nil {
			return nil, fault.BadInput.Errorf("%w", err)
		}
		if len(found) == 0 {
			return nil, fault.BadInput.Errorf("%s holds no vectors (.hwv files), so there is nothing to check", given)
		}
		for _, name := range found {
			cases = append(cases, Case{
				Name: name, Arguments: []string{"--vectors", tool.Operand(name)},
				digest: digestVector(name), Check: checkVector(name),
			})
		}
	}
	return cases, nil
}

// OpenVector opens a file that Vectors names.
func OpenVector(name string) (file fs.File, err error) {
	if inside, ok := strings.CutPrefix(name, BuiltIn); ok {
		file, err = vectors.Files.Open(inside)
	} else {
		file, err = os.Open(name)
	}
	if err != nil {
		return nil, fault.BadInput.Errorf("%w", err)
	}
	return file, nil
}

// maxLinks bounds the links to folders on the way to a vector.
const maxLinks = 8

func findVectors(given string, links int) (names []string, err error) {
	folder, start := os.DirFS(given), "."
	name := func(found string) string { return filepath.Join(given, found) }
	if inside, ok := strings.CutPrefix(given, BuiltIn); ok {
		folder, start = vectors.Files, path.Clean(inside)
		name = func(found string) string { return BuiltIn + found }
	} else if info, err := os.Stat(given); err != nil || !info.IsDir() {
		return []string{given}, err
	}
	err = fs.WalkDir(folder, start, func(found string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if info, err := fs.Stat(folder, found); err == nil && info.IsDir() { // a link to a folder
			if links == maxLinks {
				return fmt.Errorf("%s: links to folders go round in a circle", name(found))
			}
			linked, err := findVectors(name(found), links+1)
			names = append(names, linked...)
			return err
		}
		if IsVector(found) || replay.IsFile(found) {
			names = append(names, name(found))
		}
		return nil
	})
	return names, err
}

func digestVector(name string) func() (string, error) {
	return func() (string, error) {
		if strings.HasPrefix(name, BuiltIn) {
			return "", nil // it is part of the program
		}
		digest, err := cache.DigestFile(name)
		if err != nil {
			return "", fault.BadInput.Errorf("%w", err)
		}
		return digest, nil
	}
}

func checkVector(name string) func(context.Context, cosim.Checker) (cosim.Result, error) {
	return func(ctx context.Context, checker cosim.Checker) (cosim.Result, error) {
		if replay.IsFile(name) {
			return checkReplay(ctx, checker, name)
		}
		file, err := OpenVector(name)
		if err != nil {
			return cosim.Result{}, err
		}
		defer file.Close()
		return checker.Vector(ctx, name, file)
	}
}

// Fresh returns cases of fresh stimulus: for each combination of the axes (see
// scenario.ParseAxes), that many seeds counting up from the scenario's. All are checked
// for bad input before any runs.
func Fresh(ctx context.Context, file string, overrides, axes []string, seeds int) ([]Case, error) {
	text, err := textfile.Read(file)
	if err != nil {
		return nil, err
	}
	return fresh(ctx, origin{file, text, []string{tool.Operand(file)}}, overrides, axes, seeds)
}

// Bare is Fresh for a design that needs no scenario. The cases are named after its file.
func Bare(ctx context.Context, design string, overrides, axes []string, seeds int) ([]Case, error) {
	file, err := dut.Load(design)
	if err != nil {
		return nil, err
	}
	if file.IsExact() {
		return nil, fault.BadInput.Errorf("%s is compared with a unit on every cycle, "+
			"so it needs a scenario or vectors that name the unit", design)
	}
	return fresh(ctx, origin{name: design}, overrides, axes, seeds)
}

// OfDesign returns the cases of a design file with any mix of scenarios and vectors, or with none.
func OfDesign(ctx context.Context, design string, paths, overrides []string, seeds int) (cases []Case, err error) {
	if len(paths) == 0 {
		return Bare(ctx, design, overrides, nil, seeds)
	}
	for _, path := range paths {
		var more []Case
		switch {
		case IsScenario(path):
			more, err = Fresh(ctx, path, overrides, nil, seeds)
		case overrides != nil || seeds != 1:
			err = fault.BadInput.Errorf("--set and --seeds change a scenario, and %s is none", path)
		default:
			more, err = Vectors(path)
		}
		if err != nil {
			return nil, err
		}
		cases = append(cases, more...)
	}
	return cases, nil
}

// origin is a scenario's text, and the arguments that give it to a command.
type origin struct {
	name, text string
	arguments  []string
}

func fresh(ctx context.Context, from origin, overrides, axes []string, seeds int) (cases []Case, err error) {
	file := from.name
	varied, err := scenario.ParseAxes(axes)
	if err != nil {
		return nil, err
	}
	points := scenario.Combine(varied)
	if err := scenario.CheckSeeds(seeds, len(points)); err != nil {
		return nil, err
	}
	var bases []*scenario.Scenario
	for _, point := range points {
		settings := slices.Concat(overrides, point)
		base, err := scenario.ParseContext(ctx, file, from.text, settings...)
		if err != nil {
			return nil, err
		}
		if _, err := unit.For(base); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		bases = append(bases, base)
		digest := sync.OnceValues(func() (string, error) { return batch.Key(base) })
		for i := range seeds {
			s := *base
			s.Seed += int64(i)
			seed := fmt.Sprint("seed=", s.Seed)
			name := strings.Join(slices.Concat([]string{file}, point, []string{seed}), " ")
			c := Case{Name: name, Arguments: slices.Clone(from.arguments), Cycles: s.End(), scenario: &s, digest: digest}
			for _, setting := range lastOfEachKey(append(slices.Clip(settings), seed)) {
				c.Arguments = append(c.Arguments, "--set", setting)
			}
			c.Check = func(ctx context.Context, checker cosim.Checker) (cosim.Result, error) {
				return checker.Scenario(ctx, &s)
			}
			cases = append(cases, c)
		}
	}
	return cases, checkEffects(ctx, varied, bases)
}

// lastOfEachKey leaves out the settings that later ones replace.
func lastOfEachKey(settings []string) (kept []string) {
	for _, setting := range settings {
		key, _, _ := strings.Cut(setting, "=")
		kept = slices.DeleteFunc(kept, func(earlier string) bool { return strings.HasPrefix(earlier, key+"=") })
		kept = append(kept, setting)
	}
	return kept
}

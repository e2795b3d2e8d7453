package strength

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"hwsim/cosim"
	"hwsim/scenario"
	"hwsim/vectors"
	"hwsim/verify/regress"
)

// liveFolder holds the scenarios of a set that have no frozen file. Their vectors are made when they are needed.
const liveFolder = "live"

// findLive returns the scenarios that a path names, and whether it names nothing else.
func findLive(given string) (names []string, only bool) {
	if regress.IsScenario(given) {
		return []string{given}, true
	}
	inside, builtIn := strings.CutPrefix(given, regress.BuiltIn)
	only = filepath.Base(inside) == liveFolder
	if !only {
		inside = filepath.Join(inside, liveFolder)
	}
	prefix, entries := "", []fs.DirEntry(nil)
	if builtIn {
		prefix = regress.BuiltIn
		entries, _ = vectors.Files.ReadDir(path.Clean(inside)) // a set need not have the folder
	} else {
		entries, _ = os.ReadDir(inside)
	}
	for _, entry := range entries {
		if regress.IsScenario(entry.Name()) {
			names = append(names, prefix+filepath.Join(inside, entry.Name()))
		}
	}
	return names, only && names != nil
}

// loadLive makes a scenario's vector in memory.
func loadLive(ctx context.Context, checker cosim.Checker, name string) (*cosim.Recording, error) {
	s, err := loadScenario(ctx, name)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if _, err := cosim.Generate(ctx, s, &text, nil); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return checker.Load(ctx, name, &text)
}

func loadScenario(ctx context.Context, name string) (*scenario.Scenario, error) {
	inside, builtIn := strings.CutPrefix(name, regress.BuiltIn)
	text, err := vectors.Files.ReadFile(inside)
	if !builtIn || err != nil {
		return scenario.LoadContext(ctx, name)
	}
	return scenario.ParseContext(ctx, name, string(text))
}

func countLive(vectors []*cosim.Recording) (live int) {
	for _, r := range vectors {
		if regress.IsScenario(r.Name) {
			live++
		}
	}
	return live
}

// liveNote is the line of a report that says how many vectors had no file.
func liveNote(live int) string {
	if live == 0 {
		return ""
	}
	return fmt.Sprintf("%d of the vectors had no frozen file, and came from scenarios\n", live)
}

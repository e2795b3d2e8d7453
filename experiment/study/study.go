// Package study repeats published experiments on the model, and judges their claims.
// A study is a file here that registers itself, and a folder of examples/studies.
package study

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"hwsim/fault"
	"hwsim/internal/parallel"
	"hwsim/internal/suggest"
)

// Study is a set of experiments on one subject.
type Study struct {
	Name  string // also that of its folder of scenarios
	Title string
	Text  string // what was published, and by whom
	// experiments run in turn. Each adds claims and sections to the lab.
	experiments []func(*lab) error
	// withTools follow them only if the study is asked for by name, so that running all needs no other program.
	withTools []func(*lab) error
}

var studies []Study

func register(s Study) { studies = append(studies, s) }

// All returns the studies in the order of their names.
func All() []Study {
	return slices.SortedFunc(slices.Values(studies), func(a, b Study) int { return cmp.Compare(a.Name, b.Name) })
}

// Find returns the studies with these names, once each, or all if there are no names.
// Only one that is named includes its runs of RTL.
func Find(names []string) (found []Study, err error) {
	if len(names) == 0 {
		return All(), nil
	}
	var known []string
	for _, s := range studies {
		known = append(known, s.Name)
	}
	for _, typed := range names {
		name, err := suggest.Find("study", strings.TrimSpace(typed), known)
		if err != nil {
			return nil, fault.BadInput.Errorf("%w", err)
		}
		if !slices.ContainsFunc(found, func(s Study) bool { return s.Name == name }) {
			s := studies[slices.Index(known, name)]
			s.experiments = slices.Concat(s.experiments, s.withTools)
			found = append(found, s)
		}
	}
	return found, nil
}

// Options says how studies are run.
type Options struct {
	Folder    string             // gets a folder for each study, with its scenarios, figures, tables and page
	Jobs      int                // runs at a time
	Overrides []string           // KEY=VALUE for every run, after the study's own
	Version   string             // of the program, for the page
	Progress  func(cycles int64) // gets the cycles done since its last call, from any goroutine
}

// Reproduce runs studies side by side. A claim that does not hold is no error.
func Reproduce(ctx context.Context, chosen []Study, options Options) (*Report, error) {
	jobs := make(chan struct{}, max(options.Jobs, 1))
	for _, s := range chosen {
		if err := copyScenarios(s.Name, filepath.Join(options.Folder, s.Name)); err != nil {
			return nil, err
		}
	}
	claims, err := parallel.Map(ctx, len(chosen), chosen, func(ctx context.Context, s Study) ([]Claim, error) {
		folder := filepath.Join(options.Folder, s.Name)
		l := &lab{ctx: ctx, study: s, options: options, folder: folder, jobs: jobs, runs: map[trial]outcome{}}
		for _, experiment := range s.experiments {
			if err := experiment(l); err != nil {
				return nil, err
			}
		}
		return l.claims, l.write()
	})
	if err != nil {
		return nil, err
	}
	return &Report{Claims: slices.Concat(claims...), Overrides: options.Overrides}, nil
}

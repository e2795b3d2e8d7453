package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hwsim/cosim"
	"hwsim/experiment/strength"
	"hwsim/internal/fault"
	"hwsim/scenario"
)

// searched describes the vectors that a search added, and the corners that it did not reach.
type searched struct {
	Vectors []found  `json:"vectors"`
	Missed  []string `json:"missed"`
}

type found struct {
	*written
	strength.Find
}

func searchSeeds(ctx context.Context, flags *common, from, folder string, overrides []string, seeds int) (*searched, error) {
	if seeds < 1 || seeds > scenario.MaxPoints {
		return nil, fault.BadInput.Errorf("--search %d: want 1 to %d seeds", seeds, scenario.MaxPoints)
	} else if info, err := os.Stat(folder); err == nil && !info.IsDir() || strings.EqualFold(filepath.Ext(folder), ".hwv") {
		return nil, fault.BadInput.Errorf("-o %s: with --search, want a folder", folder)
	}
	s, err := scenario.Load(from, overrides...)
	if err != nil {
		return nil, err
	}
	known, err := strength.LoadAny(ctx, folder)
	if err != nil {
		return nil, err
	}
	finds, missed, err := strength.Search(ctx, s, seeds, known, flags.jobs)
	if err != nil {
		return nil, err
	}
	result := &searched{Vectors: []found{}, Missed: append([]string{}, missed...)}
	for _, find := range finds {
		s.Seed = find.Seed
		stem := filepath.Join(folder, fmt.Sprintf("%s_seed_%d", strings.TrimSuffix(filepath.Base(from), filepath.Ext(from)), s.Seed))
		path := stem + ".hwv"
		for copies := 2; exists(path); copies++ { // from the same scenario with other settings
			path = fmt.Sprintf("%s_%d.hwv", stem, copies)
		}
		file, err := writeVector(ctx, flags, cosim.Generate, s, path)
		if err != nil {
			return nil, err
		}
		if result.Vectors = append(result.Vectors, found{file, find}); !flags.json {
			fmt.Printf("%s reaches: %s\n", path, strings.Join(find.Closes, "; "))
		}
	}
	if !flags.json && len(missed) > 0 {
		fmt.Printf("No seed reaches: %s\n", strings.Join(missed, "; "))
	} else if !flags.json {
		fmt.Printf("%s reaches every corner of %s.\n", folder, s.Unit)
	}
	return result, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

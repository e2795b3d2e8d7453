package generate

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"hwsim/fault"
	"hwsim/scenario"
	"hwsim/verify/regress"
	"hwsim/verify/strength"
)

// Searched holds the vectors that a search adds to a folder, and the corners that it did not reach.
type Searched struct {
	Vectors []*Vector `json:"vectors"`
	Missed  []string  `json:"missed"`

	folder, unit string
}

// Search tries that many seeds of a scenario, and plans the few that reach corners which the folder's vectors miss.
func Search(ctx context.Context, from, folder string, overrides []string, seeds, jobs int) (*Searched, error) {
	if seeds < 1 || seeds > scenario.MaxPoints {
		return nil, fault.BadInput.Errorf("--search %d: want 1 to %d seeds", seeds, scenario.MaxPoints)
	}
	if exists(folder) && !isFolder(folder) || regress.IsVector(folder) {
		return nil, fault.BadInput.Errorf("-o %s: with --search, want a folder", folder)
	}
	s, err := scenario.LoadContext(ctx, from, overrides...)
	if err != nil {
		return nil, err
	}
	known, err := strength.LoadAny(ctx, folder)
	if err != nil {
		return nil, err
	}
	finds, missed, err := strength.Search(ctx, s, seeds, known, jobs)
	if err != nil {
		return nil, err
	}
	result := &Searched{Vectors: []*Vector{}, Missed: append([]string{}, missed...), folder: folder, unit: s.Unit}
	for _, find := range finds {
		s.Seed = find.Seed
		stem := filepath.Join(folder, fmt.Sprintf("%s_seed_%d", regress.Stem(from), s.Seed))
		v := plan(s, stem+".hwv")
		for copies := 2; exists(v.File); copies++ { // from the same scenario with other settings
			v.File = fmt.Sprintf("%s_%d.hwv", stem, copies)
		}
		v.Find = &find
		result.Vectors = append(result.Vectors, v)
	}
	return result, nil
}

// String says what each vector reaches, and what none does.
func (s *Searched) String() (text string) {
	for _, v := range s.Vectors {
		text += fmt.Sprintf("%s reaches: %s\n", v.File, strings.Join(v.Closes, "; "))
	}
	if len(s.Missed) > 0 {
		return text + "No seed reaches: " + strings.Join(s.Missed, "; ")
	}
	return text + fmt.Sprintf("%s reaches every corner of %s.", s.folder, s.unit)
}

package strength

import (
	"context"
	"fmt"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/unit"
	"hwsim/internal/parallel"
	"hwsim/scenario"
)

// Find is a seed whose vector reaches corners that were missed.
type Find struct {
	Seed   int64    `json:"seed"`
	Closes []string `json:"closes"`
}

// Search tries that many seeds, counting up from the scenario's, and returns a few
// that together reach every corner which any of them does and the vectors do not. It
// takes the one that closes most holes first. It also returns the corners still missed.
func Search(ctx context.Context, s *scenario.Scenario, seeds int, vectors []*cosim.Recording,
	jobs int) (finds []Find, missed []string, err error) {
	s, err = s.Build()
	if err != nil {
		return nil, nil, err
	}
	instance, err := unit.For(s)
	if err != nil {
		return nil, nil, err
	}
	known, err := Cover(vectors)
	if err != nil {
		return nil, nil, err
	}
	known.add(instance.NewCoverage().Corners)
	for _, corner := range known.Missed() {
		if corner.Unit == instance.Unit {
			missed = append(missed, corner.Name)
		}
	}
	candidates := make([]Find, seeds)
	for i := range candidates {
		candidates[i].Seed = s.Seed + int64(i)
	}
	if missed == nil {
		return nil, nil, nil
	}
	candidates, err = parallel.Map(ctx, jobs, candidates, func(ctx context.Context, f Find) (Find, error) {
		seeded := *s
		seeded.Seed = f.Seed
		corners, err := cosim.Corners(ctx, &seeded)
		if err != nil {
			return f, fmt.Errorf("seed %d: %w", f.Seed, err)
		}
		for _, corner := range corners {
			if corner.Hits > 0 && slices.Contains(missed, corner.Name) {
				f.Closes = append(f.Closes, corner.Name)
			}
		}
		return f, nil
	})
	for err == nil {
		best := slices.MaxFunc(candidates, func(a, b Find) int { return len(a.Closes) - len(b.Closes) })
		if len(best.Closes) == 0 {
			break
		}
		best.Closes = slices.Clone(best.Closes)
		closed := func(name string) bool { return slices.Contains(best.Closes, name) }
		for i := range candidates {
			candidates[i].Closes = slices.DeleteFunc(candidates[i].Closes, closed)
		}
		finds = append(finds, best)
		missed = slices.DeleteFunc(missed, closed)
	}
	return finds, missed, err
}

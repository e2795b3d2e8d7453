package strength

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/suggest"
	"hwsim/internal/verilog"
	"hwsim/verify/prove/equivalence"
)

// Mutation says which faults to plant.
type Mutation struct {
	Target     *verilator.Target
	Structure  bool     // plant the structural mutants too
	Only       []string // if any: files, or mutants by their ids
	Sample     int      // if above 0, so many are drawn, of those not listed as equivalent
	Seed       int64
	Equivalent Equivalents
	Jobs       int
	OnBuild    func(first *cosim.Recording, mutants int) // if not nil, is told of each design in turn

	Prover  *equivalence.Prover                       // if not nil, it tries to prove the survivors equivalent
	OnProve func(first *cosim.Recording, mutants int) // likewise, for the prover

	// For RunOn. Either may be nil.
	OnPlant func(mutants int)    // is told of each build
	OnTried func(number, of int) // is told of each mutant that is done
}

// Run plants the faults in the units that the vectors are for. Each design is built once
// with all the mutants that are still alive, and once more for each structural one.
func (m *Mutation) Run(ctx context.Context, vectors []*cosim.Recording) (*Score, error) {
	design, err := readDesign(m.Target.RTL, vectors)
	if err != nil {
		return nil, err
	}
	all := design.Mutants
	if m.Structure {
		all = slices.Concat(all, design.Structural)
	}
	mutants, err := m.choose(all, m.Target.RTL.Origin)
	if err != nil {
		return nil, err
	}
	score := &Score{
		Mutants: len(mutants),
		Vectors: len(vectors),
		Live:    countLive(vectors),
		Tool:    m.Target.Tools.Verilator.Short(),
		RTL:     m.Target.RTL.String(),
	}
	for _, mutant := range mutants {
		score.Results = append(score.Results, &Outcome{Mutant: mutant, Equivalent: m.Equivalent[mutant.ID]})
	}
	builds := byBuild(design, vectors)
	score.Builds, err = m.kill(ctx, design, builds, score.Results)
	if err != nil {
		return nil, err
	}
	if m.Prover != nil {
		score.Prover = m.Prover.String()
		if err := m.prove(ctx, design, builds, score.Results); err != nil {
			return nil, err
		}
	}
	score.count()
	return score, nil
}

// kill plays the vectors of each build on the mutants that are still alive, and returns how many it built.
func (m *Mutation) kill(ctx context.Context, design *verilog.Design, builds [][]*cosim.Recording,
	outcomes []*Outcome) (built int, err error) {
	var hunts []hunt
	for _, vectors := range builds {
		alive := aliveIn(design, vectors[0].Unit, outcomes)
		if len(alive) == 0 {
			continue
		}
		built++
		if m.OnBuild != nil {
			m.OnBuild(vectors[0], len(alive))
		}
		switched, structural := byKind(alive)
		h, err := newHunt(ctx, m.Target, design, vectors, switched)
		if err != nil {
			return built, err
		}
		hunts = append(hunts, h)
		if err := h.run(ctx, m.Jobs); err != nil {
			return built, err
		}
		if err := (rebuild{m.Target, design, vectors}).run(ctx, structural, m.Jobs); err != nil {
			return built, err
		}
	}
	return built, retry(ctx, hunts, m.Jobs)
}

// byKind parts the mutants that a switch turns on from the structural ones.
func byKind(all []*Outcome) (switched, structural []*Outcome) {
	for _, o := range all {
		if o.Structural {
			structural = append(structural, o)
		} else {
			switched = append(switched, o)
		}
	}
	return switched, structural
}

// aliveIn returns the mutants in a unit's files that no vector has killed.
func aliveIn(design *verilog.Design, unit string, outcomes []*Outcome) []*Outcome {
	files := design.FilesOf(unit)
	return slices.DeleteFunc(slices.Clone(outcomes), func(o *Outcome) bool { return o.KilledBy != "" || !files[o.File] })
}

// choose applies Only and Sample. A mutant's draw does not depend on the others, so
// an edit of the RTL leaves most of a sample as it was.
func (m *Mutation) choose(all []*verilog.Mutant, origin string) ([]*verilog.Mutant, error) {
	files := map[string]bool{}
	for _, mutant := range all {
		files[mutant.File] = true
	}
	only := map[string]bool{}
	for _, name := range m.Only {
		if !slices.ContainsFunc(all, func(mutant *verilog.Mutant) bool { return mutant.ID == name }) {
			var err error
			name, err = suggest.Find("mutant or file", name, slices.Sorted(maps.Keys(files)))
			if err != nil {
				return nil, fault.BadInput.Errorf("--only: %w", err)
			}
		}
		only[name] = true
	}
	all = slices.DeleteFunc(slices.Clone(all), func(mutant *verilog.Mutant) bool {
		return len(only) > 0 && !only[mutant.ID] && !only[mutant.File]
	})
	if m.Sample > 0 {
		all = slices.DeleteFunc(all, func(mutant *verilog.Mutant) bool { return m.Equivalent[mutant.ID] != "" })
	}
	if len(all) == 0 {
		return nil, fault.BadInput.Errorf("there is no fault to plant in the RTL in %s", origin)
	}
	if m.Sample <= 0 || m.Sample >= len(all) {
		return all, nil
	}
	draw := func(mutant *verilog.Mutant) uint64 { return xxhash.Sum64String(fmt.Sprint(m.Seed, " ", mutant.ID)) }
	var draws []uint64
	for _, mutant := range all {
		draws = append(draws, draw(mutant))
	}
	slices.Sort(draws)
	return slices.DeleteFunc(all, func(mutant *verilog.Mutant) bool { return draw(mutant) >= draws[m.Sample] }), nil
}

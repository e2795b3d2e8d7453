package strength

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/internal/fault"
	"hwsim/internal/suggest"
	"hwsim/internal/verilog"
)

// Mutation says which faults to plant.
type Mutation struct {
	Target     *verilator.Target
	Only       []string // if any: files, or mutants by their ids
	Sample     int      // if above 0, so many are drawn, of those not listed as equivalent
	Seed       int64
	Equivalent Equivalents
	Jobs       int
	OnBuild    func(first *cosim.Recording, mutants int) // if not nil, is told of each design in turn
}

// Outcome is what became of a mutant.
type Outcome struct {
	*verilog.Mutant
	KilledBy   string `json:"killed_by,omitempty"`  // the first vector that failed
	Reached    bool   `json:"reached"`              // some vector ran its code
	Crashed    bool   `json:"crashed,omitempty"`    // a run of it crashed or hung, which is no kill
	Equivalent string `json:"equivalent,omitempty"` // why no vector can fail, if that is claimed
}

// Score is the outcome of a Mutation.
type Score struct {
	Mutants    int        `json:"mutants"`
	Killed     int        `json:"killed"`
	Equivalent int        `json:"equivalent"` // survivors that are listed as such
	Survived   int        `json:"survived"`   // the others
	Refuted    int        `json:"refuted"`    // killed, though listed as equivalent
	Vectors    int        `json:"vectors"`
	Builds     int        `json:"builds"`
	Tool       string     `json:"tool"`
	RTL        string     `json:"rtl"`
	Results    []*Outcome `json:"results"`
}

// Run plants the faults in the units that the vectors are for. Each design is built
// once, with all the mutants that are still alive.
func (m *Mutation) Run(ctx context.Context, vectors []*cosim.Recording) (*Score, error) {
	design, err := readDesign(m.Target.RTL, vectors)
	if err != nil {
		return nil, err
	}
	mutants, err := m.choose(design.Mutants)
	if err != nil {
		return nil, err
	}
	score := &Score{Mutants: len(mutants), Vectors: len(vectors), Tool: m.Target.Tools.Verilator.Short(), RTL: m.Target.RTL.String()}
	for _, mutant := range mutants {
		score.Results = append(score.Results, &Outcome{Mutant: mutant, Equivalent: m.Equivalent[mutant.ID]})
	}
	for _, build := range byBuild(design, vectors) {
		files := design.FilesOf(build[0].Unit)
		alive := slices.DeleteFunc(slices.Clone(score.Results), func(o *Outcome) bool { return o.KilledBy != "" || !files[o.File] })
		if len(alive) == 0 {
			continue
		} else if score.Builds++; m.OnBuild != nil {
			m.OnBuild(build[0], len(alive))
		}
		hunt, err := newHunt(ctx, m.Target, design, build[0], alive)
		for i := 0; err == nil && i < len(build); i++ {
			err = hunt.play(ctx, build[i], max(m.Jobs, 1))
		}
		if err != nil {
			return nil, err
		}
	}
	score.count()
	return score, nil
}

// choose applies Only and Sample. A mutant's draw does not depend on the others, so
// an edit of the RTL leaves most of a sample as it was.
func (m *Mutation) choose(all []*verilog.Mutant) ([]*verilog.Mutant, error) {
	files := map[string]bool{}
	for _, mutant := range all {
		files[mutant.File] = true
	}
	only := map[string]bool{}
	for _, name := range m.Only {
		if !slices.ContainsFunc(all, func(mutant *verilog.Mutant) bool { return mutant.ID == name }) {
			var err error
			if name, err = suggest.Find("mutant or file", name, slices.Sorted(maps.Keys(files))); err != nil {
				return nil, fault.BadInput.Errorf("--only: %w", err)
			}
		}
		only[name] = true
	}
	all = slices.DeleteFunc(slices.Clone(all), func(mutant *verilog.Mutant) bool { return len(only) > 0 && !only[mutant.ID] && !only[mutant.File] })
	if m.Sample > 0 {
		all = slices.DeleteFunc(all, func(mutant *verilog.Mutant) bool { return m.Equivalent[mutant.ID] != "" })
	}
	if len(all) == 0 {
		return nil, fault.BadInput.Errorf("there is no fault to plant in the RTL in %s", m.Target.RTL.Origin)
	} else if m.Sample <= 0 || m.Sample >= len(all) {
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

func (s *Score) count() {
	for _, o := range s.Results {
		switch {
		case o.KilledBy == "" && o.Equivalent == "":
			s.Survived++
		case o.KilledBy == "":
			s.Equivalent++
		case o.Equivalent != "":
			s.Refuted++
			fallthrough
		default:
			s.Killed++
		}
	}
}

// Kind is None if every mutant was killed, or is rightly listed as equivalent.
func (s *Score) Kind() fault.Kind {
	if s.Survived+s.Refuted > 0 {
		return fault.Wrong
	}
	return fault.None
}

// String lists the survivors by file and line, and sums up.
func (s *Score) String() string {
	var text strings.Builder
	for _, o := range s.Results {
		switch {
		case o.KilledBy != "" && o.Equivalent != "":
			fmt.Fprintf(&text, "REFUTED %s %s\n  it is listed as equivalent, but %s kills it\n", o.ID, o.Mutant, o.KilledBy)
		case o.KilledBy == "" && o.Equivalent == "":
			fmt.Fprintf(&text, "%s %s %s\n", o.survival(), o.ID, o.Mutant)
		}
	}
	fmt.Fprintf(&text, "%d mutants: %d killed (%s), %d listed as equivalent, %d survived\n", s.Mutants, s.Killed, percent(s.Killed, s.Mutants), s.Equivalent, s.Survived)
	fmt.Fprintf(&text, "%d vectors on %d builds: RTL from %s in %s", s.Vectors, s.Builds, s.RTL, s.Tool)
	return text.String()
}

// survival names the way in which a mutant stayed alive.
func (o *Outcome) survival() string {
	if o.Crashed {
		return "CRASHED"
	} else if o.Reached {
		return "SURVIVED"
	}
	return "UNREACHED"
}

// percent rounds down, so that 100% means all.
func percent(part, whole int) string {
	return fmt.Sprintf("%.1f%%", float64(1000*part/max(whole, 1))/10)
}

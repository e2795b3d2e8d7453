// Package strength measures what a set of vectors would catch: the corners and the
// RTL that it reaches, and the planted faults that it finds.
package strength

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"hwsim/cosim"
	"hwsim/cosim/verilator"
	"hwsim/fault"
	"hwsim/internal/verilog"
	"hwsim/verify/regress"
)

// Load reads vector files and folders, as regress.Vectors names them, for a target or for none.
// It also makes the vectors of scenarios: those that are named, and those in a folder's live/.
func Load(ctx context.Context, target cosim.Target, paths ...string) (vectors []*cosim.Recording, err error) {
	checker := cosim.Checker{Target: target}
	for _, given := range paths {
		names, err := find(given)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			r, err := load(ctx, checker, name)
			if err != nil {
				return nil, err
			}
			vectors = append(vectors, r)
		}
	}
	return vectors, nil
}

// find lists the frozen vectors that a path names, and then the live ones.
func find(given string) (names []string, err error) {
	live, onlyLive := findLive(given)
	if onlyLive {
		return live, nil
	}
	cases, err := regress.Vectors(given)
	for _, c := range cases {
		names = append(names, c.Name)
	}
	return append(names, live...), err
}

func load(ctx context.Context, checker cosim.Checker, name string) (*cosim.Recording, error) {
	if regress.IsScenario(name) {
		return loadLive(ctx, checker, name)
	}
	file, err := regress.OpenVector(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return checker.Load(ctx, name, file)
}

// LoadAny is Load for a folder that may hold no vectors, or not be there yet.
func LoadAny(ctx context.Context, folder string) ([]*cosim.Recording, error) {
	some := false
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, _ fs.DirEntry, err error) error {
		some = some || regress.IsVector(name)
		return err
	})
	if !some && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		return nil, nil
	}
	return Load(ctx, nil, folder)
}

// unitsOf lists the units that the vectors are for.
func unitsOf(vectors []*cosim.Recording) []string {
	units := map[string]bool{}
	for _, r := range vectors {
		units[r.Unit] = true
	}
	return slices.Sorted(maps.Keys(units))
}

// readDesign parses the RTL of the units that the vectors are for.
func readDesign(rtl *verilator.Sources, vectors []*cosim.Recording) (*verilog.Design, error) {
	design, err := verilog.Read(rtl.Files, unitsOf(vectors)...)
	if err != nil {
		return nil, fault.Unchecked.Errorf("the RTL in %s: %w", rtl.Origin, err)
	}
	return design, nil
}

// byBuild groups the vectors that share a build. The cheapest builds come first,
// and within each the shortest vectors.
func byBuild(design *verilog.Design, vectors []*cosim.Recording) [][]*cosim.Recording {
	groups := map[string][]*cosim.Recording{}
	for _, r := range vectors {
		key := r.Unit + " " + r.Settings()
		groups[key] = append(groups[key], r)
	}
	var builds [][]*cosim.Recording
	for _, key := range slices.Sorted(maps.Keys(groups)) {
		slices.SortStableFunc(groups[key], func(a, b *cosim.Recording) int { return a.In.Len() - b.In.Len() })
		builds = append(builds, groups[key])
	}
	slices.SortStableFunc(builds, func(a, b []*cosim.Recording) int {
		return cmp.Or(
			cmp.Compare(len(design.FilesOf(a[0].Unit)), len(design.FilesOf(b[0].Unit))),
			cmp.Compare(a[0].Instance.StateBits, b[0].Instance.StateBits),
			cmp.Compare(a[0].Inputs.Words(), b[0].Inputs.Words()),
		)
	})
	return builds
}

// programOf returns a vector's build, with some of the RTL's files replaced.
func programOf(target *verilator.Target, r *cosim.Recording, changed map[string][]byte) *verilator.Program {
	program := target.Unit(&r.Spec)
	program.RTL = &verilator.Sources{Origin: target.RTL.Origin, Files: maps.Clone(target.RTL.Files)}
	maps.Copy(program.RTL.Files, changed)
	return program
}

// unoptimized makes a program quicker to build, and slower to run.
func unoptimized(p *verilator.Program) *verilator.Program {
	p.Flags = append(p.Flags, "-FI", "quick.h")
	p.Harness["quick.h"] = []byte(`#pragma GCC optimize("O0")`)
	return p
}

// fails blames a vector that the RTL as it stands does not pass.
func fails(r *cosim.Recording, err error) error {
	command := "hwsim verify --vectors " + r.Name
	if regress.IsScenario(r.Name) {
		command = "hwsim verify " + r.Name
	}
	return fmt.Errorf("%s: %w\nThe RTL must pass its vectors first; see `%s`", r.Name, err, command)
}

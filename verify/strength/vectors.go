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
func Load(ctx context.Context, target cosim.Target, paths ...string) (vectors []*cosim.Recording, err error) {
	cases, err := regress.Vectors(paths...)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		file, err := regress.OpenVector(c.Name)
		if err != nil {
			return nil, err
		}
		r, err := cosim.Checker{Target: target}.Load(ctx, c.Name, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		vectors = append(vectors, r)
	}
	return vectors, nil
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
	return fmt.Errorf("%s: %w\nThe RTL must pass its vectors first; see `hwsim verify --vectors %[1]s`", r.Name, err)
}

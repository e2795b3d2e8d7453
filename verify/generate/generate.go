// Package generate writes vector files: from a scenario, in place of stale ones, for the seeds that a search finds,
// or cut down from a failure.
package generate

import (
	"context"
	"fmt"
	"io"
	"os"

	"hwsim/cosim"
	"hwsim/cosim/directed"
	"hwsim/cosim/unit"
	"hwsim/internal/outfile"
	"hwsim/scenario"
	"hwsim/verify/regress"
	"hwsim/verify/strength"
)

// Vector is a file that is planned. Write makes it, and fills in what it holds.
type Vector struct {
	File           string       `json:"file"`
	Unit           string       `json:"unit"`
	Cycles         int64        `json:"cycles"`
	Events         *unit.Events `json:"events"`
	*strength.Find              // if a search chose it

	scenario scenario.Scenario
	inputs   string // a directed test's file, or ""
	renewed  bool   // it exists already, so it is written even if its unit does no work
}

func plan(s *scenario.Scenario, file string) *Vector {
	return &Vector{File: file, Unit: s.Unit, Cycles: s.End(), scenario: *s}
}

// FromScenario plans a scenario's vector. If a file of inputs is named, the scenario gives only the unit.
func FromScenario(ctx context.Context, from, inputs, to string, overrides []string) (*Vector, error) {
	s, err := scenario.LoadContext(ctx, from, overrides...)
	if err != nil {
		return nil, err
	}
	if err := outfile.Check(append(s.Files(), from, inputs), vectorFile(to)); err != nil {
		return nil, err
	}
	v := plan(s, to)
	v.inputs = inputs
	return v, nil
}

// Refresh plans to write vector files and folders anew, from the scenarios that they embed.
func Refresh(ctx context.Context, paths, overrides []string) (vectors []*Vector, err error) {
	cases, err := regress.Vectors(paths...)
	if err != nil {
		return nil, err
	}
	for _, c := range cases {
		s, err := cosim.ScenarioOf(ctx, c.Name, overrides...)
		if err != nil {
			return nil, err
		}
		v := plan(s, c.Name)
		v.renewed = true
		vectors = append(vectors, v)
	}
	return vectors, nil
}

// Write makes the file, which appears only if it is whole. Progress gets the cycles made since its last call.
func (v *Vector) Write(ctx context.Context, progress func(cycles int64)) error {
	var result cosim.Result
	err := writeFile(v.File, func(file io.Writer) (err error) {
		if v.inputs != "" {
			result, err = directed.Write(ctx, &v.scenario, v.inputs, file)
			return err
		}
		result, err = cosim.Generate(ctx, &v.scenario, file, progress)
		if err != nil || v.renewed {
			return err
		}
		return result.CheckWork()
	})
	v.Cycles, v.Events = result.Cycles, result.Events
	return err
}

func writeFile(path string, write func(io.Writer) error) error {
	if err := vectorFile(path).Write(write); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return nil
}

func vectorFile(path string) outfile.File {
	return outfile.File{Flag: "-o", Path: path, Kind: outfile.Vector}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

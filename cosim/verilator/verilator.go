// Package verilator runs RTL as a cosim.Target: it builds a unit with Verilator,
// caches the program, and runs it as a child process.
package verilator

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"hwsim/internal/cache"
	"hwsim/internal/tool"
)

// DefaultTimeout is how long a simulator may stay silent before it counts as hung.
const DefaultTimeout = 30 * time.Second

// Target builds and runs the units of one RTL folder. It is safe for parallel use.
type Target struct {
	RTL     *Sources
	Tools   *Tools
	Timeout time.Duration
	OnBuild func() // if not nil, is told when the cache lacks a design

	cache cache.Folder
	begun atomic.Bool // some build has
}

// New finds the tools and the cache folder.
func New(ctx context.Context, rtl *Sources) (*Target, error) {
	tools, err := FindTools(ctx)
	if err != nil {
		return nil, err
	}
	folder, err := cache.Open("verilator")
	if err != nil {
		return nil, err
	}
	return &Target{RTL: rtl, Tools: tools, Timeout: DefaultTimeout, cache: folder}, nil
}

// Revision returns the revision that a unit's file declares, or 0.
func (t *Target) Revision(unit string) int { return t.RTL.Revision(unit) }

// Tools holds those that builds need.
type Tools struct{ Verilator, Compiler tool.Tool }

// FindTools looks for Verilator and the C++ compiler, which $CXX may name. It
// describes both even if it returns an error.
func FindTools(ctx context.Context) (*Tools, error) {
	tools := &Tools{
		Verilator: tool.Tool{
			Name:    "verilator",
			Install: "sudo apt-get install verilator, or brew install verilator (5.006 or later)",
		},
		Compiler: tool.Tool{
			Name:    cmp.Or(os.Getenv("CXX"), "g++"),
			Install: "sudo apt-get install g++, or xcode-select --install",
		},
	}
	v, root := &tools.Verilator, os.Getenv("VERILATOR_ROOT")
	v.Locate()
	if runtime.GOOS == "windows" {
		v.Problem, v.Install = "can be used on Windows only under WSL", "wsl --install, and hwsim for Linux there"
	}
	launcher, _ := filepath.EvalSymlinks(v.Path)
	v.Identity += root + os.Getenv("VERILATOR_BIN") + os.Getenv("VERILATOR_TEST_FLAGS")
	v.Probe(ctx, "--version", launcher+"_bin", filepath.Join(root, "bin", "verilator_bin"))
	if v.Problem == "" && v.Version < "Verilator 5.006" {
		v.Problem = "is too old: " + v.Version
	}
	tools.Compiler.Locate()
	tools.Compiler.Probe(ctx, "--version")
	if err := cmp.Or(v.Err(), tools.Compiler.Err()); err != nil {
		return tools, cmp.Or(context.Cause(ctx), fmt.Errorf("%w. `--on model` needs no tools", err))
	}
	return tools, nil
}

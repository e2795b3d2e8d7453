// Package verilator runs RTL as a cosim.Target: it builds a unit with Verilator,
// caches the program, and runs it as a child process.
package verilator

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"hwsim/internal/atomicfile"
	"hwsim/internal/fault"
)

// DefaultTimeout is how long a simulator may stay silent before it counts as hung.
const DefaultTimeout = 30 * time.Second

// Target builds and runs the units of one RTL folder. It is safe for parallel use.
type Target struct {
	RTL     *Sources
	Tools   *Tools
	Timeout time.Duration
	OnBuild func() // if not nil, is told when the cache lacks a design

	cache cache
}

// New finds the tools and the cache folder.
func New(ctx context.Context, rtl *Sources) (*Target, error) {
	tools, err := FindTools(ctx)
	if err != nil {
		return nil, err
	}
	folder, err := CacheFolder()
	if err != nil {
		return nil, err
	}
	return &Target{RTL: rtl, Tools: tools, Timeout: DefaultTimeout, cache: cache(filepath.Join(folder, "verilator"))}, nil
}

// Revision returns the revision that a unit's file declares, or 0.
func (t *Target) Revision(unit string) int { return t.RTL.revision(unit) }

// Tool is a program that builds need.
type Tool struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Version string `json:"version"` // the first line that it prints
	Install string `json:"install"` // how to get it
	Problem string `json:"problem,omitempty"`

	identity string // tells one installation from another
	engine   bool   // the identity covers a program that the one at Path only starts
}

// Tools holds those that were looked for.
type Tools struct{ Verilator, Compiler Tool }

// FindTools looks for Verilator and the C++ compiler, which $CXX may name. It
// describes both even if it returns an error.
func FindTools(ctx context.Context) (*Tools, error) {
	compiler := "g++"
	if name := os.Getenv("CXX"); name != "" {
		compiler = name
	}
	tools := &Tools{
		Verilator: Tool{Name: "verilator", Install: "sudo apt-get install verilator, or brew install verilator (5.006 or later)"},
		Compiler:  Tool{Name: compiler, Install: "sudo apt-get install g++, or xcode-select --install"},
	}
	tools.Verilator.probe(ctx)
	tools.Compiler.probe(ctx)
	if v := &tools.Verilator; v.Problem == "" && v.Version < "Verilator 5.006" {
		v.Problem = "is too old: " + v.Version
	}
	for _, tool := range []Tool{tools.Verilator, tools.Compiler} {
		if tool.Problem != "" {
			return tools, fault.Unchecked.Errorf("%s %s; get it with: %s. `--on model` needs no tools", tool.Name, tool.Problem, tool.Install)
		}
	}
	return tools, nil
}

// FindViewer looks for GTKWave, which opens the waveforms of failures.
func FindViewer() Tool {
	viewer := Tool{Name: "gtkwave", Install: "sudo apt-get install gtkwave"}
	viewer.locate()
	return viewer
}

func (t *Tool) locate() {
	path, err := exec.LookPath(t.Name)
	if err == nil {
		t.Path, err = filepath.Abs(path)
	}
	if err != nil {
		t.Problem = "was not found on the PATH"
	}
}

func (t *Tool) probe(ctx context.Context) {
	if t.locate(); t.Problem != "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, DefaultTimeout)
	defer cancel()
	t.identity = t.identify()
	output, err := t.askVersion(ctx)
	if err != nil {
		t.Problem = "does not run (" + err.Error() + ")"
	}
	t.Version, _, _ = strings.Cut(strings.TrimSpace(output), "\n")
}

// identify sums up the files and settings that decide what the tool does.
func (t *Tool) identify() (identity string) {
	root := os.Getenv("VERILATOR_ROOT")
	real, _ := filepath.EvalSymlinks(t.Path)
	for i, path := range []string{real, real + "_bin", filepath.Join(root, "bin", t.Name+"_bin")} {
		if info, err := os.Stat(path); err == nil {
			identity += fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
			t.engine = i > 0
		}
	}
	return fmt.Sprintln(identity, root, os.Getenv("VERILATOR_BIN"))
}

// askVersion runs the tool. Verilator's launcher takes as long to start as a small
// check takes to run, so its answer is kept for as long as its files do not change.
func (t *Tool) askVersion(ctx context.Context) (string, error) {
	folder, err := CacheFolder()
	if err != nil || !t.engine {
		return run(ctx, "", t.Path, "--version")
	}
	path := filepath.Join(folder, "verilator", "version-"+digest(t.identity))
	if kept, err := os.ReadFile(path); err == nil && len(kept) > 0 {
		return string(kept), nil
	}
	version, err := run(ctx, "", t.Path, "--version")
	if err == nil {
		_ = atomicfile.Write(path, func(w io.Writer) error { _, err := io.WriteString(w, version); return err }) // only saves time
	}
	return version, err
}

// Short gives the tool's name and number, such as "Verilator 5.006".
func (t *Tool) Short() string {
	words := strings.Fields(t.Version)
	return strings.Join(words[:min(len(words), 2)], " ")
}

// Package tool finds and runs external programs.
package tool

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
	"hwsim/internal/cache"
	"hwsim/internal/fault"
)

// Tool is an external program. Give Name and Install; Locate or Probe fills in the rest.
type Tool struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Version string `json:"version"` // the first line that it prints
	Install string `json:"install"` // how to get it
	Problem string `json:"problem,omitempty"`

	Identity string `json:"-"` // tells one installation from another, for cache keys
}

// Find locates a program that a Debian package provides.
func Find(name, debianPackage string) (*Tool, error) {
	t := &Tool{Name: name, Install: "sudo apt-get install " + debianPackage}
	t.Locate()
	return t, t.Err()
}

// Err says why the tool cannot be used, and how to get it.
func (t *Tool) Err() error {
	if t.Problem == "" {
		return nil
	}
	return fault.Unchecked.Errorf("%s %s; get it with: %s", t.Name, t.Problem, t.Install)
}

// Locate looks for the tool on the PATH, without running it.
func (t *Tool) Locate() {
	path, err := exec.LookPath(t.Name)
	if err == nil {
		t.Path, err = filepath.Abs(path)
	}
	if err != nil {
		t.Problem = "was not found on the PATH"
	}
	t.Identity = stamp(t.Path)
}

// stamp changes when any of these files does.
func stamp(paths ...string) (text string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			text += fmt.Sprintln(path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return text
}

// Probe asks a located tool for its version. If the tool only launches an engine,
// name the places where that may be: the answer is then kept for as long as those
// files and the Identity do not change, since a launcher can be slow to start.
func (t *Tool) Probe(ctx context.Context, versionFlag string, engines ...string) {
	if t.Problem != "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	engine := stamp(engines...)
	t.Identity += engine
	folder, err := cache.Open("versions")
	keep, path := err == nil && engine != "", filepath.Join(string(folder), cache.Digest(t.Identity))
	kept, _ := os.ReadFile(path)
	output := string(kept)
	if !keep || output == "" {
		if output, err = t.Run(ctx, "", versionFlag); err != nil {
			t.Problem = "does not run (" + err.Error() + ")"
		} else if keep {
			_ = atomicfile.Write(path, func(w io.Writer) error { _, err := io.WriteString(w, output); return err }) // only saves time
		}
	}
	t.Version, _, _ = strings.Cut(strings.TrimSpace(output), "\n")
	t.Identity += t.Version
}

// Short gives the tool's name and number, such as "Verilator 5.006".
func (t *Tool) Short() string {
	words := strings.Fields(t.Version)
	return strings.Join(words[:min(len(words), 2)], " ")
}

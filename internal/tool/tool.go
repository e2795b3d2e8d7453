// Package tool finds and runs external programs.
package tool

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"hwsim/fault"
	"hwsim/internal/cache"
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

// FindVersion is Find, and asks the program for its version.
func FindVersion(ctx context.Context, name, debianPackage, versionFlag string) (*Tool, error) {
	t, _ := Find(name, debianPackage)
	t.Probe(ctx, versionFlag)
	return t, cmp.Or(context.Cause(ctx), t.Err())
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
	ask := func(string) ([]byte, error) {
		output, err := t.Run(ctx, "", versionFlag)
		return []byte(output), err
	}
	var output []byte
	engine := stamp(engines...)
	t.Identity += engine
	folder, err := cache.Open("versions")
	if err == nil && engine != "" {
		output, err = folder.Read(ctx, cache.Digest(t.Identity), ask)
	}
	if err != nil || engine == "" { // the cache only saves time
		output, err = ask("")
	}
	if err != nil {
		t.Problem = "does not run (" + err.Error() + ")"
	}
	t.Version, _, _ = strings.Cut(strings.TrimSpace(string(output)), "\n")
	t.Identity += t.Version
}

var nameAndNumber = regexp.MustCompile(`^(.*?) (?:version )?(\d\S*)`)

// Short gives the tool's name and number, such as "Verilator 5.006".
func (t *Tool) Short() string {
	if m := nameAndNumber.FindStringSubmatch(t.Version); m != nil {
		return m[1] + " " + m[2]
	}
	return t.Version
}

package tool

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// runTimeout bounds any one run of a tool.
const runTimeout = time.Hour

// Job is one run of a tool.
type Job struct {
	Arguments []string
	Folder    string    // if named, it runs there and keeps its temporary files there
	Env       []string  // nil for this program's
	Input     io.Reader // may be nil
	Messages  io.Writer // if not nil, gets all that it prints on standard error
}

// Do returns what the tool prints. An error holds the start of its messages.
func (t *Tool) Do(ctx context.Context, job Job) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	p := Command(ctx, t.Path, job.Arguments...)
	p.Dir, p.Env = job.Folder, job.Env
	if job.Folder != "" {
		p.Env = append(p.Environ(), "TMPDIR=.") // tools paste it into shell commands
	}
	if t.Name == "yosys" { // with a home, it writes a history there on every run
		p.Env = slices.DeleteFunc(p.Environ(), func(v string) bool {
			return strings.HasPrefix(v, "HOME=") || strings.HasPrefix(v, "XDG_STATE_HOME=")
		})
	}
	var output strings.Builder
	var messages Output
	p.Stdin, p.Stdout, p.Stderr = job.Input, &output, &messages
	if job.Messages != nil {
		p.Stderr = io.MultiWriter(&messages, job.Messages)
	}
	err := p.Run()
	if ctx.Err() != nil {
		return "", fmt.Errorf("%s: %w", filepath.Base(t.Path), context.Cause(ctx))
	}
	if err != nil {
		if messages.String() == "" { // some complain on standard output
			_, _ = io.WriteString(&messages, output.String())
		}
		return "", fmt.Errorf("%s: %w%s", filepath.Base(t.Path), err, messages.FirstLines())
	}
	return output.String(), nil
}

// Run is Do for a job that has only a folder and arguments.
func (t *Tool) Run(ctx context.Context, folder string, arguments ...string) (string, error) {
	return t.Do(ctx, Job{Arguments: arguments, Folder: folder})
}

// Operand returns a path as a command must get it, so as not to take it for an option.
func Operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}

package tool

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// runTimeout bounds any one run of a tool.
const runTimeout = time.Hour

// Command is exec.CommandContext for a program that, when cancelled, takes those
// that it started with it.
func Command(ctx context.Context, program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, arguments...)
	command.WaitDelay = time.Second
	killTogether(command)
	return command
}

// Run returns what the tool prints, as Output keeps it. An error holds the start of
// its messages. The folder, if named, takes its temporary files too.
func (t *Tool) Run(ctx context.Context, folder string, arguments ...string) (string, error) {
	var output Output
	err := t.RunTo(ctx, &output, folder, arguments...)
	return output.String(), err
}

// RunTo is Run for a tool that prints much.
func (t *Tool) RunTo(ctx context.Context, output io.Writer, folder string, arguments ...string) error {
	ctx, cancel := context.WithTimeout(ctx, runTimeout)
	defer cancel()
	command := Command(ctx, t.Path, arguments...)
	if command.Dir = folder; folder != "" {
		command.Env = append(command.Environ(), "TMPDIR="+folder)
	}
	var messages Output
	command.Stdout, command.Stderr = output, &messages
	if err := command.Run(); ctx.Err() != nil {
		return fmt.Errorf("%s: %w", filepath.Base(t.Path), context.Cause(ctx))
	} else if err != nil {
		return fmt.Errorf("%s: %w%s", filepath.Base(t.Path), err, messages.FirstLines())
	}
	return nil
}

// Output keeps the start and the end of what a program prints, however much that is.
type Output struct{ start, end []byte }

const keptBytes = 1 << 14

func (c *Output) Write(text []byte) (int, error) {
	room := min(keptBytes-len(c.start), len(text))
	c.start, c.end = append(c.start, text[:room]...), append(c.end, text[room:]...)
	c.end = c.end[max(len(c.end)-keptBytes, 0):]
	return len(text), nil
}

func (c *Output) String() string { return string(c.start) + string(c.end) }

// FirstLines returns some lines to follow a message.
func (c *Output) FirstLines() string {
	lines := strings.Split(strings.TrimSpace(c.String()), "\n")
	return strings.TrimRight("\n"+strings.Join(lines[:min(len(lines), 20)], "\n"), "\n")
}

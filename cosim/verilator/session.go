package verilator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/internal/fault"
)

// The exit statuses of harness/serve.cpp.
const (
	assertionFailed = 10
	finished        = 11
)

// session is a running simulator.
type session struct {
	inputs   io.Writer
	outputs  io.Reader
	messages capped
	timeout  time.Duration
	alive    context.Context
	kill     context.CancelCauseFunc
	wait     func() error
}

// Start builds the unit if the cache lacks it, and starts it from random state.
func (t *Target) Start(ctx context.Context, spec *pins.Spec, seed int64) (cosim.Session, error) {
	program, err := t.Build(ctx, spec, serveSource)
	if err != nil {
		return nil, err
	}
	s := &session{timeout: t.Timeout}
	s.alive, s.kill = context.WithCancelCause(ctx)
	// Verilator takes seed 0 to mean a different one on every run.
	command := exec.CommandContext(s.alive, program, fmt.Sprint(1+uint64(seed)%(math.MaxInt32-1)))
	command.Stderr, command.WaitDelay = &s.messages, time.Second
	killTogether(command)
	if s.inputs, err = command.StdinPipe(); err == nil {
		s.outputs, err = command.StdoutPipe()
	}
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		s.kill(err)
		return nil, fmt.Errorf("cannot start the simulator; if the cache is damaged, delete %s: %w", t.cache, err)
	}
	s.wait = sync.OnceValue(command.Wait)
	return s, nil
}

func (s *session) Send(inputs pins.Frames) error {
	_, err := s.inputs.Write(inputs.Bytes())
	return err
}

func (s *session) Receive(outputs pins.Frames) (cycles int, err error) {
	watchdog := time.AfterFunc(s.timeout, func() {
		s.kill(fmt.Errorf("the simulator hangs: it gave no answer for %v, and was stopped (see --timeout)", s.timeout))
	})
	defer watchdog.Stop()
	for bytes, filled := outputs.Bytes(), 0; filled < len(bytes); watchdog.Reset(s.timeout) {
		n, err := s.outputs.Read(bytes[filled:])
		if filled += n; err != nil {
			return filled / (8 * outputs.Stride), s.explain()
		}
	}
	return outputs.Len(), nil
}

var assertionMessage = regexp.MustCompile(`%(?:Error|Fatal): (.*)`)

// explain says why the simulator stopped answering.
func (s *session) explain() error {
	err := s.wait()
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case s.alive.Err() != nil:
		return context.Cause(s.alive)
	case exit != nil && exit.ExitCode() == assertionFailed:
		if m := assertionMessage.FindStringSubmatch(s.messages.String()); m != nil {
			return fault.Wrong.Errorf("%s", m[1])
		}
		return fault.Wrong.Errorf("the design called $stop")
	case exit != nil && exit.ExitCode() == finished:
		return errors.New("the design called $finish")
	}
	return fmt.Errorf("the simulator died (%v)%s", err, s.messages.firstLines())
}

func (s *session) Close() {
	s.kill(context.Canceled)
	_ = s.wait() // it was killed
}

// capped keeps the start and the end of what a program prints, however much that is.
type capped struct{ start, end []byte }

const cappedBytes = 1 << 14

func (c *capped) Write(text []byte) (int, error) {
	room := min(cappedBytes-len(c.start), len(text))
	c.start, c.end = append(c.start, text[:room]...), append(c.end, text[room:]...)
	c.end = c.end[max(len(c.end)-cappedBytes, 0):]
	return len(text), nil
}

func (c *capped) String() string { return string(c.start) + string(c.end) }

// firstLines returns some lines to follow a message.
func (c *capped) firstLines() string {
	lines := strings.Split(strings.TrimSpace(c.String()), "\n")
	return strings.TrimRight("\n"+strings.Join(lines[:min(len(lines), 20)], "\n"), "\n")
}

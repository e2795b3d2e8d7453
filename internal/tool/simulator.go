package tool

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"
)

// Simulator is a Process that answers requests for as long as it is wanted, and is stopped if it hangs.
type Simulator struct {
	*Process
	Messages Output   // for what it prints beside its answers
	Warnings Warnings // among that

	timeout time.Duration
	alive   context.Context
	kill    context.CancelCauseFunc
	wait    func() error
}

// NewSimulator returns one that is yet to Start. The timeout bounds each wait for an answer.
func NewSimulator(ctx context.Context, timeout time.Duration, program string, arguments ...string) *Simulator {
	s := &Simulator{timeout: timeout}
	s.alive, s.kill = context.WithCancelCause(ctx)
	s.Process = Command(s.alive, program, arguments...)
	s.wait = sync.OnceValue(s.Process.Wait)
	return s
}

// Log returns where to write what the simulator prints beside its answers.
func (s *Simulator) Log() io.Writer { return io.MultiWriter(&s.Messages, &s.Warnings) }

// Await begins a wait for an answer, which the result ends. If ctx or the timeout ends first, the simulator is stopped.
func (s *Simulator) Await(ctx context.Context) (answered func()) {
	release := context.AfterFunc(ctx, func() { s.kill(context.Cause(ctx)) })
	timer := time.AfterFunc(s.timeout, func() {
		s.kill(fmt.Errorf("the simulator hangs: it gave no answer for %v, and was stopped (see --timeout)", s.timeout))
	})
	return func() { _, _ = release(), timer.Stop() }
}

// Wait waits for the simulator to end. It may be called again.
func (s *Simulator) Wait() error { return s.wait() }

// Stopped returns why the simulator was stopped, or nil if it was not.
func (s *Simulator) Stopped() error { return context.Cause(s.alive) }

// Stop ends the simulator, whether or not it has started or ended.
func (s *Simulator) Stop() {
	s.kill(context.Canceled)
	_ = s.wait() // it was killed
}

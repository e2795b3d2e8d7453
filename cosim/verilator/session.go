package verilator

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"regexp"
	"sync"
	"time"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/internal/fault"
	"hwsim/internal/tool"
)

// The exit statuses of harness/serve.cpp.
const (
	assertionFailed = 10
	finished        = 11
)

// Session is a running simulator. Each batch goes through the next slot of a ring
// in shared memory, since a pipe would cost more than a small design does.
type Session struct {
	ring           []byte
	release        func()
	slotBytes      int
	outputsAt      int // in a slot
	sent, received int // batches

	requests io.WriteCloser
	answers  io.Reader
	messages tool.Output
	timeout  time.Duration
	alive    context.Context
	kill     context.CancelCauseFunc
	wait     func() error
}

// Start builds the unit if the cache lacks it, and starts it from random state.
func (t *Target) Start(ctx context.Context, spec *pins.Spec, seed int64) (cosim.Session, error) {
	program, err := t.Compile(ctx, t.Unit(spec))
	if err != nil {
		return nil, err
	}
	return t.Launch(ctx, program, spec, seed)
}

// Launch is Start for a compiled program with the harness that Unit gives. The design
// can read the plusargs. One built with --coverage writes its counts to the file
// that +coverage=PATH names, on Finish.
func (t *Target) Launch(ctx context.Context, program string, spec *pins.Spec, seed int64, plusargs ...string) (s *Session, err error) {
	cycles := cosim.BatchCycles(spec)
	s = &Session{timeout: t.Timeout, outputsAt: 8 * cycles * spec.Inputs.Words()}
	s.slotBytes = s.outputsAt + 8*cycles*spec.Outputs.Words()
	var memory *os.File
	if s.ring, memory, s.release, err = shareMemory(cosim.Batches * s.slotBytes); err != nil {
		return nil, fmt.Errorf("cannot share memory with the simulator: %w", err)
	}
	s.alive, s.kill = context.WithCancelCause(ctx)
	command := tool.Command(s.alive, program, Seed(seed), fmt.Sprint(cosim.Batches), fmt.Sprint(cycles))
	command.Args = append(command.Args, plusargs...)
	command.Stderr, command.ExtraFiles = &s.messages, []*os.File{memory}
	if s.requests, err = command.StdinPipe(); err == nil {
		s.answers, err = command.StdoutPipe()
	}
	if err == nil {
		err = command.Start()
	}
	s.wait = sync.OnceValue(command.Wait)
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot start the simulator; if the cache is damaged, delete %s: %w", t.cache, err)
	}
	return s, nil
}

// Seed returns the argument from which a harness draws a design's first state. It is
// never 0, which Verilator takes to mean a different one on every run.
func Seed(seed int64) string { return fmt.Sprint(1 + uint64(seed)%(math.MaxInt32-1)) }

func (s *Session) slot(batch int) []byte {
	return s.ring[batch%cosim.Batches*s.slotBytes:][:s.slotBytes]
}

// Send queues a batch.
func (s *Session) Send(inputs pins.Frames) error {
	copy(s.slot(s.sent)[:s.outputsAt], inputs.Bytes())
	s.sent++
	return binary.Write(s.requests, binary.NativeEndian, uint32(inputs.Len()))
}

// Receive waits for the oldest batch.
func (s *Session) Receive(ctx context.Context, outputs pins.Frames) (cycles int, err error) {
	defer context.AfterFunc(ctx, func() { s.kill(context.Cause(ctx)) })()
	defer time.AfterFunc(s.timeout, func() {
		s.kill(fmt.Errorf("the simulator hangs: it gave no answer for %v, and was stopped (see --timeout)", s.timeout))
	}).Stop()
	var answer struct{ Cycles, Stopped uint32 }
	if err := binary.Read(s.answers, binary.NativeEndian, &answer); err != nil {
		return 0, s.explain()
	}
	cycles = min(int(answer.Cycles), outputs.Len())
	copy(outputs.Slice(0, cycles).Bytes(), s.slot(s.received)[s.outputsAt:])
	if s.received++; answer.Stopped != 0 || cycles < outputs.Len() {
		return cycles, s.explain()
	} else if int(answer.Cycles) > cycles {
		return 0, fmt.Errorf("the simulator answers for %d cycles, where %d were asked", answer.Cycles, cycles)
	}
	return cycles, nil
}

var assertionMessage = regexp.MustCompile(`%(?:Error|Fatal): (.*)`)

// explain says why the simulator stopped answering.
func (s *Session) explain() error {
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
	return fmt.Errorf("the simulator died (%v)%s", err, s.messages.FirstLines())
}

// Finish lets the simulator end by itself. Close must still follow.
func (s *Session) Finish() error { return errors.Join(s.requests.Close(), s.wait()) }

// Close stops the simulator.
func (s *Session) Close() {
	s.kill(context.Canceled)
	_ = s.wait() // it was killed
	s.release()
}

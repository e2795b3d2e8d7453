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
	"strings"

	"hwsim/cosim"
	"hwsim/cosim/pins"
	"hwsim/fault"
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
	process  *tool.Simulator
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
func (t *Target) Launch(
	ctx context.Context, program string, spec *pins.Spec, seed int64, plusargs ...string,
) (s *Session, err error) {
	cycles := cosim.BatchCycles(spec)
	s = &Session{outputsAt: 8 * cycles * spec.Inputs.Words()}
	s.slotBytes = s.outputsAt + 8*cycles*spec.Outputs.Words()
	var memory *os.File
	s.ring, memory, s.release, err = shareMemory(cosim.Batches * s.slotBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot share memory with the simulator: %w", err)
	}
	arguments := append([]string{Seed(seed), fmt.Sprint(cosim.Batches), fmt.Sprint(cycles)}, plusargs...)
	command := tool.NewSimulator(ctx, t.Timeout, program, arguments...)
	command.Stderr = command.Log()
	command.ExtraFiles = []*os.File{memory}
	s.process = command
	s.requests, err = command.StdinPipe()
	if err == nil {
		s.answers, err = command.StdoutPipe()
	}
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot start the simulator, which is in the cache (see HWSIM_CACHE): %w", err)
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
	defer s.process.Await(ctx)()
	var answer struct{ Cycles, Stopped uint32 }
	if err := binary.Read(s.answers, binary.NativeEndian, &answer); err != nil {
		return 0, s.explain()
	}
	cycles = min(int(answer.Cycles), outputs.Len())
	copy(outputs.Slice(0, cycles).Bytes(), s.slot(s.received)[s.outputsAt:])
	s.received++
	if answer.Stopped != 0 || cycles < outputs.Len() {
		return cycles, s.explain()
	}
	if int(answer.Cycles) > cycles {
		return 0, fmt.Errorf("the simulator answers for %d cycles, where %d were asked", answer.Cycles, cycles)
	}
	return cycles, nil
}

var assertionMessage = regexp.MustCompile(`%(?:Error|Fatal): (.*)`)

// explain says why the simulator stopped answering.
func (s *Session) explain() error {
	err := s.process.Wait()
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	case s.process.Stopped() != nil:
		return s.process.Stopped()
	case strings.Contains(s.process.Messages.String(), stoppedAtStart):
		return s.refusal()
	case exit != nil && exit.ExitCode() == assertionFailed:
		if m := assertionMessage.FindStringSubmatch(s.process.Messages.String()); m != nil {
			return fault.Wrong.Errorf("%s", m[1])
		}
		return fault.Wrong.Errorf("the design called $stop")
	case exit != nil && exit.ExitCode() == finished:
		return errors.New("the design called $finish")
	}
	return fmt.Errorf("the simulator died (%v)%s", err, s.process.Messages.FirstLines())
}

// refusal says why an initial block has ended the run. That is how a design checks its parameters.
func (s *Session) refusal() error {
	said, _, _ := strings.Cut(s.process.Messages.String(), stoppedAtStart)
	if m := assertionMessage.FindStringSubmatch(said); m != nil {
		said = m[1]
	}
	return fault.BadInput.Errorf("the design refuses its parameters: %.2000s", strings.TrimSpace(said))
}

// Finish lets the simulator end by itself, after the design's final blocks. Close must still follow.
func (s *Session) Finish() error {
	defer s.process.Await(context.Background())()
	_ = s.requests.Close() // if it has ended already, Wait says how
	if s.process.Wait() == nil {
		return nil
	}
	return fmt.Errorf("at the end of the run: %w", s.explain())
}

// Warnings returns the design's, after Close.
func (s *Session) Warnings() []string { return s.process.Warnings.Lines }

// Close stops the simulator.
func (s *Session) Close() {
	s.process.Stop()
	s.release()
}
